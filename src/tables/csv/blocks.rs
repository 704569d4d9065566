//! Finds the ends of fields 64 bytes at a time, as a set of bits for each block.

use super::delimiter::Delimiter;
use crate::machine::{BLOCK, Instructions, Portable};

/// The delimiters and line breaks outside quotes in one block. Bit n stands for its byte n.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub start: usize,
    /// Both kinds.
    pub field_ends: u64,
    pub line_breaks: u64,
}

pub struct Blocks<'a, F = Portable> {
    instructions: F,
    text: &'a [u8],
    delimiter: Delimiter,
    start: usize,
    /// All ones if the next block starts within quotes.
    quoted: u64,
    /// 1 if a quote at the start of the next block would follow a field's end or a closing quote.
    may_open: u64,
    /// Whether a line break has stood within quotes.
    pub has_quoted_break: bool,
}

impl<'a, F: Instructions> Blocks<'a, F> {
    #[inline(always)]
    pub fn new(text: &'a [u8], delimiter: Delimiter, instructions: F) -> Self {
        Self {
            instructions,
            text,
            delimiter,
            start: 0,
            quoted: 0,
            may_open: 1,
            has_quoted_break: false,
        }
    }

    /// Whether the blocks so far end within quotes.
    pub fn is_in_quotes(&self) -> bool {
        self.quoted != 0
    }

    /// The delimiters, the line breaks and the quotes.
    #[inline(always)]
    fn places(&self, block: &[u8; BLOCK]) -> [u64; 3] {
        [
            self.instructions.places(block, [self.delimiter.0]),
            self.instructions.places(block, *b"\n\r"),
            self.instructions.places(block, *b"\""),
        ]
    }

    /// The bytes within quotes, and the quotes that open or close a field.
    ///
    /// `""` counts as a field that closes and opens again.
    #[inline(always)]
    fn quoted_bytes(&self, mut quotes: u64, ends: u64) -> (u64, u64) {
        let mut padded = 0;
        loop {
            let parity = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, by| bits ^ bits << by);
            let quoted = parity ^ self.quoted;
            let unsure = quotes & quoted & !((ends | quotes) << 1 | self.may_open | padded);
            if unsure == 0 {
                return (quoted, quotes);
            }
            let at = unsure.trailing_zeros();
            match follows_padding(self.text, self.start + at as usize, self.delimiter) {
                true => padded |= 1 << at,
                false => quotes ^= 1 << at,
            }
        }
    }
}

impl<F: Instructions> Iterator for Blocks<'_, F> {
    type Item = Block;

    #[inline(always)]
    fn next(&mut self) -> Option<Block> {
        let rest = self.text.get(self.start..).filter(|rest| !rest.is_empty())?;
        let [delimiters, line_breaks, quotes] = match rest.first_chunk() {
            Some(block) => self.places(block),
            None => self.places(&filled(rest)),
        };
        let ends = delimiters | line_breaks;
        let (quoted, quotes) =
            if quotes == 0 { (self.quoted, 0) } else { self.quoted_bytes(quotes, ends) };
        let block = Block {
            start: self.start,
            field_ends: ends & !quoted,
            line_breaks: line_breaks & !quoted,
        };
        self.has_quoted_break |= line_breaks & quoted != 0;
        self.quoted = (quoted >> 63).wrapping_neg();
        self.may_open = (ends | quotes) >> 63;
        self.start += BLOCK;
        Some(block)
    }
}

#[cold]
fn filled(rest: &[u8]) -> [u8; BLOCK] {
    let mut block = [0; BLOCK];
    block[..rest.len()].copy_from_slice(rest);
    block
}

/// Whether only spaces stand between the start of a field and `quote`.
#[cold]
fn follows_padding(text: &[u8], quote: usize, delimiter: Delimiter) -> bool {
    let before = text[..quote].iter().rfind(|&&byte| byte != b' ' || byte == delimiter.0);
    before.is_none_or(|&byte| delimiter.ends_field(byte))
}
