//! Turns byte offsets into lines. Passes never count lines: only the few places reported need it.

use super::fields::is_line_break;
use super::store::Store;
use crate::source::{LineBuf, Span};
use crate::{Error, limits};

/// Bytes after a place that an excerpt can show at most.
const EXCERPT_BYTES: usize = 1024;

/// Some bytes of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub offset: u64,
    pub length: usize,
}

pub struct Places {
    block_bytes: u64,
    /// The line number at the start of each block, as far as any was needed.
    lines: Vec<u64>,
}

impl Places {
    pub fn new(file_bytes: u64) -> Self {
        const MOST_BLOCKS: u64 = 1 << 18;
        Self { block_bytes: (file_bytes / MOST_BLOCKS).max(4 << 10), lines: vec![1] }
    }

    pub fn line_number(&mut self, store: &mut Store, offset: u64) -> Result<u64, Error> {
        let block = (offset / self.block_bytes) as usize;
        while self.lines.len() <= block {
            let last = self.lines.len() - 1;
            let breaks = line_breaks(store, last as u64 * self.block_bytes, self.block_bytes)?;
            self.lines.push(self.lines[last] + breaks);
        }
        let into_block = offset % self.block_bytes;
        Ok(self.lines[block] + line_breaks(store, offset - into_block, into_block)?)
    }

    pub fn line(&mut self, store: &mut Store, place: Place) -> Result<(LineBuf, Span), Error> {
        let start = line_start(store, place.offset)?;
        let before = (place.offset - start) as usize;
        let mut text = store.read(start, before + EXCERPT_BYTES)?;
        let after = text[before..].iter().take_while(|&&byte| !is_line_break(byte)).count();
        text.truncate(before + after);
        let line = LineBuf { number: self.line_number(store, place.offset)?, text };
        Ok((line, Span::new(before, before + place.length.min(after))))
    }
}

fn line_breaks(store: &mut Store, offset: u64, length: u64) -> Result<u64, Error> {
    // One byte more, to tell whether a last CR is half of a CRLF.
    let bytes = store.read(offset, length as usize + 1)?;
    let counted = &bytes[..bytes.len().min(length as usize)];
    let lone_returns =
        memchr::memchr_iter(b'\r', counted).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    Ok((memchr::memchr_iter(b'\n', counted).count() + lone_returns.count()) as u64)
}

fn line_start(store: &mut Store, offset: u64) -> Result<u64, Error> {
    let mut reach = EXCERPT_BYTES;
    loop {
        let from = offset.saturating_sub(reach as u64);
        match memchr::memrchr2(b'\n', b'\r', &store.read(from, (offset - from) as usize)?) {
            Some(at) => return Ok(from + at as u64 + 1),
            None if from == 0 || reach >= limits::ROW_BYTES => return Ok(from),
            None => reach *= 4,
        }
    }
}
