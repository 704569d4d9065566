//! The short way to split a chunk whose rows all have the header's width, as most have.
//!
//! It lists the ends of all fields without a branch, and then goes straight to the needed ones.

use super::blocks::Blocks;
use super::delimiter::Delimiter;
use crate::machine::{BLOCK, Cpu, Instructions, Kernel};

/// Ends are listed for so many bytes at a time, so that the list stays in the nearest cache.
const STRETCH: usize = 4 << 10;

/// A row has at most so many fields here.
const MOST_FIELDS: usize = 2 << 10;

/// A power of two, so that an index can be masked in place of being checked.
const ROOM: usize = (MOST_FIELDS + STRETCH).next_power_of_two();

/// Takes the rows of a chunk.
pub trait Rows {
    /// `ends` are those of a row's fields. `None` gives up.
    fn add(&mut self, start: usize, ends: &[u32]) -> Option<()>;
}

/// Shows each row of `text` to `rows`, and returns whether a line break has stood within quotes.
/// `None` if some row has not `width` fields; `rows` may have seen anything then.
pub fn split(
    text: &[u8],
    delimiter: Delimiter,
    width: usize,
    rows: &mut impl Rows,
) -> Option<bool> {
    (width <= MOST_FIELDS && matches!(text, [.., b'\n'])).then_some(())?;
    Cpu::detect().run(Split { text, delimiter, width, rows })
}

struct Split<'a, R> {
    text: &'a [u8],
    delimiter: Delimiter,
    width: usize,
    rows: &'a mut R,
}

impl<R: Rows> Kernel for Split<'_, R> {
    type Output = Option<bool>;

    #[inline(always)]
    fn run(self, instructions: impl Instructions) -> Option<bool> {
        let Self { text, delimiter, width, rows } = self;
        let (mut blocks, mut ends) = (Blocks::new(text, delimiter, instructions), [0; ROOM + 8]);
        let (mut count, mut start, mut unmatched_breaks) = (0, 0, 0);
        // With CRLF, a row has one more field to end, which is empty.
        let has_returns = text.ends_with(b"\r\n");
        let step = width + usize::from(has_returns);
        for _ in 0..text.len().div_ceil(STRETCH) {
            for _ in 0..STRETCH / BLOCK {
                let Some(block) = blocks.next() else { break };
                unmatched_breaks += i64::from(block.line_breaks.count_ones());
                let (mut bits, mut at) = (block.field_ends, count);
                count += bits.count_ones() as usize;
                while at < count {
                    for end in &mut ends[at % ROOM..][..8] {
                        *end = block.start as u32 + bits.trailing_zeros();
                        bits &= bits.wrapping_sub(1);
                    }
                    at += 8;
                }
            }
            for row in ends[..count].chunks_exact(step) {
                let (end, last) = (row[width - 1] as usize, row[step - 1] as usize);
                let is_whole =
                    text[last] == b'\n' && (!has_returns || end + 1 == last && text[end] == b'\r');
                is_whole.then_some(())?;
                rows.add(start, &row[..width])?;
                start = last + 1;
            }
            let left = count % step;
            unmatched_breaks -= (count / step * (1 + usize::from(has_returns))) as i64;
            ends.copy_within(count - left..count, 0);
            count = left;
        }
        // Each row has ended at a line break, so none has one inside if there are no more.
        (count == 0 && unmatched_breaks == 0).then_some(blocks.has_quoted_break)
    }
}
