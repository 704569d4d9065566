//! Walks the cells of a chunk, and remembers what was made of each short one.
//!
//! Real columns repeat few dates, so nearly every cell is recalled and only a few are parsed. Times
//! of day do not repeat, so a cell with one is remembered by the text before it.

use std::ops::Range;

use super::memory::{Key, Memory};
use crate::dates::cell::{Time, split_off_time};
use crate::dates::table::{Chunk, Place};

/// Cells that are looked up together.
const BATCH: usize = 64;

/// What one pass does with cells.
pub trait Visitor {
    /// What is worth keeping of a cell, to deal with the same text in the same column again.
    type Memo: Copy + Default;

    /// Whether to look at `field` at all.
    fn wants(&mut self, chunk: Chunk<'_>, column: usize, field: Range<usize>) -> bool;

    /// Deals with a cell by its look alone, if it can. Such cells come out of turn.
    fn glance(&mut self, _: Chunk<'_>, _: &Cell) -> bool {
        false
    }

    /// Deals with a cell that is not remembered. If it `is_split`, the memo serves for any time.
    fn learn(&mut self, chunk: Chunk<'_>, cell: &Cell, is_split: bool) -> Option<Self::Memo>;

    /// Deals with a cell for which [`Self::learn`] has returned `memo`, but for its `time`.
    fn recall(&mut self, chunk: Chunk<'_>, cell: &Cell, memo: &Self::Memo, time: Option<Time>);
}

/// The text of a field, within its quotes and padding.
pub struct Cell {
    pub column: usize,
    pub extent: Range<usize>,
}

impl Cell {
    #[inline(always)]
    pub fn text<'a>(&self, chunk: Chunk<'a>) -> &'a [u8] {
        &chunk.bytes[self.extent.clone()]
    }

    pub fn place(&self, chunk: Chunk<'_>) -> Place {
        chunk.place(self.extent.clone())
    }
}

/// A visitor, with its memory.
pub struct Scanner<V: Visitor> {
    pub visitor: V,
    memory: Memory<V::Memo>,
    batch: Vec<Cell>,
}

impl<V: Visitor> Scanner<V> {
    pub fn new(visitor: V) -> Self {
        Self { visitor, memory: Memory::new(), batch: Vec::with_capacity(BATCH) }
    }

    /// Visits the cells of `chunk` in order.
    pub fn scan(&mut self, chunk: Chunk<'_>) {
        for (column, field) in chunk.fields() {
            if !self.visitor.wants(chunk, column, field.clone()) {
                continue;
            }
            let cell = Cell { column, extent: chunk.content(field) };
            if !self.visitor.glance(chunk, &cell) {
                self.batch.push(cell);
                if self.batch.len() == BATCH {
                    self.visit_batch(chunk);
                }
            }
        }
        self.visit_batch(chunk);
    }

    #[inline(never)]
    fn visit_batch(&mut self, chunk: Chunk<'_>) {
        let mut keys = [None; BATCH];
        let mut hashes = [0; BATCH];
        for ((cell, key), hash) in self.batch.iter().zip(&mut keys).zip(&mut hashes) {
            *key = Key::new(chunk.bytes, cell.extent.clone(), cell.column);
            *hash = key.as_ref().map_or(0, |key| self.memory.hash(key));
        }
        for (key, hash) in keys.iter().zip(&mut hashes) {
            *hash = key.as_ref().map_or(0, |key| self.memory.approach(key, *hash));
        }
        for ((cell, key), hash) in self.batch.iter().zip(&keys).zip(hashes) {
            match key.as_ref().and_then(|key| self.memory.get(key, hash)) {
                Some(memo) => self.visitor.recall(chunk, cell, memo, None),
                None => visit_unknown(&mut self.visitor, &mut self.memory, chunk, cell, *key),
            }
        }
        self.batch.clear();
    }
}

#[inline(never)]
fn visit_unknown<V: Visitor>(
    visitor: &mut V,
    memory: &mut Memory<V::Memo>,
    chunk: Chunk<'_>,
    cell: &Cell,
    whole: Option<Key>,
) {
    let split = split_off_time(cell.text(chunk)).and_then(|(length, clock)| {
        let date =
            Key::new(chunk.bytes, cell.extent.start..cell.extent.start + length, cell.column)?;
        Some((date.before_time(clock.shape()), Time::new(&clock)?))
    });
    if let Some((key, time)) = split
        && let Some(memo) = memory.get(&key, memory.hash(&key))
    {
        return visitor.recall(chunk, cell, memo, Some(time));
    }
    let memo = visitor.learn(chunk, cell, split.is_some());
    if let (Some(memo), Some(key)) = (memo, split.map(|(key, _)| key).or(whole)) {
        memory.insert(key, memo);
    }
}
