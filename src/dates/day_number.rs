//! A day number, as `dates decode` prints it, back to its date.

use jiff::civil::date;
use nom::Parser;
use nom::character::complete::{one_of, space0};
use nom::combinator::{eof, opt};
use nom::sequence::delimited;

use super::Reading;
use super::years::Years;
use crate::Error;
use crate::report::Code;
use crate::source::parse::{Parsed, Text, number, parse_line};
use crate::source::{Character, Line};

pub fn read(line: Line<'_>) -> Result<Reading, Error> {
    let days = parse_line(line, day_number).map_err(|fault| {
        let found = Character::at(line, fault.at);
        let help = || "write a whole number, such as `0`, `7081` or `-238`".to_owned();
        Error::new(Code::DatesBadDayNumber, format!("unexpected {found} in a day number"))
            .with_labels([line.label(found.span, "not a digit")])
            .with_help(found.cure().unwrap_or_else(help))
    })?;
    let first = Reading::new(date(Years::PUZZLE.first, 1, 1));
    let last = Reading::new(date(Years::PUZZLE.last, 12, 31));
    let reading = i32::try_from(days).ok().map(Reading::from_days);
    reading.filter(|reading| (first..=last).contains(reading)).ok_or_else(|| {
        let show = |day: Reading| format!("{} ({})", day.days(), day.date());
        Error::new(Code::DatesBadDayNumber, format!("this day is outside {}", Years::PUZZLE))
            .with_labels([line.label_all(if days < 0 { "too early" } else { "too late" })])
            .with_help(format!("day numbers run from {} to {}", show(first), show(last)))
    })
}

/// `day-number = *WSP ["-" / "+"] 1*DIGIT *WSP`
fn day_number(input: Text<'_>) -> Parsed<'_, i64, ()> {
    let signed = (opt(one_of("-+")), number).map(|(sign, days)| match sign {
        Some('-') => -(days.value as i64),
        _ => days.value as i64,
    });
    delimited(space0, signed, (space0, eof)).parse(input)
}
