//! Finds the first invalid cells, and says what is wrong with each.

use std::ops::{ControlFlow, Range};

use super::rules::{self, Digits, Fit, Rules};
use super::scan::{self, Scanner, Visitor};
use super::verdict::Column;
use crate::Error;
use crate::dates::cell::ast::{Cell, Form, Part};
use crate::dates::cell::{self, Time};
use crate::dates::table::{Chunk, MOST_TITLE_ROWS, Place, Table};
use crate::dates::years::in_leap_year;
use crate::report::{joined, shorten};
use crate::source::parse::Number;

const GO_ON: &str = "or go on with --invalid keep or --invalid blank";

/// An invalid cell, in the column at this index of the survey's.
#[derive(Clone, Copy)]
pub struct Invalid {
    pub column: usize,
    pub place: Place,
}

/// The first `most` invalid cells of each of `columns`, in file order. It stops when it has them.
pub fn find(table: &mut Table<'_>, columns: &[Column], most: u64) -> Result<Vec<Invalid>, Error> {
    let mut wanted: Vec<u64> = columns.iter().map(|column| column.invalid.min(most)).collect();
    let mut left: u64 = wanted.iter().sum();
    let mut found = Vec::new();
    if left == 0 {
        return Ok(found);
    }
    let mut slots = vec![None; columns.last().map_or(0, |last| last.index + 1)];
    for (slot, column) in columns.iter().enumerate().filter(|(_, column)| column.invalid > 0) {
        slots[column.index] = Some(slot);
    }
    let start = || Scanner::new(Finder { columns, slots: &slots, invalid: Vec::new() });
    table.stream(start, Scanner::scan, |scanner| {
        for cell in scanner.visitor.invalid.drain(..) {
            if wanted[cell.column] > 0 {
                wanted[cell.column] -= 1;
                left -= 1;
                found.push(cell);
            }
        }
        Ok(if left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(found)
}

struct Finder<'a> {
    columns: &'a [Column],
    /// For each column of the table that has invalid cells, its index in `columns`.
    slots: &'a [Option<usize>],
    /// In the current chunk.
    invalid: Vec<Invalid>,
}

impl Visitor for Finder<'_> {
    /// Only valid cells are remembered.
    type Memo = ();

    fn wants(&mut self, _: Chunk<'_>, column: usize, _: Range<usize>) -> bool {
        self.slots.get(column).is_some_and(Option::is_some)
    }

    fn learn(&mut self, chunk: Chunk<'_>, found: &scan::Cell, _: bool) -> Option<()> {
        let (column, text) = (self.slots[found.column]?, found.text(chunk));
        let is_valid = self.columns[column].rules.read_text(text).is_some();
        if !is_valid && !cell::is_missing(text) {
            self.invalid.push(Invalid { column, place: found.place(chunk) });
        }
        is_valid.then_some(())
    }

    fn recall(&mut self, _: Chunk<'_>, _: &scan::Cell, (): &(), _: Option<Time>) {}
}

/// The diagnostic for the invalid cell at `place`. If it `stops` the run, it says how to go on.
pub fn error(
    table: &mut Table<'_>,
    column: &Column,
    place: Place,
    stops: bool,
) -> Result<Error, Error> {
    let (line, text) = table.cell_at(place)?;
    let Flaw { code, reason, mut cure } = Flaw::of(&text, &column.rules);
    if line <= MOST_TITLE_ROWS as u64 && !text.iter().any(u8::is_ascii_digit) {
        cure += &format!("; if this row is the header, say --skip {} --header", line - 1);
    }
    let message =
        format!("`{}` in {} is not a date", shorten(&text), table.layout.describe(column.index));
    let error =
        Error::new(code, message).with_help(if stops { format!("{cure}\n{GO_ON}") } else { cure });
    Ok(table.point_at(error, vec![(place, reason)]))
}

pub struct Flaw {
    code: &'static str,
    pub reason: String,
    cure: String,
}

impl Flaw {
    pub fn of(text: &[u8], rules: &Rules) -> Self {
        let Some(cell) = cell::parse(text) else {
            return match text.iter().any(u8::is_ascii_digit) {
                true if cell::starts_with_date(text) => Self::new(
                    "a date, with more that is no time of day or offset",
                    "remove the rest; if a line has several fields, as in a log, say --delimiter ' '",
                ),
                true => Self::new(
                    "not in any layout of a date",
                    "write day, month and year, as in 25/03/2021 or 25 March 2021 14:30",
                ),
                false => Self::new("no date is written here", "write a date, or empty the cell"),
            };
        };
        match cell.form {
            _ if cell.clock.is_some_and(|clock| Time::new(&clock).is_none()) => Self::new(
                "no such time of day or offset",
                "write one time; a range such as 09:00-10:00 is not read",
            ),
            Form::Digits { digits, fraction } => {
                Self::of_digits(&cell, digits, fraction.is_some(), rules)
            }
            Form::Parts { parts, .. } => {
                Self::of_widths(parts).unwrap_or_else(|| Self::of_calendar(&cell, rules))
            }
        }
    }

    fn new(reason: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { code: "dates::invalid_cell", reason: reason.into(), cure: cure.into() }
    }

    fn of_digits(cell: &Cell, digits: Number, has_fraction: bool, rules: &Rules) -> Self {
        let width = digits.span.len();
        if rules::is_serial(digits)
            && cell.clock.is_none()
            && (width == 5 || rules.serials.is_some())
        {
            let date = rules::serial_date(digits);
            let (reason, cure) = match rules.serials {
                Some(_) => (
                    format!("the serial number of {date}: no spreadsheet swapped a day above 12"),
                    "if no cell was swapped, say --serials plain".to_owned(),
                ),
                None => (
                    "looks like a spreadsheet's serial number".to_owned(),
                    format!(
                        "--serials plain reads it as {date}\n--serials swapped also undoes a swap of day and month by a spreadsheet in the wrong locale"
                    ),
                ),
            };
            return Self { code: "dates::serial_number", reason, cure };
        }
        match rules.digits {
            _ if has_fraction || !(5..=8).contains(&width) => Self::new(
                "a number",
                "write day, month and year; as bare digits they are six or eight wide",
            ),
            Digits::None => Self::new(
                "bare digits may be an identifier",
                "to read them as a date, name the column with --column",
            ),
            _ => Self::of_calendar(cell, rules),
        }
    }

    fn of_widths(parts: [Part; 3]) -> Option<Self> {
        let numbers = parts.into_iter().filter_map(|part| match part {
            Part::Number(number) => Some(number),
            _ => None,
        });
        let widest = numbers.max_by_key(|number| (number.span.len() != 4, number.span.len()))?;
        let reason = match widest.span.len() {
            3 | 5.. => format!("a part has {} digits", widest.span.len()),
            _ => return None,
        };
        Some(Self::new(
            reason,
            "a day or a month has one or two digits, and a year has two or four",
        ))
    }

    fn of_calendar(cell: &Cell, rules: &Rules) -> Self {
        let orders =
            rules.source(cell).map(|source| source.candidates(rules.orders)).unwrap_or_default();
        let why = |order| Some(format!("as {order}, {}", misfit(rules::fit(cell, order)?, rules)));
        let reasons: Vec<String> = orders.iter().filter_map(why).collect();
        let cure = match rules.relaxed().read(cell) {
            Some(_) => "correct the cell, or widen --order or --years: it is a date without them",
            None => "correct the cell",
        };
        match reasons.is_empty() {
            true => Self::new(
                format!("no year stands where {} has it", joined(orders.iter(), "or")),
                cure,
            ),
            false => Self::new(reasons.join("; "), cure),
        }
    }
}

fn misfit(fit: Fit, rules: &Rules) -> String {
    if !(1..=12).contains(&fit.month) {
        return format!("there is no month {}", fit.month);
    }
    let month = in_leap_year(fit.month);
    match rules.years {
        _ if !(1..=month.days_in_month()).contains(&fit.day) => {
            format!("{} has no day {}", month.strftime("%B"), fit.day)
        }
        Some(years) if fit.has_short_year() && years.ending_in(fit.year).next().is_none() => {
            format!("no year in {years} ends in {:02}", fit.year)
        }
        _ if fit.without_weekday().dates(rules.years).next().is_some() => {
            "it falls on another weekday".to_owned()
        }
        _ => "29 February needs a leap year".to_owned(),
    }
}
