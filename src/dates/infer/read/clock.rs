//! Reads the time of day from the cells of one shape.

use super::field::{Field, long_number};
use super::fit::Fit;
use crate::dates::cell::ast::{Clock, Offset};
use crate::dates::infer::value::{Time, Zone};
use crate::source::Span;
use crate::source::parse::Number;

#[derive(Clone, Copy, Debug)]
pub struct ClockFields {
    pub span: Span,
    /// The hour, the minute and the second.
    pub fields: [Field; 3],
    fraction: Span,
    meridiem: Option<u8>,
    /// Whether each half of the day may start at 0, as where its word leads: `午後0:30`.
    counts_from_zero: bool,
    zone: Option<ZoneFields>,
}

#[derive(Clone, Copy, Debug)]
enum ZoneFields {
    Utc,
    Offset {
        is_negative: bool,
        is_short: bool,
        hours: Field,
        minutes: Field,
    },
    /// The end of a range such as `09:00-10:00`, which only looks like an offset.
    Range,
}

impl ClockFields {
    pub fn new(clock: &Clock, text: &[u8]) -> Self {
        let field = |number: Option<Number>| {
            number.map_or(Field::default(), |number| Field::new(number.span.range()))
        };
        let zone = clock.zone.map(|zone| match zone.offset {
            None => ZoneFields::Utc,
            Some(_) if clock.is_range(text) => ZoneFields::Range,
            Some(Offset { is_negative, hours, minutes }) => ZoneFields::Offset {
                is_negative,
                is_short: hours.span.len() == 2 && minutes.is_none(),
                hours: field(Some(hours)),
                minutes: field(minutes),
            },
        });
        Self {
            span: clock.span,
            fields: [Some(clock.hour), clock.minute, clock.second].map(field),
            fraction: clock.fraction.map_or(Span::default(), |fraction| fraction.span),
            meridiem: clock.meridiem.map(|(hours, _)| hours),
            counts_from_zero: clock
                .meridiem
                .is_some_and(|(_, word)| word.start() == clock.span.start()),
            zone,
        }
    }

    /// A number from 1 that clocks share if they are written alike.
    pub fn kind(&self) -> u8 {
        1 + u8::from(self.meridiem.is_some()) + 2 * u8::from(!self.fields[2].span().is_empty())
    }

    /// `None` for a time or an offset that does not exist. [`can_leap`] checks a second of 60.
    #[inline(always)]
    pub fn read(&self, text: &[u8]) -> Option<Time> {
        let read = |index: usize| self.fields[index].read(text);
        self.complete(text, [read(0), read(1), read(2)])
    }

    /// The same, given what its `fields` read.
    #[inline(always)]
    pub fn complete(&self, text: &[u8], [hour, minute, second]: [u8; 3]) -> Option<Time> {
        let fraction = long_number(text, self.fraction.range());
        let hour = match (hour, self.meridiem) {
            (..=23, None) => hour,
            (1..=12, Some(half)) => hour % 12 + half,
            (0, Some(half)) if self.counts_from_zero => half,
            (24, None) if minute + second == 0 && fraction == 0 => 24,
            _ => return None,
        };
        let zone = match self.zone {
            None => None,
            Some(ZoneFields::Utc) => Some(Zone::Utc),
            Some(ZoneFields::Range) => return None,
            Some(ZoneFields::Offset { is_negative, is_short, hours, minutes }) => {
                let (hours, minutes) = (i16::from(hours.read(text)), i16::from(minutes.read(text)));
                let (sign, most) = if is_negative { (-1, 12) } else { (1, 14) };
                let zone = Zone::Offset { minutes: sign * (hours * 60 + minutes), is_short };
                Some((hours <= most && minutes < 60).then_some(zone)?)
            }
        };
        let fraction_digits = self.fraction.len() as u8;
        (minute < 60 && second <= 60).then_some(Time {
            hour,
            minute,
            second,
            fraction_digits,
            fraction,
            zone,
        })
    }
}

/// Whether `time` on `date` can be 23:59:60 UTC on 30 June or 31 December.
pub fn can_leap(date: Fit, time: Time) -> bool {
    const DAY: i16 = 24 * 60;
    let since_last_day = match (date.month, date.day) {
        (6, 30) | (12, 31) => 0,
        (7, 1) | (1, 1) => DAY,
        _ => return false,
    };
    let offset = since_last_day + i16::from(time.hour) * 60 + i16::from(time.minute) - (DAY - 1);
    match time.offset_minutes() {
        Some(written) => written == offset,
        None => offset % 60 == 0 && (-12 * 60..=14 * 60).contains(&offset),
    }
}
