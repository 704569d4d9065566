//! Walks the cells of a chunk, and remembers what was made of each short one.
//!
//! Real columns repeat few values, so nearly every cell is recalled and only a few are parsed.

use std::ops::Range;

use super::memory::{Key, Memory};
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

    /// Deals with a cell that is not remembered.
    fn learn(&mut self, chunk: Chunk<'_>, cell: &Cell) -> Option<Self::Memo>;

    /// Deals with a cell for which [`Self::learn`] has returned `memo`.
    fn recall(&mut self, chunk: Chunk<'_>, cell: &Cell, memo: Self::Memo);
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
        self.memory.fetch(hashes.into_iter());
        for ((cell, key), hash) in self.batch.iter().zip(&keys).zip(hashes) {
            if let Some(memo) = key.as_ref().and_then(|key| self.memory.get(key, hash)) {
                self.visitor.recall(chunk, cell, memo);
            } else if let (Some(memo), Some(key)) = (self.visitor.learn(chunk, cell), key) {
                self.memory.insert(*key, memo);
            }
        }
        self.batch.clear();
    }
}
