//! Columns that were not taken though they may hold dates. None is skipped without a word.

use std::collections::BTreeMap;

use super::evidence::Evidence;
use super::rules::{Digits, Rules};
use crate::dates::table::layout::Layout;
use crate::report::counted;

pub struct PassedOver {
    pub index: usize,
    pub resemblance: Resemblance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resemblance {
    FewDates {
        dates: u64,
        others: u64,
    },
    /// With `--serials`, and no date in the column to say that they are.
    SerialNumbers,
    BareDigits,
    /// Such as `20x1200`, which is also a date with a Roman month.
    Codes,
    /// Cells that look like dates, and are all invalid.
    Unreadable,
}

impl Resemblance {
    pub fn of(evidence: &Evidence, dates: u64, others: u64) -> Option<Self> {
        let is_mostly_unsure = evidence.dates() > 0 && evidence.dates() >= evidence.invalid();
        match dates {
            0 if !is_mostly_unsure => None,
            0 if evidence.dates_where(|signature| signature.may_be_code) > 0 => Some(Self::Codes),
            0 => Some(Self::SerialNumbers),
            _ => Some(Self::FewDates { dates, others }),
        }
    }

    /// By column. A mention is only advice, so the first rows are enough for it.
    pub fn in_first_rows(layout: &Layout, rules: Rules) -> BTreeMap<usize, Self> {
        let rules = Rules { digits: Digits::FiveToEight, serials: None, ..rules.relaxed() };
        let bare = layout.digit_columns.iter().filter(|(_, cells)| {
            let dates = cells.iter().filter(|text| rules.read_text(text).is_some()).count();
            dates > 0 && dates * 10 >= cells.len() * 7
        });
        let unreadable = layout.date_like_columns.iter().map(|&index| (index, Self::Unreadable));
        bare.map(|&(index, _)| (index, Self::BareDigits)).chain(unreadable).collect()
    }

    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::FewDates { .. } => "few_dates",
            Self::SerialNumbers => "serial_numbers",
            Self::BareDigits => "bare_digits",
            Self::Codes => "codes",
            Self::Unreadable => "unreadable",
        }
    }
}

impl PassedOver {
    pub fn advice(&self, layout: &Layout) -> String {
        let (holds, aim) = match self.resemblance {
            Resemblance::FewDates { dates, others } => (
                format!("{} among {}", counted(dates, "date"), counted(dates + others, "value")),
                "read it",
            ),
            Resemblance::SerialNumbers => {
                ("numbers, which may be serial dates".to_owned(), "read it")
            }
            Resemblance::BareDigits => {
                ("bare digits, which may be dates or identifiers".to_owned(), "read it")
            }
            Resemblance::Codes => {
                ("sizes or codes, which may be dates with Roman months".to_owned(), "read it")
            }
            Resemblance::Unreadable => {
                ("cells that look like dates but are not".to_owned(), "see why")
            }
        };
        format!(
            "{} has {holds}; to {aim}, say --column {}",
            layout.describe(self.index),
            self.index + 1
        )
    }
}
