//! The passes of `--tidy`: one finds what is no part of the table, and one writes the rest.

use std::any::Any;
use std::ops::Range;

use super::changes::Rewriting;
use super::chunks::Worker;
use crate::Error;
use crate::report::{Class, Code, Message, counted, joined};
use crate::tables::container::{CellList, Chunk, Malformed, Need};
use crate::tables::csv::fields::{self, Fields};
use crate::tables::csv::{Csv, quoting, rows};
use crate::tables::encoding;
use crate::tables::table::Table;

/// Stretches of lines that the remark lists.
const MOST_LISTED: usize = 8;

/// A longer stretch outside the table is not searched for text.
const LONGEST_BLANK: u64 = 4 << 10;

pub struct Tidy<'a> {
    table: &'a Table<'a>,
    csv: &'a Csv,
    rewriting: &'a Rewriting<'a>,
    /// The places in a row that are written.
    places: Vec<usize>,
    /// The rows within the bodies that are no data, in order.
    between: Vec<Range<u64>>,
    empty_columns: usize,
}

/// What a caller who reads the result needs to know.
pub struct Shape {
    pub has_header: bool,
    pub width: usize,
    /// The converted columns, from 0.
    pub dates: Vec<usize>,
}

impl<'a> Tidy<'a> {
    /// Reads every row, and fails if one cannot be written.
    pub fn new(table: &'a Table<'a>, rewriting: &'a Rewriting<'a>) -> Result<Self, Error> {
        let csv: &Csv = (&*table.container as &dyn Any).downcast_ref().ok_or_else(|| {
            Error::new(
                Code::UsageArguments,
                "only delimited text and workbooks have a table to take",
            )
            .with_help("without --tidy, JSON and logs are converted as they are")
        })?;
        csv.check_one_table(&|offset| table.line(offset))?;
        let start = || Surveyor {
            table,
            csv,
            cells: CellList::new(&[], Need::Nothing),
            is_filled: Vec::new(),
            between: Vec::new(),
        };
        let found = table.pass(start, None)?;
        let names = csv.names();
        let width = found.iter().map(|own| own.is_filled.len()).fold(names.len(), usize::max);
        let is_kept = |&place: &usize| {
            names.is_empty()
                || names.get(place).is_some_and(|name| !name.is_empty())
                || found.iter().any(|own| own.is_filled.get(place) == Some(&true))
        };
        let places: Vec<usize> = (0..width).filter(is_kept).collect();
        let mut between: Vec<_> = found.into_iter().flat_map(|own| own.between).collect();
        between.sort_by_key(|row| row.start);
        Ok(Self { table, csv, rewriting, empty_columns: width - places.len(), places, between })
    }

    pub fn shape(&self) -> Shape {
        let index = |number: usize| self.places.binary_search(&(number - 1)).ok();
        let ids = self.rewriting.columns.iter().map(|column| column.id);
        let dates = ids.filter_map(|id| index(self.table.columns.get(id).name.number?)).collect();
        Shape { has_header: !self.csv.names().is_empty(), width: self.places.len(), dates }
    }

    pub fn write(
        &self,
        write: &mut (dyn FnMut(&[u8]) -> Result<(), Error> + Send),
    ) -> Result<(), Error> {
        let (store, header, dates) = (&self.table.store, self.csv.header(), self.shape().dates);
        // A header of dates is a body, and is converted like the others.
        if self.table.container.bodies()[0].start > header.start && !header.is_empty() {
            let raw = store.read(header.start, (header.end - header.start) as usize)?;
            let (encoding, mut line) = (store.encoding(), raw.clone());
            let bytes = &encoding::masked(&raw, encoding);
            let (offset, raw) = (header.start, &raw);
            let chunk = Chunk { bytes, raw, offset, body: 0, is_last: true, state: &[], encoding };
            check_text(chunk).map_err(|fault| self.table.located(fault))?;
            self.tidy(chunk, &[], &mut line);
            write(&line)?;
        }
        let finish =
            |chunk: Chunk<'_>, converted: &mut Vec<u8>| self.tidy(chunk, &dates, converted);
        self.table.convert_bodies(self.rewriting, &finish, &mut |_, bytes| write(bytes))
    }

    /// Replaces the `converted` text of `chunk` with its tidy rows. The `dates` lose their padding.
    fn tidy(&self, chunk: Chunk<'_>, dates: &[usize], converted: &mut Vec<u8>) {
        let masked = encoding::masked(converted, chunk.encoding);
        let mut fields = Fields::new(&masked, self.csv.delimiter).map(|(_, field)| field);
        let (mut out, mut own) = (Vec::with_capacity(converted.len()), Vec::new());
        _ = self.csv.each_row(chunk.bytes, |row| {
            own.clear();
            own.extend(fields.by_ref().take(row.len()));
            let offset = chunk.offset + row[0].start as u64;
            // An empty line is a missing value in a list, but no row of a table.
            let is_blank = self.csv.width() > 1 && row.iter().all(|field| is_empty(chunk, field));
            if !is_blank && self.between.binary_search_by_key(&offset, |row| row.start).is_err() {
                let values = self.places.iter().enumerate().map(|(index, &place)| {
                    let field = own.get(place).cloned().unwrap_or_default();
                    let field = if dates.contains(&index) {
                        fields::content(&masked, field)
                    } else {
                        field
                    };
                    match rows::value(
                        chunk.encoding.decode_without_bom_handling(&converted[field]).0,
                    ) {
                        std::borrow::Cow::Borrowed(text) => text.as_bytes().into(),
                        std::borrow::Cow::Owned(text) => std::borrow::Cow::Owned(text.into_bytes()),
                    }
                });
                quoting::push_record(&mut out, values, b"\n");
            }
            Ok::<(), ()>(())
        });
        *converted = out;
    }

