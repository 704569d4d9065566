//! Says what is wrong with invalid cells.

use super::note::{Note, Text, text};
use super::setting::SettingName::{Column, From, Order, Serials, Years};
use super::subjects::Subjects;
use crate::dates::infer::{Fault, FaultKind, InvalidCells, Options, serial_date};
use crate::report::{Code, counted, grouped, shorten};

impl Subjects<'_> {
    /// One note for all the `cells`. Its one line of help is the cure.
    pub fn invalid(&self, column: usize, cells: &InvalidCells) -> Note {
        let (options, (first, fault)) = (&self.all[column].inference.options, &cells.first[0]);
        let others = match cells.rows - 1 {
            0 => String::new(),
            1 => ", nor is 1 more like it".to_owned(),
            more => format!(", nor are {} more like it", grouped(more)),
        };
        let is_serial = matches!(fault.kind, FaultKind::SerialNumber | FaultKind::SerialNotSwapped);
        let code = if is_serial { Code::DatesSerialNumber } else { Code::DatesInvalidCell };
        let (text, name) = (shorten(&first.text), self.label(column));
        let note = Note::new(code, format!("`{text}` in {name} is not a date{others}"));
        let note = cells.first.iter().fold(note, |note, (cell, fault)| {
            note.quoting_part(cell, fault.span.clone(), reason(&cell.text, fault, options))
        });
        note.with_help(self.cure(column, &first.text, fault.kind))
    }

    fn cure(&self, column: usize, text: &str, kind: FaultKind) -> Text {
        // A format for all columns would leave the others unread.
        let from = |format: &str| self.scoped(column, From.is(format));
        match kind {
            FaultKind::NotInFormat
                if text.len() == 13 && text.bytes().all(|b| b.is_ascii_digit()) =>
            {
                text!("if these are milliseconds since 1970, say {}", from("unix-ms"))
            }
            FaultKind::NoDate => text!("write a date, or empty the cell"),
            FaultKind::UnexpectedCharacter | FaultKind::MissingPart | FaultKind::ExtraPart => {
                text!(
                    "write day, month and year, as in 25/03/2021; {} reads any other form",
                    from("PATTERN")
                )
            }

            FaultKind::MixedSeparators => text!("use one separator twice, as in 25/03/2021"),
            FaultKind::TrailingText => {
                text!("remove it, or give the whole form with {}", from("PATTERN"))
            }
            FaultKind::PartWidth | FaultKind::YearWidth => {
                text!("a day or a month has one or two digits, and a year has two or four")
            }
            FaultKind::OutsideYears | FaultKind::OtherOrder if self.has_layout => {
                text!("correct the cell; if the export has changed, save its layout anew")
            }
            FaultKind::OutsideYears => text!("correct the cell, or widen {}", Years),
            FaultKind::OtherOrder => text!("correct the cell, or widen {}", Order),
            FaultKind::NoSuchTime => {
                text!("write one time of day, such as 14:30 or 2:30 PM, and no range")
            }
            FaultKind::Number => text!(
                "as bare digits a date is six or eight wide; {} reads others, and its pattern may be unix or unix-ms",
                from("PATTERN")
            ),
            FaultKind::BareDigits | FaultKind::MonthOnly => {
                text!("to read it, name the column with {}", Column)
            }
            FaultKind::SerialNumber => text!(
                "{} reads it as {}\n{} also undoes a swap of day and month by a spreadsheet in the wrong locale",
                Serials.is("plain"),
                serial(text),
                Serials.is("swapped")
            ),
            FaultKind::SerialNotSwapped => {
                text!("if no cell was swapped, say {}", Serials.is("plain"))
            }
            _ => text!("correct the cell"),
        }
    }
}

/// What is wrong with the cell that has this `text`.
pub fn reason(text: &str, fault: &Fault, options: &Options) -> String {
    let part = shorten(text.get(fault.span.clone()).unwrap_or_default());
    let reason = match fault.kind {
        FaultKind::NoDate => "no date is written here".to_owned(),
        FaultKind::UnexpectedCharacter => "this has no place in a date".to_owned(),
        FaultKind::UnknownWord => format!("`{part}` is not the name of a month"),
        FaultKind::MixedSeparators => "not the same as the first separator".to_owned(),
        FaultKind::MissingPart => "a part of the date is missing here".to_owned(),
        FaultKind::ExtraPart => "a date has only three parts".to_owned(),
        FaultKind::TrailingText => "this is no time of day or offset".to_owned(),
        FaultKind::PartWidth => {
            format!("a part has {}", counted(part.chars().count() as u64, "digit"))
        }
        FaultKind::YearWidth => "the year needs two or four digits".to_owned(),
        FaultKind::NoSuchMonth => format!("there is no month {part}"),
        FaultKind::NoSuchDay => {
            let month = fault
                .month
                .map(|month| jiff::civil::date(2000, month, 1).strftime("%B").to_string());
            format!("{} has no day {part}", month.as_deref().unwrap_or("the month"))
        }
        FaultKind::NotLeapYear => "29 February needs a leap year".to_owned(),
        FaultKind::NoSuchYear => format!("the year {part} is out of range"),
        FaultKind::OutsideYears => {
            let years = options.years.map(|years| years.to_string()).unwrap_or_default();
            format!("no year in {years} ends in {part}")
        }
        FaultKind::OtherOrder => {
            let order = fault.order.map_or("the given order".to_owned(), |order| order.to_string());
            return format!("no date as {order}, though it is one in another order");
        }
        FaultKind::WrongWeekday => "the date falls on another weekday".to_owned(),
        FaultKind::NoSuchTime => return "no such time of day or offset".to_owned(),
        FaultKind::Number => return "a number".to_owned(),
        FaultKind::BareDigits => "bare digits may be an identifier".to_owned(),
        FaultKind::MonthOnly => "a month without a day".to_owned(),
        FaultKind::SerialNumber => "looks like a spreadsheet's serial number".to_owned(),
        FaultKind::SerialNotSwapped => {
            format!(
                "the serial number of {}: its day is above 12, so it cannot have been swapped",
                serial(text)
            )
        }
        FaultKind::NotInFormat => match &options.format {
            Some(format) => format!("not in the format {}", shorten(format.to_string())),
            None => "not in the given format".to_owned(),
        },
        FaultKind::NotInferred => "not written like the other cells".to_owned(),
    };
    fault.order.map(|order| format!("as {order}, ")).unwrap_or_default() + &reason
}

fn serial(text: &str) -> String {
    let whole = text.split(|letter: char| !letter.is_ascii_digit());
    let date = { whole }.find_map(|digits| digits.parse().ok()).and_then(serial_date);
    date.map_or("a date".to_owned(), |date| date.to_string())
}
