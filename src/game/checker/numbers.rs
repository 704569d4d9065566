//! Sets of numbers that lack only finitely many, which are their *gaps*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{Hash, Hasher};

use super::budget::{require, too_large};
use crate::Error;

pub fn gcd(numbers: &[u64]) -> u64 {
    fn of_two(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { of_two(b, a % b) }
    }
    numbers.iter().copied().fold(0, of_two)
}

pub fn check_range(numbers: &[u64]) -> Result<(), Error> {
    let is_in_range = numbers.iter().all(|number| (2..1 << 32).contains(number));
    require(is_in_range, || "a number is outside 2..4294967295".into())
}

/// All sums of some numbers: for each remainder by the least number, the least sum that has it.
pub struct Sums(Vec<u64>);

impl Sums {
    pub fn new(numbers: &[u64]) -> Result<Self, Error> {
        let least = numbers.iter().copied().min().unwrap_or(1);
        if least * numbers.len() as u64 > 1 << 22 {
            return Err(too_large("so many numbers that are so large"));
        }
        let mut sums = vec![u64::MAX; least as usize];
        let mut queue = BinaryHeap::from([Reverse(0)]);
        while let Some(Reverse(sum)) = queue.pop() {
            if sums[(sum % least) as usize] == u64::MAX {
                sums[(sum % least) as usize] = sum;
                queue.extend(numbers.iter().map(|number| Reverse(sum + number)));
            }
        }
        Ok(Self(sums))
    }

    pub fn finite(numbers: &[u64]) -> Result<Self, Error> {
        require(gcd(numbers) == 1, || "the numbers do not have gcd 1".into())?;
        Self::new(numbers)
    }

    /// The sums of the halves of the even ones among `numbers`.
    pub fn half(numbers: &[u64]) -> Result<Self, Error> {
        let halves: Vec<u64> = numbers.iter().filter(|&n| n % 2 == 0).map(|n| n / 2).collect();
        require(gcd(&halves) == 1, || "the even numbers do not have gcd 2".into())?;
        Self::new(&halves)
    }

    pub fn has(&self, number: u64) -> bool {
        self.0[(number % self.0.len() as u64) as usize] <= number
    }

    /// How many there are. Like all that follows, this needs gcd 1.
    pub fn gaps(&self) -> u64 {
        self.0.iter().map(|sum| sum / self.0.len() as u64).sum()
    }

    pub fn largest_gap(&self) -> u64 {
        self.0.iter().map(|sum| sum.saturating_sub(self.0.len() as u64)).max().unwrap_or(0)
    }

    /// The largest gap, if a [`Set`] can hold it.
    pub fn width(&self) -> Result<u64, Error> {
        Some(self.largest_gap())
            .filter(|&gap| gap < 4096)
            .ok_or_else(|| too_large("a gap above 4,095"))
    }

    pub fn set<const W: usize>(&self) -> Set<W> {
        let bit = |number: usize| u128::from(self.has(number as u64)) << (number % 128);
        Set(std::array::from_fn(|word| (128 * word..128 * (word + 1)).map(bit).sum()))
    }
}

/// One bit for each number below `128 * W`. All gaps are below that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Set<const W: usize>([u128; W]);

impl<const W: usize> Hash for Set<W> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&word| state.write_u128(word));
    }
}

impl<const W: usize> Set<W> {
    #[inline]
    pub fn has(self, number: usize) -> bool {
        self.0.get(number / 128).is_none_or(|word| word >> (number % 128) & 1 == 1)
    }

    /// Ascending.
    pub fn gaps(self) -> impl Iterator<Item = usize> {
        let (mut rest, mut word) = (self.0, 0);
        std::iter::from_fn(move || {
            word = (word..W).find(|&word| rest[word] != u128::MAX)?;
            let bit = rest[word].trailing_ones() as usize;
            rest[word] |= 1 << bit;
            Some(128 * word + bit)
        })
    }

    pub fn count_gaps(self) -> u32 {
        self.0.iter().map(|word| word.count_zeros()).sum()
    }

    /// With `number`, which is a gap or 0.
    pub fn with(mut self, number: usize) -> Self {
        self.0[number / 128] |= 1 << (number % 128);
        self
    }

    /// With `step` plus each number of `other`.
    #[inline]
    pub fn with_shifted(mut self, other: Self, step: usize) -> Self {
        let (words, bits) = (step / 128, (step % 128) as u32);
        for word in words..W {
            self.0[word] |= other.0[word - words] << bits;
            if word > words {
                self.0[word] |= other.0[word - words - 1].unbounded_shr(128 - bits);
            }
        }
        self
    }

    /// With each number of the set plus each multiple of `step`.
    #[inline]
    pub fn with_multiples(mut self, mut step: usize) -> Self {
        while step < 128 * W {
            self = self.with_shifted(self, step);
            step *= 2;
        }
        self
    }
}
