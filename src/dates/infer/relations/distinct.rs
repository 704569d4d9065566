//! A count of distinct dates that merges in any order.

use serde::{Deserialize, Serialize};

use crate::dates::infer::read::fit::Fit;

/// Counts distinct dates in one word. It may count too few, and never too many.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Distinct(u64);

impl Distinct {
    pub fn add(&mut self, date: Fit) {
        let number = (i32::from(date.year) * 12 + i32::from(date.month)) * 31 + i32::from(date.day);
        self.0 |= 1 << number.rem_euclid(61);
    }

    /// Moves the dates of `other` here.
    pub fn take(&mut self, other: &mut Self) {
        self.0 |= std::mem::take(&mut other.0);
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }
}
