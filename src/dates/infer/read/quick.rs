//! The short way to read a cell, once its shape is known and its column has one order left.

use std::ops::Range;

use super::clock::ClockFields;
use super::field::Fields;
use super::fit::{Fit, NO_YEAR};
use super::format::{CellFormat, Spelling};
use super::rules::Rules;
use super::variant::{Numbers, Parts, Variant};
use crate::dates::infer::{Calendar, Options, Time, Value, Years};
use crate::dates::order::{Order, Orders};

/// Where it gives `None`, the cell is left to [`Variant::read`].
#[derive(Clone, Debug)]
pub struct Quick {
    pub format: CellFormat,
    pub order: Order,
    /// As [`Variant::group`].
    pub group: u32,
    /// Whether its date is all of a cell, with no marks around it and no zone's name.
    pub is_whole: bool,
    /// The century, the year's ending, the month and the day; then those of the clock.
    fields: Fields,
    /// As [`Parts::years`].
    years: Option<Years>,
    /// The years that stand for themselves.
    plain_years: Range<u16>,
    clock: Option<ClockFields>,
    /// Which of `order` and its exchange of day and month fit a day above 12, and a day up to 12.
    orders: [Orders; 2],
    /// The other candidates. A year of four digits leaves none.
    others: Vec<Parts>,
    first_order: Order,
    is_first_exchanged: bool,
    is_month: bool,
}

impl Quick {
    /// `None` for a variant that takes more than its digits to read.
    pub fn new(variant: &Variant, order: Order, is_whole: bool, options: &Options) -> Option<Self> {
        let (Numbers::Parts(each), 0) = (&variant.numbers, variant.weekdays) else { return None };
        let is_exchanged = |other: Order| {
            matches!((order, other), (Order::Dmy, Order::Mdy) | (Order::Mdy, Order::Dmy))
        };
        let all = each.iter().map(|parts| parts.order);
        let &Parts { day, month, year, years, .. } = each.iter().find(|own| own.order == order)?;
        let [hour, minute, second] = variant.clock.map(|clock| clock.fields).unwrap_or_default();
        let plain_years = years.filter(|_| options.calendar != Some(Calendar::Buddhist));
        Some(Self {
            format: variant.format,
            order,
            group: variant.group?,
            is_whole,
            fields: Fields::new(&[year[0], year[1], month, day, hour, minute, second]),
            years,
            plain_years: plain_years.map_or(0..0, |own| own.first as u16..own.last as u16 + 1),
            clock: variant.clock,
            orders: [
                Orders::only(order),
                all.filter(|&own| own == order || is_exchanged(own)).collect(),
            ],
            others: each
                .iter()
                .filter(|own| own.order != order && !is_exchanged(own.order))
                .copied()
                .collect(),
            first_order: each[0].order,
            is_first_exchanged: is_exchanged(each[0].order),
            is_month: variant.format.spelling == Spelling::Month,
        })
    }

    #[inline(always)]
    pub fn has_clock(&self) -> bool {
        self.clock.is_some()
    }

    /// The cell, if its date exists in every year and its time on every day. It is `None` too unless
    /// `HAS_CLOCK` is [`Self::has_clock`]; as a constant, that spares a plain date the code for times.
    #[inline(always)]
    pub fn read<const HAS_CLOCK: bool>(
        &self,
        text: &[u8],
        rules: &Rules,
    ) -> Option<(Fit, Option<Time>)> {
        (self.has_clock() == HAS_CLOCK).then_some(())?;
        if !HAS_CLOCK {
            return Some((self.date(self.fields.read::<4>(text), rules)?, None));
        }
        let clock = self.clock.as_ref()?;
        let numbers @ [.., hour, minute, second, _] = self.fields.read::<7>(text);
        let time = clock.complete(text, [hour as u8, minute as u8, second as u8])?;
        (time.hour < 24 && time.second < 60).then_some((self.date(numbers, rules)?, Some(time)))
    }

    #[inline(always)]
    fn date(&self, [century, ending, month, day, ..]: [u16; 8], rules: &Rules) -> Option<Fit> {
        let written = century * 100 + ending;
        let year = match self.plain_years.contains(&written) {
            true => written as i16,
            false => Some(rules.year(written, self.years)).filter(|&year| year != NO_YEAR)?,
        };
        Some(Fit { year, month: month as i8, day: day as i8 }).filter(|fit| fit.is_in_every_year())
    }

    /// What [`Self::read`] gave, with an open year in the 100 years that start at `first_year`.
    #[inline(always)]
    pub fn value(&self, (fit, time): (Fit, Option<Time>), first_year: i16) -> Option<Value> {
        let date = match fit.is_open() {
            true => {
                Some(fit.placed(first_year)).filter(|fit| fit.year <= Years::FOUR_DIGIT.last)?
            }
            false => fit,
        };
        Some(Value { date, time, is_month: self.is_month })
    }

    /// For a cell whose date is `fit`, the orders that fit it, and the key of [`Variant::written`].
    #[inline(always)]
    pub fn orders(&self, text: &[u8], rules: &Rules, fit: Fit) -> Option<(Orders, u32)> {
        let mut orders = self.orders[usize::from(fit.day <= 12)];
        // The masks change nothing, but let the compiler shorten the key.
        let (month, day) = (fit.month & 31, fit.day & 31);
        let (month, day) = if self.is_first_exchanged { (day, month) } else { (month, day) };
        let mut key = Fit { month, day, ..fit }.run_key();
        for parts in &self.others {
            let other = Some(parts.read(text, rules)).filter(|other| !other.is_leap_day())?;
            orders.0 |= u8::from(other.may_exist()) << parts.order as u8;
            key = if parts.order == self.first_order { other.run_key() } else { key };
        }
        Some((orders, key))
    }
}
