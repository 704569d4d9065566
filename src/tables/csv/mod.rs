//! Delimited text: CSV, TSV, and plain lines.

mod blocks;
pub mod delimiter;
mod dialect;
mod errors;
mod even_rows;
pub mod fields;
mod header;
mod labels;
pub mod quoting;
pub mod rows;
mod sample;
mod section;
mod split;
mod tables;

use std::ops::Range;

use bstr::ByteSlice;

use self::delimiter::Delimiter;
pub(super) use self::dialect::skip_lines;
use self::fields::BadQuote;
pub use self::labels::is_named;
use self::sample::{Sample, Stretch};
use self::section::Section;
use super::columns::{ColumnName, Columns, FileColumn};
use super::container::{Cell, CellList, Chunk, Container, Malformed, Structure};
use super::encoding;
use super::line_index::line_start;
use super::overrides::{Kind, Overrides};
use super::store::{Purpose, Store};
use crate::dates::cell::Look;
use crate::{Error, limits};

pub struct Csv {
    pub delimiter: Delimiter,
    /// Never empty.
    sections: Vec<Section>,
    /// The header and the id of its column, if its own cells are dates.
    header_dates: Option<(Range<u64>, u32)>,
    /// Whether its first rows have a header and one width, or mostly a date in a field of its own.
    pub is_surely_a_table: bool,
    /// Whether the user has named the columns, so that a row may have any number of others.
    has_chosen_columns: bool,
    /// Whether one table is to be read, and the others are still to be found and dropped.
    wants_one_table: bool,
    /// The index of that one, if the user has given it.
    wanted_table: Option<usize>,
    /// How many were dropped unasked, as they have no dates.
    pub undated_tables: usize,
    structure: Structure,
}

impl Csv {
    pub fn open(
        store: &Store,
        overrides: &Overrides<'_>,
        columns: &Columns,
    ) -> Result<Self, Malformed> {
        let (offset, delimiter) = dialect::declared(store, overrides)?;
        let raw = dialect::read_head(store, offset, dialect::HEAD_BYTES)?;
        if raw.trim_ascii().is_empty() && offset + raw.len() as u64 == store.length() {
            return Err(errors::empty(overrides.file.skip.is_some_and(|lines| lines > 0)).into());
        }
        let encoding = store.settle_encoding(&raw);
        let bytes = encoding::masked(&raw, encoding);
        let head = Stretch { bytes: &bytes, raw: &raw, encoding };
        let (sample, start) = dialect::detect(head, delimiter, overrides);
        let delimiter = sample.delimiter;
        let mut section = Section::new(&sample, start.header, offset);
        // Passes start below the header, so they cannot see a quote in it that has swallowed rows.
        let above = &bytes[..(section.body.start - offset) as usize];
        fields::whole_rows(above, delimiter, true)
            .map_err(|quote| errors::bad_quote(quote, offset))?;
        section.end_at(store.length(), store, delimiter)?;

        let header = start.header.map(|header| &sample.rows[header].extent);
        let weak_title = start.weak_title.map(|title| &sample.rows[title]);
        let date_in_title = weak_title.and_then(|row| {
            let place =
                section.dated.iter().copied().find(|&place| row.look(place) == Look::Date)?;
            Some((offset + row.cells[place].0.start as u64, sample.text(row, place).into_owned()))
        });
        let header_dates = header.filter(|_| overrides.file.header_dates);
        let header_dates = header_dates.map(|_| (section.header.clone(), 0));
        let (rows, (width, alike)) =
            (&sample.rows[start.header.map_or(0, |at| at + 1)..], sample.width());
        let filled = rows.iter().filter(|row| row.filled() > 0).count();
        let is_surely_a_table = 2 * rows.iter().filter(|row| row.count(Look::Date) > 0).count()
            >= filled.max(1)
            || width > 1 && section.names.len() >= width && 4 * alike >= 3 * (filled + 1);
        let structure = Structure {
            kind: if store.origin.sheet.is_some() { Kind::Workbook } else { Kind::Csv },
            delimiter: (delimiter != Delimiter::NONE).then_some(delimiter.0),
            width: section.ids.len(),
            header: header.map(|header| offset + header.start as u64),
            title: head.text(0..header.map_or(0, |header| header.start)).into_owned(),
            date_in_title,
            ..Structure::default()
        };
        let has_chosen_columns = !overrides.columns.is_empty();
        let sections = vec![section];
        let mut csv = Self {
            delimiter,
            sections,
            header_dates,
            is_surely_a_table,
            has_chosen_columns,
            wants_one_table: overrides.file.table.is_some()
                || matches!(store.origin.purpose, Purpose::Tidy | Purpose::Values),
            undated_tables: 0,
            wanted_table: overrides.file.table.map(|number| number.get() - 1),
            structure,
        };
        csv.register(columns);
        Ok(csv)
    }

