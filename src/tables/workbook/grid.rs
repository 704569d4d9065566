//! The text of a sheet's cells, kept aside until the sheet's width is known, and its CSV.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;

use foldhash::HashSet;
use tempfile::SpooledTempFile;

use super::book::{Cell, Content, Place, cell_name};
use super::number_format::Shown;
use super::{errors, value};
use crate::dates::cell::{Look, names};
use crate::report::shorten;
use crate::tables::csv::quoting;
use crate::tables::store::bytes::{Bytes, MEMORY_BYTES, no_room};
use crate::tables::store::{Purpose, SheetFacts};
use crate::{Error, limits};

/// A header stands within so many rows.
const HEADER_ROWS: u32 = 1000;

/// What all the sheets that are read have so far. The limits keep each offset within 32 bits.
#[derive(Default)]
pub struct Totals {
    /// From A1 to each sheet's last row and column.
    area: u64,
    cells: u64,
    bytes: u64,
}

pub struct Grid {
    facts: SheetFacts,
    purpose: Purpose,
    /// For each cell its column, the length of its text, and that text.
    spool: BufWriter<SpooledTempFile>,
    runs: Vec<Run>,
    rows: u64,
    columns: u64,
    text: String,
    /// The columns that have had a number or a date.
    columns_with_data: HashSet<u32>,
}

/// Cells of one row that follow each other in the spool.
struct Run {
    rows: Range<u32>,
    bytes: Range<u32>,
}

impl Grid {
    pub fn new(facts: SheetFacts, purpose: Purpose) -> Self {
        let spool = BufWriter::new(SpooledTempFile::new(MEMORY_BYTES));
        Self {
            facts,
            purpose,
            spool,
            runs: Vec::new(),
            rows: 0,
            columns: 0,
            text: String::new(),
            columns_with_data: HashSet::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn push(&mut self, cell: Cell<'_>, totals: &mut Totals) -> Result<(), Error> {
        let (Cell { place: (row, column), content, .. }, rows) = (cell, u64::from(cell.rows));
        self.text.clear();
        match content {
            Content::Text("") => {}
            // A formula's result follows from the dates that are to be mended, so it is no evidence.
            _ if cell.is_formula && self.purpose == Purpose::Edit => {
                if let Content::Text(text) = content
                    && self.may_be_header(cell.place, text)
                {
                    self.facts.header_formulas.insert(cell.place);
                    self.text += text;
                }
            }
            _ if cell.is_hidden && self.purpose.is_export() => self.facts.hidden_cells += rows,
            Content::Uncalculated => self.facts.bare_formulas += rows,
            Content::Text(text) if self.purpose.guards_text() && value::is_like_formula(text) => {
                self.text.extend(["'", text]);
            }
            _ => value::write(&mut self.text, content, self.facts.is_1904),
        }
        if self.text.is_empty() {
            return Ok(());
        }
        self.facts.formulas += u64::from(cell.is_formula && self.purpose != Purpose::Edit);
        if row < HEADER_ROWS && self.text.starts_with(|first: char| first.is_ascii_digit()) {
            self.columns_with_data.insert(column);
        }
        if let Content::Moment(_) | Content::Number(_, Shown::Date) = content {
            self.facts.date_columns.insert(column as usize + 1);
        }
        totals.area -= self.rows * self.columns;
        self.rows = self.rows.max(u64::from(row) + rows);
        self.columns = self.columns.max(u64::from(column) + 1);
        totals.area = totals.area.saturating_add(self.rows.saturating_mul(self.columns));
        totals.cells += 1;
        if totals.area.max(totals.cells) > limits::WORKBOOK_CELLS {
            let (cell, sheet) = (cell_name(cell.place), shorten(&self.facts.name));
            return Err(errors::too_many_cells(&format!("cell {cell} of sheet `{sheet}`")));
        }
        totals.bytes += self.text.len() as u64 * rows;
        errors::check_bytes(totals.bytes)?;

        let start = self.runs.last().map_or(0, |run| run.bytes.end);
        let (rows, end) = (row..row + cell.rows, start + 8 + self.text.len() as u32);
        match self.runs.last_mut() {
            Some(run) if run.rows == rows => run.bytes.end = end,
            _ => self.runs.push(Run { rows, bytes: start..end }),
        }
        let head = [column, self.text.len() as u32].map(u32::to_le_bytes);
        let written = self.spool.write_all(head.as_flattened());
        written.and_then(|()| self.spool.write_all(self.text.as_bytes())).map_err(no_room)
    }

    /// Whether `text` is words above its column's data, and neither an error nor a month or a weekday.
    fn may_be_header(&self, (row, column): Place, text: &str) -> bool {
        let is_name = names::look_up(text)
            .is_some_and(|word| !word.months.is_empty() || !word.weekdays.is_empty());
        row < HEADER_ROWS
            && !self.columns_with_data.contains(&column)
            && Look::of(text.as_bytes()) == Look::Word
            && !text.starts_with('#')
            && !is_name
    }

    pub fn into_csv(mut self) -> Result<(Bytes, SheetFacts), Error> {
        let mut csv = BufWriter::new(SpooledTempFile::new(MEMORY_BYTES));
        self.facts.row_starts = self.write(&mut csv).map_err(no_room)?.into();
        let csv = csv.into_inner().map_err(|failure| no_room(failure.into_error()))?;
        Ok((csv.into(), self.facts))
    }

    /// Returns the offset of each row.
    fn write(&mut self, out: &mut impl Write) -> io::Result<Vec<u32>> {
        self.spool.rewind()?;
        let (mut spool, mut at) = (BufReader::new(self.spool.get_mut()), 0);
        let (mut row_starts, mut written) = (Vec::new(), 0);
        let mut write_until = |row: u32, line: &[u8]| {
            (row_starts.len() as u32..row).try_for_each(|_| {
                row_starts.push(written);
                written += line.len() as u32;
                out.write_all(line)
            })
        };
        let (mut cells, empty_line) = (Vec::new(), line(&[], self.columns));
        self.runs.sort_by_key(|run| run.rows.start);
        for runs in self.runs.chunk_by(|a, b| a.rows == b.rows) {
            cells.clear();
            for Run { bytes, .. } in runs {
                spool.seek_relative(i64::from(bytes.start) - at)?;
                let start = cells.len();
                cells.resize(start + bytes.len(), 0);
                spool.read_exact(&mut cells[start..])?;
                at = bytes.end.into();
            }
            write_until(runs[0].rows.start, &empty_line)?;
            write_until(runs[0].rows.end, &line(&cells, self.columns))?;
        }
        Ok(row_starts)
    }
}

/// One record of CSV, from the cells of a row as the spool has them.
fn line(mut spooled: &[u8], columns: u64) -> Vec<u8> {
    let (mut line, mut cells) = (Vec::with_capacity(spooled.len() + columns as usize), Vec::new());
    while let Some((&[a, b, c, d, e, f, g, h], rest)) = spooled.split_first_chunk() {
        let (text, rest) = rest.split_at(u32::from_le_bytes([e, f, g, h]) as usize);
        cells.push((u64::from(u32::from_le_bytes([a, b, c, d])), text));
        spooled = rest;
    }
    // A file may list its cells in any order, and one cell twice: then the last counts.
    cells.sort_by_key(|&(column, _)| column);
    let mut cells = cells.into_iter().peekable();
    let text = |column| {
        let own = std::iter::from_fn(|| cells.next_if(|&(own, _)| own == column));
        own.last().map_or(&[][..], |(_, text)| text)
    };
    quoting::push_record(&mut line, (0..columns).map(text), b"\r\n");
    line
}
