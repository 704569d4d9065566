//! Whether each row's start comes before its end.

use serde::{Deserialize, Serialize};

use super::distinct::Distinct;
use crate::dates::infer::Order;
use crate::dates::infer::judge::header::Header;
use crate::dates::infer::read::Dated;

/// An open group's dates against those of the date column beside it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pair {
    /// The other column.
    pub column: usize,
    /// Whether the other column should have the later dates.
    is_end: bool,
    /// Whether the headers say which is the start. Otherwise the left one is taken for it.
    is_named: bool,
    /// By order, the dates that are in order with the other's.
    kept: [Distinct; 6],
    /// By order, those that are not.
    broken: [Distinct; 6],
}

impl Pair {
    /// Between the column `own` and the `other`, each an index and a header.
    pub fn new(own: (usize, &Header), (column, other): (usize, &Header)) -> Self {
        let is_named = own.1.comes_before(other) || other.comes_before(own.1);
        let is_end = if is_named { own.1.comes_before(other) } else { own.0 < column };
        Self { column, is_end, is_named, kept: Default::default(), broken: Default::default() }
    }

    pub fn push(&mut self, own: &Dated, other: &Dated) {
        for order in own.orders.iter() {
            // Two open columns are taken to share their order.
            let only = other.orders.iter().next().filter(|_| other.orders.len() == 1);
            let Some(other_order) = only.or(other.orders.contains(order).then_some(order)) else {
                continue;
            };
            let (date, other) = (own.fit(order), other.fit(other_order));
            let (start, end) = if self.is_end { (date, other) } else { (other, date) };
            let years = match start.is_open() || end.is_open() {
                true => (end.year - start.year + 20).rem_euclid(100) - 20,
                false => end.year - start.year,
            };
            let is_kept = (years, end.month, end.day) >= (0, start.month, start.day);
            (if is_kept { &mut self.kept } else { &mut self.broken })[order as usize].add(date);
        }
    }

    pub fn append(&mut self, next: &mut Self) {
        let both = self
            .kept
            .iter_mut()
            .chain(&mut self.broken)
            .zip(next.kept.iter_mut().chain(&mut next.broken));
        both.for_each(|(own, next)| own.take(next));
    }

    /// Whether the dates are always in order as `order`, and often enough not as `rival`.
    pub fn favours(&self, order: Order, rival: Order) -> bool {
        let (fewest_kept, fewest_broken) = if self.is_named { (1, 1) } else { (5, 2) };
        self.broken[order as usize].count() == 0
            && self.kept[order as usize].count() >= fewest_kept
            && self.broken[rival as usize].count() >= fewest_broken
    }
}
