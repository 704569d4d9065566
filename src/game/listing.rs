//! The interpreter of the batch format: from a list of numbers to a position that can arise.

use super::position::{Position, ones};
use crate::source::parse::Number;

/// The largest number of the batch format.
pub const BOUND: u32 = 20;

const ALL: u32 = (1 << (BOUND + 1)) - 4;

/// A set of numbers from 2 to 20.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberSet {
    /// Bit n stands for n.
    pub(super) bits: u32,
}

impl NumberSet {
    /// The numbers, ascending.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u32> {
        ones(self.bits.into())
    }

    /// Whether there is no number.
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }
}

/// Why a list of numbers is no position.
#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    OutOfRange(Number),
    Repeat {
        again: Number,
        first: Number,
    },
    /// `sum` is listed, though neither `part` nor the rest of it is.
    Unreachable {
        sum: Number,
        part: u32,
    },
}

/// The listed numbers as a set, if each is in range and there once.
#[inline]
pub fn available(numbers: &[Number]) -> Result<NumberSet, Flaw> {
    let mut bits = 0;
    for &number in numbers {
        if !(2..=BOUND.into()).contains(&number.value) {
            return Err(Flaw::OutOfRange(number));
        }
        if bits >> number.value & 1 == 1 {
            return Err(Flaw::Repeat { again: number, first: find(numbers, number.value) });
        }
        bits |= 1 << number.value;
    }
    Ok(NumberSet { bits })
}

/// The position in which just `available` is left, if play can lead to it.
///
/// It can when no two taken numbers add up to an available one: longer sums follow by induction.
pub fn position(available: NumberSet, numbers: &[Number]) -> Result<Position, Flaw> {
    let taken = NumberSet { bits: ALL & !available.bits };
    for sum in available.iter() {
        let is_part = |&part: &u32| part < sum && taken.bits >> (sum - part) & 1 == 1;
        if let Some(part) = taken.iter().find(is_part) {
            return Err(Flaw::Unreachable { sum: find(numbers, sum.into()), part });
        }
    }
    Ok(Position::from_available(available.iter()))
}

fn find(numbers: &[Number], value: u64) -> Number {
    numbers.iter().copied().find(|number| number.value == value).unwrap_or_default()
}
