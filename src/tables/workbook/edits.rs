//! The cells of a sheet that a conversion changes, by their rows and columns.

use std::collections::VecDeque;

use bstr::ByteSlice;

use super::book::Place;
use crate::Error;
use crate::dates::infer::Value;
use crate::tables::container::{CHUNK_BYTES, CellList, Need};
use crate::tables::csv::delimiter::Delimiter;
use crate::tables::csv::fields::Fields;
use crate::tables::passes::changes::{Change, Changes, Rewriting};
use crate::tables::passes::chunks::{Buffers, ChunkReader};
use crate::tables::store::SheetFacts;
use crate::tables::table::Table;

pub struct Edit {
    pub place: Place,
    /// The cell's new value, if that is just one date.
    pub date: Option<Value>,
    /// The cell's new text, with dates in ISO 8601. It is empty if the cell is to be emptied.
    pub text: String,
    /// Whether the cell reads so already.
    pub is_same: bool,
}

pub struct Edits<'a> {
    table: &'a Table<'a>,
    sheet: &'a SheetFacts,
    changes: Changes<'a>,
    chunks: ChunkReader<'a>,
    buffers: Buffers,
    ready: VecDeque<Edit>,
}

impl<'a> Edits<'a> {
    pub fn new(
        table: &'a Table<'a>,
        sheet: &'a SheetFacts,
        rewriting: &'a Rewriting<'a>,
    ) -> Result<Self, Error> {
        let (changes, chunks) =
            (Changes::new(table, rewriting)?, ChunkReader::new(table, CHUNK_BYTES));
        Ok(Self { table, sheet, changes, chunks, buffers: Buffers::default(), ready: [].into() })
    }

    /// They come row by row, and from left to right.
    pub fn read(&mut self) -> Result<Option<Edit>, Error> {
        while self.ready.is_empty() && self.read_chunk()? {}
        Ok(self.ready.pop_front())
    }

    fn read_chunk(&mut self) -> Result<bool, Error> {
        let table = self.table;
        let next = self.chunks.next(&mut self.buffers).map_err(|fault| table.located(fault))?;
        let Some(chunk) = next else { return Ok(false) };
        let needs = self.changes.needs.clone();
        let mut list = CellList::new(&needs, Need::Nothing);
        table
            .container
            .split(chunk, &table.columns, &mut list)
            .map_err(|fault| table.located(fault))?;
        let mut fields = Fields::new(chunk.bytes, Delimiter(b','));
        for (index, cell) in list.cells.iter().enumerate() {
            let Some((changed, change)) = self.changes.of(chunk, &list.cells, index)? else {
                continue;
            };
            let field = fields.find(|(_, field)| field.end >= cell.end as usize);
            let row = self.sheet.row_at(chunk.offset + u64::from(cell.start));
            let place = (row as u32, field.map_or(0, |(column, _)| column as u32));
            if self.sheet.header_formulas.contains(&place) {
                continue;
            }
            let old = &chunk.raw[cell.range()];
            let (date, text) = match change {
                Change::Date(value) => (Some(value), value.to_string()),
                Change::Text(text) => {
                    let before = &chunk.raw[cell.start as usize..changed.start];
                    let whole =
                        [before, &text, &chunk.raw[changed.end..cell.end as usize]].concat();
                    (None, whole.to_str_lossy().replace("\"\"", "\""))
                }
                Change::Emptied => (None, String::new()),
            };
            self.ready.push_back(Edit { place, date, is_same: text.as_bytes() == old, text });
        }
        Ok(true)
    }
}
