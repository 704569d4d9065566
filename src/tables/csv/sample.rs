//! Some rows of a table under one delimiter, and what their cells look like.
//!
//! A sample only ever decides where the table is. No proof rests on it.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;

use super::delimiter::Delimiter;
use super::fields::{self, Fields};
use crate::dates::cell::{self, Look};
use crate::dates::infer::Shapes;
use crate::limits;
use crate::tables::container::Chunk;

/// A sample ends after this many rows, or once it has so many with a date.
const MOST_ROWS: usize = 1000;
const MOST_DATED_ROWS: usize = 24;

/// Some text of a table that starts at a row.
#[derive(Clone, Copy)]
pub struct Stretch<'a> {
    /// As a [`Chunk`] has them.
    pub bytes: &'a [u8],
    pub raw: &'a [u8],
    pub encoding: &'static Encoding,
}

impl<'a> Stretch<'a> {
    pub fn text(self, range: Range<usize>) -> Cow<'a, str> {
        self.encoding.decode_without_bom_handling(&self.raw[range]).0
    }

    /// The text of each cell of its first row.
    pub fn first_row(self, delimiter: Delimiter) -> Vec<Cow<'a, str>> {
        let row = Fields::new(self.bytes, delimiter).zip(0..).take_while(|((at, _), n)| at == n);
        row.map(|((_, field), _)| self.text(fields::content(self.bytes, field))).collect()
    }

    pub fn part(self, range: Range<usize>) -> Self {
        Self { bytes: &self.bytes[range.clone()], raw: &self.raw[range], ..self }
    }
}

impl<'a> From<Chunk<'a>> for Stretch<'a> {
    fn from(chunk: Chunk<'a>) -> Self {
        Self { bytes: chunk.bytes, raw: chunk.raw, encoding: chunk.encoding }
    }
}

pub struct Row {
    /// The row's bytes, without its line break.
    pub extent: Range<usize>,
    /// The extent of each cell's text, and its look.
    pub cells: Vec<(Range<usize>, Look)>,
}

impl Row {
    pub fn look(&self, column: usize) -> Look {
        self.cells.get(column).map_or(Look::Missing, |cell| cell.1)
    }

    pub fn count(&self, look: Look) -> usize {
        self.cells.iter().filter(|cell| cell.1 == look).count()
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.0.is_empty()).count()
    }

    pub fn is_all_words(&self) -> bool {
        let words = self.count(Look::Word);
        words > 0 && words + self.count(Look::Missing) == self.cells.len()
    }

    pub fn columns_of(&self, look: Look) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |&column| self.look(column) == look)
    }
}

pub struct Sample<'a> {
    pub excerpt: Stretch<'a>,
    pub delimiter: Delimiter,
    pub rows: Vec<Row>,
}

impl<'a> Sample<'a> {
    pub fn new(excerpt: Stretch<'a>, delimiter: Delimiter) -> Self {
        Self::with_rows(excerpt, delimiter, MOST_ROWS)
    }

    pub fn with_rows(excerpt: Stretch<'a>, delimiter: Delimiter, most_rows: usize) -> Self {
        let (mut rows, mut looks) = (Vec::<Row>::new(), Shapes::default());
        let (mut cells, mut dated_rows) = (0, 0);
        for (column, field) in Fields::new(excerpt.bytes, delimiter) {
            if column == 0 {
                dated_rows += usize::from(rows.last().is_some_and(|row| row.count(Look::Date) > 0));
                if rows.len() == most_rows
                    || dated_rows == MOST_DATED_ROWS
                    || cells > 4 * limits::TABLE_COLUMNS
                {
                    break;
                }
                rows.push(Row { extent: field.clone(), cells: Vec::new() });
            }
            let row = rows.last_mut().expect("the first field starts a row");
            row.extent.end = field.end;
            if column < limits::TABLE_COLUMNS {
                let text = fields::content(excerpt.bytes, field);
                row.cells.push((text.clone(), look(excerpt.text(text).as_bytes(), &mut looks)));
                cells += 1;
            }
        }
        Self { excerpt, delimiter, rows }
    }

    /// Where its last row ends.
    pub fn end(&self) -> usize {
        self.rows.last().map_or(0, |row| row.extent.end)
    }

    /// The commonest number of fields in a row, and how many rows have it.
    pub fn width(&self) -> (usize, usize) {
        let mut widths: Vec<usize> =
            self.rows.iter().filter(|row| row.filled() > 0).map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let commonest = widths.chunk_by(usize::eq).max_by_key(|alike| alike.len());
        commonest.map_or((1, 0), |alike| (alike[0], alike.len()))
    }

    pub fn text(&self, row: &Row, column: usize) -> Cow<'a, str> {
        row.cells.get(column).map_or("".into(), |(range, _)| self.excerpt.text(range.clone()))
    }

    /// The text of the first cell that has any.
    pub fn first_text(&self, row: &Row) -> Cow<'a, str> {
        self.text(row, row.cells.iter().position(|cell| !cell.0.is_empty()).unwrap_or(0))
    }

    /// Whether most rows are cut outside their quotes. A cut inside leaves a lone quote in a cell.
    pub fn fits_quotes(&self) -> bool {
        let is_cut = |(text, _): &&(Range<usize>, Look)| {
            memchr::memchr_iter(b'"', &self.excerpt.bytes[text.clone()]).count() % 2 == 1
        };
        self.rows.iter().filter(|row| row.cells.iter().filter(is_cut).count() > 1).count() * 2
            < self.rows.len()
    }

    /// The look of its dates: they have three parts, or else may be dates if a column is chosen.
    pub fn date_look(&self) -> Option<Look> {
        [Look::Date, Look::NearDate, Look::Digits]
            .into_iter()
            .find(|&look| self.rows.iter().any(|row| row.count(look) > 0))
    }
}

fn look(text: &[u8], known: &mut Shapes<Look>) -> Look {
    // Whether a cell is missing depends on its digits, which a shape does not have.
    if text.len() < 6 || text.len() > cell::LONGEST || cell::is_missing(text) {
        return Look::of(text);
    }
    let index = known.find(text).unwrap_or_else(|| known.insert(text, Look::of(text)));
    *known.get(index)
}
