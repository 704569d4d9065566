//! The settings that settle what is open, made so that they touch no other column.

use super::setting::{Setting, SettingName, SettingValue};
use super::subjects::Subjects;
use crate::dates::infer::{Choice, Doubt, Policy, Verdict};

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

    /// A calendar for `column` alone, as it would move the two-digit years of the others.
    pub(super) fn calendar(&self, column: usize, name: &str) -> Setting {
        let setting = SettingName::Calendar.is(name);
        if self.taken().nth(1).is_some() { self.for_column(column, setting) } else { setting }
    }

    /// The settings that accept one likely column and convert no other.
    pub fn accepting(&self, column: usize) -> Vec<Setting> {
        let Some(choice) = self.all[column].inference.first_choice() else {
            return vec![SettingName::Guess.into()];
        };
        let only = self.taken().nth(1).map(|_| self.choosing(&[column]));
        only.into_iter().flatten().chain(settings_of(choice)).collect()
    }

    /// The settings that take the first way on in every column, unless some column has none.
    pub fn finishing(&self, policy: Policy) -> Option<Vec<Setting>> {
        let mut settings: Vec<Setting> = Vec::new();
        let mut choices: Vec<(Choice, Vec<usize>)> = Vec::new();
        for column in self.taken().filter(|&one| !policy.accepts(self.all[one].inference.verdict)) {
            let inference = self.all[column].inference;
            let mut choice = match inference.first_choice() {
                Some(choice) => Choice { date: None, ..choice },
                None if inference.groups.iter().all(|group| group.verdict == Verdict::Proved) => {
                    inference.groups.first().map(|_| Choice::default())?
                }
                None if inference.verdict == Verdict::Likely => {
                    settings.push(SettingName::Guess.into());
                    continue;
                }
                None => return None,
            };
            for doubt in &inference.doubts {
                match doubt {
                    Doubt::SwappedDays(_) => settings.push(SettingName::Unswap.into()),
                    // The years that were chosen are for the other calendar.
                    Doubt::BuddhistYears(_) if choice.years.is_some() => return None,
                    Doubt::BuddhistYears(_) => settings.push(self.calendar(column, "buddhist")),
                    Doubt::Language(_, all) => {
                        settings.push(SettingName::Language.is(all.first()?))
                    }
                    Doubt::HeaderOrder(..) => {
                        choice.order = choice.order.or(inference.numeric_order());
                    }
                }
            }
            match choices.iter_mut().find(|(known, _)| *known == choice) {
                Some((_, columns)) => columns.push(column),
                None => choices.push((choice, vec![column])),
            }
        }
        settings.sort_by_key(|setting| setting.name);
        settings.dedup();
        let chosen = choices.iter().flat_map(|(one, columns)| self.choosing_reading(columns, *one));
        Some(chosen.chain(settings).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    }
}
