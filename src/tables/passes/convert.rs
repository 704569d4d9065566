//! The last pass: the table again, with the dates of the settled columns rewritten.

use std::ops::Range;

use encoding_rs::UTF_8;

use super::changes::{Change, Changes, Rewriting};
use super::chunks::Worker;
use crate::Error;
use crate::report::Code;
use crate::tables::container::{CellList, Chunk, Need};
use crate::tables::table::Table;
use crate::tables::target::Target;

impl Table<'_> {
    /// Hands the converted table to `write`, piece by piece.
    pub fn convert(
        &self,
        rewriting: &Rewriting<'_>,
        write: &mut (dyn FnMut(&[u8]) -> Result<(), Error> + Send),
    ) -> Result<(), Error> {
        let encode = |_: Chunk<'_>, text: &mut Vec<u8>| self.store.encode(text);
        self.around_bodies(write, |write| self.convert_bodies(rewriting, &encode, write))
    }

    /// Hands to `write` what `pass` makes of the bodies, and all around them as it is.
    pub(super) fn around_bodies<T>(
        &self,
        write: &mut (dyn FnMut(&[u8]) -> Result<(), Error> + Send),
        pass: impl FnOnce(WriteExtent<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        write(&self.store.origin.byte_order_mark)?;
        let mut written = 0;
        let result = pass(&mut |extent, bytes| {
            self.store.copy(std::mem::replace(&mut written, extent.end)..extent.start, write)?;
            write(bytes)
        })?;
        self.store.copy(written..self.store.length(), write).map(|()| result)
    }

    /// Whether nothing that `target` writes needs quotes or escapes here.
    pub(super) fn takes_as_it_is(&self, target: &Target) -> bool {
        let is_special = |&byte: &u8| self.container.is_special(byte);
        target.alphabet().is_some_and(|bytes| !bytes.iter().any(is_special))
    }

    /// Converts each chunk, has `finish` work on the result, and hands that to `write` in order.
    pub(super) fn convert_bodies(
        &self,
        rewriting: &Rewriting<'_>,
        finish: Finish<'_>,
        write: WriteExtent<'_>,
    ) -> Result<(), Error> {
        let changes = Changes::new(self, rewriting)?;
        let special: [bool; 256] =
            std::array::from_fn(|byte| byte >= 0x80 || self.container.is_special(byte as u8));
        let is_plain = self.takes_as_it_is(rewriting.target);
        let start = || Converter {
            table: self,
            finish,
            changes: changes.clone(),
            special: (!is_plain).then_some(&special),
            cells: CellList::new(&changes.needs, Need::Nothing),
            out: Vec::new(),
            extent: 0..0,
        };

        let mut deliver = |worker: &mut Converter<'_>| write(worker.extent.clone(), &worker.out);
        self.pass(start, Some(&mut deliver)).map(drop)
    }
}

/// Takes a chunk and its converted text, on the thread that converted it.
type Finish<'a> = &'a (dyn Fn(Chunk<'_>, &mut Vec<u8>) + Sync);

/// Takes some bytes of the file, by their offsets, and what they have become.
type WriteExtent<'a> = &'a mut (dyn FnMut(Range<u64>, &[u8]) -> Result<(), Error> + Send);

struct Converter<'a> {
    table: &'a Table<'a>,
    changes: Changes<'a>,
    finish: Finish<'a>,
    /// The bytes that need care in a converted date, if the target can write any.
    special: Option<&'a [bool; 256]>,
    cells: CellList<'a>,
    out: Vec<u8>,
    /// The bytes of the file that `out` stands for.
    extent: Range<u64>,
}

impl<'a> Worker<'a> for Converter<'a> {
    fn cells(&mut self) -> &mut CellList<'a> {
        &mut self.cells
    }

    fn work(&mut self, chunk: Chunk<'_>) -> Result<(), Error> {
        self.out.clear();
        self.out.shrink_to(4 * chunk.raw.len());
        let (mut index, mut copied) = (0, 0);
        while index < self.cells.cells.len() {
            if self.special.is_none() {
                (index, copied) = self.write_usual(chunk.raw, index, copied);
            }
            copied = self.write_any(chunk, index, copied)?;
            index += 1;
        }
        self.out.extend_from_slice(&chunk.raw[copied..]);
        (self.finish)(chunk, &mut self.out);
        self.extent = chunk.offset..chunk.offset + chunk.raw.len() as u64;
        Ok(())
    }
}

