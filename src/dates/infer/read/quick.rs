//! The short way to read a cell, once its shape is known and its column has one order left.

use super::clock::ClockFields;
use super::fit::{Fit, Rules};
use super::format::CellFormat;
use super::variant::{Numbers, Parts, Variant};
use crate::dates::infer::Time;
use crate::dates::order::{Order, Orders};

/// Where it gives `None`, the cell is left to [`Variant::read`].
#[derive(Clone, Debug)]
pub struct Quick {
    pub format: CellFormat,
    /// As [`CellFormat::number`].
    pub format_number: u32,
    /// As [`Variant::group`].
    pub group: usize,
    /// Whether its date is all of a cell, with no marks around it and no zone's name.
    pub is_whole: bool,
    parts: Parts,
    clock: Option<ClockFields>,
    /// Its own order, and that with the order that exchanges day and month, if that is a candidate.
    orders: [Orders; 2],
    /// The other candidates. A year of four digits leaves none.
    others: Vec<Parts>,
    first_order: Order,
    is_first_exchanged: bool,
}

/// A cell that was read the short way.
#[derive(Clone, Copy)]
pub struct QuickCell<'a> {
    pub(crate) quick: &'a Quick,
    pub(crate) fit: Fit,
    pub(crate) time: Option<Time>,
}

impl Quick {
    /// `None` for a variant that takes more than its digits to read.
    pub fn new(variant: &Variant, order: Order, is_whole: bool) -> Option<Self> {
        let (Numbers::Parts(each), 0) = (&variant.numbers, variant.weekdays) else { return None };
        let is_exchanged = |other: Order| {
            matches!((order, other), (Order::Dmy, Order::Mdy) | (Order::Mdy, Order::Dmy))
        };
        let all = each.iter().map(|parts| parts.order);
        Some(Self {
            format: variant.format,
            format_number: variant.format.number(),
            group: variant.group? as usize,
            is_whole,
            parts: *each.iter().find(|parts| parts.order == order)?,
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
        })
    }

    #[inline(always)]
    pub fn order(&self) -> Order {
        self.parts.order
    }

    /// The cell, if its date exists in every year and its time on every day.
    #[inline(always)]
    pub fn read(&self, text: &[u8], rules: &Rules) -> Option<QuickCell<'_>> {
        let fit = self.parts.read(text, rules);
        (fit.may_exist() && !fit.is_leap_day()).then_some(())?;
        let Some(clock) = &self.clock else {
            return Some(QuickCell { quick: self, fit, time: None });
        };
        let time = clock.read(text).filter(|time| time.hour < 24 && time.second < 60)?;
        Some(QuickCell { quick: self, fit, time: Some(time) })
    }

    /// For a cell whose date is `fit`, the orders that fit it, and [`Variant::written`].
    #[inline(always)]
    pub fn orders(&self, text: &[u8], rules: &Rules, fit: Fit) -> Option<(Orders, Fit)> {
        let mut orders = self.orders[usize::from(fit.day <= 12)];
        let mut written = if self.is_first_exchanged {
            Fit { month: fit.day, day: fit.month, ..fit }
        } else {
            fit
        };
        for parts in &self.others {
            let other = Some(parts.read(text, rules)).filter(|other| !other.is_leap_day())?;
            orders.0 |= u8::from(other.may_exist()) << parts.order as u8;
            written = if parts.order == self.first_order { other } else { written };
        }
        Some((orders, written))
    }
}
