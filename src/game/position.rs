//! A position: the numbers that are still available.

use std::fmt;

use crate::report::{grouped, joined};
use crate::{Error, limits};

const WORD_BITS: u32 = u64::BITS;

/// The numbers that a player may still take.
///
/// One type serves both games. The game with bound N is exactly the position of unbounded Sylver
/// coinage in which every number above N is forbidden. 1 is never available: it would lose at once.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    /// Bit n is set while n is available. The last word is never zero.
    words: Vec<u64>,
}

impl Position {
    /// The start of the game in which the numbers from 2 to `bound` may be taken.
    pub fn opening(bound: u16) -> Self {
        Self::from_available(2..=bound.into())
    }

    /// The position of unbounded Sylver coinage after `played`.
    ///
    /// # Errors
    ///
    /// If a number is below 2; if the numbers share a divisor, as infinitely many moves are then
    /// left; or if a number above 65,535 is still available.
    pub fn unbounded(played: &[u32]) -> Result<Self, Error> {
        if let Some(number) = played.iter().find(|&&number| number < 2) {
            return Err(Error::new("game::out_of_range", format!("{number} cannot be played"))
                .with_help("play numbers from 2 up"));
        }
        let divisor = played.iter().fold(0, |divisor, &number| gcd(divisor, number));
        if divisor != 1 {
            return Err(endless(played, divisor));
        }
        // If none of the next `limit` numbers is available, no later one is: sums only grow.
        let limit = limits::GAME_NUMBER;
        let wide = Self::from_available(2..=2 * limit + 1);
        let position = played.iter().fold(wide, |position, &number| position.after(number));
        if position.largest().is_some_and(|largest| largest > limit) {
            let message = format!("numbers above {} are still available", grouped(limit.into()));
            return Err(Error::limit("limit::game_number", message)
                .with_help("play more or smaller numbers, or set a bound with --max"));
        }
        Ok(position)
    }

    /// The caller sees to it that no sum of taken numbers is among `numbers`.
    pub(crate) fn from_available(numbers: impl IntoIterator<Item = u32>) -> Self {
        let mut words = Vec::new();
        for number in numbers {
            let word = (number / WORD_BITS) as usize;
            words.resize(words.len().max(word + 1), 0);
            words[word] |= 1 << (number % WORD_BITS);
        }
        Self { words }
    }

    /// The position after `number` is taken. A number that is not available changes nothing.
    #[must_use]
    pub fn after(&self, number: u32) -> Self {
        let mut next = self.clone();
        if !self.is_available(number) {
            return next;
        }
        for sum in self.available().skip_while(|&sum| sum < number) {
            if sum - number != 1 && !next.is_available(sum - number) {
                next.words[(sum / WORD_BITS) as usize] &= !(1 << (sum % WORD_BITS));
            }
        }
        while next.words.pop_if(|word| *word == 0).is_some() {}
        next
    }

    /// Whether `number` may be taken.
    pub fn is_available(&self, number: u32) -> bool {
        let word = self.words.get((number / WORD_BITS) as usize);
        word.is_some_and(|word| word >> (number % WORD_BITS) & 1 == 1)
    }

    /// The available numbers, ascending.
    pub fn available(&self) -> impl Iterator<Item = u32> {
        let bases = (0..).step_by(WORD_BITS as usize);
        self.words.iter().zip(bases).flat_map(|(&word, base)| ones(word).map(move |bit| base + bit))
    }

    /// The largest available number.
    pub fn largest(&self) -> Option<u32> {
        let last = self.words.last()?;
        Some((self.words.len() as u32 - 1) * WORD_BITS + last.ilog2())
    }

    /// How many numbers are available.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether the game is over, and lost for the player to move.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.available()).finish()
    }
}

/// The indices of the set bits of `word`, ascending.
#[inline]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(lowest)
    })
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn endless(played: &[u32], divisor: u32) -> Error {
    let cause = match played {
        [] => "nothing is played yet".to_owned(),
        [only] => format!("{only} alone forbids only its multiples"),
        _ => format!("{} share the divisor {divisor} (their gcd)", joined(played, "and")),
    };
    Error::new("game::endless", format!("infinitely many moves are left: {cause}")).with_help(
        "no search can try them all; play numbers whose gcd is 1, or set a bound with --max",
    )
}
