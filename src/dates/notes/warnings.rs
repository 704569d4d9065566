//! What stops nothing, but suggests that a column is not what it seems.

use super::doubts::{swapped, swapped_dates};
use super::note::{Note, text};
use super::phrases;
use super::setting::Setting;
use super::setting::SettingName::{Calendar, From, Unswap, Years};
use super::subjects::Subjects;
use crate::dates::infer::Warning;
use crate::report::{Code, counted};

#[doc(hidden)]
impl Subjects<'_> {
    pub fn warnings(&self, column: usize) -> Vec<Note> {
        let all = self.all[column].inference.warnings.iter();
        all.map(|found| warning(self.label(column), found).into_warning()).collect()
    }
}

fn warning(name: &str, warning: &Warning) -> Note {
    match warning {
        Warning::SwapsKept(swap) => swapped(
            format!("days and months in {name} look swapped, but are read as written"),
            swap,
        )
        .with_help(text!("{} swaps {} back", Unswap, swapped_dates(swap))),
        Warning::SwapsRepaired(swap) => {
            let text = format!("{} in {name} had day and month swapped back", swapped_dates(swap));
            let (mut note, left) = (swapped(text, swap), counted(swap.unsure, "other date"));
            let left = text!("left as written, because that fits the other rows: {}", left);
            note.help.extend((swap.unsure > 0).then_some(left));
            note
        }
        Warning::HeaderOrder(stated, cell) => Note::new(
            Code::DatesHeaderOrder,
            format!("the header of {name} says {stated}, but the column is read otherwise"),
        )
        .quoting(cell, format!("not read as {stated}"))
        .with_help("check the order that was given"),
        Warning::HijriYears(cell) => {
            Note::new(Code::DatesCalendar, format!("the years of {name} look Hijri"))
                .quoting(cell, "read as a Gregorian date")
                .with_help(text!(
                    "only the layout changes, never the calendar; {} silences this",
                    Calendar.is("gregorian")
                ))
        }
        Warning::FarYear(cell, others) => Note::new(
            Code::DatesFarYear,
            text!(
                "one year in {} is far from the others, which are in {}",
                name,
                phrases::years(*others)
            ),
        )
        .quoting(cell, "read as it is written")
        .with_help("if it is a typo, correct it"),
        Warning::OutsideYears(cell, year) => Note::new(
            Code::DatesOutsideYears,
            text!("{} has the year {}, outside {}", name, year.to_string(), Years),
        )
        .quoting(cell, "read as it is written")
        .with_help("check that the range is right for the two-digit years"),
        Warning::LooksLikeSeconds(cell) => Note::new(
            Code::DatesTimeUnit,
            format!("as milliseconds, every value in {name} is in 1970"),
        )
        .quoting(cell, "read as milliseconds")
        .with_help(text!("if these are seconds, say {}", From.is("unix"))),
        Warning::RuledOutByTypos(rival, cells) => Note::new(
            Code::DatesWeakProof,
            format!(
                "{rival} is ruled out for {name} by only {}, which a typo would explain",
                counted(cells.rows, "row")
            ),
        )
        .quoting(&cells.first, format!("no date as {rival}"))
        .with_help(text!(
            "if the column is {}, correct the cell and say {}",
            rival.to_string(),
            Setting::from(*rival)
        )),
    }
}
