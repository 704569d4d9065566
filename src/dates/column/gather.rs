//! The first pass: the evidence of every cell of every column.

use std::ops::Range;

use wide::u8x16;

use super::evidence::Evidence;
use super::rules::{Digits, Rules};
use super::scan::{Cell, Scanner, Visitor};
use crate::dates::cell::Time;
use crate::dates::table::{Chunk, Place, Table};
use crate::{Error, limits};

/// A field no longer than this has no room for both a line break and a date.
const SHORT_FIELD: usize = 12;

#[derive(Default)]
pub struct Gathered {
    pub columns: Vec<Evidence>,
    pub rows: u64,
    /// The first quoted field that seems to have swallowed rows.
    pub rows_in_a_field: Option<Place>,
}

/// Reads every row. With `only`, it looks at just the columns that are true there.
pub fn gather(
    table: &mut Table<'_>,
    rules: &Rules,
    only: Option<&[bool]>,
) -> Result<Gathered, Error> {
    let width = table.layout.width;
    let start = || {
        Scanner::new(Gatherer { rules, only, width, gathered: Gathered::default(), too_wide: None })
    };
    let threads = table.gather(start, Scanner::scan)?;
    if let Some(place) = threads.iter().filter_map(|thread| thread.visitor.too_wide).min() {
        return Err(table.too_many_columns(place));
    }
    let mut all = Gathered::default();
    for Gathered { columns, rows, rows_in_a_field } in
        threads.into_iter().map(|thread| thread.visitor.gathered)
    {
        all.rows += rows;
        all.rows_in_a_field = all.rows_in_a_field.into_iter().chain(rows_in_a_field).min();
        all.columns.resize_with(all.columns.len().max(columns.len()), Evidence::default);
        all.columns.iter_mut().zip(columns).for_each(|(known, more)| known.merge(more));
    }
    Ok(all)
}

struct Gatherer<'a> {
    rules: &'a Rules,
    only: Option<&'a [bool]>,
    /// Fields in a usual row.
    width: usize,
    gathered: Gathered,
    too_wide: Option<Place>,
}

impl Gatherer<'_> {
    /// Two stray quotes make one valid field of all between them, with a row's delimiters a line.
    fn look_for_rows(&mut self, chunk: Chunk<'_>, field: Range<usize>) {
        let text = &chunk.bytes[field.clone()];
        let count = |byte| memchr::memchr_iter(byte, text).count();
        let lines = count(b'\n');
        let delimiters = || if self.width == 1 { 0 } else { count(chunk.delimiter.0) };
        let mut pieces = text.split(|&byte| chunk.delimiter.ends_field(byte));
        if lines > 0
            && delimiters() == lines * (self.width - 1)
            && pieces.any(|piece| self.rules.read_text(piece).is_some())
        {
            self.gathered.rows_in_a_field.get_or_insert(chunk.place(field));
        }
    }

    #[cold]
    fn add_column(&mut self, column: usize, place: Place) -> bool {
        if column >= limits::TABLE_COLUMNS {
            self.too_wide.get_or_insert(place);
            return false;
        }
        self.gathered.columns.resize_with(column + 1, Evidence::default);
        true
    }
}

impl Visitor for Gatherer<'_> {
    /// The index of a date's tally.
    type Memo = u32;

    #[inline(always)]
    fn wants(&mut self, chunk: Chunk<'_>, column: usize, field: Range<usize>) -> bool {
        if field.is_empty() {
            // A blank line is a missing cell in a list, but no row of a table.
            self.gathered.rows +=
                u64::from(column == 0 && (self.width == 1 || !chunk.ends_row(field.end)));
            return false;
        }
        self.gathered.rows += u64::from(column == 0);
        if field.len() > SHORT_FIELD && chunk.bytes[field.start] == b'"' {
            self.look_for_rows(chunk, field.clone());
        }
        self.only.is_none_or(|only| only.get(column) == Some(&true))
            && (column < self.gathered.columns.len() || self.add_column(column, chunk.place(field)))
    }

    /// Most cells of most tables are numbers: too varied to remember, and too plain to parse.
    #[inline(always)]
    fn glance(&mut self, chunk: Chunk<'_>, cell: &Cell) -> bool {
        let reads_numbers = self.rules.digits != Digits::None || self.rules.serials.is_some();
        let is_undated = !reads_numbers && is_plain_number(chunk, cell);
        if is_undated {
            self.gathered.columns[cell.column].count_undated(cell.text(chunk));
        }
        is_undated
    }

    fn learn(&mut self, chunk: Chunk<'_>, cell: &Cell, _: bool) -> Option<u32> {
        let evidence = &mut self.gathered.columns[cell.column];
        evidence.weigh(cell.text(chunk), cell.place(chunk), self.rules).map(|tally| tally as u32)
    }

    #[inline]
    fn recall(&mut self, _: Chunk<'_>, cell: &Cell, &tally: &u32, _: Option<Time>) {
        self.gathered.columns[cell.column].tallies[tally as usize].rows += 1;
    }
}

/// Whether a cell is digits from 1 up, with one mark at most. A letter may be a month: `4X2001`.
#[inline(always)]
fn is_plain_number(chunk: Chunk<'_>, cell: &Cell) -> bool {
    let length = cell.extent.end - cell.extent.start;
    let (Some(&window), 1..=16) = (chunk.bytes[cell.extent.start..].first_chunk::<16>(), length)
    else {
        return false;
    };
    // A third of all dates start with a zero, so a branch on that would often be mispredicted.
    let bad_start = u32::from(window[0] < b'1');
    let window = u8x16::from_array(window);
    let within = (1 << length) - 1;
    let marks = u8x16::splat(b'0').simd_gt(window).to_bitmask() & within;
    let letters = window.simd_gt(u8x16::splat(b'9')).to_bitmask() & within;
    bad_start | letters | marks & marks.wrapping_sub(1) == 0
}
