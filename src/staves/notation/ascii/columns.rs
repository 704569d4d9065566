//! Turns each column of a stave, read downward with the lines erased, into one token.

use std::iter::{Copied, Enumerate};
use std::slice;

use nom::{Input, Needed};

use super::frame::Frame;
use super::geometry::{LINE_ROWS, REST_ROW, ROWS, STEM_RISE, pitch_on};
use crate::source::parse::Located;
use crate::staves::glyph::StaveLength;

/// One column from top to bottom, with a space for each empty cell.
pub type Cells = [u8; ROWS];

/// What a column holds. A part of a note carries the row of that note's head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Blank,
    Rest,
    Head(u8),
    Stem(u8),
    Tail(u8, StaveLength),
    /// Anything else.
    Unknown,
}

impl Column {
    /// The lengths that have a third column.
    pub const TAILS: [StaveLength; 3] =
        [StaveLength::Sixteenth, StaveLength::Eighth, StaveLength::DottedEighth];

    /// How this token is drawn. Reading is the inverse of this, so the two cannot disagree.
    pub fn cells(self) -> Cells {
        let (bottom, marks): (u8, &[u8]) = match self {
            Self::Blank | Self::Unknown | Self::Tail(_, StaveLength::Quarter) => (0, b""),
            Self::Rest => (REST_ROW as u8, b"-"),
            Self::Head(row) => (row, b"o"),
            Self::Stem(row) => (row, b"|||"),
            Self::Tail(row, StaveLength::Sixteenth) => (row, b"\\\\ "),
            Self::Tail(row, StaveLength::Eighth) => (row, b"\\  "),
            Self::Tail(row, StaveLength::DottedEighth) => (row, b"\\ ."),
        };
        let mut cells = [b' '; ROWS];
        let end = usize::from(bottom) + 1;
        cells[end - marks.len()..end].copy_from_slice(marks);
        cells
    }

    fn read(cells: Cells) -> Self {
        let Some(top) = cells.iter().position(|&cell| cell != b' ') else {
            return Self::Blank;
        };
        let head = if cells[top] == b'o' { top } else { top + STEM_RISE };
        let is_on_stave = head < ROWS && pitch_on(head).is_some();
        let row = head as u8;
        let note_parts = [Self::Head(row), Self::Stem(row)].into_iter();
        let note_parts = note_parts.chain(Self::TAILS.map(|length| Self::Tail(row, length)));
        let mut candidates = note_parts.filter(|_| is_on_stave).chain([Self::Rest]);
        candidates.find(|candidate| candidate.cells() == cells).unwrap_or(Self::Unknown)
    }
}

/// The rows of a stave that [`super::rows::check`] has passed.
pub struct Grid<'a> {
    rows: [&'a [u8]; ROWS],
}

impl<'a> Grid<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        Self { rows: std::array::from_fn(|row| frame.row(row).text) }
    }

    pub fn cells(&self, column: usize) -> Cells {
        std::array::from_fn(|row| match self.rows[row].get(column) {
            Some(b'-') if LINE_ROWS.contains(&row) => b' ',
            None | Some(b'\t') => b' ',
            Some(&mark) => mark,
        })
    }

    pub fn column(&self, column: usize) -> Column {
        Column::read(self.cells(column))
    }

    pub fn columns(&self) -> Vec<Column> {
        let width = self.rows.iter().map(|row| row.len()).max().unwrap_or(0);
        (0..width).map(|column| self.column(column)).collect()
    }
}

/// What is left of a stave's columns: the input of the glyph grammar.
#[derive(Clone, Copy)]
pub struct Columns<'a> {
    tokens: &'a [Column],
    at: usize,
}

impl<'a> Columns<'a> {
    pub fn new(tokens: &'a [Column]) -> Self {
        Self { tokens, at: 0 }
    }
}

impl Located for Columns<'_> {
    fn at(&self) -> usize {
        self.at
    }
}

impl<'a> Input for Columns<'a> {
    type Item = Column;
    type Iter = Copied<slice::Iter<'a, Column>>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        self.tokens.len()
    }

    fn take(&self, count: usize) -> Self {
        Self { tokens: &self.tokens[..count], at: self.at }
    }

    fn take_from(&self, count: usize) -> Self {
        Self { tokens: &self.tokens[count..], at: self.at + count }
    }

    fn take_split(&self, count: usize) -> (Self, Self) {
        (self.take_from(count), self.take(count))
    }

    fn position<P: Fn(Column) -> bool>(&self, predicate: P) -> Option<usize> {
        self.iter_elements().position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.tokens.iter().copied()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.iter_elements().enumerate()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        if count <= self.tokens.len() { Ok(count) } else { Err(Needed::Unknown) }
    }
}
