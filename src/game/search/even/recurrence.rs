//! Works out further rows of one layer from those of its children.
//!
//! Even moves stay in their row, so they are read from the children a block at a time, one word
//! for each shape. The block is then transposed, and odd moves are settled row by row.

use super::closure::Closure;
use super::rows::{BLOCK_ROWS, Period, Rows};
use super::shapes::Shapes;
use super::sources::{Sources, WORD_SHAPES};
use crate::game::even_position::EvenPosition;
use crate::game::position::ones;
use crate::game::search::Stop;
use crate::game::search::memory::{Budget, List};
use crate::game::search::resources::Resources;
use crate::machine::{Instructions, Kernel};

/// From this many blocks on, [`Sources::join`] saves more than it costs.
const BLOCKS_TO_JOIN: usize = 24;

/// The space that one thread works in.
pub struct Scratch {
    shapes: Shapes,
    sources: Sources,
    closure: Closure,
    /// For each child that is read, where its move takes each shape.
    even_targets: List<u32>,
    /// For each shape, the rows of the block in which an even move wins.
    won_by_even: List<u64>,
    child_block: List<u64>,
    /// Row after row, the cells known to be won: the block, and the rows that moves reach it from.
    won: List<u32>,
}

impl Scratch {
    pub fn new(budget: &Budget) -> Self {
        Self {
            shapes: Shapes::new(budget),
            sources: Sources::new(budget),
            closure: Closure::new(budget),
            even_targets: List::new(budget),
            won_by_even: List::new(budget),
            child_block: List::new(budget),
            won: List::new(budget),
        }
    }
}

/// Extends `rows` to `wanted` rows, or to their end, as far as the children are known.
pub struct AddRows<'a> {
    pub layer: &'a EvenPosition,
    pub rows: &'a mut Rows,
    /// One for each gap, ascending.
    pub children: &'a [&'a Rows],
    pub wanted: usize,
    pub scratch: &'a mut Scratch,
    pub resources: &'a Resources,
}

impl Kernel for AddRows<'_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run(mut self, cpu: impl Instructions) -> Result<(), Stop> {
        let result = self.add_blocks(cpu);
        self.rows.pack(&self.resources.budget);
        result
    }
}

impl<'a> AddRows<'a> {
    #[inline(always)]
    fn add_blocks(&mut self, cpu: impl Instructions) -> Result<(), Stop> {
        let readable = self.children.iter().map(|child| child.known()).min().unwrap_or(usize::MAX);
        let wanted = self.wanted;
        let end_block =
            |rows: &Rows| rows.end().unwrap_or(wanted).min(readable).div_ceil(BLOCK_ROWS);
        let mut block = self.rows.blocks();
        if block >= end_block(self.rows) {
            return Ok(());
        }
        self.rows.unpack(&self.resources.budget)?;
        let children = self.prepare(block, end_block(self.rows))?;
        while block < end_block(self.rows) {
            self.resources.control.check()?;
            self.rows.words.pad((block + 1) * self.rows.shapes, 0)?;
            self.read_children(block, &children, cpu);
            self.mark_sources_of_stored(block);
            self.settle(block);
            self.next_block();
            block += 1;
        }
        let any = Period { start: 0, length: 1 };
        let shared =
            self.children.iter().try_fold(any, |all, child| all.shared_with(child.tail()?));
        match (shared, self.rows.end()) {
            (Some(shared), None) => self.rows.find_period(shared, &self.resources.control),
            _ => Ok(()),
        }
    }

    /// Sets up the scratch space to go on from block `first`. Returns the children that still
    /// have lost cells, with their gaps.
    #[inline(always)]
    fn prepare(&mut self, first: usize, end: usize) -> Result<Vec<(usize, &'a Rows)>, Stop> {
        let Scratch { shapes, sources, closure, even_targets, won_by_even, child_block, won } =
            self.scratch;
        shapes.list(self.layer, self.resources)?;
        let (len, row_words) = (shapes.len(), shapes.len().div_ceil(WORD_SHAPES));
        self.rows.shapes = len;
        self.rows.words.reserve_total(end.saturating_mul(len))?;
        won.truncate(0);
        won.pad((BLOCK_ROWS + shapes.largest_gap) * row_words, 0)?;
        won_by_even.truncate(0);
        won_by_even.pad(row_words * WORD_SHAPES, 0)?;
        child_block.pad(len, 0)?;
        sources.list(shapes, self.resources)?;
        if end - first >= BLOCKS_TO_JOIN {
            sources.join();
        }
        if Closure::is_needed(first, shapes) {
            closure.prepare(self.layer, shapes)?;
        }

        let children = self.layer.gaps().map(|gap| gap as usize).zip(self.children.iter().copied());
        let children: Vec<_> = children.filter(|(_, child)| child.may_lose_in(first)).collect();
        even_targets.pad(children.len() * len, 0)?;
        for (&(gap, _), targets) in children.iter().zip(even_targets.chunks_exact_mut(len)) {
            self.resources.control.check()?;
            shapes.after_even(gap, targets)?;
        }
        for block in first.saturating_sub(shapes.largest_gap.div_ceil(BLOCK_ROWS))..first {
            self.mark_sources_of_stored(block);
            self.next_block();
        }
        Ok(children)
    }

