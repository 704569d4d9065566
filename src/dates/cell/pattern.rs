//! The strftime pattern that reads a cell, for use in other tools.

use super::ast::{Cell, Clock, Form, Part, Word, Zone};
use super::{parse_plain, words};
use crate::dates::order::Order;
use crate::source::Span;

/// What sets the patterns of two cells from one source apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub has_short_year: bool,
    clock: u8,
    weekday: Option<&'static str>,
    month: Option<&'static str>,
}

/// Stands for the directive of `May`, which may be `%b` or `%B`.
const MAY: Option<&str> = Some("May");

impl Shape {
    pub fn of(cell: &Cell, has_short_year: bool) -> Self {
        let name = |part| match part {
            Part::Month(word) if word.value == 5 && word.span.len() == 3 => MAY,
            Part::Month(word) => Some(month_directive(word)),
            _ => None,
        };
        let month = match cell.form {
            Form::Parts { parts, .. } => parts.into_iter().find_map(name),
            Form::Digits { .. } => None,
        };
        let clock = cell.clock.map_or(0, |clock| clock.shape());
        Self { has_short_year, clock, weekday: cell.weekday.map(weekday_directive), month }
    }

    pub fn has_time(self) -> bool {
        self.clock != 0
    }

    pub fn has_zone(self) -> bool {
        self.clock & 1 == 1
    }

    pub fn is_may(self) -> bool {
        self.month == MAY
    }

    /// Whether a pattern for this shape reads cells of the `other` too.
    pub fn covers(self, other: Self) -> bool {
        self == other || other.is_may() && self == Self { month: self.month, ..other }
    }
}

fn month_directive(name: Word) -> &'static str {
    if name.span.len() > 3 { "%B" } else { "%b" }
}

fn weekday_directive(name: Word) -> &'static str {
    if name.span.len() > 5 { "%A" } else { "%a" }
}

/// The pattern of `text` read in `order`. Ordinals and Roman months have none.
pub fn strftime(text: &[u8], order: Order) -> Option<String> {
    let (cell, plain) = parse_plain(text)?;
    let mut directives = date_directives(&cell, order, &plain)?;
    let weekday = cell.weekday.map(|word| (word.span, weekday_directive(word)));
    let others = weekday.into_iter().chain(cell.clock.iter().flat_map(clock_directives));
    directives.extend(others.map(|(span, directive)| (span, directive.to_owned())));
    directives.sort_by_key(|(span, _)| span.start());

    let mut pattern = String::from_utf8(plain.into_owned()).ok()?;
    for (span, directive) in directives.iter().rev() {
        pattern.replace_range(span.range(), directive);
    }
    Some(pattern.trim().to_owned())
}

fn date_directives(cell: &Cell, order: Order, plain: &[u8]) -> Option<Vec<(Span, String)>> {
    let parts = match cell.form {
        Form::Parts { parts, .. } => parts,
        Form::Digits { digits, .. } => {
            let year = if digits.span.len() > 6 { "%Y" } else { "%y" };
            let directives = order.name().replace('d', "%d").replace('m', "%m").replace('y', year);
            return Some(vec![(digits.span, directives)]);
        }
    };
    let directive = |(part, role)| match part {
        Part::Number(year) if role == 'y' && year.span.len() == 4 => {
            Some((year.span, "%Y".to_owned()))
        }
        Part::Number(number) => Some((number.span, format!("%{role}"))),
        Part::Month(word) if !words::is_roman(&plain[word.span.range()]) => {
            Some((word.span, month_directive(word).to_owned()))
        }
        Part::Month(_) | Part::Ordinal(_) => None,
    };
    parts.into_iter().zip(order.name().chars()).map(directive).collect()
}

fn clock_directives(clock: &Clock) -> impl Iterator<Item = (Span, &'static str)> {
    [
        Some((clock.hour.span, if clock.meridiem.is_some() { "%I" } else { "%H" })),
        clock.minute.map(|minute| (minute.span, "%M")),
        clock.second.map(|second| (second.span, "%S")),
        clock.fraction.map(|fraction| (fraction.span, "%f")),
        clock.meridiem.map(|meridiem| (meridiem.span, "%p")),
        clock.zone.map(|(zone, span)| {
            (span, if zone == Zone::Utc && span.len() > 1 { "%Z" } else { "%z" })
        }),
    ]
    .into_iter()
    .flatten()
}