    /// Text is written in UTF-8, so a wrong guess of its encoding would change it.
    pub fn on_encoding(&self) -> Option<Message> {
        let store = &self.table.store;
        (store.is_encoding_guessed && store.encoding() != encoding_rs::UTF_8).then_some(())?;
        let text = format!("the text is read as {}, which is a guess", store.encoding().name());
        let mut message = Message::new(Code::InputEncoding, &text);
        message.set_help(
            "check the letters and signs outside ASCII, and set --encoding if they are wrong",
        );
        message.class = Class::Warning;
        Some(message)
    }

    /// What is left out, unless that is only blank lines.
    pub fn remark(&self) -> Result<Option<Message>, Error> {
        let (store, mut start) = (&self.table.store, 0);
        let mut kept = self.table.container.bodies();
        kept.extend([self.csv.header(), store.length()..store.length()]);
        kept.sort_by_key(|own| (own.start, own.end));
        let mut gaps = self.between.clone();
        for own in kept {
            let (gap, is_long) = (start..own.start, own.start > start + LONGEST_BLANK);
            let is_text = |byte: &u8| {
                !byte.is_ascii_whitespace() && ![b'"', self.csv.delimiter.0].contains(byte)
            };
            let length = gap.end.saturating_sub(start).min(LONGEST_BLANK) as usize;
            gaps.extend((is_long || store.read(start, length)?.iter().any(is_text)).then_some(gap));
            start = own.end;
        }
        gaps.sort_by_key(|gap| gap.start);
        let lines = |gap: &Range<u64>| {
            Ok(match (self.table.line(gap.start)?, self.table.line(gap.end - 1)?) {
                (first, last) if first == last => first.to_string(),
                (first, last) => format!("{first} to {last}"),
            })
        };
        let mut listed =
            gaps.iter().take(MOST_LISTED).map(lines).collect::<Result<Vec<_>, Error>>()?;
        listed.extend(
            (gaps.len() > MOST_LISTED).then(|| format!("{} more", gaps.len() - MOST_LISTED)),
        );
        let noun =
            if matches!(&listed[..], [only] if !only.contains(' ')) { "line" } else { "lines" };
        let parts = [
            (!listed.is_empty()).then(|| format!("{noun} {}", joined(listed, "and"))),
            (self.empty_columns > 0).then(|| counted(self.empty_columns as u64, "empty column")),
        ];
        let text = Vec::from_iter(parts.into_iter().flatten()).join("; ");
        let mut message = Message::new(Code::TableLeftOut, &format!("left out as no data: {text}"));
        if self.csv.undated_tables > 0 {
            let tables = counted(self.csv.undated_tables as u64, "table");
            message.set_help(&format!(
                "those lines have {tables} without dates, which --table can pick"
            ));
            message.class = Class::Warning;
        }
        Ok((!text.is_empty()).then_some(message))
    }
}

fn is_empty(chunk: Chunk<'_>, field: &Range<usize>) -> bool {
    fields::content(chunk.bytes, field.clone()).is_empty()
}

struct Surveyor<'a> {
    table: &'a Table<'a>,
    csv: &'a Csv,
    cells: CellList<'a>,
    /// By place, whether a row of data has a value there.
    is_filled: Vec<bool>,
    between: Vec<Range<u64>>,
}

impl<'a> Worker<'a> for Surveyor<'a> {
    fn cells(&mut self) -> &mut CellList<'a> {
        &mut self.cells
    }

    fn work(&mut self, chunk: Chunk<'_>) -> Result<(), Error> {
        let csv = self.csv;
        let surveyed = csv.each_row(chunk.bytes, |row| {
            let Some(last) = row.iter().rposition(|field| !is_empty(chunk, field)) else {
                return Ok(());
            };
            if csv.is_between_data(chunk, row) {
                let [start, end] = [row[0].start, row[last].end].map(|at| chunk.offset + at as u64);
                self.between.push(start..end);
                return Ok(());
            }
            if last >= csv.width() && !csv.names().is_empty() {
                let error = Error::new(Code::TableLongRow, "a row has more values than the table has columns")
                    .with_help("put quotes around a value that holds the delimiter, or add a name to the header");
                let mark = chunk.mark_text(row[last].clone(), "this has no column");
                return Err(Malformed { error, marks: vec![mark] });
            }
            self.is_filled.resize(self.is_filled.len().max(last + 1), false);
            for (is_filled, field) in self.is_filled.iter_mut().zip(row) {
                *is_filled = *is_filled || !is_empty(chunk, field);
            }
            Ok(())
        });
        surveyed.and_then(|()| check_text(chunk)).map_err(|fault| self.table.located(fault))
    }
}

/// Fails unless the chunk is text in its encoding, as a replacement character would be final.
fn check_text(chunk: Chunk<'_>) -> Result<(), Malformed> {
    let is_text = |bytes: &[u8]| {
        chunk.encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
    };
    if is_text(chunk.raw) {
        return Ok(());
    }
    let sound = chunk.raw.split_inclusive(|&byte| byte == b'\n').take_while(|line| is_text(line));
    let mark = chunk.mark(sound.map(<[u8]>::len).sum(), "in this line");
    let error = Error::new(
        Code::InputEncoding,
        format!("some bytes are no text in {}", chunk.encoding.name()),
    )
    .with_help("name the encoding with --encoding, or correct the line");
    Err(Malformed { error, marks: vec![mark] })
}
