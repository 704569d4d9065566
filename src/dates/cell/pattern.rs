//! The strftime pattern that reads a cell, for use in other tools.

use super::ast::{Cell, Clock, Form, Part};
use super::{parse_plain, words};
use crate::dates::order::Order;
use crate::source::Span;

/// The pattern of `text` read in `order`. Ordinals and Roman months have none.
pub fn strftime(text: &[u8], order: Order) -> Option<String> {
    let (cell, plain) = parse_plain(text)?;
    let mut directives = date_directives(&cell, order, &plain)?;
    let weekday =
        cell.weekday.map(|word| (word.span, if word.span.len() > 5 { "%A" } else { "%a" }));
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
            Some((word.span, if word.span.len() > 3 { "%B" } else { "%b" }.to_owned()))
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
            (span, if zone == super::ast::Zone::Utc && span.len() > 1 { "%Z" } else { "%z" })
        }),
    ]
    .into_iter()
    .flatten()
}
