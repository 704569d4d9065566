//! The interpreter of cells: the date that one cell stands for in each order.

use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::source::{Kind, Source};
use crate::dates::cell::ast::{Cell, Form, Part};
use crate::dates::cell::{self, Time};
use crate::dates::order::{Order, Orders};
use crate::dates::years::{Years, in_leap_year};
use crate::source::parse::Number;

/// Spreadsheets count days from here. It is a day early, as they take 1900 for a leap year.
const SERIAL_EPOCH: Date = date(1899, 12, 30);

/// What the user has said about the dates.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub orders: Orders,
    /// Where two-digit years lie.
    pub years: Option<Years>,
    pub serials: Option<Serials>,
    pub digits: Digits,
}

/// Which runs of bare digits are dates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Digits {
    /// They may be identifiers, so none are in a column that the user did not name.
    None,
    /// All, with five digits as a source apart until the whole column is known.
    FiveApart,
    /// Five digits are serial numbers.
    SixToEight,
    FiveToEight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Serials {
    /// As the spreadsheet shows them
    Plain,
    /// With day and month swapped back, where a spreadsheet in the wrong locale made them
    Swapped,
}

/// A cell read in one order. Its century may still be open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    /// Below 100, the last two digits.
    pub year: i16,
    pub month: i8,
    pub day: i8,
    weekday: Option<i8>,
}

/// A cell that is a date in some order.
#[derive(Clone, Copy, Debug)]
pub struct Dated {
    pub source: Source,
    fits: [Option<Fit>; 6],
    pub time: Option<Time>,
}

impl Fit {
    pub fn has_short_year(self) -> bool {
        self.year < 100
    }

    pub fn without_weekday(self) -> Self {
        Self { weekday: None, ..self }
    }

    /// The dates that this can be. `years` places a two-digit year, and leaves others alone.
    pub fn dates(self, years: Option<Years>) -> impl Iterator<Item = Date> {
        let years = match self.has_short_year() {
            true => years.unwrap_or(Years::FOUR_DIGIT),
            false => Years { first: self.year, last: self.year },
        };
        // Each refusal by jiff allocates, so a day that no year has is not tried in ninety centuries.
        let exists = (1..=12).contains(&self.month)
            && (1..=in_leap_year(self.month).days_in_month()).contains(&self.day);
        let dates = years
            .ending_in(self.year % 100)
            .take_while(move |_| exists)
            .filter_map(move |year| Date::new(year, self.month, self.day).ok());
        dates.filter(move |date| {
            self.weekday.is_none_or(|day| day == date.weekday().to_monday_one_offset())
        })
    }

    /// The date, if this can be only one.
    pub fn date(self, years: Option<Years>) -> Option<Date> {
        let mut dates = self.dates(years);
        dates.next().filter(|_| dates.next().is_none())
    }
}

impl Dated {
    pub fn fit(&self, order: Order) -> Option<Fit> {
        self.fits[order as usize]
    }

    pub fn fits(&self) -> impl Iterator<Item = (Order, Fit)> {
        Order::ALL.into_iter().filter_map(|order| Some((order, self.fit(order)?)))
    }
}

impl Rules {
    /// What the cell with `text` can mean, or `None` if it is no date under these rules.
    pub fn read_text(&self, text: &[u8]) -> Option<Dated> {
        self.read(&cell::parse(text)?)
    }

    /// What `cell` can mean, or `None` if it fits no candidate.
    pub fn read(&self, cell: &Cell) -> Option<Dated> {
        let mut time = match &cell.clock {
            Some(clock) => Some(Time::new(clock)?),
            None => None,
        };
        let mut fits = [None; 6];
        let source = self.source(cell)?;
        if let (Kind::Serial, Form::Digits { digits, fraction }) = (source.kind, cell.form) {
            time = fraction.filter(|fraction| fraction.value > 0).map(Time::of_day);
            fits[Order::Ymd as usize] = Some(self.serial(digits)?);
        } else {
            for order in source.candidates(self.orders).iter() {
                fits[order as usize] =
                    fit(cell, order).filter(|fit| fit.dates(self.years).next().is_some());
            }
        }
        fits.iter().any(Option::is_some).then_some(Dated { source, fits, time })
    }

    /// These rules without the limits that `--order` and `--years` set.
    pub fn relaxed(self) -> Self {
        Self {
            orders: self.orders.iter().chain(Orders::USUAL.iter()).collect(),
            years: None,
            ..self
        }
    }

    pub fn source(&self, cell: &Cell) -> Option<Source> {
        let kind = match cell.form {
            Form::Parts { parts, separator } => {
                match parts.iter().position(|part| matches!(part, Part::Month(_))) {
                    Some(at) => Kind::Named { at: at as u8, separator },
                    None => Kind::Separated(separator),
                }
            }
            Form::Digits { digits, .. }
                if self.serials.is_some() && is_serial(digits) && cell.clock.is_none() =>
            {
                return Some(Source { kind: Kind::Serial, evident: Some(Order::Ymd) });
            }
            Form::Digits { digits, fraction: None } => match (digits.span.len(), self.digits) {
                (_, Digits::None) => return None,
                (5, Digits::FiveApart) => Kind::FiveDigits,
                (5, Digits::FiveToEight) | (6..=8, _) => Kind::Bare,
                _ => return None,
            },
            Form::Digits { .. } => return None,
        };
        Some(Source { kind, evident: self.evident_order(cell, kind) })
    }

