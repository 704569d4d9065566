//! A format that the caller gives, for cells that the grammar does not know.

use std::fmt;
use std::str::FromStr;

use jiff::civil::{self, Date};
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use nom::Parser;
use nom::character::complete::{char, digit1, i64 as integer};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use serde::{Deserialize, Serialize};

use super::field::long_number;
use super::format::Spelling;
use crate::dates::infer::value::{Time, Value, Zone};

/// The format of every cell: `unix`, `unix-ms`, or a pattern of [jiff's strftime](jiff::fmt::strtime).
///
/// ```
/// use unriddle::dates::infer::GivenFormat;
///
/// assert!("%Y/%j".parse::<GivenFormat>().is_ok());
/// assert!("%H:%M".parse::<GivenFormat>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct GivenFormat(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    /// Units of a second with this many decimal places, since 1970 in UTC.
    Unix(u8),
    Pattern {
        pattern: String,
        has_short_year: bool,
    },
}

impl GivenFormat {
    pub(crate) fn spelling(&self) -> Spelling {
        match self.0 {
            Kind::Unix(_) => Spelling::Timestamp,
            Kind::Pattern { .. } => Spelling::Pattern,
        }
    }

    pub(crate) fn is_milliseconds(&self) -> bool {
        self.0 == Kind::Unix(3)
    }

    /// If so, the century that [`Self::read`] gives means nothing.
    pub(crate) fn has_short_year(&self) -> bool {
        matches!(self.0, Kind::Pattern { has_short_year: true, .. })
    }

    pub(crate) fn read(&self, text: &[u8]) -> Option<Value> {
        self.read_in(text, &Some)
    }

    /// `gregorian` turns the year as it is written into the one whose leap day and weekdays count.
    pub(super) fn read_in(&self, text: &[u8], gregorian: Gregorian<'_>) -> Option<Value> {
        let read = |pattern: &str| read_pattern(pattern, text.trim_ascii(), gregorian);
        match &self.0 {
            Kind::Unix(places) => read_unix(text.trim_ascii(), *places),
            // Elsewhere `%z` also reads `+02:00` and `Z`, and `dates infer` prints it for them.
            Kind::Pattern { pattern, .. } => read(pattern).or_else(|| {
                let with = |other| read(&pattern.replace("%z", other));
                let in_utc = |value: Value| {
                    let time = Some(Time { zone: Some(Zone::Utc), ..value.time? });
                    Some(Value { time, ..value })
                };
                let with_offset =
                    || pattern.contains("%z").then(|| with("%:z").or_else(|| with("%:::z")))?;
                let in_words = |(directive, word): (&str, &str)| {
                    in_utc(
                        pattern
                            .contains(directive)
                            .then(|| read(&pattern.replace(directive, word)))??,
                    )
                };
                let words = [("%z", "Z"), ("%Z", "UTC"), ("%Z", "GMT"), ("%Z", "UT")];
                with_offset().or_else(|| words.into_iter().find_map(in_words))
            }),
        }
    }
}

type Gregorian<'a> = &'a dyn Fn(i16) -> Option<i16>;

/// The instant of .NET's `/Date(…)/`, as the local time if it has an `offset` such as `+0100`.
pub(super) fn read_dot_net(milliseconds: &[u8], offset: Option<&[u8]>) -> Option<Value> {
    let number = |text| str::from_utf8(text).ok()?.parse::<i64>().ok();
    let written =
        offset.map_or(Some(0), number).filter(|own| own.abs() <= 1400 && own.abs() % 100 < 60)?;
    let minutes = written / 100 * 60 + written % 100;
    let since = SignedDuration::from_millis(number(milliseconds)? + minutes * 60_000);
    let moment = civil::date(1970, 1, 1).at(0, 0, 0, 0).checked_add(since).ok()?;
    let zone =
        offset.map_or(Zone::Utc, |_| Zone::Offset { minutes: minutes as i16, is_short: false });
    Some(Value {
        date: moment.date().into(),
        time: Some(time_of(moment.time(), 3, Some(zone))),
        is_month: false,
    })
}

fn read_unix(text: &[u8], places: u8) -> Option<Value> {
    let number = (integer::<_, ()>, opt(preceded(char('.'), digit1)));
    let (_, (whole, fraction)) = all_consuming(number).parse(text).ok()?;
    let fraction = fraction.unwrap_or_default();
    let digits = u32::from(places) + fraction.len() as u32;
    let unit = 10_i128.pow(9_u32.checked_sub(digits)?);
    let part = i128::from(long_number(fraction, 0..fraction.len()));
    let count = i128::from(whole) * 10_i128.pow(fraction.len() as u32)
        + if text[0] == b'-' { -part } else { part };
    let moment = Offset::UTC.to_datetime(Timestamp::from_nanosecond(count * unit).ok()?);
    let time = time_of(moment.time(), digits as u8, Some(Zone::Utc));
    Some(Value { date: moment.date().into(), time: Some(time), is_month: false })
}

