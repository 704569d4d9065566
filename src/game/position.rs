//! A position: the numbers that are still available.

use std::fmt;

use crate::report::Code;
use crate::report::{grouped, joined};
use crate::{Error, limits};

const WORD_BITS: u32 = u64::BITS;

/// The numbers that a player may still take.
///
/// One type serves both games. The game with bound N is exactly the position of unbounded Sylver
/// coinage in which every number above N is forbidden. 1 is never available: it would lose at once.
///
/// ```
/// use unriddle::game::Position;
///
/// let position = Position::opening(10).after(4).after(5);
/// assert!(position.available().eq([2, 3, 6, 7]));
/// assert!(!position.is_available(9));
/// assert_eq!((position.len(), position.largest()), (4, Some(7)));
/// assert!(position.after(2).after(3).is_empty());
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    /// Bit n is set while n is available. The last word is never zero.
    words: Vec<u64>,
}

impl Position {
    /// The start of the game in which the numbers from 2 to `bound` may be taken.
    pub fn opening(bound: u16) -> Self {
        Self::up_to(bound.into())
    }

    /// The position of unbounded Sylver coinage after `played`.
    ///
    /// # Errors
    ///
    /// If a number is below 2; if the numbers share a divisor, as infinitely many moves are then
    /// left; or if a number above 65,535 is still available.
    ///
    /// # Examples
    ///
    /// ```
    /// use unriddle::game::Position;
    ///
    /// assert!(Position::unbounded(&[4, 5])?.available().eq([2, 3, 6, 7, 11]));
    /// assert_eq!(Position::unbounded(&[4, 6]).unwrap_err().code(), "game::endless");
    /// # Ok::<(), unriddle::Error>(())
    /// ```
    pub fn unbounded(played: &[u32]) -> Result<Self, Error> {
        check_playable(played)?;
        match common_divisor(played) {
            1 => Self::up_to(2 * limits::GAME_NUMBER + 1).within_limit_after(played),
            divisor => Err(endless(played, divisor)),
        }
    }

    /// Every number from 2 to `bound`.
    pub(super) fn up_to(bound: u32) -> Self {
        let mut words = vec![u64::MAX; (bound / WORD_BITS) as usize];
        words.push(u64::MAX >> (WORD_BITS - 1 - bound % WORD_BITS));
        words[0] &= !0b11;
        words.pop_if(|word| *word == 0);
        Self { words }
    }

    /// The even numbers that `played`, which are even and have gcd 2, leave available.
    pub(super) fn even_after(played: &[u32]) -> Result<Self, Error> {
        let mut even = Self::up_to(2 * limits::GAME_NUMBER + 1);
        even.words.iter_mut().for_each(|word| *word &= 0x5555_5555_5555_5555);
        even.within_limit_after(played)
    }

    /// `self` reaches to twice the limit. If none of its upper half is left, no later number is
    /// either: sums only grow.
    fn within_limit_after(self, played: &[u32]) -> Result<Self, Error> {
        let position = self.after_all(played);
        match position.largest() > Some(limits::GAME_NUMBER) {
            true => Err(too_many_numbers()),
            false => Ok(position),
        }
    }

    /// No sum of taken numbers may be among `numbers`. The search can panic if one is.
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
        next.take(number, |_| ());
        next
    }

    pub(super) fn after_all(mut self, played: &[u32]) -> Self {
        played.iter().for_each(|&number| self.take(number, |_| ()));
        self
    }

    /// Takes `number`, and tells `on_forbidden` each number that this forbids.
    pub(super) fn take(&mut self, number: u32, mut on_forbidden: impl FnMut(u32)) {
        if !self.is_available(number) {
            return;
        }
        let (skip, shift) = ((number / WORD_BITS) as usize, number % WORD_BITS);
        let words = &mut self.words;
        for index in skip..words.len() {
            // A number below 64 leads from a word into that same word, so this may repeat.
            loop {
                let taken = |index: usize| !words[index] & !(u64::from(index == 0) << 1);
                let below = (index - skip).checked_sub(1).map_or(0, taken);
                let sums = taken(index - skip) << shift | below.unbounded_shr(WORD_BITS - shift);
                let forbidden = words[index] & sums;
                if forbidden == 0 {
                    break;
                }
                words[index] ^= forbidden;
                ones(forbidden).for_each(|bit| on_forbidden(index as u32 * WORD_BITS + bit));
            }
        }
        while words.pop_if(|word| *word == 0).is_some() {}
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

pub(super) fn check_playable(played: &[u32]) -> Result<(), Error> {
    match played.iter().find(|&&number| number < 2) {
        Some(number) => Err(Error::new(Code::GameOutOfRange, format!("{number} cannot be played"))
            .with_help("play numbers from 2 up")),
        None => Ok(()),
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

/// The greatest common divisor of `numbers`, or 0 if there are none.
pub(super) fn common_divisor(numbers: &[u32]) -> u32 {
    fn gcd(a: u32, b: u32) -> u32 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    numbers.iter().copied().fold(0, gcd)
}

pub fn endless(played: &[u32], divisor: u32) -> Error {
    let cause = match played {
        [] => "nothing is played yet".to_owned(),
        [only] => format!("{only} alone forbids only its multiples"),
        _ if played.len() > 10 => format!("the numbers share the divisor {divisor} (their gcd)"),
        _ => format!("{} share the divisor {divisor} (their gcd)", joined(played, "and")),
    };
    Error::new(Code::GameEndless, format!("infinitely many moves are left: {cause}"))
        .with_help("play another number, so that the gcd is 1")
}

pub fn too_many_numbers() -> Error {
    let limit = grouped(limits::GAME_NUMBER.into());
    Error::new(Code::LimitGameNumber, format!("numbers above {limit} are still available"))
        .with_help("play more or smaller numbers")
}
