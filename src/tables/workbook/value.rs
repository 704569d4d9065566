//! The text of one cell.

use std::fmt::{self, Write};

use calamine::{Data, ExcelDateTime, ExcelDateTimeType};
use jiff::civil::{Date, DateTime, Time, date};
use jiff::{SignedDuration, Span, SpanRelativeTo, Unit};

use super::number_format::Shown;

const DAY_MILLISECONDS: i64 = 86_400_000;

/// In the 1900 date system this is 29 February 1900, a day that never was.
const FALSE_LEAP_DAY: i64 = 60;

/// `value` as the kind that its format shows, which calamine only guesses from the format's letters.
pub fn as_shown(value: Data, format: Option<Shown>, is_1904: bool) -> Data {
    let number = match &value {
        Data::Float(number) => *number,
        Data::DateTime(serial) => serial.as_f64(),
        _ => return value,
    };
    let serial = |days, kind| Data::DateTime(ExcelDateTime::new(days, kind, is_1904));
    match format {
        None => value,
        Some(Shown::Padded(width)) if number.fract() == 0.0 && number >= 0.0 => {
            Data::String(format!("{number:0width$}"))
        }
        Some(Shown::Number | Shown::Padded(_)) => Data::Float(number),
        Some(Shown::Duration) => serial(number, ExcelDateTimeType::TimeDelta),
        // A sum of times passes midnight. A larger number has a date, which is kept.
        Some(Shown::TimeOfDay) if (0.0..366.0).contains(&number) => {
            serial(number.fract(), ExcelDateTimeType::TimeDelta)
        }
        Some(Shown::Date | Shown::TimeOfDay) => serial(number, ExcelDateTimeType::DateTime),
    }
}

/// Whether a spreadsheet would run `text` as a formula, once it stands in a CSV file.
fn is_like_formula(text: &str) -> bool {
    text.len() > 1
        && (text.starts_with(['=', '@'])
            || text.starts_with(['+', '-'])
                && text.contains(['(', '|', '!'])
                && text.contains(char::is_alphabetic))
}

/// Appends `value` to `text`. `is_1904` is the workbook's date system.
pub fn write(text: &mut String, value: &Data, is_1904: bool) {
    // Writing to a `String` cannot fail.
    _ = match value {
        Data::Float(number) => write_number(text, *number),
        Data::Bool(truth) => text.write_str(if *truth { "TRUE" } else { "FALSE" }),
        Data::DateTime(serial) => write_serial(text, serial, is_1904),
        Data::DateTimeIso(iso) => match parse_moment(iso) {
            Some(moment) => write_moment(text, moment),
            None => text.write_str(iso),
        },
        Data::DurationIso(iso) => match parse_milliseconds(iso) {
            Some(milliseconds) => write_clock(text, milliseconds),
            None => text.write_str(iso),
        },
        Data::String(own) if is_like_formula(own) => write!(text, "'{own}"),
        other => write!(text, "{other}"),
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

/// A number of days that the sheet shows as a date, a time or a duration.
fn write_serial(text: &mut String, serial: &ExcelDateTime, is_1904: bool) -> fmt::Result {
    let days = serial.as_f64();
    let milliseconds = (days * DAY_MILLISECONDS as f64).round();
    if !(-1e15..1e15).contains(&milliseconds) {
        return write_number(text, days);
    }
    let milliseconds = milliseconds as i64;
    if serial.is_duration() || days.abs() < 1.0 {
        return write_clock(text, milliseconds);
    }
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
