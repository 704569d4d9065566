//! Why a column is not trusted, though its rows may prove an order.

use super::note::{Note, Text, text};
use super::setting::SettingName::{Invalid, Language, Order, Unswap};
use super::subjects::Subjects;
use crate::dates::infer::{Choice, Doubt, Swap};
use crate::report::{Code, counted, grouped};

impl Subjects<'_> {
    pub(super) fn doubt(&self, column: usize, doubt: &Doubt) -> Note {
        let (name, inference) = (self.label(column), self.all[column].inference);
        let ordering =
            |order| self.choosing_reading(&[column], Choice { order, ..Choice::default() });
        let read = inference.numeric_order();
        match doubt {
            Doubt::SwappedDays(swap) => swapped(
                format!("days and months in {name} look swapped"),
                swap,
            )
            .with_help(text!(
                "a spreadsheet in the wrong locale swaps day and month where both are at most 12\n\
                     {} swaps {} back\n{} converts them as they are written",
                Unswap,
                swapped_dates(swap),
                ordering(read.or(inference.groups[0].order))
            )),
            Doubt::HeaderOrder(stated, cell) => Note::new(
                Code::DatesHeaderOrder,
                format!("the header of {name} says {stated}, but a row does not fit that"),
            )
            .quoting(cell, format!("no date as {stated}"))
            .with_help(text!(
                "if the header is wrong, say {}\nif the row is, correct it, or convert with {} {}",
                read.map_or(vec![Order.into()], |order| ordering(Some(order))),
                ordering(Some(*stated)),
                Invalid.is("keep")
            )),
            Doubt::BuddhistYears(cell) => {
                Note::new(Code::DatesCalendar, format!("the years of {name} look Buddhist"))
                    .quoting(cell, "Thai dates count years from 543 BC")
                    .with_help(text!(
                        "{} takes 543 from each year",
                        self.calendar(column, "buddhist")
                    ))
                    .with_help(text!("{} keeps them", self.calendar(column, "gregorian")))
            }
            Doubt::Language(cell, languages) => {
                let each = languages.iter().map(|one| Language.is(one).into());
                Note::new(Code::DatesLanguage, format!("no row proves the language of {name}"))
                    .quoting(cell, "languages differ on which month this is")
                    .with_help(text!("say {}", Text::joined(each, " or ")))
            }
        }
    }
}

/// "3 different dates".
pub fn swapped_dates(swap: &Swap) -> String {
    match swap.dates {
        1 => counted(1, "date"),
        dates => format!("{} different dates", grouped(dates)),
    }
}

/// Shows a cell that looks swapped, beside a sound one in the month that it would move to.
pub fn swapped(text: String, swap: &Swap) -> Note {
    let [written, meant] = [swap.example.0, swap.example.1].map(|day| day.strftime("%-d %B %Y"));
    let remark = match swap.sound {
        Some(_) => format!("{written} as written, but {meant} fits the other rows"),
        None => format!("{written} as written, or {meant} if it was swapped"),
    };
    let note = match &swap.witness {
        Some(cell) => Note::new(Code::DatesSwappedDays, text).quoting(cell, remark),
        None => Note::new(Code::DatesSwappedDays, text).with_help(remark),
    };
    swap.sound.iter().fold(note, |note, cell| note.quoting(cell, "a day above 12 is never swapped"))
}
