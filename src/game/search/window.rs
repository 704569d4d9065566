//! The undecided numbers of a position, once they span no more than a word.
//!
//! However long a position is, nearly all decisions are made this close to its largest number.

use crate::game::Position;

#[derive(Clone, Copy)]
pub struct Window {
    /// Bit `i` is set if `base + i` is available and undecided.
    pub open: u64,
    pub base: u32,
    /// Bit `n` is set if `n` is taken. No larger number can be a distance within the window.
    pub taken: u64,
}

impl Window {
    /// The numbers from `start` on, which must lie from `base` to `base + 63`.
    pub fn new(position: &Position, start: u32, base: u32) -> Self {
        let mut window = Self { open: 0, base, taken: !(1 << 1) };
        for number in position.available() {
            window.taken &= !1u64.unbounded_shl(number);
            if number >= start {
                window.open |= 1 << (number - base);
            }
        }
        window
    }

    #[inline]
    pub fn least(self) -> u32 {
        self.base + self.open.trailing_zeros()
    }

    #[inline]
    pub fn take_least(mut self) -> Self {
        // Steps of 1, 2, 4, ... times the number add up to each of its multiples.
        let mut distance = self.least();
        self.taken |= self.taken.unbounded_shl(distance);
        while distance < u64::BITS / 2 {
            distance *= 2;
            self.taken |= self.taken << distance;
        }
        self.open &= !(self.taken << self.open.trailing_zeros());
        self
    }

    #[inline]
    pub fn skip_least(self) -> Self {
        Self { open: self.open & (self.open - 1), ..self }
    }
}
