//! A cell read in one order.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::dates::infer::Years;

/// Buddhist years are this far ahead.
pub const BUDDHIST_LEAD: i16 = 543;

/// Minguo years are this far behind.
pub const MINGUO_LAG: i16 = 1911;

/// Stands for a year that the options do not allow.
pub const NO_YEAR: i16 = -1;

/// The calendar repeats every four centuries. Bit n stands for those whose number modulo 4 is n.
pub type Centuries = u8;
pub const ANY_CENTURY: Centuries = 0b1111;

pub fn century_of(year: i16) -> Centuries {
    1 << (year / 100).rem_euclid(4)
}

/// A cell read in one order. It may be no real date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fit {
    /// Below 100, the last two digits of a year whose century is open.
    pub year: i16,
    pub month: i8,
    pub day: i8,
}

impl Fit {
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.year < 100
    }

    /// Whether the month has this day in a leap year.
    #[inline(always)]
    pub fn has_real_day(self) -> bool {
        const DAYS: [u8; 256] = month_lengths(29);
        (self.day as u8).wrapping_sub(1) < DAYS[usize::from(self.month as u8)]
    }

    /// Whether the month has this day in every year.
    #[inline(always)]
    pub fn is_in_every_year(self) -> bool {
        const DAYS: [u8; 256] = month_lengths(28);
        (self.day as u8).wrapping_sub(1) < DAYS[usize::from(self.month as u8)]
    }

    /// 0 if there is no such month. Its century must be known.
    #[inline(always)]
    pub fn days_in_month(self) -> i8 {
        const DAYS: [u8; 256] = month_lengths(28);
        DAYS[usize::from(self.month as u8)] as i8 + i8::from(self.month == 2 && is_leap(self.year))
    }

    /// The days since 1970. It must be a real date.
    #[inline(always)]
    pub fn day_number(self) -> i32 {
        // Years start in March here, so that a leap day comes last, and 10,000 years early, so
        // that none is negative.
        const BEFORE: [u16; 16] =
            [0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275, 0, 0, 0];
        const EPOCH: i32 = 4_371_894;
        let year = (i32::from(self.year) + 10_000 - i32::from(self.month <= 2)) as u32;
        let days = year * 1461 / 4 - year / 100 + year / 100 / 4;
        days as i32 + i32::from(BEFORE[self.month as usize & 15]) + i32::from(self.day) - EPOCH
    }

    /// A number of 28 bits for the parts of a date as they are written, which neighbouring cells
    /// share if they have one date. Its low 16 bits differ between all dates within 64 years.
    #[inline(always)]
    pub fn run_key(self) -> u32 {
        let (year, month, day) = (self.year as u32, self.month as u32, self.day as u32);
        let low = (year & 0x3FFF) << 10 | (month & 31) << 5 | day & 31;
        (month >> 5 & 3) << 26 | (day >> 5 & 3) << 24 | low
    }

    /// Whether its year is allowed, and it is a date if that is a leap year.
    #[inline(always)]
    pub fn may_exist(self) -> bool {
        self.has_real_day() & (self.year != NO_YEAR)
    }

    #[inline(always)]
    pub fn is_leap_day(self) -> bool {
        (self.month == 2) & (self.day == 29)
    }

    /// The date, with an open year placed in the 100 years that start at `first`.
    #[inline(always)]
    pub fn date(self, first: i16) -> Option<Date> {
        Date::new(placed_year(self.year, first), self.month, self.day).ok()
    }

    /// With an open year placed in the 100 years that start at `first`.
    pub fn placed(self, first: i16) -> Self {
        Self { year: placed_year(self.year, first), ..self }
    }

    /// A number that sorts as it does.
    #[inline(always)]
    pub fn key(self) -> i32 {
        i32::from(self.year) << 16 | i32::from(self.month as u8) << 8 | i32::from(self.day as u8)
    }

    /// With day and month exchanged, where a spreadsheet could do that.
    pub fn swapped(self) -> Self {
        if self.day <= 12 { Self { month: self.day, day: self.month, ..self } } else { self }
    }

    /// Whether programs write it for "never" or "unknown", as they do 9999-12-31 and 1899-12-30.
    pub fn is_placeholder(self) -> bool {
        matches!(
            (self.year, self.month, self.day),
            (9999, ..) | (1899, 12, 30..) | (2099.., 12, 31) | (1753 | 1900 | 2999.., 1, 1)
        )
    }

    /// The years within `years` in which this exists and falls on one of the `weekdays` (bit 1 is
    /// Monday; 0 allows any).
    pub fn years(self, years: Option<Years>, weekdays: u8) -> impl Iterator<Item = i16> {
        let years = match self.is_open() {
            // Two whole cycles of the calendar say all that any more would.
            true => years.unwrap_or(Years { first: 1600, last: 2399 }),
            false => Years { first: self.year, last: self.year },
        };
        years.ending_in(self.year % 100).filter(move |&year| {
            let is_on = |date: Date| weekdays >> date.weekday().to_monday_one_offset() & 1 == 1;
            (is_leap(year) || (self.month, self.day) != (2, 29))
                && (weekdays == 0 || Date::new(year, self.month, self.day).is_ok_and(is_on))
        })
    }
}

/// With an entry for every byte, a look-up needs no branch, which would be mispredicted.
const fn month_lengths(february: u8) -> [u8; 256] {
    let mut days = [0; 256];
    *days.first_chunk_mut().unwrap() = [0, 31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    days
}

#[inline(always)]
fn is_leap(year: i16) -> bool {
    year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
}

impl From<Date> for Fit {
    fn from(date: Date) -> Self {
        Self { year: date.year(), month: date.month(), day: date.day() }
    }
}

/// `year` itself, or if it is open, the one of the 100 years from `first` that ends in it.
#[inline(always)]
pub fn placed_year(year: i16, first: i16) -> i16 {
    if year < 100 { first + (year - first).rem_euclid(100) } else { year }
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;
    use jiff::civil::date;

    use super::*;

    #[test]
    fn days_are_counted_as_jiff_counts_them() {
        for day in Date::MIN.series(13.days()) {
            let (fit, hours) = (Fit::from(day), day.duration_since(date(1970, 1, 1)).as_hours());
            let own = (i64::from(fit.day_number()), fit.days_in_month());
            assert_eq!(own, (hours / 24, day.days_in_month()), "{day}");
        }
    }
}
