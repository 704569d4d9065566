//! What becomes of each cell of the settled columns, whatever it is written into.

use std::ops::Range;

use crate::Error;
use crate::dates::cell::ast::Pieces;
use crate::dates::infer::{Inference, Parser, Policy, Value};
use crate::report::Code;
use crate::tables::container::{Cell, Chunk, Container, Need};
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

pub enum Change {
    Date(Value),
    /// Converted dates, and what stays beside them, in UTF-8.
    Text(Vec<u8>),
    Emptied,
}

/// Each thread has its own, as a parser caches.
#[derive(Clone)]
pub struct Changes<'a> {
    container: &'a dyn Container,
    pub rewriting: &'a Rewriting<'a>,
    /// By column id.
    pub needs: Vec<Need>,
    /// By column id, its index in `parsers`.
    pub slots: Vec<Option<u32>>,
    pub parsers: Vec<Parser>,
    /// The last cell that had to be decoded.
    text: Vec<u8>,
}

impl<'a> Changes<'a> {
    pub fn new(table: &'a Table<'a>, rewriting: &'a Rewriting<'a>) -> Result<Self, Error> {
        let mut needs = vec![Need::Nothing; table.columns.count()];
        let mut slots = vec![None; needs.len()];
        for (slot, column) in rewriting.columns.iter().enumerate() {
            slots[column.id as usize] = Some(slot as u32);
            let ids = [column.id].into_iter().chain(column.year_id);
            ids.for_each(|id| needs[id as usize] = Need::All);
        }
        let parsers =
            rewriting.columns.iter().map(|column| column.inference.resolve(rewriting.policy));
        let parsers = parsers.collect::<Option<_>>().ok_or_else(|| {
            Error::new(Code::DatesUndecided, "the layout of a column is not settled")
        })?;
        let container = &*table.container;
        Ok(Self { container, rewriting, needs, slots, parsers, text: Vec::new() })
    }

    /// The bytes of `chunk` that change for the cell at `index`, and how. `None` if it stays.
    #[inline]
    pub fn of(
        &mut self,
        chunk: Chunk<'_>,
        cells: &[Cell],
        index: usize,
    ) -> Result<Option<(Range<usize>, Change)>, Error> {
        let (container, cell) = (self.container, cells[index]);
        let Some(slot) = self.slots[cell.column as usize] else { return Ok(None) };
        let ColumnRewriting { inference, year_id, .. } = &self.rewriting.columns[slot as usize];
        let (parser, target) = (&mut self.parsers[slot as usize], self.rewriting.target);
        let text = chunk.text(cell, container, &mut self.text);
        parser.seek(chunk.offset + u64::from(cell.start));
        let year =
            || beside(cells, index, *year_id).map_or(&[][..], |year| &chunk.raw[year.range()]);
        if let Some((value, margins)) = parser
            .read_quickly(text)
            .map(|value| (value, [0, 0]))
            .or_else(|| parser.read(text, year))
        {
            let has_names = inference.precision.with_zone_name.is_some();
            let change = match if has_names { parser.zone_name(text) } else { &[] } {
                [] => Change::Date(value),
                name => {
                    let mut out = Vec::new();
                    target.write(&mut out, value);
                    Change::Text([&out, name].concat())
                }
            };
            return Ok(Some((within(chunk, cell, margins), change)));
        }
        let pieces = parser.pieces(text);
        let converted = pieces.and_then(|pieces| {
            let (mut out, mut copied) = (Vec::new(), 0);
            for span in pieces.spans() {
                let piece = &text[span.range()];
                out.extend_from_slice(&text[copied..span.start()]);
                match parser.read(piece, year) {
                    Some((value, _)) => target.write(&mut out, value),
                    None if parser.fault(piece).is_none() => out.extend_from_slice(piece),
                    None => return None,
                }
                out.extend_from_slice(parser.zone_name(piece));
                copied = span.end();
            }
            Some([&out, &text[copied..]].concat())
        });
        // If the first pass found no invalid cell, one now means that the file has changed.
        let has_invalid = !inference.invalid.is_empty();
        Ok(match converted {
            Some(text) => Some((cell.range(), Change::Text(text))),
            None if has_invalid && !self.rewriting.empties_invalid => None,
            None if parser.fault(text).is_none() || container.is_non_data(chunk, cell) => None,
            // A period may have one sound date.
            None if has_invalid
                && (matches!(pieces, Some(Pieces::Period(_)))
                    || container.is_shifted(chunk, cell)) =>
            {
                None
            }
            None if has_invalid => Some((cell.range(), Change::Emptied)),
            None => return Err(store::changed()),
        })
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
