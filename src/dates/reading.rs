//! The interpreter: from splits to the calendar dates that they can stand for.

use jiff::civil::{Date, date};

use super::ast::Split;
use super::order::Order;
use super::years::Years;
use crate::source::parse::Number;

/// Day 0.
const EPOCH: Date = date(2001, 11, 4);
const SECONDS_A_DAY: i64 = 24 * 60 * 60;

/// A calendar date that a text can stand for. The [module](super) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reading {
    days: i32,
}

impl Reading {
    #[inline]
    pub(crate) fn new(date: Date) -> Self {
        Self { days: (date.duration_since(EPOCH).as_secs() / SECONDS_A_DAY) as i32 }
    }

    pub(crate) fn from_days(days: i32) -> Self {
        Self { days }
    }

    /// Days from 2001-11-04; negative before it.
    pub fn days(self) -> i32 {
        self.days
    }

    /// The date, in the Gregorian calendar.
    pub fn date(self) -> Date {
        EPOCH.saturating_add(jiff::SignedDuration::from_hours(24 * i64::from(self.days)))
    }
}

/// Why a split, read in some order, is no date whatever the year. Each holds the part to blame.
#[derive(Clone, Copy, Debug)]
pub enum InvalidPart {
    TooWide(Number),
    NoSuchMonth(Number),
    NoSuchDay(Number),
}

/// A split read in one order, with parts that each make sense alone.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub day: i8,
    pub month: i8,
    pub year: Number,
}

impl Candidate {
    /// Reads a split that [`has_date_widths`].
    #[inline]
    pub fn new(split: &Split, order: Order) -> Result<Self, InvalidPart> {
        let [day, month, year] = order.day_month_year(split.parts);
        if let Some(part) = [day, month].into_iter().find(|part| part.span.len() > 2) {
            return Err(InvalidPart::TooWide(part));
        }
        if !(1..=12).contains(&month.value) {
            return Err(InvalidPart::NoSuchMonth(month));
        }
        if !(1..=31).contains(&day.value) {
            return Err(InvalidPart::NoSuchDay(day));
        }
        Ok(Self { day: day.value as i8, month: month.value as i8, year })
    }

    /// The years within `years` that the year part can stand for.
    #[inline]
    pub fn years(self, years: Years) -> impl Iterator<Item = i16> {
        let year = self.year.value as i16;
        let years = match self.year.span.len() {
            4 => years.intersect(Years { first: year, last: year }),
            _ => years,
        };
        years.ending_in(year % 100)
    }

    #[inline]
    pub fn readings(self, years: Years) -> impl Iterator<Item = Reading> {
        let dates =
            self.years(years).filter_map(move |year| Date::new(year, self.month, self.day).ok());
        dates.map(Reading::new)
    }
}

/// Whether the parts have widths that fit in some order. Most splits of bare digits do not.
#[inline]
pub fn has_date_widths(split: &Split) -> bool {
    let widths = split.parts.map(|part| part.span.len());
    let short = widths.iter().filter(|&&width| width <= 2).count();
    short == 3 || short == 2 && widths.contains(&4)
}

/// Every distinct reading of `splits`, earliest first.
pub fn distinct(splits: &[Split]) -> Vec<Reading> {
    // Room for six orders in six centuries, which few dates exceed.
    let mut readings = Vec::with_capacity(36);
    for split in splits.iter().filter(|split| has_date_widths(split)) {
        for order in Order::ALL {
            if let Ok(candidate) = Candidate::new(split, order) {
                candidate.readings(Years::PUZZLE).for_each(|reading| readings.push(reading));
            }
        }
    }
    readings.sort_unstable();
    readings.dedup();
    readings
}
