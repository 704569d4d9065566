//! One table within a file, and the rows in and around it that are no data.

use std::borrow::Cow;
use std::ops::Range;

use super::delimiter::{Delimiter, is_line_break};
use super::dialect::next_line;
use super::labels::{is_label, is_only_label, is_total};
use super::sample::{Row, Sample, Stretch};
use crate::Error;
use crate::dates::cell::{Look, near_miss};
use crate::dates::infer::Header;
use crate::tables::columns::{ColumnName, Columns, FileColumn};
use crate::tables::container::NonDataRows;
use crate::tables::encoding;
use crate::tables::store::Store;

/// Bytes and rows at the end of a table in which footers are looked for.
const TAIL_BYTES: u64 = 8 << 10;
const MOST_FOOTERS: usize = 30;

/// Rows of units and labels under a header.
const MOST_CAPTIONS: usize = 8;

pub struct Section {
    /// Its rows of data, after the header and before any footer.
    pub body: Range<u64>,
    /// The end of its footers.
    pub end: u64,
    /// Which of the file's tables it is part of, from 0. Sections with one header are one table.
    pub table: usize,
    /// With its line break. It is empty without a header.
    pub header: Range<u64>,
    /// The header's names; none without a header.
    pub names: Vec<String>,
    /// The id of the column at each place in a row.
    pub ids: Vec<u32>,
    /// The places that hold dates in its first rows.
    pub dated: Vec<usize>,
    /// The places that hold numbers there.
    numeric: Vec<usize>,
    /// Values in a usual row.
    pub filled: usize,
    /// The rows above its header, and the captions under it.
    pub titles: NonDataRows,
    pub footers: NonDataRows,
}

impl Section {
    /// The table that has the row `header` of `sample`, which was taken at `offset`. Its columns
    /// have no ids until it is [registered](Self::register).
    pub fn new(sample: &Sample<'_>, header: Option<usize>, offset: u64) -> Self {
        let (above, rows) = sample.rows.split_at(header.map_or(0, |header| header + 1));
        let name = |row, column| {
            sample.text(row, column).replace("\"\"", "\"").trim_start_matches('\u{FEFF}').to_owned()
        };
        let names: Vec<String> = above
            .last()
            .map_or(Vec::new(), |row| (0..row.cells.len()).map(|at| name(row, at)).collect());
        let (dated, mut data) = first_dates(sample, rows);
        let width = data.first().map_or(sample.width().0, |row| row.cells.len()).max(names.len());
        data.sort_by_key(|row| row.filled());
        let mut titles = NonDataRows::default();
        above.iter().rev().skip(1).for_each(|row| titles.add(non_data_row(sample, row, offset)));
        let after = |row: &Row| offset + next_line(sample.excerpt.bytes, row.extent.end) as u64;
        let is_numeric = |&place: &usize| {
            let count =
                |looks: &[Look]| data.iter().filter(|row| looks.contains(&row.look(place))).count();
            !dated.contains(&place) && count(&[Look::Number, Look::Digits]) > count(&[Look::Word])
        };
        let start = above.last().map_or(offset, after);
        let mut section = Self {
            body: start..start,
            end: start,
            table: 0,
            header: offset + above.last().map_or(0, |row| row.extent.start as u64)..start,
            names,
            ids: vec![0; width],
            numeric: (0..width).filter(is_numeric).collect(),
            dated,
            filled: data.get(data.len() / 2).map_or(width, |row| row.filled()),
            titles,
            footers: NonDataRows::default(),
        };
        for row in rows.iter().take(if header.is_some() { MOST_CAPTIONS } else { 0 }) {
            if section.is_caption(sample, row) {
                section.titles.add(non_data_row(sample, row, offset));
                section.body = after(row)..after(row);
            } else if row.filled() > 0 {
                break;
            }
        }
        section
    }

    /// Gives its columns their ids, as those of `table`.
    pub fn register(&mut self, table: usize, columns: &Columns) {
        self.table = table;
        self.ids = (0..self.ids.len()).map(|place| self.id(place, columns)).collect();
    }

