//! The odd moves within a layer, reversed: for each shape, the cells from which a move leads to it.
//!
//! Few cells are lost, so marking the sources of those costs far less than trying each cell's
//! moves. Neighbouring shapes mostly move to the same one, so sources are kept as bit masks.

use super::shapes::Shapes;
use crate::game::position::ones;
use crate::game::search::Stop;
use crate::game::search::memory::{Budget, List};
use crate::game::search::resources::Resources;

/// The shapes in one word of a row.
pub const WORD_SHAPES: usize = u32::BITS as usize;

/// Some bits of one word, which is counted from the start of the target's row.
#[derive(Clone, Copy, Default)]
pub struct Source {
    pub word: u32,
    pub mask: u32,
}

pub struct Sources {
    /// Where each shape's sources start in `by_target`, and where the last ones end.
    starts: List<u32>,
    by_target: List<Source>,
    unsorted: List<(u32, Source)>,
    targets: List<u32>,
}

impl Sources {
    pub fn new(budget: &Budget) -> Self {
        Self {
            starts: List::new(budget),
            by_target: List::new(budget),
            unsorted: List::new(budget),
            targets: List::new(budget),
        }
    }

    /// Marks as won each cell from which a move leads to `shape` in the row that `won` starts with.
    #[inline(always)]
    pub fn mark(&self, shape: usize, won: &mut [u32]) {
        let range = self.starts[shape] as usize..self.starts[shape + 1] as usize;
        for source in &self.by_target[range] {
            won[source.word as usize] |= source.mask;
        }
    }

    /// Replaces the sources by those among `shapes`.
    #[inline(always)]
    pub fn list(&mut self, shapes: &Shapes, resources: &Resources) -> Result<(), Stop> {
        let (len, row_words) = (shapes.len(), shapes.len().div_ceil(WORD_SHAPES));
        self.targets.truncate(0);
        self.targets.pad(row_words * WORD_SHAPES, 0)?;
        let mut count = 0;
        for distance in 1..=shapes.largest_gap {
            resources.control.check()?;
            self.unsorted.pad(count + 2 * self.targets.len(), Default::default())?;
            if let Some(column) = shapes.with(distance) {
                self.targets[..len].copy_from_slice(column);
                count += self.add_runs(len, 0, count);
            }
            shapes.after_smaller_odd(distance, &mut self.targets[..len]);
            count += self.add_runs(len, distance * row_words, count);
        }
        self.sort(len, count)
    }

    /// Writes a source for each run of equal targets from `unsorted[at]` on, and counts them.
    #[inline(always)]
    fn add_runs(&mut self, len: usize, first_word: usize, at: usize) -> usize {
        // The bits that fill up the last word stand for no cell, so marking them does no harm.
        let last = self.targets[len - 1];
        self.targets[len..].fill(last);
        let (slots, mut count) = (&mut self.unsorted[at..], 0);
        for (index, targets) in self.targets.as_chunks::<WORD_SHAPES>().0.iter().enumerate() {
            let mut previous = [!targets[0]; WORD_SHAPES];
            previous[1..].copy_from_slice(&targets[..WORD_SHAPES - 1]);
            let starts = bits(|i| targets[i] != previous[i]);
            // A shape that has a number already stays as it is, and that is no move.
            let stays = match first_word {
                0 => bits(|i| targets[i] == (index * WORD_SHAPES + i) as u32),
                _ => 0,
            };
            for first in ones((starts & !stays).into()) {
                let from_first = u32::MAX << first;
                let later = starts & from_first << 1;
                let mask = from_first & !later & later.wrapping_sub(1);
                let source = Source { word: (first_word + index) as u32, mask };
                slots[count] = (targets[first as usize % WORD_SHAPES], source);
                count += 1;
            }
        }
        count
    }

    #[inline(always)]
    fn sort(&mut self, len: usize, count: usize) -> Result<(), Stop> {
        self.starts.truncate(0);
        self.starts.pad(len + 2, 0)?;
        self.by_target.pad(count, Source::default())?;
        let (starts, by_target) = (&mut self.starts[..], &mut self.by_target[..]);
        for &(target, _) in &self.unsorted[..count] {
            starts[target as usize + 2] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        for &(target, source) in &self.unsorted[..count] {
            let next = &mut starts[target as usize + 1];
            by_target[*next as usize] = source;
            *next += 1;
        }
        Ok(())
    }

    /// Joins each shape's sources that lie in one word. This pays only over many rows.
    pub fn join(&mut self) {
        let (mut start, mut kept) = (0, 0);
        for shape in 0..self.starts.len() - 2 {
            let (first_kept, end) = (kept, self.starts[shape + 1] as usize);
            self.by_target[start..end].sort_unstable_by_key(|source| source.word);
            for index in start..end {
                let source = self.by_target[index];
                if kept > first_kept && self.by_target[kept - 1].word == source.word {
                    self.by_target[kept - 1].mask |= source.mask;
                } else {
                    self.by_target[kept] = source;
                    kept += 1;
                }
            }
            (start, self.starts[shape + 1]) = (end, kept as u32);
        }
    }
}

#[inline(always)]
fn bits(is_set: impl Fn(usize) -> bool) -> u32 {
    let mut bits = 0;
    for index in 0..WORD_SHAPES {
        bits |= u32::from(is_set(index)) << index;
    }
    bits
}
