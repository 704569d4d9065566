//! A time of day that is known to exist.

use std::fmt;

use super::ast::{Clock, Zone};
use crate::source::Span;
use crate::source::parse::Number;

const SECONDS_A_DAY: u64 = 24 * 60 * 60;

/// Unlike `jiff`'s time, it keeps a leap second, `24:00`, and every written digit of a fraction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Time {
    hour: u8,
    minute: u8,
    second: u8,
    fraction: Option<Number>,
    zone: Option<Zone>,
}

impl Time {
    pub fn new(clock: &Clock) -> Option<Self> {
        let value = |number: Option<Number>| number.map_or(0, |number| number.value);
        let (minute, second) = (value(clock.minute), value(clock.second));
        let is_on_the_hour = minute + second + value(clock.fraction) == 0;
        let hour = match (clock.hour.value, clock.meridiem) {
            (hour @ 1..=12, Some(half)) => hour % 12 + half.value as u64,
            (hour @ 0..=23, None) => hour,
            (24, None) if is_on_the_hour => 24,
            _ => return None,
        };
        let zone = match clock.zone {
            Some((zone, span)) => Some(checked_zone(zone, span, clock)?),
            None => None,
        };
        (minute < 60 && second <= 60).then_some(Self {
            hour: hour as u8,
            minute: minute as u8,
            second: second as u8,
            fraction: clock.fraction,
            zone,
        })
    }

    /// The time that the fraction of a serial number stands for, to the nearest second.
    pub fn of_day(fraction: Number) -> Self {
        let unit = 10_u128.pow(fraction.span.len() as u32);
        let seconds = (u128::from(fraction.value) * u128::from(SECONDS_A_DAY) + unit / 2) / unit;
        let seconds = (seconds as u64).min(SECONDS_A_DAY - 1);
        let [hour, minute, second] =
            [seconds / 3600, seconds / 60 % 60, seconds % 60].map(|n| n as u8);
        Self { hour, minute, second, ..Self::default() }
    }

    /// The time since midnight. A leap second counts as the second before it.
    pub fn since_midnight(self) -> jiff::SignedDuration {
        let seconds = (i64::from(self.hour) * 60 + i64::from(self.minute)) * 60
            + i64::from(self.second.min(59));
        let nanoseconds = self.fraction.map_or(0, |fraction| {
            u128::from(fraction.value) * 1_000_000_000 / 10_u128.pow(fraction.span.len() as u32)
        });
        jiff::SignedDuration::new(seconds, nanoseconds as i32)
    }
}

/// Refuses an offset that no place has, and the end of a range such as `09:00-10:00`.
fn checked_zone(zone: Zone, span: Span, clock: &Clock) -> Option<Zone> {
    let Zone::Offset { sign, hours, minutes } = zone else {
        return Some(zone);
    };
    let is_range =
        sign == '-' && span.len() == "-10:00".len() && clock.second.is_none() && !clock.follows_t;
    let is_real = hours <= if sign == '-' { 12 } else { 14 } && minutes < Some(60);
    // ISO 8601 has no negative zero.
    let sign = if hours + minutes.unwrap_or(0) == 0 { '+' } else { sign };
    (is_real && !is_range).then_some(Zone::Offset { sign, hours, minutes })
}

/// In ISO 8601's extended format.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // One write, as a log has a time in every row.
        let [[h, hh], [m, mm], [s, ss]] =
            [self.hour, self.minute, self.second].map(|n| [b'0' + n / 10, b'0' + n % 10]);
        f.write_str(str::from_utf8(&[h, hh, b':', m, mm, b':', s, ss]).map_err(|_| fmt::Error)?)?;
        if let Some(fraction) = self.fraction {
            write!(f, ".{fraction}")?;
        }
        match self.zone {
            None => Ok(()),
            Some(Zone::Utc) => f.write_str("Z"),
            Some(Zone::Offset { sign, hours, minutes: None }) => write!(f, "{sign}{hours:02}"),
            Some(Zone::Offset { sign, hours, minutes: Some(minutes) }) => {
                write!(f, "{sign}{hours:02}:{minutes:02}")
            }
        }
    }
}
