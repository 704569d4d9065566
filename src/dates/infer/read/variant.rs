//! Reads the cells of one shape, as one format.

use jiff::ToSpan;
use jiff::civil::{Date, date};

use super::clock::{ClockFields, can_leap};
use super::field::{Field, long_number};
use super::fit::{ANY_CENTURY, Centuries, Fit, MINGUO_LAG, NO_YEAR, century_of, placed_year};
use super::format::{CellFormat, Spelling};
use super::given::read_dot_net;
use super::rules::Rules;
use crate::dates::infer::{Calendar, GivenFormat, Options, Serials, Time, Value, Years};
use crate::dates::order::{Order, Orders};
use crate::source::Span;

/// Spreadsheets count days from here. It is a day early, as they take 1900 for a leap year.
const SERIAL_EPOCH: Date = date(1899, 12, 30);

/// The serial number of 1904-01-01, which is day 0 of the other date system.
const DAYS_BEFORE_1904: i32 = 1462;
const SECONDS_A_DAY: u128 = 24 * 60 * 60;

/// A name that languages disagree on, and the month that it is taken for.
pub type Meaning = (String, i8);

/// One way to read the cells of a shape.
#[derive(Clone, Debug)]
pub struct Variant {
    pub format: CellFormat,
    pub meaning: Option<Meaning>,
    /// The index of its format's group, in whoever holds the reader.
    pub group: Option<u32>,
    pub(super) numbers: Numbers,
    pub(super) clock: Option<ClockFields>,
    /// As [`Fit::years`] takes them.
    pub(super) weekdays: u8,
}

#[derive(Clone, Debug)]
pub(super) enum Numbers {
    /// For each candidate order that the parts have the right widths for.
    Parts(Vec<Parts>),
    Serial {
        digits: Span,
        fraction: Span,
    },
    DotNet {
        milliseconds: Span,
        offset: Option<Span>,
    },
    Given,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Parts {
    pub order: Order,
    pub day: Field,
    pub month: Field,
    /// Its century and its ending.
    pub year: [Field; 2],
    /// The years that four digits may be; `None` for two digits.
    pub years: Option<Years>,
}

/// How a cell is written, beyond its format.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Whether a day or a month below 10 has a leading zero, if the cell shows that.
    pub is_padded: Option<bool>,
    /// Which kind of clock it has; 0 for none.
    pub clock: u8,
}

/// What a cell can be.
#[derive(Clone, Copy, Debug)]
pub struct Dated {
    /// The orders in which it is a date.
    pub orders: Orders,
    /// By order, also for those in which it is none.
    pub fits: [Fit; 6],
    /// By order, for an open year.
    pub centuries: [Centuries; 6],
    pub time: Option<Time>,
    pub is_month: bool,
}

impl Dated {
    const NONE: Self = Self {
        orders: Orders(0),
        fits: [Fit { year: 0, month: 0, day: 0 }; 6],
        centuries: [ANY_CENTURY; 6],
        time: None,
        is_month: false,
    };

    #[inline(always)]
    pub fn fit(&self, order: Order) -> Fit {
        self.fits[order as usize]
    }

    /// The date in `order`, with an open year in the 100 years that start at `first`.
    #[inline(always)]
    pub fn date(&self, order: Order, first: i16) -> Option<Date> {
        let date = self.fit(order).date(first)?;
        let centuries = self.centuries[order as usize];
        (centuries == ANY_CENTURY || centuries & century_of(date.year()) != 0).then_some(date)
    }

    /// The minute of the day.
    pub fn minute(&self) -> u16 {
        self.time.unwrap_or_default().minute_of_day()
    }

    fn fixed(fit: Fit, time: Option<Time>) -> Self {
        let mut dated = Self { orders: Orders::only(Order::Ymd), time, ..Self::NONE };
        dated.fits[Order::Ymd as usize] = fit;
        dated
    }

    /// Drops the orders that leap years, the weekday or a leap second rule out.
    #[inline(never)]
    fn check_calendar(&mut self, weekdays: u8, years: Option<Years>) {
        for order in self.orders.iter() {
            let fit = &mut self.fits[order as usize];
            let (mut count, mut centuries, mut last) = (0, 0, 0);
            for year in fit.years(years, weekdays) {
                (count, centuries, last) = (count + 1, centuries | century_of(year), year);
            }
            match count {
                1 => fit.year = last,
                _ => self.centuries[order as usize] = centuries,
            }
            if count == 0
                || self.time.is_some_and(|time| time.second == 60 && !can_leap(*fit, time))
            {
                self.orders = self.orders.without(Orders::only(order));
            }
        }
    }
}

impl Variant {
    /// What `text`, which has this shape, can be. Its `orders` are empty if it is no date.
    #[inline(always)]
    pub fn read(&self, text: &[u8], rules: &Rules) -> Dated {
        let Numbers::Parts(each) = &self.numbers else {
            return self.read_fixed(text, rules).unwrap_or(Dated::NONE);
        };
        let mut dated = Dated { is_month: self.format.spelling == Spelling::Month, ..Dated::NONE };
        let mut needs_calendar = self.weekdays != 0;
        if let Some(clock) = &self.clock {
            let Some(time) = clock.read(text) else { return dated };
            needs_calendar |= time.second == 60;
            dated.time = Some(time);
        }
        for parts in each {
            let fit = parts.read(text, rules);
            dated.fits[parts.order as usize] = fit;
            // No branch: whether an order fits changes from row to row.
            dated.orders.0 |= u8::from(fit.may_exist()) << parts.order as u8;
            needs_calendar |= fit.is_leap_day();
        }
        if needs_calendar {
            dated.check_calendar(self.weekdays, rules.options.years);
        }
        dated
    }

