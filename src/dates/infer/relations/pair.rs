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
    pub is_named: bool,
    /// By order, the dates that are in order with the other's.
    kept: [Distinct; 6],
    /// By order, those that are not.
    broken: [Distinct; 6],
    /// By order, those that are not in order once the days and months of both are swapped.
    #[serde(default)]
    broken_if_swapped: [Distinct; 6],
}

impl Pair {
    /// Between the column `own` and the `other`, each an index and a header.
    pub fn new(own: (usize, &Header), (column, other): (usize, &Header)) -> Self {
        let is_named = own.1.comes_before(other) || other.comes_before(own.1);
        let is_end = if is_named { own.1.comes_before(other) } else { own.0 < column };
        let [kept, broken, broken_if_swapped] = Default::default();
        Self { column, is_end, is_named, kept, broken, broken_if_swapped }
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
            let [start, end] = [start.swapped(), end.swapped()];
            if (years, end.month, end.day) < (0, start.month, start.day) {
                self.broken_if_swapped[order as usize].add(date);
            }
            (if is_kept { &mut self.kept } else { &mut self.broken })[order as usize].add(date);
        }
    }

    pub fn append(&mut self, next: &mut Self) {
        let own =
            [&mut self.kept, &mut self.broken, &mut self.broken_if_swapped].into_iter().flatten();
        let next =
            [&mut next.kept, &mut next.broken, &mut next.broken_if_swapped].into_iter().flatten();
        own.zip(next).for_each(|(own, next)| own.take(next));
    }

    /// The distinct dates that end before they start, if a swap of both columns puts nearly all right.
    pub fn mended(&self, order: Order) -> u32 {
        let [broken, left] =
            [self.broken, self.broken_if_swapped].map(|all| all[order as usize].count());
        if self.is_named && broken >= 2 + 4 * left { broken - left } else { 0 }
    }

    /// Whether the dates are always in order as `order`, and often enough not as `rival`.
    pub fn favours(&self, order: Order, rival: Order) -> bool {
        let (fewest_kept, fewest_broken) = if self.is_named { (1, 1) } else { (5, 2) };
        self.broken[order as usize].count() == 0
            && self.kept[order as usize].count() >= fewest_kept
            && self.broken[rival as usize].count() >= fewest_broken
    }
}
