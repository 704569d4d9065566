//! Finds rows and fields as RFC 4180 has them, with the liberties that real files take.
//!
//! A quote is special only at the start of a field, spaces aside. LF, CRLF and CR all end a row.
//! A general CSV reader copies and unescapes every field; this only finds their edges, 64 bytes
//! at a time, which is what lets two passes over a file outrun one pass of other tools.

use std::ops::Range;

use super::blocks::{Block, Blocks};
use super::delimiter::Delimiter;
use crate::machine::{Cpu, Instructions, Kernel, Portable};

/// The column and the extent of each field of some rows, quotes included.
///
/// A blank line is one empty field.
pub struct Fields<'a> {
    rows: &'a [u8],
    blocks: Blocks<'a>,
    /// What is left of the current one.
    block: Block,
    column: usize,
    start: usize,
}

impl<'a> Fields<'a> {
    #[inline]
    pub fn new(rows: &'a [u8], delimiter: Delimiter) -> Self {
        let blocks = Blocks::new(rows, delimiter, Portable);
        Self { rows, blocks, block: Block::default(), column: 0, start: 0 }
    }

    /// Whether a line break has stood within quotes so far.
    #[inline(always)]
    pub fn has_quoted_break(&self) -> bool {
        self.blocks.has_quoted_break
    }
}

impl Iterator for Fields<'_> {
    type Item = (usize, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.block.field_ends == 0 {
            let Some(block) = self.blocks.next() else {
                // The last row may lack its line break.
                let (column, field) = (self.column, self.start..self.rows.len());
                (self.column, self.start) = (0, self.rows.len());
                return (column > 0 || !field.is_empty()).then_some((column, field));
            };
            self.block = block;
            // The LF of a CRLF may be the first byte of a block.
            self.block.field_ends &= !u64::from(self.start > block.start);
        }
        let bit = self.block.field_ends.trailing_zeros();
        let end = self.block.start + bit as usize;
        let field = (self.column, self.start..end);
        self.block.field_ends &= self.block.field_ends - 1;
        (self.column, self.start) = (self.column + 1, end + 1);
        if self.block.line_breaks >> bit & 1 == 1 {
            self.column = 0;
            if self.rows[end..].starts_with(b"\r\n") {
                self.block.field_ends &= self.block.field_ends.wrapping_sub(1);
                self.start += 1;
            }
        }
        Some(field)
    }
}

/// The fields that have a line break in them, quotes included.
pub fn multiline(rows: &[u8], delimiter: Delimiter) -> impl Iterator<Item = Range<usize>> {
    let fields = Fields::new(rows, delimiter).map(|(_, field)| field);
    fields.filter(|field| {
        matches!(rows[field.clone()], [b'"' | b' ', ..]) && has_line_break(&rows[field.clone()])
    })
}

fn has_line_break(text: &[u8]) -> bool {
    memchr::memchr2(b'\n', b'\r', text).is_some()
}

/// The extent of a field's text, within its quotes and padding.
#[inline(always)]
pub fn content(rows: &[u8], field: Range<usize>) -> Range<usize> {
    let is_plain = |byte: u8| byte > b'"';
    match rows[field.clone()] {
        [first, .., last] if is_plain(first) && is_plain(last) => field,
        [b'"', first, .., last, b'"'] if is_plain(first) && is_plain(last) => {
            field.start + 1..field.end - 1
        }
        _ => padded_content(rows, field),
    }
}

fn padded_content(rows: &[u8], field: Range<usize>) -> Range<usize> {
    let trim = |range: Range<usize>| {
        let end = range.start + rows[range.clone()].trim_ascii_end().len();
        end - rows[range].trim_ascii().len()..end
    };
    let text = trim(field);
    match rows[text.clone()] {
        [b'"', .., b'"'] => trim(text.start + 1..text.end - 1),
        _ => text,
    }
}

/// The whole of the field whose text is at `content`, padding included, unless it has quotes.
pub fn unquoted_field(
    rows: &[u8],
    content: Range<usize>,
    delimiter: Delimiter,
) -> Option<Range<usize>> {
    let is_padding = |byte: &&u8| byte.is_ascii_whitespace() && !delimiter.ends_field(**byte);
    let start = content.start - rows[..content.start].iter().rev().take_while(is_padding).count();
    let end = content.end + rows[content.end..].iter().take_while(is_padding).count();
    (!rows[..start].ends_with(b"\"")).then_some(start..end)
}

/// A quote that would swallow rows which were not meant to be in its field.
#[derive(Clone, Copy, Debug)]
pub enum BadQuote {
    Unclosed {
        open: usize,
    },
    /// The next quote is on a later line, and in the middle of a field.
    Runaway {
        open: usize,
        close: usize,
    },
}

/// How many bytes of `text` make whole rows. Unless `is_all`, more text follows.
pub fn whole_rows(text: &[u8], delimiter: Delimiter, is_all: bool) -> Result<usize, BadQuote> {
    // A CR at the very end may be half of a CRLF.
    let text = text.strip_suffix(b"\r").filter(|_| !is_all).unwrap_or(text);
    let last_break;
    if memchr::memchr(b'"', text).is_none() {
        last_break = memchr::memrchr2(b'\n', b'\r', text);
    } else {
        let (has_quoted_break, is_in_quotes);
        (last_break, has_quoted_break, is_in_quotes) =
            Cpu::detect().run(LastBreak(text, delimiter));
        if has_quoted_break {
            multiline(text, delimiter).try_for_each(|field| check_close(text, field))?;
        }
        if is_all && is_in_quotes {
            let start = Fields::new(text, delimiter).last().map_or(0, |(_, field)| field.start);
            return Err(BadQuote::Unclosed { open: opening_quote(text, start) });
        }
    }
    Ok(if is_all { text.len() } else { last_break.map_or(0, |at| at + 1) })
}

/// Finds the last line break outside quotes, whether any is inside, and whether the text ends inside.
struct LastBreak<'a>(&'a [u8], Delimiter);

impl Kernel for LastBreak<'_> {
    type Output = (Option<usize>, bool, bool);

    #[inline(always)]
    fn run(self, instructions: impl Instructions) -> Self::Output {
        let (mut blocks, mut last) = (Blocks::new(self.0, self.1, instructions), Block::default());
        for block in &mut blocks {
            last = if block.line_breaks == 0 { last } else { block };
        }
        let last_break = last.line_breaks.checked_ilog2().map(|bit| last.start + bit as usize);
        (last_break, blocks.has_quoted_break, blocks.is_in_quotes())
    }
}

fn opening_quote(text: &[u8], field_start: usize) -> usize {
    field_start + text[field_start..].iter().take_while(|&&byte| byte == b' ').count()
}

/// Fails if a quoted `field` goes on after its closing quote.
fn check_close(text: &[u8], field: Range<usize>) -> Result<(), BadQuote> {
    let open = opening_quote(text, field.start);
    let mut quotes = memchr::memchr_iter(b'"', &text[open + 1..field.end]).map(|at| open + 1 + at);
    while let Some(close) = quotes.next() {
        match &text[close + 1..field.end] {
            [b'"', ..] => _ = quotes.next(),
            rest if rest.iter().all(|&byte| byte == b' ') => break,
            _ => return Err(BadQuote::Runaway { open, close }),
        }
    }
    Ok(())
}
