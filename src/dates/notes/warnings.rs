//! What stops nothing, but suggests that a column is not what it seems.

use super::damage::moved;
use super::note::{Note, text};
use super::phrases;
use super::setting::SettingName::{From, Years};
use super::subjects::Subjects;
use crate::dates::infer::{Slip, Warning};
use crate::report::{Code, counted};

#[doc(hidden)]
impl Subjects<'_> {
    pub fn warnings(&self, column: usize) -> Vec<Note> {
        let all = self.all[column].inference.warnings.iter();
        all.map(|found| warning(self, column, found).into_warning()).collect()
    }
}

fn warning(subjects: &Subjects<'_>, column: usize, warning: &Warning) -> Note {
    let name = subjects.label(column);
    match warning {
        Warning::DamageKept(damage) => {
            let note = subjects.damage(column, damage);
            Note { text: text!("{}; the dates are read as written", note.text), ..note }
        }
        Warning::SwapsRepaired(damage) => Note::new(
            Code::DatesSwappedDays,
            format!("every day and month in {name} that could be swapped was swapped back"),
        )
        .quoting(&damage.example, moved(damage)),
        Warning::OutOfLine { slip, cell, meant, dates } => {
            let what = match slip {
                Slip::Transposed => "day and month may be the other way round",
                Slip::OldYear => "January may still have last year's number",
                Slip::WeekYear => "this may be the year of the week",
            };
            let subject = if *dates == 1 { "a date".to_owned() } else { counted(*dates, "date") };
            let verb = if *dates == 1 { "is" } else { "are" };
            Note::new(Code::DatesOutOfLine, format!("{subject} in {name} {verb} out of line"))
                .quoting(cell, format!("read as it is written, but {meant} would fit here"))
                .with_help(format!("{what}; if so, correct the file"))
        }
        Warning::HeaderOrder(stated, cell) => Note::new(
            Code::DatesHeaderOrder,
            format!("the header of {name} says {stated}, but the column is read otherwise"),
        )
        .quoting(cell, format!("not read as {stated}"))
        .with_help("check the order that was given"),
        Warning::BareYear(cell, year) => {
            Note::new(Code::DatesFarYear, format!("{name} has dates in 1905, far from the others"))
                .quoting(cell, format!("a spreadsheet shows the number {year} so"))
                .with_help("if these cells were bare years, correct them")
        }
        Warning::BornInFuture(cell) => {
            Note::new(Code::DatesFarYear, format!("{name} has dates of birth in the future"))
                .quoting(cell, "read as it is written")
                .with_help("a program may have put two-digit years in the wrong century")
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
    }
}
