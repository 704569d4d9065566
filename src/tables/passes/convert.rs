//! The last pass: the table again, with the dates of the settled columns rewritten.

use std::ops::Range;

use super::chunks::Worker;
use crate::Error;
use crate::dates::infer::{Inference, Parser, Policy};
use crate::report::Code;
use crate::tables::container::{Cell, CellList, Chunk, Need};
use crate::tables::store;
use crate::tables::table::Table;
use crate::tables::target::Target;

/// How one column is converted.
pub struct ColumnRewriting<'a> {
    pub id: u32,
    pub inference: &'a Inference,
    /// The id of the column that gives each row its century.
    pub year_id: Option<u32>,
}

pub struct Rewriting<'a> {
    pub columns: Vec<ColumnRewriting<'a>>,
    /// It accepts the verdict of every column.
    pub policy: Policy,
    pub target: &'a Target,
    pub empties_invalid: bool,
}

impl Table<'_> {
    /// Hands the converted table to `write`, piece by piece.
    pub fn convert(
        &self,
        rewriting: &Rewriting<'_>,
        write: &mut (dyn FnMut(&[u8]) -> Result<(), Error> + Send),
    ) -> Result<(), Error> {
        let mut needs = vec![Need::Nothing; self.columns.count()];
        let mut slots = vec![None; needs.len()];
        for (slot, column) in rewriting.columns.iter().enumerate() {
            slots[column.id as usize] = Some(slot as u32);
            [column.id]
                .into_iter()
                .chain(column.year_id)
                .for_each(|id| needs[id as usize] = Need::All);
        }
        let special: [bool; 256] =
            std::array::from_fn(|byte| byte >= 0x80 || self.container.is_special(byte as u8));
        let is_plain = rewriting
            .target
            .alphabet()
            .is_some_and(|bytes| bytes.iter().all(|&byte| !special[usize::from(byte)]));
        let parsers =
            rewriting.columns.iter().map(|column| column.inference.resolve(rewriting.policy));
        let parsers: Vec<_> = parsers.collect::<Option<_>>().ok_or_else(|| {
            Error::new(Code::DatesUndecided, "the layout of a column is not settled")
        })?;
        let start = || Converter {
            table: self,
            rewriting,
            slots: &slots,
            special: (!is_plain).then_some(&special),
            parsers: parsers.clone(),
            cells: CellList::new(&needs, Need::Nothing),
            text: Vec::new(),
            out: Vec::new(),
            extent: 0..0,
        };

        write(&self.store.origin.byte_order_mark)?;
        let mut written = 0;
        let mut deliver = |worker: &mut Converter<'_>| {
            self.store.copy(
                std::mem::replace(&mut written, worker.extent.end)..worker.extent.start,
                write,
            )?;
            write(&worker.out)
        };
        self.pass(start, Some(&mut deliver))?;
        self.store.copy(written..self.store.length(), write)
    }
}

struct Converter<'a> {
    table: &'a Table<'a>,
    rewriting: &'a Rewriting<'a>,
    /// By column id, its index in `parsers`.
    slots: &'a [Option<u32>],
    /// The bytes that need care in a converted date, if the target can write any.
    special: Option<&'a [bool; 256]>,
    /// This thread's own, as a parser caches.
    parsers: Vec<Parser>,
    cells: CellList<'a>,
    /// The last cell that had to be decoded.
    text: Vec<u8>,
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
        self.table.store.encode(&mut self.out);
        self.extent = chunk.offset..chunk.offset + chunk.raw.len() as u64;
        Ok(())
    }
}

