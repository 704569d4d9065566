//! Says why a cell that a variant does not read is no date.

use std::sync::LazyLock;

use super::field::long_number;
use super::fit::{Fit, NO_YEAR};
use super::format::Spelling;
use super::rules::Rules;
use super::template::{Template, number_fault};
use super::variant::{Numbers, Parts, Variant, serial_date};
use crate::dates::cell::ast::{Cell, Form, Part, Pieces};
use crate::dates::cell::fault::{Fault, FaultKind};
use crate::dates::cell::{self, is_missing};
use crate::dates::infer::Options;

impl Template {
    /// What is wrong with `text`, which `variant` does not read. `None` if it is a missing value.
    pub fn fault(&self, variant: Option<&Variant>, text: &[u8], rules: &Rules) -> Option<Fault> {
        let whole = |kind| Some(Fault::new(kind, 0..text.len()));
        let Some(variant) = variant else {
            return whole(self.fault).filter(|_| !is_missing(text));
        };
        match (&variant.numbers, variant.format.spelling) {
            _ if is_missing(text) => None,
            (Numbers::Given, _) => whole(FaultKind::NotInFormat),
            // .NET writes an empty date as 1 January 0001, which is so long before 1970.
            (Numbers::DotNet { milliseconds, .. }, _) => {
                let digits = &text[milliseconds.range()];
                whole(FaultKind::Number)
                    .filter(|_| !(digits.len() == 15 && digits.starts_with(b"-62135")))
            }
            (Numbers::Serial { digits, .. }, _) => {
                match serial_date(long_number(text, digits.range())) {
                    Some(_) => whole(FaultKind::SerialNotSwapped),
                    None => whole(FaultKind::Number),
                }
            }
            (_, Spelling::FiveDigits) => whole(self.fault),
            // Columns of identifiers come here for most cells, so this parses nothing.
            (Numbers::Parts(each), Spelling::Bare | Spelling::Month) => {
                variant.nearest_fault(each, text, rules).or(whole(FaultKind::Number))
            }
            (Numbers::Parts(each), _) => {
                if may_be_empty_date(text) {
                    cell::parse(text).ok().filter(|cell| !is_empty_date(cell))?;
                }
                let fault = variant
                    .nearest_fault(each, text, rules)
                    .or_else(|| self.width_fault.clone())?;
                let is_in_doubt =
                    !matches!(fault.kind, FaultKind::OutsideYears | FaultKind::NoSuchTime);
                let is_other_order = is_in_doubt && self.fits_a_usual_order(text);
                Some(if is_other_order {
                    Fault { kind: FaultKind::OtherOrder, ..fault }
                } else {
                    fault
                })
            }
        }
    }

    /// Whether the cell would be a date if the options gave no orders and no years.
    fn fits_a_usual_order(&self, text: &[u8]) -> bool {
        static ANY_YEARS: LazyLock<Rules> = LazyLock::new(|| Rules::new(Options::new(0)));
        self.usual.iter().any(|variant| !variant.read(text, &ANY_YEARS).orders.is_empty())
    }

    /// Like [`Self::fault`] without a variant, and with the place where the grammar stopped.
    pub fn located_fault(&self, text: &[u8]) -> Fault {
        match (self.pieces, cell::parse(text)) {
            (Some(Pieces::Period([_, second])), _) => {
                Fault::new(FaultKind::TrailingText, second.range())
            }
            (Some(Pieces::Date(_)), Ok(Cell { clock: Some(clock), .. })) => {
                Fault::new(FaultKind::TrailingText, clock.span.range())
            }
            (_, Ok(cell)) => Fault::new(number_fault(&cell), 0..text.len()),
            (_, Err(fault)) => fault,
        }
    }
}

impl Variant {
    /// The fault of the order that comes nearest to a date, if the widths allow any.
    fn nearest_fault(&self, each: &[Parts], text: &[u8], rules: &Rules) -> Option<Fault> {
        let clock = self.clock.map_or(0..0, |clock| clock.span.range());
        if self.clock.is_some_and(|clock| clock.read(text).is_none()) {
            return Some(Fault::new(FaultKind::NoSuchTime, clock));
        }
        let faults = each.iter().map(|parts| {
            let fit = parts.read(text, rules);
            let (day, month, ending) = (parts.day.span(), parts.month.span(), parts.year[1].span());
            let year = ending.start.saturating_sub(parts.year[0].span().len())..ending.end;
            let exists = |weekdays| Fit::years(fit, rules.options.years, weekdays).next().is_some();
            let (kind, span) = match fit.year {
                _ if !(1..=12).contains(&fit.month) => (FaultKind::NoSuchMonth, month),
                _ if !fit.has_real_day() => (FaultKind::NoSuchDay, day),
                NO_YEAR if parts.years.is_some() => (FaultKind::NoSuchYear, year),
                NO_YEAR => (FaultKind::OutsideYears, year),
                _ if !exists(0) => (FaultKind::NotLeapYear, day),
                _ if !exists(self.weekdays) => (FaultKind::WrongWeekday, 0..text.len()),
                _ => (FaultKind::NoSuchTime, clock.clone()),
            };
            Fault {
                kind,
                span,
                order: Some(rules.as_written(self.format, parts.order)),
                month: (kind == FaultKind::NoSuchDay).then_some(fit.month),
            }
        });
        // The kinds are in the order of the checks. Of equals, `max_by_key` takes the last.
        faults.rev().max_by_key(|fault| fault.kind)
    }
}

/// Spares most invalid cells a parse: an empty date has a day 0 or a year 0001.
fn may_be_empty_date(text: &[u8]) -> bool {
    let mut numbers = text.split(|byte| !byte.is_ascii_digit());
    numbers.any(|number| matches!(number, b"0" | b"00" | b"0001"))
}

/// .NET writes an empty date as 1 January 0001, and Excel as 0 January 1900.
fn is_empty_date(cell: &Cell) -> bool {
    let Form::Parts { parts, .. } = cell.form else { return false };
    let mut values = parts.map(|part| match part {
        Part::Month(name) => (name.word.months[0].0 as u64, false),
        Part::Era(before, ..) => (before as u64, true),
        Part::Number(n) | Part::Ordinal(n) | Part::Year(n) => (n.value, n.span.len() == 4),
    });
    values.sort_unstable();
    match values {
        [(1, false), (1, false), (1, true)] | [(0, false), (1, false), (1900, true)] => true,
        [(0, false), (0, false), (1, false)] => cell.month_name().is_some(),
        _ => false,
    }
}