    /// Numbers the tables from the top, and gives all columns their ids anew.
    fn register(&mut self, columns: &Columns) {
        columns.clear();
        let mut tables = foldhash::HashMap::default();
        for section in &mut self.sections {
            let next = tables.len();
            section.register(*tables.entry(section.names.clone()).or_insert(next), columns);
        }
        if let Some((header, id)) = &mut self.header_dates {
            let name = ColumnName { number: None, name: "header".to_owned() };
            *id = columns.id(FileColumn { name, table: 0, offset: header.start, is_chosen: true });
        }
    }

    /// The names in the first table's header; none without one.
    pub fn names(&self) -> &[String] {
        &self.sections[0].names
    }

    pub fn header(&self) -> Range<u64> {
        self.sections[0].header.clone()
    }

    pub fn width(&self) -> usize {
        self.sections[0].ids.len()
    }

    /// Fails if there are several tables. `line` gives the line of an offset.
    pub fn check_one_table(&self, line: &dyn Fn(u64) -> Result<u64, Error>) -> Result<(), Error> {
        let mut starts: Vec<(u64, &[String])> = Vec::new();
        for section in &self.sections {
            if section.table == starts.len() {
                starts.push((line(section.header.start)?, &section.names));
            }
        }
        if starts.len() > 1 { Err(errors::several_tables(&starts)) } else { Ok(()) }
    }

    /// Drops all tables but the wanted one, or else the only one with dates. Their rows are then
    /// copied as titles are.
    fn keep_one_table(&mut self) -> Result<(), Error> {
        let count = self.sections.iter().map(|section| section.table + 1).max().unwrap_or(0);
        let mut dated =
            self.sections.iter().filter(|own| !own.dated.is_empty()).map(|own| own.table);
        let only_dated = dated.next().filter(|&first| dated.all(|other| other == first));
        let Some(index) = self.wanted_table.or(only_dated) else { return Ok(()) };
        self.undated_tables = if self.wanted_table.is_none() { count - 1 } else { 0 };
        if index >= count {
            return Err(errors::no_such_table(count));
        }
        self.sections.retain(|section| section.table == index);
        if index > 0 {
            let (first, structure) = (&self.sections[0], &mut self.structure);
            (structure.header, structure.width) = (Some(first.header.start), first.ids.len());
            structure.date_in_title = None;
            self.header_dates.iter_mut().for_each(|(header, _)| *header = first.header.clone());
        }
        Ok(())
    }

    /// The section of a chunk, unless the chunk is the header.
    fn section(&self, chunk: Chunk<'_>) -> Option<&Section> {
        self.sections.get(chunk.body.checked_sub(self.header_dates.is_some().into())?)
    }
}

impl Container for Csv {
    fn structure(&self) -> Structure {
        let mut structure = self.structure.clone();
        let all = self.sections.iter().flat_map(|section| [&section.titles, &section.footers]);
        all.for_each(|non_data| structure.non_data.add(non_data.clone()));
        structure
    }

    fn bodies(&self) -> Vec<Range<u64>> {
        let header = self.header_dates.iter().map(|(header, _)| header.clone());
        header.chain(self.sections.iter().map(|section| section.body.clone())).collect()
    }

    fn cut(&self, chunk: Chunk<'_>, _: &mut Vec<u8>) -> Result<usize, Malformed> {
        let rows = |is_all| fields::whole_rows(chunk.bytes, self.delimiter, is_all);
        let length = rows(chunk.is_last).map_err(|quote| errors::bad_quote(quote, chunk.offset))?;
        if length == 0
            && chunk.bytes.len() >= limits::ROW_BYTES
            && let Err(BadQuote::Unclosed { open }) = rows(true)
        {
            return Err(errors::long_field(chunk.offset, open));
        }
        Ok(length)
    }

    fn split(
        &self,
        chunk: Chunk<'_>,
        columns: &Columns,
        cells: &mut CellList<'_>,
    ) -> Result<(), Malformed> {
        match (self.section(chunk), &self.header_dates) {
            (Some(section), _) => return self.split_rows(chunk, section, columns, cells),
            (None, Some((_, id))) => self.split_header(chunk, *id, cells),
            (None, None) => {}
        }
        Ok(())
    }

