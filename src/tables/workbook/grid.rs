//! The text of a sheet's cells, held until the sheet's width is known, and its CSV.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use super::errors;
use crate::{Error, limits};

const LINE_BREAK: &[u8] = b"\r\n";

#[derive(Default)]
pub struct Grid {
    text: String,
    /// Each cell's row and column, and its bytes of `text`.
    cells: Vec<((u32, u32), Range<u32>)>,
    rows: u64,
    columns: u64,
}

impl Grid {
    /// Adds the cell whose text `write` appends.
    pub fn push(
        &mut self,
        place: (u32, u32),
        write: impl FnOnce(&mut String),
    ) -> Result<(), Error> {
        self.rows = self.rows.max(u64::from(place.0) + 1);
        self.columns = self.columns.max(u64::from(place.1) + 1);
        let cells = self.rows.saturating_mul(self.columns).max(self.cells.len() as u64 + 1);
        if cells > limits::WORKBOOK_CELLS {
            let subject = format!("up to cell {}, the sheet has", cell_name(place));
            return Err(errors::too_many_cells(&subject));
        }
        let start = self.text.len();
        write(&mut self.text);
        errors::check_bytes(self.text.len() as u64)?;
        self.cells.push((place, start as u32..self.text.len() as u32));
        Ok(())
    }

    pub fn write(mut self, out: &mut impl Write) -> io::Result<()> {
        // A file may list its cells in any order, and one cell twice: then the last counts.
        self.cells.sort_unstable_by_key(|(place, bytes)| (*place, bytes.start));
        let mut cells = self.cells.iter().peekable();
        let mut out = BufWriter::with_capacity(64 << 10, out);
        for row in 0..self.rows as u32 {
            for column in 0..self.columns as u32 {
                let mut text = "";
                while let Some((_, bytes)) = cells.next_if(|(place, _)| *place == (row, column)) {
                    text = &self.text[bytes.start as usize..bytes.end as usize];
                }
                if column > 0 {
                    out.write_all(b",")?;
                }
                // Readers skip an empty line, so a lone empty field is quoted.
                let is_lone_and_empty = self.columns == 1 && text.is_empty();
                if is_lone_and_empty || text.bytes().any(|byte| b",\"\r\n".contains(&byte)) {
                    write!(out, "\"{}\"", text.replace('"', "\"\""))?;
                } else {
                    out.write_all(text.as_bytes())?;
                }
            }
            out.write_all(LINE_BREAK)?;
        }
        out.flush()
    }
}

/// `B7`, for row 6 and column 1.
fn cell_name((row, column): (u32, u32)) -> String {
    let mut name = (u64::from(row) + 1).to_string();
    for rest in std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1)) {
        name.insert(0, char::from(b'A' + (rest % 26) as u8));
    }
    name
}
