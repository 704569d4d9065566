//! Positions with gcd 2, and those that odd moves make of them.

use super::Position;
use super::position::common_divisor;
use crate::{Error, limits};

/// With this many even moves, the layers take some gigabytes.
const MOST_EVEN_MOVES: usize = 48;

/// A position with gcd 2: every odd number from 3 is available, and finitely many even ones.
///
/// Its *half* is the numerical semigroup of the halves of the taken numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EvenPosition {
    even_moves: Position,
}

impl EvenPosition {
    /// The position after `played`, which have gcd 2. It fails if an even move is above the limit.
    pub fn new(played: &[u32]) -> Result<Self, Error> {
        Position::even_after(played).map(|even_moves| Self { even_moves })
    }

    pub fn even_moves(&self) -> &Position {
        &self.even_moves
    }

    /// The position after the even `number`.
    pub fn after(&self, number: u32) -> Self {
        Self { even_moves: self.even_moves.after(number) }
    }

    /// The finite position after the odd `number`.
    pub fn after_odd(&self, number: u32) -> Position {
        let is_available = |&n: &u32| n % 2 == 1 || self.even_moves.is_available(n);
        let last = number + 2 * self.largest_gap();
        Position::from_available((2..=last).filter(is_available)).after(number)
    }

    /// The numbers that the half lacks, ascending.
    pub fn gaps(&self) -> impl Iterator<Item = u32> {
        self.even_moves.available().map(|number| number / 2)
    }

    /// The fewest numbers that lead to this position, ascending.
    pub fn generators(&self) -> Vec<u32> {
        let mut halves: Vec<u32> = Vec::new();
        for number in (1..=2 * self.largest_gap() + 1).filter(|&number| !self.is_gap(number)) {
            if halves.iter().all(|&half| self.is_gap(number - half)) {
                halves.push(number);
            }
        }
        halves.into_iter().map(|half| 2 * half).collect()
    }

    /// Whether even moves can lead to `other`, or it is this position.
    pub fn leads_to(&self, other: &Self) -> bool {
        other.gaps().all(|gap| self.is_gap(gap))
    }

    pub fn is_gap(&self, number: u32) -> bool {
        number.checked_mul(2).is_some_and(|double| self.even_moves.is_available(double))
    }

    /// 0 if the half has no gap.
    pub fn largest_gap(&self) -> u32 {
        self.even_moves.largest().unwrap_or(0) / 2
    }

    /// Whether the half is symmetric. By the quiet end theorem, an odd move can then win only if
    /// it is a gap.
    pub fn is_short(&self) -> bool {
        2 * self.even_moves.len() as u32 == self.largest_gap() + 1
    }

    /// No odd move from this number on wins. It is `u32::MAX` unless the position is short.
    pub fn odd_wins_below(&self) -> u32 {
        if self.is_short() { self.largest_gap() + 1 } else { u32::MAX }
    }

    /// Whether the layers are likely to fit the memory of a desktop computer.
    pub fn layers_may_fit(&self) -> bool {
        self.even_moves.len() <= MOST_EVEN_MOVES
    }
}

/// A position with gcd 1, seen as a position with gcd 2 and the odd numbers played in it.
#[derive(Clone, Debug)]
pub struct LayerCell {
    pub even: EvenPosition,
    /// Ascending, and never empty.
    pub odd: Vec<u32>,
}

impl LayerCell {
    /// The position after `played`, if their even ones have gcd 2 and every move fits 32 bits.
    pub fn new(played: &[u32]) -> Option<Self> {
        let (even, mut odd): (Vec<u32>, Vec<u32>) = played.iter().partition(|&n| n % 2 == 0);
        odd.sort_unstable();
        odd.first()?.checked_add(limits::GAME_NUMBER).filter(|_| common_divisor(&even) == 2)?;
        Some(Self { even: EvenPosition::new(&even).ok()?, odd })
    }

    /// The least odd number is twice this, and one more.
    pub fn row(&self) -> usize {
        self.odd[0] as usize / 2
    }

    /// Whether the odd numbers lie above every even move. They then forbid none of those.
    pub fn is_long(&self) -> bool {
        self.odd[0] > 2 * self.even.largest_gap()
    }
}