impl Converter<'_> {
    /// Converts the cells from `start` on, while they are plain dates. The bytes before `copied` are
    /// written already. Returns the index of the first cell that it leaves, and the new `copied`.
    #[inline(never)]
    fn write_usual(&mut self, raw: &[u8], start: usize, mut copied: usize) -> (usize, usize) {
        let (cells, target) = (&self.cells.cells[start..], self.changes.rewriting.target);
        let (slots, parsers) = (&self.changes.slots[..], &mut self.changes.parsers[..]);
        // As a local, its length can stay in a register.
        let (mut out, mut count) = (std::mem::take(&mut self.out), 0);
        for cell in cells {
            if let Some(slot) = slots[cell.column as usize] {
                // A cell that needs decoding is given as no text, and so is left.
                let text = if cell.is_escaped { &[] } else { &raw[cell.range()] };
                let written = parsers[slot as usize].read_quickly_into(
                    text,
                    #[inline(always)]
                    |value| {
                        append::<64>(&mut out, &raw[copied..], cell.start as usize - copied);
                        target.write(&mut out, value);
                    },
                );
                let Some(()) = written else { break };
                copied = cell.end as usize;
            }
            count += 1;
        }
        self.out = out;
        (start + count, copied)
    }

    /// Converts the cell at `index`, if there is one. Returns the new `copied`.
    fn write_any(&mut self, chunk: Chunk<'_>, index: usize, copied: usize) -> Result<usize, Error> {
        let (container, cells, out) = (&*self.table.container, &self.cells.cells, &mut self.out);
        let Some(&cell) = cells.get(index) else { return Ok(copied) };
        let Some((date, change)) = self.changes.of(chunk, cells, index)? else { return Ok(copied) };
        let text = match change {
            Change::Date(value) => {
                let before = out.len();
                append::<64>(out, &chunk.raw[copied..], date.start - copied);
                let start = out.len();
                self.changes.rewriting.target.write(out, value);
                let needs_care = |special: &[bool; 256]| {
                    out[start..].iter().any(|&byte| special[usize::from(byte)])
                };
                if !cell.is_escaped && !self.special.is_some_and(needs_care) {
                    return Ok(date.end);
                }
                let text = out.split_off(start);
                out.truncate(before);
                Some(encoded(chunk, text)?)
            }
            Change::Text(text) => Some(encoded(chunk, text)?),
            Change::Emptied => None,
        };
        let (replaced, text) = container.rewrite(chunk, cell, date, text.as_deref());
        out.extend_from_slice(&chunk.raw[copied..replaced.start]);
        out.extend(text);
        Ok(replaced.end)
    }
}

fn encoded(chunk: Chunk<'_>, text: Vec<u8>) -> Result<Vec<u8>, Error> {
    if chunk.encoding == UTF_8 {
        return Ok(text);
    }
    match chunk.encoding.encode(&String::from_utf8_lossy(&text)) {
        (bytes, _, false) => Ok(bytes.into_owned()),
        _ => Err(Error::new(
            Code::InputEncoding,
            format!("the pattern has a character that {} lacks", chunk.encoding.name()),
        )
        .with_help("save the file as UTF-8 first, or leave the character out")),
    }
}

/// Appends the first `length` of `bytes`, which is seldom more than `USUAL`.
#[inline(always)]
pub(super) fn append<const USUAL: usize>(out: &mut Vec<u8>, bytes: &[u8], length: usize) {
    // Copying a fixed length and cutting back is quicker than a call to `memcpy`.
    match bytes.first_chunk::<USUAL>() {
        Some(window) if length <= window.len() => {
            let end = out.len() + length;
            out.extend_from_slice(window);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&bytes[..length]),
    }
}
