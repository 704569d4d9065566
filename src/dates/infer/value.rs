//! What a cell stands for, and how that is written in ISO 8601.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, date};
use jiff::tz::Offset;

use super::read::fit::Fit;

/// What a cell stands for. It prints in ISO 8601's extended format, with all that was written.
///
/// ```
/// use unriddle::dates::infer::{Evidence, Options, Policy};
///
/// let text = "25 March 2021 2:30 PM +0530";
/// let mut evidence = Evidence::new(Options::new(2026));
/// evidence.push(text, 0);
/// let value = evidence.finish().resolve(Policy::Proof).unwrap().parse(text).unwrap().unwrap();
/// assert_eq!(value.to_string(), "2021-03-25T14:30:00+05:30");
/// assert_eq!(value.datetime(), jiff::civil::date(2021, 3, 25).at(14, 30, 0, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// A real date, whose century is known.
    pub(super) date: Fit,
    pub(super) time: Option<Time>,
    pub(super) is_month: bool,
}

/// A time of day. Unlike jiff's, it keeps a leap second, `24:00`, and every digit of a fraction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Time {
    pub(super) hour: u8,
    pub(super) minute: u8,
    pub(super) second: u8,
    pub(super) fraction_digits: u8,
    pub(super) fraction: u64,
    pub(super) zone: Option<Zone>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Zone {
    Utc,
    /// `+05` stays as short as it was written.
    Offset {
        minutes: i16,
        is_short: bool,
    },
}

impl Value {
    /// The date as written, or the first of the month if the cell [has no day](Self::is_month).
    #[inline]
    pub fn date(self) -> Date {
        date(self.date.year, self.date.month, self.date.day)
    }

    /// The days from 1970-01-01 to its date.
    #[doc(hidden)]
    #[inline(always)]
    pub fn day_number(self) -> i32 {
        self.date.day_number()
    }

    /// The time of day, if the cell has one.
    #[inline]
    pub fn time(self) -> Option<Time> {
        self.time
    }

    /// Whether the cell has only a month and a year.
    #[inline]
    pub fn is_month(self) -> bool {
        self.is_month
    }

    /// The date at its time, or at midnight, without the offset. `24:00` is the next day.
    #[inline]
    pub fn datetime(self) -> DateTime {
        DateTime::from(self.date()).saturating_add(self.time.unwrap_or_default().since_midnight())
    }

    /// Appends what `Display` prints.
    #[inline(always)]
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        let year = self.date.year as u16;
        let start = pair((year / 100) as u8)
            | pair((year % 100) as u8) << 16
            | pair(self.date.month as u8) << 40
            | u64::from_le_bytes(*b"\0\0\0\0-\0\0-");
        let mut text = [0; 10];
        text[..8].copy_from_slice(&start.to_le_bytes());
        text[8..].copy_from_slice(&two_digits(self.date.day as u8));
        out.extend_from_slice(&text);
        if self.is_month {
            out.truncate(out.len() - "-01".len());
        }
        if let Some(time) = self.time {
            time.write(out);
        }
    }
}

impl Time {
    /// The time since midnight, cut to nanoseconds. A leap second counts as the second before it.
    #[inline]
    pub fn since_midnight(self) -> SignedDuration {
        let minutes = i64::from(self.hour) * 60 + i64::from(self.minute);
        let nanoseconds = match u32::from(self.fraction_digits) {
            0 => 0,
            digits @ ..=9 => self.fraction * 10_u64.pow(9 - digits),
            digits => self.fraction / 10_u64.pow(digits - 9),
        };
        SignedDuration::new(minutes * 60 + i64::from(self.second.min(59)), nanoseconds as i32)
    }

    /// Whether [`Self::since_midnight`] cuts a digit other than 0.
    #[inline]
    pub fn is_finer_than_nanoseconds(self) -> bool {
        self.fraction_digits > 9
            && !self.fraction.is_multiple_of(10_u64.pow(u32::from(self.fraction_digits) - 9))
    }

    #[inline(always)]
    pub(super) fn minute_of_day(self) -> u16 {
        u16::from(self.hour) * 60 + u16::from(self.minute)
    }

    /// Whether its second is 60.
    pub fn is_leap_second(self) -> bool {
        self.second == 60
    }

    /// The offset from UTC, if the cell has one.
    #[inline]
    pub fn offset(self) -> Option<Offset> {
        Offset::from_seconds(i32::from(self.offset_minutes()?) * 60).ok()
    }

    #[inline]
    pub(super) fn offset_minutes(self) -> Option<i16> {
        self.zone.map(|zone| if let Zone::Offset { minutes, .. } = zone { minutes } else { 0 })
    }

    #[inline(always)]
    fn write(self, out: &mut Vec<u8>) {
        let clock = pair(self.hour)
            | pair(self.minute) << 24
            | pair(self.second) << 48
            | u64::from_le_bytes(*b"\0\0:\0\0:\0\0");
        let mut text = [b'T'; 9];
        text[1..].copy_from_slice(&clock.to_le_bytes());
        out.extend_from_slice(&text);
        if self.fraction_digits > 0 {
            out.push(b'.');
            let (start, mut rest) = (out.len(), self.fraction);
            out.resize(start + usize::from(self.fraction_digits), 0);
            for digit in out[start..].iter_mut().rev() {
                (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
            }
        }
        match self.zone {
            None => {}
            Some(Zone::Utc) => out.push(b'Z'),
            Some(Zone::Offset { minutes, is_short }) => {
                let [[h, hh], [m, mm]] =
                    [minutes.abs() / 60, minutes.abs() % 60].map(|n| two_digits(n as u8));
                let whole = [if minutes < 0 { b'-' } else { b'+' }, h, hh, b':', m, mm];
                out.extend_from_slice(if is_short { &whole[..3] } else { &whole });
            }
        }
    }
}

/// Digits are put together in a word, as one store is quicker than eight.
#[inline(always)]
fn pair(number: u8) -> u64 {
    u16::from_le_bytes(two_digits(number)).into()
}

#[inline(always)]
fn two_digits(number: u8) -> [u8; 2] {
    // A look-up is quicker than a division.
    const PAIRS: [[u8; 2]; 256] = {
        let (mut pairs, mut n) = ([[0; 2]; 256], 0);
        while n < 100 {
            pairs[n as usize] = [b'0' + n / 10, b'0' + n % 10];
            n += 1;
        }
        pairs
    };
    PAIRS[usize::from(number)]
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}
