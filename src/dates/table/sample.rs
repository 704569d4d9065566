//! The first rows of a table under one delimiter, and what their cells look like.
//!
//! A sample only ever decides the layout. No proof rests on it.

use std::ops::Range;

use super::fields::{self, Delimiter, Fields};
use crate::dates::cell::{self, ast::Form};
use crate::limits;

const MOST_ROWS: usize = 500;

/// What a cell looks like, whatever column it is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Missing,
    /// Three parts, which may or may not make a date.
    Date,
    /// A date and then something unknown, as in `2021-03-25 14:30 CET`.
    NearDate,
    /// As many digits as a bare date or a serial number has.
    Digits,
    /// Text that could be a column's name.
    Word,
    Other,
}

impl Look {
    fn of(text: &[u8]) -> Self {
        match cell::parse(text).map(|cell| cell.form) {
            _ if cell::is_missing(text) => Self::Missing,
            Some(Form::Parts { .. }) => Self::Date,
            Some(Form::Digits { digits, .. }) if (5..=8).contains(&digits.span.len()) => {
                Self::Digits
            }
            _ if cell::starts_with_date(text) => Self::NearDate,
            _ if is_word(text) => Self::Word,
            _ => Self::Other,
        }
    }
}

/// Has letters, and is not a date with a typo such as `25 Mrach 2021`.
fn is_word(text: &[u8]) -> bool {
    let runs = text.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
    let (runs, digits) = runs.fold((0, 0), |(runs, digits), run| (runs + 1, digits + run.len()));
    let is_like_date = digits >= 4 && runs >= 2;
    !is_like_date && text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

pub struct Row {
    /// The row's bytes in the head, without its line break.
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
}

pub struct Sample<'a> {
    pub head: &'a [u8],
    pub delimiter: Delimiter,
    pub rows: Vec<Row>,
    /// The commonest number of fields in a row, and how many rows have it.
    pub width: usize,
    pub rows_of_width: usize,
}

impl<'a> Sample<'a> {
    pub fn new(head: &'a [u8], delimiter: Delimiter) -> Self {
        let mut rows: Vec<Row> = Vec::new();
        let mut cells = 0;
        for (column, field) in Fields::new(head, delimiter) {
            if column == 0 {
                if rows.len() == MOST_ROWS || cells > 4 * limits::TABLE_COLUMNS {
                    break;
                }
                rows.push(Row { extent: field.clone(), cells: Vec::new() });
            }
            let row = rows.last_mut().expect("the first field starts a row");
            row.extent.end = field.end;
            if column < limits::TABLE_COLUMNS {
                let text = fields::content(head, field);
                row.cells.push((text.clone(), Look::of(&head[text])));
                cells += 1;
            }
        }
        let mut widths: Vec<usize> =
            rows.iter().filter(|row| row.filled() > 0).map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let commonest = widths.chunk_by(usize::eq).max_by_key(|alike| alike.len());
        let (width, rows_of_width) = commonest.map_or((1, 0), |alike| (alike[0], alike.len()));
        Self { head, delimiter, rows, width, rows_of_width }
    }

    pub fn texts(&self, row: &Row) -> impl Iterator<Item = &'a [u8]> {
        row.cells.iter().map(|(text, _)| &self.head[text.clone()])
    }

    /// Whether most rows are cut outside their quotes. A cut inside leaves a lone quote in a cell.
    pub fn fits_quotes(&self) -> bool {
        let is_cut = |text: &[u8]| memchr::memchr_iter(b'"', text).count() % 2 == 1;
        let cut_rows =
            self.rows.iter().filter(|row| self.texts(row).filter(|text| is_cut(text)).count() > 1);
        cut_rows.count() * 2 < self.rows.len()
    }

    /// The columns of dates, or else those that could be if they were named.
    pub fn dated_columns(&self) -> Vec<usize> {
        let mut columns = [Look::Date, Look::NearDate, Look::Digits]
            .into_iter()
            .map(|look| self.columns_of(look));
        columns.find(|columns| !columns.is_empty()).unwrap_or_default()
    }

    /// The columns in which `look` is at least as common as other looks, the first words aside.
    pub fn columns_of(&self, look: Look) -> Vec<usize> {
        // For each column: cells with that look, and cells with another since the first of them.
        let mut counts = Vec::new();
        for row in &self.rows {
            counts.resize(counts.len().max(row.cells.len()), (0, 0));
            for ((_, found), (alike, unlike)) in row.cells.iter().zip(&mut counts) {
                *alike += usize::from(*found == look);
                let is_title = *found == Look::Word && *alike == 0;
                *unlike += usize::from(*found != look && *found != Look::Missing && !is_title);
            }
        }
        let mostly =
            counts.iter().enumerate().filter(|(_, (alike, unlike))| *alike > 0 && alike >= unlike);
        mostly.map(|(column, _)| column).collect()
    }
}
