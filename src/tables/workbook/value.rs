//! The text of one cell.

use std::fmt::{self, Write};

use jiff::civil::{Date, DateTime, Time, date};
use jiff::{SignedDuration, Span, SpanRelativeTo, Unit};

use super::book::Content;
use super::number_format::Shown;

pub const DAY_MILLISECONDS: i64 = 86_400_000;

/// In the 1900 date system this is 29 February 1900, a day that never was.
const FALSE_LEAP_DAY: i64 = 60;

/// Whether a spreadsheet would run `text` as a formula, once it stands in a CSV file.
pub fn is_like_formula(text: &str) -> bool {
    text.len() > 1
        && (text.starts_with(['=', '@'])
            || text.starts_with(['+', '-'])
                && text.contains(['(', '|', '!'])
                && text.contains(char::is_alphabetic))
}

/// Appends `content` to `text`. `is_1904` is the workbook's date system.
pub fn write(text: &mut String, content: Content<'_>, is_1904: bool) {
    // Writing to a `String` cannot fail.
    _ = match content {
        Content::Text(own) => text.write_str(own),
        Content::Number(number, shown) => match shown {
            Shown::Padded(width) if number.fract() == 0.0 && number >= 0.0 => {
                write!(text, "{number:0width$}")
            }
            Shown::Number | Shown::Padded(_) => write_number(text, number),
            Shown::Duration => write_days(text, number, None),
            Shown::TimeOfDay if number < 0.0 => write_days(text, number, None),
            // A sum of times passes midnight. A larger number has a date, which is kept.
            Shown::TimeOfDay if (0.0..366.0).contains(&number) => {
                write_days(text, number.fract(), None)
            }
            Shown::Date | Shown::TimeOfDay => write_days(text, number, Some(is_1904)),
        },
        Content::Truth(truth) => text.write_str(if truth { "TRUE" } else { "FALSE" }),
        Content::Moment(iso) => match parse_moment(iso) {
            Some(moment) => write_moment(text, moment),
            None => text.write_str(iso),
        },
        Content::Duration(iso) => match parse_milliseconds(iso) {
            Some(milliseconds) => write_clock(text, milliseconds),
            None => text.write_str(iso),
        },
        Content::Uncalculated => Ok(()),
    };
}

/// A whole number keeps all its digits. Any other gets the 15 that a spreadsheet works with, as the
/// rest is the noise of binary arithmetic.
fn write_number(text: &mut String, number: f64) -> fmt::Result {
    if number == 0.0 {
        return text.write_char('0');
    }
    let start = text.len();
    let write = |text: &mut String, number: f64| match (1e-20..1e40).contains(&number.abs()) {
        true => write!(text, "{number}"),
        false => write!(text, "{number:E}"),
    };
    write(text, number)?;
    if text.len() - start > 15 && number.fract() != 0.0 {
        text.truncate(start);
        write(text, format!("{number:.14e}").parse().unwrap_or(number))?;
    }
    Ok(())
}

/// As a date in the system that `is_1904` names, or without one as a duration.
fn write_days(text: &mut String, days: f64, is_1904: Option<bool>) -> fmt::Result {
    let milliseconds = (days * DAY_MILLISECONDS as f64).round();
    if !(-1e15..1e15).contains(&milliseconds) {
        return write_number(text, days);
    }
    let milliseconds = milliseconds as i64;
    let Some(is_1904) = is_1904.filter(|_| days.abs() >= 1.0) else {
        return write_clock(text, milliseconds);
    };
    let day = milliseconds.div_euclid(DAY_MILLISECONDS);
    let day_zero = match day {
        _ if is_1904 => date(1904, 1, 1),
        1..FALSE_LEAP_DAY => date(1899, 12, 31),
        FALSE_LEAP_DAY => {
            text.write_str("1900-02-29")?;
            return write_time_of_day(text, milliseconds % DAY_MILLISECONDS);
        }
        _ => date(1899, 12, 30),
    };
    match DateTime::from(day_zero).checked_add(SignedDuration::from_millis(milliseconds)) {
        Ok(moment) if moment.year() > 0 => write_moment(text, moment),
        _ => write_number(text, days),
    }
}

/// `None` also for a moment with an offset from UTC, which has to stay.
fn parse_moment(iso: &str) -> Option<DateTime> {
    let has_offset = iso.split_once('T').is_some_and(|(_, time)| time.contains(['+', '-']));
    iso.parse::<DateTime>().ok().filter(|_| !has_offset)?.round(Unit::Millisecond).ok()
}

fn parse_milliseconds(iso: &str) -> Option<i64> {
    let duration = iso.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours());
    duration.ok()?.round(Unit::Millisecond).ok()?.as_millis().try_into().ok()
}

fn write_moment(text: &mut String, moment: DateTime) -> fmt::Result {
    write!(text, "{}", Date::from(moment))?;
    write_time_of_day(text, moment.time().duration_since(Time::midnight()).as_millis() as i64)
}

/// Nothing for midnight, which is how a sheet stores a date without a time.
fn write_time_of_day(text: &mut String, milliseconds: i64) -> fmt::Result {
    if milliseconds == 0 {
        return Ok(());
    }
    text.write_char('T')?;
    write_clock(text, milliseconds)
}

/// `14:30:00`, `00:00:01.250` or `-36:00:00`.
fn write_clock(text: &mut String, milliseconds: i64) -> fmt::Result {
    let sign = if milliseconds < 0 { "-" } else { "" };
    let (seconds, fraction) = (milliseconds.abs() / 1000, milliseconds.abs() % 1000);
    write!(text, "{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
    if fraction > 0 { write!(text, ".{fraction:03}") } else { Ok(()) }
}