    fn is_special(&self, byte: u8) -> bool {
        byte == b'"' || byte == self.delimiter.0
    }

    fn rewrite(
        &self,
        chunk: Chunk<'_>,
        cell: Cell,
        date: Range<usize>,
        text: Option<&[u8]>,
    ) -> (Range<usize>, Vec<u8>) {
        let text = text.unwrap_or_default();
        let needs_quotes = self.delimiter != Delimiter::NONE
            && encoding::masked(text, chunk.encoding).iter().any(|&byte| self.is_special(byte));
        match fields::unquoted_field(chunk.bytes, cell.range(), self.delimiter) {
            None => (date, text.replace("\"", "\"\"")),
            Some(_) if !needs_quotes => (date, text.to_vec()),
            // A quote after padding is plain text to most readers, so new quotes go around the padding.
            Some(field) => {
                let whole =
                    [&chunk.raw[field.start..date.start], text, &chunk.raw[date.end..field.end]]
                        .concat();
                (field, [&b"\""[..], &whole.replace("\"", "\"\""), b"\""].concat())
            }
        }
    }

    fn is_non_data(&self, chunk: Chunk<'_>, cell: Cell) -> bool {
        let Some(section) = self.section(chunk) else { return false };
        // Every value of every other column comes here, and nearly all leave at once.
        let is_dated =
            section.dated.iter().any(|&place| section.ids.get(place) == Some(&cell.column));
        let is_name = |name: &String| name.as_bytes() == &chunk.raw[cell.range()];
        let place = cell.column as usize;
        let is_header_again = || {
            section.ids.get(place) == Some(&cell.column)
                && section.names.get(place).is_some_and(is_name)
        };
        if !(is_dated || is_header_again()) {
            return false;
        }
        let rest = Stretch::from(chunk).part(cell.row as usize..chunk.bytes.len());
        // A sample parses every cell, which is too slow for a column with many invalid ones.
        section.is_unlike_data(&rest.first_row(self.delimiter)) && {
            let sample = Sample::with_rows(rest, self.delimiter, 1);
            sample.rows.first().is_some_and(|row| !section.has_date(&sample, row))
        }
    }

    fn is_shifted(&self, chunk: Chunk<'_>, cell: Cell) -> bool {
        let row = Stretch::from(chunk).part(cell.row as usize..chunk.bytes.len());
        self.section(chunk)
            .is_some_and(|section| row.first_row(self.delimiter).len() != section.ids.len())
    }

    fn find_tables(
        &mut self,
        store: &Store,
        columns: &Columns,
        breaks: &[u64],
    ) -> Result<bool, Error> {
        let mut breaks = breaks.to_vec();
        // A short table without dates passes for footers, which no pass reads.
        let with_footers =
            self.sections.iter().filter(|own| self.wants_one_table && own.footers.rows > 1);
        breaks.extend(with_footers.map(|own| own.body.end));
        let mut has_changed = tables::find(&mut self.sections, self.delimiter, store, &breaks)?;
        if !has_changed && std::mem::take(&mut self.wants_one_table) {
            let before = self.sections.len();
            self.keep_one_table()?;
            has_changed = self.sections.len() < before;
        }
        if has_changed {
            self.register(columns);
        }
        Ok(has_changed)
    }

    fn is_in_odd_row(&self, store: &Store, offset: u64) -> Result<bool, Error> {
        let Some(section) = self.sections.iter().find(|section| section.body.contains(&offset))
        else {
            return Ok(false);
        };
        let start = line_start(store, offset)?;
        let raw = store.read(start, (offset - start) as usize + (4 << 10))?;
        let bytes = encoding::masked(&raw, store.encoding());
        let sample = Sample::with_rows(
            Stretch { bytes: &bytes, raw: &raw, encoding: store.encoding() },
            self.delimiter,
            1,
        );
        let is_last = start + sample.end() as u64 + 2 >= section.body.end;
        let is_odd = |row: &sample::Row| {
            let has_label = || labels::is_label(&sample.first_text(row));
            row.cells.len() < section.ids.len()
                || is_last && (row.filled() < section.filled || has_label())
        };
        Ok((sample.end() < raw.len() || is_last) && sample.rows.first().is_some_and(is_odd))
    }
}