    /// The parts of `text` in its first order, whether or not that fits. One without parts has only
    /// the date that it was read as.
    pub fn written(&self, text: &[u8], rules: &Rules, read_as: Fit) -> Fit {
        match &self.numbers {
            Numbers::Parts(each) => each.first().map_or(read_as, |first| first.read(text, rules)),
            _ => read_as,
        }
    }

    pub fn style(&self, text: &[u8]) -> Style {
        let parts = if let Numbers::Parts(each) = &self.numbers { each.first() } else { None };
        let spans = parts.into_iter().flat_map(|parts| [parts.day.span(), parts.month.span()]);
        let shown = spans.filter_map(|span| match text[span] {
            [_] => Some(false),
            [b'0', _] => Some(true),
            _ => None,
        });
        Style { is_padded: shown.min(), clock: self.clock.map_or(0, |clock| clock.kind()) }
    }

    /// Makes it read day and month the other way round, unless its cells show their order.
    pub(super) fn switch(&mut self) {
        if let (Numbers::Parts(each), true) = (&mut self.numbers, self.format.is_numeric()) {
            each.iter_mut().for_each(|parts| std::mem::swap(&mut parts.day, &mut parts.month));
        }
    }

    /// Makes it read just these orders.
    pub fn narrow(&mut self, orders: Orders) {
        if let Numbers::Parts(each) = &mut self.numbers {
            each.retain(|parts| orders.contains(parts.order));
        }
    }

    #[inline(never)]
    fn read_fixed(&self, text: &[u8], rules: &Rules) -> Option<Dated> {
        let (value, is_open) = match self.numbers {
            Numbers::Serial { digits, fraction } => {
                return read_serial(text, digits, fraction, &rules.options);
            }
            Numbers::DotNet { milliseconds, offset } => {
                let offset = offset.map(|offset| &text[offset.range()]);
                (read_dot_net(&text[milliseconds.range()], offset)?, false)
            }
            _ => read_given(text, rules)?,
        };
        let year = Some(value.date.year).filter(|&year| Years::FOUR_DIGIT.contains(year))?;
        let fit = Fit { year: if is_open { year % 100 } else { year }, ..value.date };
        let mut dated = Dated { is_month: value.is_month, ..Dated::fixed(fit, value.time) };
        dated.check_calendar(0, rules.options.years);
        Some(dated)
    }
}

impl Parts {
    #[inline(always)]
    pub fn read(&self, text: &[u8], rules: &Rules) -> Fit {
        let written = u16::from(self.year[0].read(text)) * 100 + u16::from(self.year[1].read(text));
        let (month, day) = (self.month.read(text) as i8, self.day.read(text) as i8);
        Fit { year: rules.year(written, self.years), month, day }
    }
}

/// `text` in the format of the options, and whether its century is open.
fn read_given(text: &[u8], rules: &Rules) -> Option<(Value, bool)> {
    let (format, is_open) = (rules.options.format.as_ref()?, std::cell::Cell::new(false));
    let gregorian = |written: i16| {
        let year = match u16::try_from(written).ok()? {
            year if format.has_short_year() => rules.year(year % 100, None),
            ..1000 if rules.options.calendar == Some(Calendar::Minguo) => written + MINGUO_LAG,
            year => rules.year(year, Some(Years::FOUR_DIGIT)),
        };
        is_open.set(year < 100);
        // Any century will do for an open year. This is the one that `%y` usually has.
        (year != NO_YEAR).then(|| placed_year(year, 1969))
    };
    let given = format.read_in(text, &gregorian).map(|value| (value, is_open.get()));
    given.or_else(|| Some((real_date(text).filter(|_| rules.options.has_real_dates)?, false)))
}

/// A workbook's real date, as its reader writes it.
fn real_date(text: &[u8]) -> Option<Value> {
    let pattern = if text.contains(&b'T') { "%Y-%m-%dT%H:%M:%S%.f" } else { "%Y-%m-%d" };
    pattern.parse::<GivenFormat>().ok()?.read(text)
}

/// The date of a serial number, which is 1000 to 99999 and not likelier a year.
pub fn serial_date(number: u64) -> Option<Date> {
    let is_serial = (1000..100_000).contains(&number) && !(1700..2300).contains(&number);
    is_serial.then(|| SERIAL_EPOCH.saturating_add((number as i32).days()))
}

fn read_serial(text: &[u8], digits: Span, fraction: Span, options: &Options) -> Option<Dated> {
    let mut date = serial_date(long_number(text, digits.range()))?;
    if options.serials_from_1904 {
        date = date.saturating_add(DAYS_BEFORE_1904.days());
    }
    if options.serials? == Serials::Swapped {
        date = Date::new(date.year(), date.day(), date.month()).ok()?;
    }
    let (part, unit) = (long_number(text, fraction.range()), 10_u128.pow(fraction.len() as u32));
    let seconds = (u128::from(part) * SECONDS_A_DAY + unit / 2) / unit;
    let date = if seconds == SECONDS_A_DAY { date.tomorrow().ok()? } else { date };
    let [hour, minute, second] =
        [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60].map(|n| n as u8);
    Some(Dated::fixed(
        date.into(),
        (part > 0).then_some(Time { hour, minute, second, ..Time::default() }),
    ))
}
