//! The strftime pattern that reads a cell in other tools, and why it may not.

use jiff::civil::date;
use serde::{Deserialize, Serialize};

use crate::dates::cell::ast::{Cell, Clock, Form, Name, Part};
use crate::dates::order::Order;
use crate::source::Span;

/// Why a column's strftime pattern may not read every cell back to the same date in other tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PatternLimit {
    /// Ordinals, Roman months and serial numbers have no directive.
    NoDirective,
    /// The cells need more than one pattern.
    SeveralPatterns,
    /// Some two-digit years lie outside 1970 to 2068, where tools' `%y` agree, or are not placed.
    TwoDigitYears,
    /// Bare digits have lost a leading zero, so other tools cut them elsewhere.
    DroppedZero,
    /// Names other than the English ones that strftime writes, or digits of another script.
    Locale,
    /// Tools disagree on the directive for a fraction of a second.
    Fraction,
    /// Tools accept different offsets, and some move the time to UTC.
    Offset,
    /// A time that tools refuse: an hour without minutes, `24:00`, or a leap second.
    UnusualTime,
    /// The dates are not as written: years are Buddhist or Minguo, or days and months are swapped back.
    Corrected,
}

/// The pattern of `cell`, which was parsed from `text`, in `order`.
pub fn strftime(cell: &Cell, text: &[u8], order: Order) -> Option<String> {
    let mut directives = date_directives(cell, order)?;
    let weekday =
        cell.weekday.map(|name| (name.span, if name.span.len() > 5 { "%A" } else { "%a" }));
    let others = weekday.into_iter().chain(cell.clock.iter().flat_map(clock_directives));
    directives.extend(others.map(|(span, directive)| (span, directive.to_owned())));
    directives.sort_by_key(|(span, _)| span.start());

    let (mut pattern, mut copied) = (String::new(), 0);
    for (span, directive) in directives {
        pattern += &String::from_utf8_lossy(&text[copied..span.start()]);
        pattern += &directive;
        copied = span.end();
    }
    Some(pattern + &String::from_utf8_lossy(&text[copied..]))
}

/// What the shape of `cell` alone says against its pattern.
pub fn limits(cell: &Cell, text: &[u8]) -> impl Iterator<Item = PatternLimit> {
    let is_english = |name: Name,
                      directives: [&str; 2],
                      day: &dyn Fn(i8) -> jiff::civil::Date,
                      values: &[(i8, u64)]| {
        let names =
            values.iter().flat_map(|&(n, _)| directives.map(|d| day(n).strftime(d).to_string()));
        { names }.any(|english| english.as_bytes().eq_ignore_ascii_case(&text[name.span.range()]))
    };
    let has_own_month = cell.month_name().is_some_and(|name| {
        !name.word.is_roman
            && !is_english(name, ["%b", "%B"], &|n| date(2001, n, 1), &name.word.months)
    });
    // 1 January 2001 was a Monday.
    let has_own_weekday = cell.weekday.is_some_and(|name| {
        !is_english(name, ["%a", "%A"], &|n| date(2001, 1, n), &name.word.weekdays)
    });
    let has = |test: fn(&Clock) -> bool| cell.clock.as_ref().is_some_and(test);
    let half = cell
        .clock
        .and_then(|clock| clock.meridiem)
        .map(|(_, span)| text[span.range()].to_ascii_lowercase());
    let has_own_meridiem = half.is_some_and(|half| half != b"am" && half != b"pm");
    let is_odd_width =
        matches!(cell.form, Form::Digits { digits, .. } if digits.span.len() % 2 == 1);
    let limits = [
        (has_own_month || has_own_weekday || has_own_meridiem, PatternLimit::Locale),
        (is_odd_width, PatternLimit::DroppedZero),
        (has(|clock| clock.fraction.is_some()), PatternLimit::Fraction),
        (has(|clock| clock.zone.is_some()) || cell.zone_name.is_some(), PatternLimit::Offset),
        (has(|clock| clock.minute.is_none()), PatternLimit::UnusualTime),
    ];
    limits.into_iter().filter_map(|(applies, limit)| applies.then_some(limit))
}

/// Stands for the directive of `May`, which is `%b` beside `Jun` and `%B` beside `June`.
const MAY: &str = "%{May}";

/// The distinct patterns among `patterns`, with the directive of `May` settled by the others.
pub fn distinct(patterns: &[&str]) -> Vec<String> {
    let settled = patterns.iter().map(|pattern| {
        let full = pattern.replace(MAY, "%B");
        if patterns.contains(&&*full) { full } else { pattern.replace(MAY, "%b") }
    });
    let mut distinct = Vec::new();
    for pattern in settled {
        if !distinct.contains(&pattern) {
            distinct.push(pattern);
        }
    }
    distinct
}

fn date_directives(cell: &Cell, order: Order) -> Option<Vec<(Span, String)>> {
    let directive = |(part, role): (Part, char)| {
        let directive = match part {
            Part::Number(year) | Part::Year(year) if year.span.len() > 2 => "%Y".to_owned(),
            Part::Number(_) | Part::Year(_) => format!("%{role}"),
            Part::Month(name) if name.word.text == "may" => MAY.to_owned(),
            Part::Month(name) if !name.word.is_roman => {
                (if name.word.text.chars().count() > 3 { "%B" } else { "%b" }).to_owned()
            }
            Part::Month(_) | Part::Ordinal(_) | Part::Era(..) => return None,
        };
        Some((part.span(), directive))
    };
    match cell.form {
        Form::Parts { parts, .. } => {
            parts.into_iter().zip(order.name().chars()).map(directive).collect()
        }
        Form::Month { month, year } => {
            [(month, 'm'), (Part::Year(year), 'y')].into_iter().map(directive).collect()
        }
        Form::DotNet { .. } => None,
        Form::Digits { digits, .. } => {
            let year = if digits.span.len() > 6 { "%Y" } else { "%y" };
            Some(vec![(
                digits.span,
                order.name().replace('d', "%d").replace('m', "%m").replace('y', year),
            )])
        }
    }
}

fn clock_directives(clock: &Clock) -> impl Iterator<Item = (Span, &'static str)> {
    [
        Some((clock.hour.span, if clock.meridiem.is_some() { "%I" } else { "%H" })),
        clock.minute.map(|minute| (minute.span, "%M")),
        clock.second.map(|second| (second.span, "%S")),
        clock.fraction.map(|fraction| (fraction.span, "%f")),
        clock.meridiem.map(|(_, span)| (span, "%p")),
        clock.zone.map(|zone| {
            (zone.span, if zone.offset.is_none() && zone.span.len() > 1 { "%Z" } else { "%z" })
        }),
    ]
    .into_iter()
    .flatten()
}
