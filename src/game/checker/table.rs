//! Works out which cells of one layer are lost.
//!
//! The cell (shape I, row r) of the layer E is the position after the numbers 2E and x + 2I, where
//! x = 2r + 1. Row 0 would be the move 1, and has no lost cell.

use foldhash::HashMap;

use super::budget::{Budget, too_large};
use super::numbers::Set;
use crate::Error;

pub struct Table<const W: usize> {
    pub rows: usize,
    /// The least row in which the shape E itself is lost: the least winning odd move.
    pub first_win: Option<usize>,
    pub bytes: usize,
    index: HashMap<Set<W>, u32>,
    /// Shape after shape, one bit for each row.
    lost: Vec<u64>,
    words_per_shape: usize,
}

impl<const W: usize> Table<W> {
    /// `children` has each gap of `half`, ascending, with the table that it leads to. Each of
    /// those has `rows` rows, or no lost cell after its last.
    pub fn new(
        half: Set<W>,
        rows: usize,
        children: &[(usize, &Self)],
        budget: &Budget,
    ) -> Result<Self, Error> {
        let shapes = shapes(half);
        let (f, words_per_shape) = (half.gaps().last().unwrap_or(0), rows.div_ceil(64));
        // Odd moves come from up to f rows later.
        let won_per_shape = words_per_shape + f.div_ceil(64);
        if shapes.len().saturating_mul(won_per_shape) >= 1 << 26 {
            return Err(too_large("a layer with 2^32 cells"));
        }
        let bytes = shapes.len() * (8 * words_per_shape + 2 * size_of::<(Set<W>, u32)>());
        let work_space = bytes + 8 * shapes.len() * (f + children.len() + 8);
        budget.take(bytes + work_space)?;
        let index = shapes.iter().copied().zip(0..).collect();
        let lost = vec![0; shapes.len() * words_per_shape];
        let mut table = Self { rows, first_win: None, bytes, index, lost, words_per_shape };
        let mut won = vec![0; shapes.len() * won_per_shape];
        table.play_even(half, &shapes, children, &mut won);
        table.play_odd(half, &shapes, &mut won, budget)?;
        budget.give_back(work_space);
        Ok(table)
    }

    /// Marks the cells that an even move wins, and enters the lost cells that are not closed.
    fn play_even(
        &mut self,
        half: Set<W>,
        shapes: &[Set<W>],
        children: &[(usize, &Self)],
        won: &mut [u64],
    ) {
        let won_per_shape = won.len() / shapes.len();
        // I + I, from those numbers of I that are not an earlier one plus a number of E.
        let sums = shapes.iter().map(|&shape| {
            let (mut reached, mut sums) = (half, shape);
            while let Some(number) = reached.gaps().find(|&gap| shape.has(gap)) {
                reached = reached.with_shifted(half, number);
                sums = sums.with_shifted(shape, number);
            }
            sums
        });
        let sums: Vec<_> = sums.collect();
        for &(gap, child) in children {
            // If two odd numbers add up to twice a gap, then two add up to twice such a gap.
            let is_maximal = half.with_shifted(half, gap) == half.with(gap);
            for (number, shape) in shapes.iter().enumerate() {
                let first = number * self.words_per_shape;
                let theirs = child.words(shape.with_multiples(gap));
                for (word, &bits) in theirs.iter().enumerate().take(self.words_per_shape) {
                    won[number * won_per_shape + word] |= bits;
                    let mut rest = if is_maximal && 128 * word < gap { bits } else { 0 };
                    while rest != 0 {
                        let bit = rest.trailing_zeros() as usize;
                        rest &= rest - 1;
                        // Then 2 * gap is no move: the child's cell is the same position.
                        let x = 2 * (64 * word + bit) + 1;
                        let is_same = x <= gap && sums[number].has(gap - x);
                        self.lost[first + word] |= u64::from(is_same) << bit;
                    }
                }
            }
        }
    }

    /// Goes through the cells in an order in which each move leads to an earlier one. A cell that
    /// is not `won` by then is lost, and the cells with an odd move to it are won.
    fn play_odd(
        &mut self,
        half: Set<W>,
        shapes: &[Set<W>],
        won: &mut [u64],
        budget: &Budget,
    ) -> Result<(), Error> {
        let (f, stride) = (half.gaps().last().unwrap_or(0), 64 * (won.len() / shapes.len()));
        // For each shape, the bits of `won` with a move to its row 0. Later rows are later bits.
        let mut sources = vec![Vec::new(); shapes.len()];
        for (number, &shape) in shapes.iter().enumerate() {
            let mut add = |target: Set<W>, rows_back: usize| {
                sources[self.index[&target] as usize].push((number * stride + rows_back) as u32);
            };
            // The moves x + 2d, and x - 2d.
            shape.gaps().for_each(|d| add(shape.with_shifted(half, d), 0));
            (1..=f).for_each(|d| add(half.with_shifted(shape, d), d));
        }
        for row in 1..self.rows {
            // From here on, every cell has the move x - 2d to that lost one, with d above f.
            if self.first_win.is_some_and(|first| row > first + f) {
                break;
            }
            budget.take(0)?;
            for (number, sources) in sources.iter().enumerate() {
                let cell = 64 * number * self.words_per_shape + row;
                if bit(&self.lost, cell) || !bit(won, number * stride + row) {
                    set_bit(&mut self.lost, cell);
                    sources.iter().for_each(|&source| set_bit(won, source as usize + row));
                }
            }
            self.first_win = self.first_win.or(self.is_lost(half, row).then_some(row));
        }
        Ok(())
    }

    #[inline]
    fn words(&self, shape: Set<W>) -> &[u64] {
        &self.lost[self.index[&shape] as usize * self.words_per_shape..][..self.words_per_shape]
    }

    /// Whether the table shows that cell to be lost.
    pub fn is_lost(&self, shape: Set<W>, row: usize) -> bool {
        row < self.rows && bit(self.words(shape), row)
    }

    /// The least row from 1 such that it and all later ones equal those `period` rows on, as far
    /// as the table goes.
    pub fn repeats_from(&self, period: usize) -> usize {
        let start = |words: &[u64]| {
            let differs = |&row: &usize| bit(words, row) != bit(words, row + period);
            (0..self.rows.saturating_sub(period)).rfind(differs).map_or(1, |row| row + 1)
        };
        self.lost.chunks(self.words_per_shape).map(start).max().unwrap_or(1)
    }
}

#[inline]
fn set_bit(words: &mut [u64], index: usize) {
    words[index / 64] |= 1 << (index % 64);
}

#[inline]
fn bit(words: &[u64], index: usize) -> bool {
    words[index / 64] >> (index % 64) & 1 == 1
}

/// Each set that contains `half`, and with each number its sums with `half`. Larger ones come
/// first, as the move x + 2d leads to a larger one in the same row.
fn shapes<const W: usize>(half: Set<W>) -> Vec<Set<W>> {
    let mut shapes = vec![half];
    for gap in half.gaps().collect::<Vec<_>>().into_iter().rev() {
        let is_shape = |shape: &Set<W>| shape.with_shifted(half, gap) == *shape;
        let larger: Vec<_> = shapes.iter().map(|shape| shape.with(gap)).filter(is_shape).collect();
        shapes.extend(larger);
    }
    shapes.sort_by_cached_key(|shape| shape.count_gaps());
    shapes
}