    /// Marks the cells that an even move wins, and stores the lost ones that are not closed.
    #[inline(always)]
    fn read_children(&mut self, block: usize, children: &[(usize, &Rows)], cpu: impl Instructions) {
        let Scratch { shapes, closure, even_targets, won_by_even, child_block, won, .. } =
            self.scratch;
        let len = shapes.len();
        // Row 0 would be the move 1, and the bits past the last shape are no cells.
        won_by_even[..len].fill(u64::from(block == 0));
        won_by_even[len..].fill(u64::MAX);
        for (&(gap, child), targets) in children.iter().zip(even_targets.chunks_exact(len)) {
            if !child.may_lose_in(block) {
                continue;
            }
            let lost = child.block(block, child_block, cpu);
            for (won, &target) in won_by_even.iter_mut().zip(targets) {
                *won |= lost[target as usize];
            }
            if Closure::is_needed(block, shapes) && closure.maximal_gaps.contains(&gap) {
                let same = closure.rows_forbidding(gap, block, shapes);
                let own = self.rows.words[block * len..].iter_mut();
                for ((own, &target), same) in own.zip(targets).zip(same) {
                    *own |= lost[target as usize] & same;
                }
            }
        }
        let (words, _) = won_by_even.as_chunks_mut::<WORD_SHAPES>();
        let (row_words, won) = (words.len(), &mut won[..]);
        for (index, words) in words.iter_mut().enumerate() {
            transpose_halves(words);
            for (row, &pair) in words.iter().enumerate() {
                won[row * row_words + index] |= pair as u32;
                won[(row + WORD_SHAPES) * row_words + index] |= (pair >> WORD_SHAPES) as u32;
            }
        }
    }

    #[inline(always)]
    fn mark_sources_of_stored(&mut self, block: usize) {
        let row_words = self.rows.shapes.div_ceil(WORD_SHAPES);
        for (shape, &rows) in self.rows.stored(block).iter().enumerate() {
            for row in ones(rows) {
                self.scratch.sources.mark(shape, &mut self.scratch.won[row as usize * row_words..]);
            }
        }
    }

    /// Finds the lost cells of a block. Within a row a move leads to a later shape, so the last
    /// cell that is not marked as won is lost.
    #[inline(always)]
    fn settle(&mut self, block: usize) {
        let Scratch { sources, won, .. } = self.scratch;
        let (len, row_words) = (self.rows.shapes, self.rows.shapes.div_ceil(WORD_SHAPES));
        for bit in 0..BLOCK_ROWS {
            let row = block * BLOCK_ROWS + bit;
            if self.rows.end() == Some(row) {
                break;
            }
            let (won, lost) = (&mut won[bit * row_words..], &mut self.rows.words[block * len..]);
            for index in (0..row_words).rev() {
                while let Some(last) = (!won[index]).checked_ilog2() {
                    let shape = index * WORD_SHAPES + last as usize;
                    won[index] |= 1 << last;
                    lost[shape] |= 1 << bit;
                    sources.mark(shape, won);
                }
            }
            if lost[0] >> bit & 1 == 1 {
                self.rows.lost_bases.push(row);
            }
        }
        let cells = (len * BLOCK_ROWS) as u64;
        self.resources.control.count_visited(cells);
        self.resources.control.count_work(cells);
    }

    #[inline(always)]
    fn next_block(&mut self) {
        let won = &mut self.scratch.won;
        let block_words = BLOCK_ROWS * self.rows.shapes.div_ceil(WORD_SHAPES);
        let kept = won.len() - block_words;
        won.copy_within(block_words.., 0);
        won[kept..].fill(0);
    }
}

/// Transposes two 32 by 32 matrices of bits, in the low and the high halves of `words`.
#[inline(always)]
fn transpose_halves(words: &mut [u64; WORD_SHAPES]) {
    #[inline(always)]
    fn swap<const SIZE: usize>(words: &mut [u64; WORD_SHAPES]) {
        let low_bits = u64::MAX / ((1 << SIZE) + 1);
        for pair in words.chunks_exact_mut(2 * SIZE) {
            let (first, second) = pair.split_at_mut(SIZE);
            for (first, second) in first.iter_mut().zip(second) {
                let differing = (*first >> SIZE ^ *second) & low_bits;
                *first ^= differing << SIZE;
                *second ^= differing;
            }
        }
    }
    swap::<16>(words);
    swap::<8>(words);
    swap::<4>(words);
    swap::<2>(words);
    swap::<1>(words);
}