fn read_pattern(pattern: &str, text: &[u8], gregorian: Gregorian<'_>) -> Option<Value> {
    let mut parts = BrokenDownTime::parse(pattern, text).ok()?;
    if let Some(year) = parts.year() {
        parts.set_year(Some(gregorian(year)?)).ok()?;
    } else if let Some(year) = parts.iso_week_year() {
        parts.set_iso_week_year(Some(gregorian(year)?)).ok()?;
    }
    // jiff reads a second of 60 as 59, and says nothing.
    let is_second = |at: usize| {
        let lower = [&text[..at], b"58", &text[at + 2..]].concat();
        BrokenDownTime::parse(pattern, &lower).is_ok_and(|other| other.second() == Some(58))
    };
    let is_leap =
        parts.second() == Some(59) && memchr::memmem::find_iter(text, "60").any(is_second);
    let (date, clock, zone) = match parts.timestamp().map(|moment| Offset::UTC.to_datetime(moment))
    {
        Some(moment) => {
            let fraction = parts.subsec_nanosecond().unwrap_or(moment.subsec_nanosecond());
            let clock = moment.time().with().subsec_nanosecond(fraction).build().ok()?;
            (Some(moment.date()), Some(clock), Some(Zone::Utc))
        }
        None => {
            let clock = parts.hour().map(|_| parts.to_time()).transpose().ok()?;
            let minutes = parts.offset().map(|offset| (offset.seconds() / 60) as i16);
            let zone = minutes.map(|minutes| Zone::Offset { minutes, is_short: false });
            (parts.to_date().ok(), clock, zone)
        }
    };
    let time = clock.map(|clock| {
        let needed =
            |digits: &u8| clock.subsec_nanosecond() % 10_i32.pow(9 - u32::from(*digits)) == 0;
        let time = time_of(clock, [0, 3, 6].into_iter().find(needed).unwrap_or(9), zone);
        Time { second: time.second + u8::from(is_leap), ..time }
    });
    let is_month = date.is_none() && parts.day().is_none() && time.is_none();
    let date = if is_month { Date::new(parts.year()?, parts.month()?, 1).ok()? } else { date? };
    Some(Value { date: date.into(), time, is_month })
}

fn time_of(clock: civil::Time, fraction_digits: u8, zone: Option<Zone>) -> Time {
    let [hour, minute, second] = [clock.hour(), clock.minute(), clock.second()].map(|n| n as u8);
    let fraction = clock.subsec_nanosecond() as u64 / 10_u64.pow(9 - u32::from(fraction_digits));
    Time { hour, minute, second, fraction_digits, fraction, zone }
}

impl FromStr for GivenFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "unix" => return Ok(Self(Kind::Unix(0))),
            "unix-ms" => return Ok(Self(Kind::Unix(3))),
            _ if !text.contains('%') => {
                return Err("write unix, unix-ms, or a strftime pattern such as %Y/%j".to_owned());
            }
            _ if text.contains("%Q") || text.contains("%:Q") => {
                return Err("the name of a time zone cannot be kept; only an offset can, with %z"
                    .to_owned());
            }
            _ => {}
        }
        // A pattern is sound if it reads back what it writes. `%y` moves this year by a century.
        let sample = civil::date(1948, 11, 23).at(10, 20, 30, 0).to_zoned_datetime(TimeZone::UTC);
        let pattern = text.replace("%Z", "UTC");
        let written = sample
            .and_then(|sample| strtime::format(&pattern, &sample))
            .map_err(|e| e.to_string())?;
        match read_pattern(&pattern, written.as_bytes(), &Some) {
            Some(value) if value.date.year % 100 == 48 && value.date.month == 11 => {
                Ok(Self(Kind::Pattern {
                    pattern: text.to_owned(),
                    has_short_year: value.date.year != 1948,
                }))
            }
            _ => Err("the pattern must give a date, or at least a year and a month".to_owned()),
        }
    }
}

impl fmt::Display for GivenFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match &self.0 {
            Kind::Unix(0) => "unix",
            Kind::Unix(_) => "unix-ms",
            Kind::Pattern { pattern, .. } => pattern,
        })
    }
}

impl From<GivenFormat> for String {
    fn from(format: GivenFormat) -> Self {
        format.to_string()
    }
}

impl TryFrom<String> for GivenFormat {
    type Error = String;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
