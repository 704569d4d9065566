//! Columns that are left alone though they may hold dates. None is skipped without a word.

use super::note::{Text, text};
use super::setting::SettingName;
use super::subjects::Subjects;
use crate::dates::cell::ast::NearMiss;
use crate::dates::cell::near_miss;
use crate::dates::infer::Reason;
use crate::report::shorten;

/// Advice names at most this many columns.
const MOST_NAMED: usize = 4;

impl Subjects<'_> {
    /// Why `column` is left alone: as JSON has it, and in words that follow "it has".
    pub fn skip_reason(&self, column: usize) -> (&'static str, &'static str) {
        match self.all[column].inference.skipped.as_ref().map(|skipped| skipped.reason) {
            None => ("not_in_layout", "dates, but is not in the layout"),
            Some(Reason::NoDates | Reason::FewDates) => {
                ("few_dates", "fewer dates than other values")
            }
            Some(Reason::Unreadable) => ("unreadable", "what may be dates, but none can be read"),
            Some(Reason::BareDigits) => {
                ("bare_digits", "bare digits, which may be dates or identifiers")
            }
            Some(Reason::SerialNumbers) => ("serial_numbers", "numbers, which may be serial dates"),
            Some(Reason::Months) => ("months", "months without days"),
            Some(Reason::Codes) => ("codes", "what look like sizes or codes"),
            Some(Reason::Versions) => ("versions", "what look like versions"),
            Some(Reason::Identifiers) => ("identifiers", "identifiers, to judge by its name"),
            Some(Reason::Times) => ("times", "what look like times of day"),
            Some(Reason::DayRanges) => ("day_ranges", "what look like ranges of days"),
            Some(Reason::OtherCalendar) => ("other_calendar", "dates in another calendar"),
            Some(Reason::ImplausibleYears) => {
                ("implausible_years", "years too far ahead for dates")
            }
        }
    }

    /// What `column` has, and how to have it read.
    pub fn left_alone(&self, column: usize) -> Text {
        let has = text!("{} has {}", self.label(column), self.skip_reason(column).1);
        let skipped = self.all[column].inference.skipped.as_ref();
        let Some(skipped) = skipped.filter(|why| why.reason != Reason::OtherCalendar) else {
            return has;
        };
        let is_readable = skipped.reason != Reason::Unreadable;
        let sample = skipped.sample.as_ref().map(|cell| {
            let cause = match near_miss(cell.text.as_bytes()).filter(|_| !is_readable) {
                Some(NearMiss::NoYear) => " has no year",
                Some(NearMiss::UnknownMonth) => " has an unknown word for its month",
                Some(NearMiss::MoreText) => " has unknown text beside its date",
                _ => "",
            };
            format!(" (`{}`{cause})", shorten(&cell.text))
        });
        // Naming a column leaves every other out, so the advice keeps those that are read now.
        let mut all: Vec<_> = self.taken().filter(|_| is_readable).chain([column]).collect();
        all.sort_unstable();
        let how = match all.len() {
            ..=MOST_NAMED => {
                let serials = (skipped.reason == Reason::SerialNumbers)
                    .then(|| SettingName::Serials.is("plain"));
                text!("say {}", self.choosing(&all).into_iter().chain(serials).collect::<Vec<_>>())
            }
            _ => text!("name it and the other date columns with {}", SettingName::Column),
        };
        let aim = if is_readable { "read it" } else { "see why" };
        text!("{}{}; to {}, {}", has, sample.unwrap_or_default(), aim, how)
    }
}
