//! Why a column is not trusted, though its rows may prove an order.

use super::note::{Note, Text, text};
use super::phrases;
use super::setting::SettingName::{From, Invalid, Language, Order};
use super::subjects::Subjects;
use crate::dates::infer::{Contradiction, Doubt};
use crate::report::{Code, counted, shorten};

impl Subjects<'_> {
    pub(super) fn doubt(&self, column: usize, doubt: &Doubt) -> Note {
        let (name, read) = (self.label(column), self.all[column].inference.numeric_order());
        let as_read = || read.map_or(vec![Order.into()], |order| self.ordering(column, order));
        match doubt {
            Doubt::Damaged(damage) => self.damage(column, damage),
            Doubt::HeaderOrder(stated, cell) => Note::new(
                Code::DatesHeaderOrder,
                format!("the header of {name} says {stated}, but a row does not fit that"),
            )
            .quoting(cell, format!("no date as {stated}"))
            .with_help(text!(
                "if the header is wrong, say {}\nif the row is, correct it, or convert with {} {}",
                as_read(),
                self.ordering(column, *stated),
                Invalid.is("keep")
            )),
            Doubt::Contradicted(rows) => self.contradicted(column, rows),
            Doubt::OddRow(rival, cell) => Note::new(
                Code::DatesWeakProof,
                format!("only one row rules out {rival} for {name}, and it may be no data"),
            )
            .quoting(cell, "in a row that is unlike the others")
            .with_help(text!(
                "a title, a footer or a pasted line may come from another source\n\
                 if it is like the other rows, say {}\nif it is not, delete it, or say {} {}",
                as_read(),
                self.ordering(column, *rival),
                Invalid.is("keep")
            )),
            Doubt::BuddhistYears(cell) => {
                Note::new(Code::DatesCalendar, format!("years in {name} look Buddhist"))
                    .quoting(cell, "Thai dates count years from 543 BC")
                    .with_help(text!(
                        "{} takes 543 from such years",
                        self.calendar(column, "buddhist")
                    ))
                    .with_help(text!("{} keeps them", self.calendar(column, "gregorian")))
            }
            Doubt::OtherCalendar(calendar, cell) => Note::new(
                Code::DatesCalendar,
                format!(
                    "the dates of {name} look {calendar}, and that calendar cannot be converted"
                ),
            )
            .quoting(cell, "ISO 8601 would make this a Gregorian date")
            .with_help(text!("{} leaves the column as it is", self.calendar(column, "other")))
            .with_help(text!(
                "if the dates are Gregorian, say {}",
                self.calendar(column, "gregorian")
            )),
            Doubt::Language(cell, languages) => {
                let each = languages.iter().map(|one| Language.is(one).into());
                Note::new(Code::DatesLanguage, format!("no row proves the language of {name}"))
                    .quoting(cell, "languages differ on which month this is")
                    .with_help(text!("say {}", Text::joined(each, " or ")))
            }
        }
    }

    fn contradicted(&self, column: usize, found: &Contradiction) -> Note {
        let (field, other) = (phrases::field(found.field), self.label(found.column));
        let (rows, name) = (counted(found.rows, "row"), self.label(column));
        let note = Note::new(
            Code::DatesNeighbour,
            format!("the {field} in {other} contradicts {rows} of {name}"),
        );
        let date = found.date.strftime("%A %-d %B %Y");
        let remark = format!("would be {date}, but its row says `{}`", shorten(&found.stated));
        let note = match &found.cell {
            Some(cell) => note.quoting(cell, remark),
            None => note.with_help(format!("one date {remark}")),
        };
        note.with_help("those rows agree with it once their days and months are exchanged")
            .with_help(text!(
                "correct the order or the rows; {} reads every cell in one way regardless",
                From.is("PATTERN")
            ))
    }
}
