//! The settings that settle what is open, made so that they touch no other column.

use super::setting::{Setting, SettingName, SettingValue};
use super::subjects::Subjects;
use crate::dates::infer::{Choice, Order, Policy, Verdict};

fn settings_of(choice: Choice) -> impl Iterator<Item = Setting> {
    choice.order.map(Setting::from).into_iter().chain(choice.years.map(Setting::from))
}

impl Subjects<'_> {
    /// The settings that have just `columns` read.
    pub(super) fn choosing(&self, columns: &[usize]) -> Vec<Setting> {
        let key = |&column: &usize| SettingValue::Column(self.all[column].key.clone());
        columns.iter().map(|column| SettingName::Column.with(key(column))).collect()
    }

    fn for_column(&self, column: usize, setting: Setting) -> Setting {
        Setting { column: Some(self.all[column].key.clone()), ..setting }
    }

    /// The settings that make `choice` for `columns`, and change nothing in the other columns.
    pub(super) fn choosing_reading(&self, columns: &[usize], choice: Choice) -> Vec<Setting> {
        let is_for_all = self.taken().all(|column| {
            let other = self.all[column].inference;
            let is_unharmed = other.verdict == Verdict::Proved && other.allows(choice);
            // A second order for all columns would add to the first.
            (columns.contains(&column) || is_unharmed)
                && (choice.order.is_none() || other.options.orders.is_empty())
        });
        let scoped =
            |&column: &usize| settings_of(choice).map(move |one| self.for_column(column, one));
        match is_for_all {
            true => settings_of(choice).collect(),
            false => columns.iter().flat_map(scoped).collect(),
        }
    }

    pub(super) fn ordering(&self, column: usize, order: Order) -> Vec<Setting> {
        self.choosing_reading(&[column], Choice { order: Some(order), ..Choice::default() })
    }

    /// `setting` for `column` alone, if there are others.
    #[doc(hidden)]
    pub fn scoped(&self, column: usize, setting: Setting) -> Setting {
        if self.taken().nth(1).is_some() { self.for_column(column, setting) } else { setting }
    }

    pub(super) fn calendar(&self, column: usize, name: &str) -> Setting {
        self.scoped(column, SettingName::Calendar.is(name))
    }

    /// The settings that accept one likely column and convert no other.
    pub fn accepting(&self, column: usize) -> Vec<Setting> {
        let Some(choice) = self.all[column].inference.first_choice() else {
            return vec![SettingName::Guess.into()];
        };
        let only = self.taken().nth(1).map(|_| self.choosing(&[column]));
        only.into_iter().flatten().chain(settings_of(choice)).collect()
    }

    /// The settings that accept every open column, if each is likely. Where nothing favours a
    /// reading, no settings are held out as the ones to take.
    pub fn finishing(&self, policy: Policy) -> Option<Vec<Setting>> {
        let mut choices: Vec<(Choice, Vec<usize>)> = Vec::new();
        let mut needs_guess = false;
        for column in self.taken().filter(|&one| !policy.accepts(self.all[one].inference.verdict)) {
            let inference =
                Some(self.all[column].inference).filter(|one| one.verdict == Verdict::Likely)?;
            let Some(Choice { order, years, .. }) = inference.first_choice() else {
                needs_guess = true;
                continue;
            };
            let choice = Choice { order, years, ..Choice::default() };
            match choices.iter_mut().find(|(known, _)| *known == choice) {
                Some((_, columns)) => columns.push(column),
                None => choices.push((choice, vec![column])),
            }
        }
        let chosen = choices.iter().flat_map(|(one, columns)| self.choosing_reading(columns, *one));
        let guess = needs_guess.then(|| SettingName::Guess.into());
        Some(chosen.chain(guess).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    }
}
