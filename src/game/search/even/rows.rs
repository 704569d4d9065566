//! The lost cells of one layer, as far as they are known.

use crate::game::position::common_divisor;
use crate::game::search::memory::{Budget, List};
use crate::game::search::packed::Packed;
use crate::game::search::{Control, Stop};
use crate::machine::Instructions;

/// The rows in a block, which has one word for each shape.
pub const BLOCK_ROWS: usize = u64::BITS as usize;

/// A longer layer is extended many times, and unpacking it each time costs more than packing saves.
const MOST_PACKED_BLOCKS: usize = 64;

/// From row `start` on, each row equals the one `length` rows later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: usize,
    pub length: usize,
}

impl Period {
    /// A period of both, unless it is too long to be reached.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let (own, others) = (self.length as u32, other.length as u32);
        let length = (own / common_divisor(&[own, others])).checked_mul(others)?;
        Some(Self { start: self.start.max(other.start), length: length as usize })
    }
}

pub struct Rows {
    /// 0 until the first rows are worked out.
    pub shapes: usize,
    /// Block after block. A set bit is a lost cell. Empty while the rows are packed.
    pub words: List<u64>,
    /// The same words, and for each block how many bytes are kept before it.
    packed: Option<(Packed, List<usize>)>,
    /// The rows whose base cell is lost: the winning odd moves of the layer's position.
    pub lost_bases: Vec<usize>,
    /// Set if there is no such row, and the rows are proved to repeat.
    pub period: Option<Period>,
    /// With a period, the row from which all that a row reads repeats too.
    pub inputs_repeat_from: usize,
    largest_gap: usize,
}

impl Rows {
    pub fn new(largest_gap: usize, budget: &Budget) -> Self {
        let words = List::new(budget);
        Self {
            shapes: 0,
            words,
            packed: None,
            lost_bases: Vec::new(),
            period: None,
            inputs_repeat_from: 0,
            largest_gap,
        }
    }

    pub fn blocks(&self) -> usize {
        self.packed
            .as_ref()
            .map_or(self.words.len() / self.shapes.max(1), |(_, starts)| starts.len())
    }

    /// Shrinks the rows to about a third, if there is room to. Whole blocks can still be read.
    pub fn pack(&mut self, budget: &Budget) {
        self.words.shrink_to_fit();
        let mut starts = List::new(budget);
        // A period is read from any row, and is short.
        if self.period.is_none()
            && self.blocks() <= MOST_PACKED_BLOCKS
            && let Ok(Some(packed)) = Packed::new(&self.words, budget)
            && starts.pad(self.blocks(), 0).is_ok()
        {
            for block in 1..starts.len() {
                let words = (block - 1) * self.shapes..block * self.shapes;
                starts[block] = starts[block - 1] + packed.bytes_of(words);
            }
            (self.packed, self.words) = (Some((packed, starts)), List::new(budget));
        }
    }

    /// Lets the rows be extended, and single cells be read.
    pub fn unpack(&mut self, budget: &Budget) -> Result<(), Stop> {
        if let Some((packed, _)) = &self.packed {
            (self.words, self.packed) = (packed.unpack(budget)?, None);
        }
        Ok(())
    }

    /// The row from which the least winning odd move wins every cell.
    pub fn end(&self) -> Option<usize> {
        self.lost_bases.first().map(|row| row + self.largest_gap + 1)
    }

    /// How the rows go on for ever, if that is known.
    pub fn tail(&self) -> Option<Period> {
        let end = self.end().filter(|&end| end <= self.blocks() * BLOCK_ROWS);
        end.map(|start| Period { start, length: 1 }).or(self.period)
    }

    /// How many rows may be read.
    pub fn known(&self) -> usize {
        self.tail().map_or(self.blocks() * BLOCK_ROWS, |_| usize::MAX)
    }

    /// Whether a known block may have a lost cell.
    pub fn may_lose_in(&self, block: usize) -> bool {
        block < self.blocks() || self.period.is_some()
    }

    pub fn stored(&self, block: usize) -> &[u64] {
        &self.words[block * self.shapes..][..self.shapes]
    }

    /// A block that the layer [`may_lose_in`](Self::may_lose_in), put together in `buffer` if it is not stored.
    #[inline(always)]
    pub fn block<'a>(
        &'a self,
        block: usize,
        buffer: &'a mut [u64],
        cpu: impl Instructions,
    ) -> &'a [u64] {
        if let Some((packed, starts)) = &self.packed {
            packed.read(block * self.shapes, starts[block], &mut buffer[..self.shapes], cpu);
            return &buffer[..self.shapes];
        }
        if block < self.blocks() {
            return self.stored(block);
        }
        let words = self.block_from(self.stored_row(block * BLOCK_ROWS));
        buffer.iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
        &buffer[..self.shapes]
    }

    pub fn is_lost(&self, shape: usize, row: usize) -> bool {
        assert!(row < self.known(), "a layer is never read beyond what is known of it");
        assert!(self.packed.is_none(), "a layer is unpacked before its cells are read");
        let row = self.stored_row(row);
        let word = self.words.get(row / BLOCK_ROWS * self.shapes + shape);
        word.is_some_and(|word| word >> (row % BLOCK_ROWS) & 1 == 1)
    }

    fn stored_row(&self, row: usize) -> usize {
        match self.period {
            Some(Period { start, length }) if row > start => start + (row - start) % length,
            _ => row,
        }
    }

    /// For each shape, a block's worth of stored rows from `row` on.
    #[inline]
    fn block_from(&self, row: usize) -> impl Iterator<Item = u64> {
        let shift = (row % BLOCK_ROWS) as u32;
        let pairs = self.stored(row / BLOCK_ROWS).iter().zip(self.stored(row.div_ceil(BLOCK_ROWS)));
        pairs.map(move |(low, high)| low >> shift | high.unbounded_shl(u64::BITS - shift))
    }

    /// Looks for a period, given one that all children share, and keeps just one repeat of it.
    ///
    /// A row follows from the children's and from as many rows before it as the largest gap. So if
    /// those are the same at two places, bit for bit, all later rows are.
    pub fn find_period(&mut self, children: Period, control: &Control) -> Result<(), Stop> {
        let end = self.blocks() * BLOCK_ROWS;
        let compared = self.largest_gap.max(1).next_multiple_of(BLOCK_ROWS);
        let longest = end.saturating_sub(children.start.max(compared + 1));
        for length in (children.length..=longest).step_by(children.length) {
            control.check()?;
            let repeats = |row| self.block_from(row).eq(self.block_from(row - length));
            if (end - compared..end).step_by(BLOCK_ROWS).all(repeats) {
                let start = self.start_of_repeats(end - compared - length, length);
                self.period = Some(Period { start, length });
                self.inputs_repeat_from = children.start.max(start + self.largest_gap);
                self.words.truncate(((start + length).div_ceil(BLOCK_ROWS) + 1) * self.shapes);
                break;
            }
        }
        Ok(())
    }

    /// The least row from which the rows repeat after `length`, as they do from `start`.
    fn start_of_repeats(&self, mut start: usize, length: usize) -> usize {
        while start > 0 {
            start = start.saturating_sub(BLOCK_ROWS);
            let pairs = self.block_from(start).zip(self.block_from(start + length));
            let differing = pairs.fold(0, |rows, (early, late)| rows | early ^ late);
            if let Some(last) = differing.checked_ilog2() {
                return start + last as usize + 1;
            }
        }
        0
    }
}
