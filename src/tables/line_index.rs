//! Turns byte offsets into lines. Passes never count lines: only the few places reported need it.

use super::container::Pointer;
use super::store::Store;
use crate::report::Message;
use crate::source::{LineBuf, Span};
use crate::{Error, limits};

/// Bytes after a place that an excerpt can show at most.
const EXCERPT_BYTES: usize = 1024;

pub struct LineIndex {
    block_bytes: u64,
    /// The line number at the start of each block, as far as any was needed.
    lines: Vec<u64>,
}

impl LineIndex {
    pub fn new(file_bytes: u64) -> Self {
        const MOST_BLOCKS: u64 = 1 << 18;
        Self { block_bytes: (file_bytes / MOST_BLOCKS).max(32 << 10), lines: vec![1] }
    }

    pub fn line_number(&mut self, store: &Store, offset: u64) -> Result<u64, Error> {
        if let Some(sheet) = &store.origin.sheet {
            return Ok(sheet.row_at(offset) as u64 + 1);
        }
        let block = (offset / self.block_bytes) as usize;
        while self.lines.len() <= block {
            let last = self.lines.len() - 1;
            let breaks = line_breaks(store, last as u64 * self.block_bytes, self.block_bytes)?;
            self.lines.push(self.lines[last] + breaks);
        }
        let into_block = offset % self.block_bytes;
        Ok(self.lines[block] + line_breaks(store, offset - into_block, into_block)?)
    }

    pub fn point_at(
        &mut self,
        store: &Store,
        message: &mut Message,
        marks: &[Pointer],
    ) -> Result<(), Error> {
        let lines: Vec<_> =
            marks.iter().map(|mark| self.line(store, mark)).collect::<Result<_, _>>()?;
        let labels = lines.iter().zip(marks).filter_map(|((line, span), mark)| {
            // An excerpt keeps one text of each line, which must reach all its marks.
            let alike = lines.iter().filter(|other| other.0.number == line.number);
            let (longest, _) = alike.max_by_key(|other| other.0.text.len())?;
            Some(longest.as_line().label(*span, &mark.message))
        });
        message.show(Vec::new(), labels.collect());
        Ok(())
    }

    /// Enough of the mark's line for an excerpt, in UTF-8, and the mark's span in it.
    fn line(&mut self, store: &Store, mark: &Pointer) -> Result<(LineBuf, Span), Error> {
        let start = line_start(store, mark.offset)?;
        let mut text = store.decode(&store.read(start, (mark.offset - start) as usize)?);
        let (before, mut rest) = (text.len(), store.read(mark.offset, EXCERPT_BYTES)?);
        rest.truncate(memchr::memchr2(b'\n', b'\r', &rest).unwrap_or(rest.len()));
        text += &store.decode(&rest);
        let from = text.floor_char_boundary(before + mark.span.start);
        let span = Span::new(from, text.ceil_char_boundary(before + mark.span.end).max(from));
        Ok((
            LineBuf { number: self.line_number(store, mark.offset)?, text: text.into_bytes() },
            span,
        ))
    }
}

fn line_breaks(store: &Store, offset: u64, length: u64) -> Result<u64, Error> {
    // One byte more, to tell whether a last CR is half of a CRLF.
    let bytes = store.read(offset, length as usize + 1)?;
    let counted = &bytes[..bytes.len().min(length as usize)];
    let lone_returns =
        memchr::memchr_iter(b'\r', counted).filter(|at| bytes.get(at + 1) != Some(&b'\n'));
    Ok((memchr::memchr_iter(b'\n', counted).count() + lone_returns.count()) as u64)
}

/// The start of the line that `offset` is on, or as near to it as a row may be long.
pub fn line_start(store: &Store, offset: u64) -> Result<u64, Error> {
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