    /// Whether a row has no date, and labels where the data has numbers, as one of units does.
    /// It is no data if it stands beside a header.
    pub fn is_caption(&self, sample: &Sample<'_>, row: &Row) -> bool {
        let count = |looks: &[Look]| {
            self.numeric.iter().filter(|&&place| looks.contains(&row.look(place))).count()
        };
        let names_format = |&place: &usize| {
            let text = sample.text(row, place);
            text.starts_with(['(', '[']) || Header::new(&text).stated_order.is_some()
        };
        let (labels, numbers) =
            (count(&[Look::Word, Look::Other]), count(&[Look::Number, Look::Digits]));
        // `Ann,,unknown` is data: a row of units has nothing under the columns of text.
        let has_text = || {
            (0..row.cells.len())
                .any(|at| !self.numeric.contains(&at) && row.look(at) != Look::Missing)
        };
        let has_no_date = |&place: &usize| match row.look(place) {
            Look::Missing => {
                !has_text() || self.dated.iter().any(|&at| row.look(at) != Look::Missing)
            }
            Look::Word | Look::Other => {
                let text = sample.text(row, place);
                (!text.starts_with(char::is_numeric) || labels > 1 && numbers == 0)
                    && near_miss(text.as_bytes()).is_none()
            }
            _ => false,
        };
        !self.dated.is_empty()
            && self.dated.iter().all(has_no_date)
            && (labels > 2 * numbers || numbers == 0 && self.dated.iter().any(names_format))
    }

    /// The id of the column at `place`, which rows longer than the first ones may have.
    pub fn id(&self, place: usize, columns: &Columns) -> u32 {
        let name = ColumnName {
            number: Some(place + 1),
            name: self.names.get(place).cloned().unwrap_or_default(),
        };
        columns.id(FileColumn {
            name,
            table: self.table,
            offset: self.body.start,
            is_chosen: false,
        })
    }

    /// Whether a row within the body is a repeated header, a total or a heading.
    pub fn is_non_data(&self, sample: &Sample<'_>, row: &Row) -> bool {
        let texts: Vec<_> = (0..row.cells.len()).map(|place| sample.text(row, place)).collect();
        self.is_unlike_data(&texts) && !self.has_date(sample, row)
    }