impl Converter<'_> {
    /// Converts the cells from `start` on, while they are plain dates. The bytes before `copied` are
    /// written already. Returns the index of the first cell that it leaves, and the new `copied`.
    #[inline(never)]
    fn write_usual(&mut self, raw: &[u8], start: usize, mut copied: usize) -> (usize, usize) {
        let cells = &self.cells.cells[start..];
        for (index, cell) in cells.iter().enumerate() {
            let Some(slot) = self.slots[cell.column as usize] else { continue };
            let parser = &mut self.parsers[slot as usize];
            // A cell that needs decoding has no known shape as it stands, and so is left.
            let (false, Some((value, [0, 0]))) =
                (cell.is_escaped, parser.read_usual(&raw[cell.range()]))
            else {
                return (start + index, copied);
            };
            append(&mut self.out, &raw[copied..], cell.start as usize - copied);
            self.rewriting.target.write(&mut self.out, value);
            copied = cell.end as usize;
        }
        (start + cells.len(), copied)
    }

    /// Converts the cell at `index`, if there is one. Returns the new `copied`.
    fn write_any(&mut self, chunk: Chunk<'_>, index: usize, copied: usize) -> Result<usize, Error> {
        let (container, cells, out) = (&*self.table.container, &self.cells.cells, &mut self.out);
        let Some(&cell) = cells.get(index) else { return Ok(copied) };
        let Some(slot) = self.slots[cell.column as usize] else { return Ok(copied) };
        let ColumnRewriting { inference, year_id, .. } = &self.rewriting.columns[slot as usize];
        // If the first pass found no invalid cell, one now means that the file has changed.
        let (parser, has_invalid) =
            (&mut self.parsers[slot as usize], !inference.invalid.is_empty());
        let text = chunk.text(cell, container, &mut self.text);
        parser.seek(chunk.offset + u64::from(cell.start));
        let year =
            || beside(cells, index, *year_id).map_or(&[][..], |year| &chunk.raw[year.range()]);
        let (date, text) = match parser.read_usual(text).or_else(|| parser.read(text, year)) {
            Some((value, margins)) => {
                let date = within(chunk, cell, margins);
                let before = out.len();
                append(out, &chunk.raw[copied..], date.start - copied);
                let start = out.len();
                self.rewriting.target.write(out, value);
                let has_name = inference.precision.with_zone_name.is_some();
                if has_name {
                    out.extend_from_slice(parser.zone_name(text));
                }
                let needs_care = |special: &[bool; 256]| {
                    out[start..].iter().any(|&byte| special[usize::from(byte)])
                };
                if !cell.is_escaped && !has_name && !self.special.is_some_and(needs_care) {
                    return Ok(date.end);
                }
                let text = encoded(chunk, &out[start..])?;
                out.truncate(before);
                (date, Some(text))
            }
            None if has_invalid && !self.rewriting.empties_invalid => return Ok(copied),
            None if parser.fault(text).is_none() || container.is_non_data(chunk, cell) => {
                return Ok(copied);
            }
            None if has_invalid && container.is_shifted(chunk, cell) => return Ok(copied),
            None if has_invalid => (cell.range(), None),
            None => return Err(store::changed()),
        };
        let (replaced, text) = container.rewrite(chunk, cell, date, text.as_deref());
        out.extend_from_slice(&chunk.raw[copied..replaced.start]);
        out.extend(text);
        Ok(replaced.end)
    }
}

/// The cell of `column` in the row of the cell at `index`.
fn beside(cells: &[Cell], index: usize, column: Option<u32>) -> Option<Cell> {
    // Rows within this one, as JSON has them, start later.
    let row = cells[index].row;
    let before = cells[..index].iter().rev().take_while(|cell| cell.row >= row);
    let mut near = before.chain(&cells[index..]);
    near.find(|cell| cell.row == row && Some(cell.column) == column).copied()
}

/// The bytes of `cell` within `margins`. Those are of its decoded text, so they must be ASCII here.
#[inline(always)]
fn within(chunk: Chunk<'_>, cell: Cell, margins: [u8; 2]) -> Range<usize> {
    let Range { start, end } = cell.range();
    if margins == [0, 0] || cell.is_escaped {
        return start..end;
    }
    let inner = start + usize::from(margins[0])..end - usize::from(margins[1]);
    let is_ascii =
        chunk.bytes[start..inner.start].is_ascii() && chunk.bytes[inner.end..end].is_ascii();
    if is_ascii { inner } else { start..end }
}

fn encoded(chunk: Chunk<'_>, text: &[u8]) -> Result<Vec<u8>, Error> {
    match chunk.encoding.encode(&String::from_utf8_lossy(text)) {
        (bytes, _, false) => Ok(bytes.into_owned()),
        _ => Err(Error::new(
            Code::InputEncoding,
            format!("the pattern has a character that {} lacks", chunk.encoding.name()),
        )
        .with_help("save the file as UTF-8 first, or leave the character out")),
    }
}

/// Appends the first `length` of `bytes`.
#[inline(always)]
fn append(out: &mut Vec<u8>, bytes: &[u8], length: usize) {
    // Copying a fixed length and cutting back is quicker than a call to `memcpy`.
    match bytes.first_chunk::<64>() {
        Some(window) if length <= window.len() => {
            let end = out.len() + length;
            out.extend_from_slice(window);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&bytes[..length]),
    }
}
