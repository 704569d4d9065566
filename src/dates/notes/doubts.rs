//! Why a column is not trusted, though its rows may prove an order.

use super::note::{Note, Text, text};
use super::phrases;
use super::setting::SettingName::{From, Invalid, Language, Order};
use super::subjects::Subjects;
use crate::dates::infer::{Calendar, Contradiction, Doubt, Evidence, Options};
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
            Doubt::MinguoYears(cell) => {
                let mut options = Options::new(0);
                options.calendar = Some(Calendar::Minguo);
                let mut alone = Evidence::new(options);
                alone.push(&cell.text, 0);
                let date = alone.finish().range.map(|(date, _)| format!(", so this is {date}"));
                Note::new(Code::DatesCalendar, format!("years in {name} look like Minguo years"))
                    .quoting(
                        cell,
                        format!("Taiwan counts years from 1912{}", date.unwrap_or_default()),
                    )
                    .with_help(text!("{} adds 1911 to such years", self.calendar(column, "minguo")))
                    .with_help(text!(
                        "{} leaves the column as it is",
                        self.calendar(column, "other")
                    ))
            }
            Doubt::OtherPattern(pattern, cell) => {
                let own =
                    self.all[column].inference.groups.iter().flat_map(|group| &group.patterns);
                let own = own.map(String::as_str).next().unwrap_or("%Y%m%d%H%M");
                let from = |pattern| self.scoped(column, From.is(pattern));
                Note::new(
                    Code::DatesUndecided,
                    format!("the twelve digits in {name} can be cut in two ways"),
                )
                .quoting(cell, "a year of four digits, or one of two and seconds")
                .with_help(text!("say {} or {}", from(own), from(pattern)))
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
                self.scoped(column, From.is("PATTERN"))
            ))
    }
}