    /// Whether a row with these cells is mostly empty, repeats the header or has a total's label.
    pub fn is_unlike_data(&self, texts: &[Cow<'_, str>]) -> bool {
        let Some(first) = texts.iter().position(|text| !text.is_empty()) else { return true };
        let filled = texts.iter().filter(|text| !text.is_empty()).count();
        let in_dates = || {
            let cells = self.dated.iter().filter_map(|&place| Some((place, texts.get(place)?)));
            cells.filter(|(_, text)| !text.is_empty())
        };
        let is_name_or_total = |(place, text): (usize, &Cow<'_, str>)| {
            let is_name =
                |name: &String| super::is_named(text.trim_start_matches('\u{FEFF}'), name);
            self.names.get(place).is_some_and(is_name) || is_total(text)
        };
        // Text where a date belongs may be a bad date, so that needs a stronger sign.
        let is_sparse = match in_dates().next() {
            None => filled * 2 <= self.filled,
            Some((place, _)) => place == first && (filled == 1 || filled * 3 <= self.filled),
        };
        self.filled > 1 && is_sparse
            || is_total(&texts[first]) && (filled < self.filled || is_only_label(&texts[first]))
            || in_dates().any(is_name_or_total)
    }

    /// Whether a row has a date, or a mistyped one, where this table has its dates.
    pub fn has_date(&self, sample: &Sample<'_>, row: &Row) -> bool {
        self.dated.iter().any(|&place| {
            let text = sample.text(row, place);
            let is_total = || is_total(&sample.first_text(row));
            let is_near = || near_miss(text.as_bytes()).is_some();
            match row.look(place) {
                Look::Date | Look::NearDate => true,
                Look::Missing => false,
                Look::Digits | Look::Number => !is_total(),
                Look::Word => is_near() && !is_label(&text),
                Look::Other if text.starts_with(char::is_alphabetic) => {
                    is_near() && !is_label(&text)
                }
                Look::Other => is_near() || !is_total(),
            }
        })
    }

    /// Whether a row that has a date is a title or a footer: it has few values, and a label first.
    pub fn is_labelled(&self, sample: &Sample<'_>, row: &Row) -> bool {
        let first = sample.first_text(row);
        row.cells.len() < self.ids.len() && is_label(&first)
            || row.filled() * 3 <= self.filled && is_label(&first)
            || row.filled() < self.filled && is_only_label(&first)
    }

    /// Ends the body at `end`, or before the footers that stand there.
    pub fn end_at(&mut self, end: u64, store: &Store, delimiter: Delimiter) -> Result<(), Error> {
        (self.body.end, self.end, self.footers) = (end, end, NonDataRows::default());
        let from = end.saturating_sub(TAIL_BYTES).max(self.body.start);
        let tail = store.read(from, (end - from) as usize)?;
        // The rows since the last blank one, which are footers only if it sets them apart.
        let (mut unsure, mut needs_blank) = (NonDataRows::default(), false);
        let mut rest = &tail[..];
        for _ in 0..MOST_FOOTERS {
            rest = rest.strip_suffix(b"\n").unwrap_or(rest);
            rest = rest.strip_suffix(b"\r").unwrap_or(rest);
            let Some(start) = rest.iter().rposition(|&byte| is_line_break(byte)).map(|at| at + 1)
            else {
                break;
            };
            let (raw, offset) = (&rest[start..], from + start as u64);
            rest = &rest[..start];
            // After a line with a lone quote, nothing says whether this one is inside a field.
            if memchr::memchr_iter(b'"', raw).count() % 2 == 1 {
                break;
            }
            let bytes = encoding::masked(raw, store.encoding());
            let sample = Sample::with_rows(
                Stretch { bytes: &bytes, raw, encoding: store.encoding() },
                delimiter,
                1,
            );
            match sample.rows.first().filter(|row| row.filled() > 0) {
                None => needs_blank = false,
                // A row cut short after its id is data, unless a footer stands above it.
                Some(row)
                    if row.filled() == 1
                        && !self.has_date(&sample, row)
                        && sample.first_text(row).parse::<u64>().is_ok() => {}
                Some(row) if self.is_labelled(&sample, row) => {
                    unsure.add(non_data_row(&sample, row, offset))
                }
                // Its date may be in a column that the first rows left empty.
                Some(row) if row.cells.len() == self.ids.len() && row.count(Look::Date) > 0 => {
                    break;
                }
                Some(_) if self.dated.is_empty() => break,
                Some(row) if self.only_lacks_date(&sample, row) => {
                    if row.filled() > 1 && row.cells.len() == self.ids.len() {
                        break;
                    }
                    // One that is short is data too, unless a footer or a blank line stands above it.
                    unsure.add(non_data_row(&sample, row, offset));
                    continue;
                }
                Some(row) if self.is_non_data(&sample, row) => {
                    unsure.add(non_data_row(&sample, row, offset))
                }
                Some(row)
                    if self.has_date(&sample, row)
                        || row.count(Look::Date) > 0
                        || self.is_like_data(row) =>
                {
                    break;
                }
                Some(row) => {
                    unsure.add(non_data_row(&sample, row, offset));
                    needs_blank = true;
                }
            }
            if !needs_blank && unsure.rows > 0 {
                self.footers.add(std::mem::take(&mut unsure));
                self.body.end = offset;
            }
        }
        Ok(())
    }

    /// Whether a row has nothing where its date belongs, and is no total and no sentence.
    fn only_lacks_date(&self, sample: &Sample<'_>, row: &Row) -> bool {
        let first = sample.first_text(row);
        row.cells.len() <= self.ids.len()
            && self.dated.iter().all(|&place| row.look(place) == Look::Missing)
            && (row.look(0) != Look::Missing || row.count(Look::Word) > 0)
            && !is_only_label(&first)
            && !(is_total(&first) && row.filled() * 2 <= self.filled)
            && (row.filled() > 1 || first.split_whitespace().count() <= 3)
    }

    fn is_like_data(&self, row: &Row) -> bool {
        let has_no_dates = self.dated.iter().all(|&place| row.look(place) == Look::Missing);
        row.cells.len() == self.ids.len() && (row.filled() >= self.filled || has_no_dates)
    }
}

/// The places of the dates in the first stretch of `rows` that has any, and its rows with dates.
pub fn first_dates<'r>(sample: &Sample<'_>, rows: &'r [Row]) -> (Vec<usize>, Vec<&'r Row>) {
    let Some(look) = sample.date_look() else { return Default::default() };
    let from_first = rows.iter().skip_while(|row| row.count(look) == 0);
    let data: Vec<&Row> =
        from_first.take_while(|row| row.filled() > 0).filter(|row| row.count(look) > 0).collect();
    let places = 0..data.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let count = |place: usize, looks: &[Look]| {
        data.iter().filter(|row| looks.contains(&row.look(place))).count()
    };
    (
        places
            .filter(|&place| {
                count(place, &[look]) > count(place, &[Look::Word, Look::Number, Look::Other])
            })
            .collect(),
        data,
    )
}

/// `row` as one that is no data, unless it is blank.
fn non_data_row(sample: &Sample<'_>, row: &Row, offset: u64) -> NonDataRows {
    let date = row.columns_of(Look::Date).next();
    match date.or(row.cells.iter().position(|cell| !cell.0.is_empty())) {
        Some(place) => NonDataRows::one(
            offset + row.cells[place].0.start as u64,
            sample.text(row, place).into_owned(),
            date.is_some(),
        ),
        None => NonDataRows::default(),
    }
}