    /// The order that a cell shows by itself, where the other rows or `--order` must not override it.
    fn evident_order(&self, cell: &Cell, kind: Kind) -> Option<Order> {
        let is_long = |part: &Part| matches!(part, Part::Number(year) if year.span.len() == 4);
        match (cell.form, kind) {
            (Form::Parts { parts, .. }, Kind::Named { .. }) => {
                let is_plain =
                    parts.iter().any(|part| is_long(part) || matches!(part, Part::Ordinal(_)));
                let order =
                    Order::ALL.into_iter().find(|&order| is_plain && fit(cell, order).is_some())?;
                let shared = Source { kind, evident: None }.candidates(self.orders);
                (is_long(&parts[0]) || !shared.contains(order)).then_some(order)
            }
            (Form::Parts { parts, .. }, _) if is_long(&parts[0]) => self.year_first(),
            (Form::Digits { digits, .. }, _)
                if digits.span.len() == 8 && !self.orders.contains(Order::Ydm) =>
            {
                // A year last would put 17 to 22 where this has its month, so no cell is both.
                fit(cell, Order::Ymd).filter(|fit| fit.month <= 12).map(|_| Order::Ymd)
            }
            _ => None,
        }
    }

    fn year_first(&self) -> Option<Order> {
        match (self.orders.contains(Order::Ydm), self.orders.contains(Order::Ymd)) {
            (true, true) => None,
            (true, false) => Some(Order::Ydm),
            (false, _) => Some(Order::Ymd),
        }
    }

    fn serial(&self, digits: Number) -> Option<Fit> {
        let date = serial_date(digits);
        let (month, day) = match self.serials? {
            Serials::Plain => (date.month(), date.day()),
            Serials::Swapped => (date.day(), date.month()),
        };
        (month <= 12).then_some(Fit { year: date.year(), month, day, weekday: None })
    }
}

/// A one-letter Roman month also stands in sizes and codes: `20x1200`, `18 x 24`, `12V2000`.
pub fn may_be_code(cell: &Cell) -> bool {
    let Form::Parts { parts, separator } = cell.form else { return false };
    parts.iter().any(|part| {
        matches!(part, Part::Month(name) if name.span.len() == 1 && (separator == 0 || separator == b' ' && !name.is_capitalised))
    })
}

/// Serial numbers have 4 or 5 digits (1902 to 2173). One that reads as a year is likelier that.
pub fn is_serial(digits: Number) -> bool {
    let is_year = digits.value < 10_000 && Years::PUZZLE.contains(digits.value as i16);
    matches!(digits.span.len(), 4 | 5) && digits.value >= 1000 && !is_year
}

/// The date of a number that [`is_serial`].
pub fn serial_date(digits: Number) -> Date {
    SERIAL_EPOCH.saturating_add((digits.value as i32).days())
}

/// The parts of `cell` as `order` has them, if each has the right width. They may be no real date.
pub fn fit(cell: &Cell, order: Order) -> Option<Fit> {
    let (day, month, year) = match cell.form {
        Form::Parts { parts, .. } => {
            let short = |number: Number| (number.span.len() <= 2).then_some(number.value);
            let [Part::Number(day) | Part::Ordinal(day), month, Part::Number(year)] =
                order.day_month_year(parts)
            else {
                return None;
            };
            let month = match month {
                Part::Number(month) => short(month)?,
                Part::Month(name) => name.value as u64,
                Part::Ordinal(_) => return None,
            };
            let is_year = year.span.len() == 2 || year.span.len() == 4 && year.value >= 1000;
            (short(day)?, month, is_year.then_some(year.value)?)
        }
        Form::Digits { digits, .. } => cut(digits, order)?,
    };
    Some(Fit {
        year: year as i16,
        month: month as i8,
        day: day as i8,
        weekday: cell.weekday.map(|name| name.value),
    })
}

/// Cuts bare digits into day, month and year. A dropped leading zero changes nothing here.
fn cut(digits: Number, order: Order) -> Option<(u64, u64, u64)> {
    let has_long_year = digits.span.len() > 6;
    let year_at = order.day_month_year([0, 1, 2])[2];
    let (mut rest, mut parts) = (digits.value, [0; 3]);
    for at in (0..3).rev() {
        let unit = if has_long_year && at == year_at { 10_000 } else { 100 };
        (rest, parts[at]) = (rest / unit, rest % unit);
    }
    let [day, month, year] = order.day_month_year(parts);
    (!has_long_year || Years::PUZZLE.contains(year as i16)).then_some((day, month, year))
}
