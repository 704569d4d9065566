//! Finds the cells of some whole rows. This is the inner loop of every pass over delimited text.

use std::ops::Range;

use super::delimiter::is_line_break;
use super::even_rows::{self, Rows};
use super::fields::{self, Fields};
use super::section::Section;
use super::{Csv, errors};
use crate::dates::cell::Look;
use crate::limits;
use crate::tables::columns::Columns;
use crate::tables::container::{Cell, CellList, Chunk, MOST_BREAKS, Malformed, Need};

impl Csv {
    pub(super) fn split_rows(
        &self,
        chunk: Chunk<'_>,
        section: &Section,
        columns: &Columns,
        cells: &mut CellList<'_>,
    ) -> Result<(), Malformed> {
        let has_quoted_break = match self.split_even_rows(chunk.bytes, section, cells) {
            Some(has_quoted_break) => has_quoted_break,
            None => {
                cells.clear();
                self.split_any_rows(chunk, section, columns, cells)?
            }
        };
        if has_quoted_break {
            cells.rows_in_field = fields::multiline(chunk.bytes, self.delimiter)
                .find(|field| self.has_rows(&chunk.bytes[field.clone()], section))
                .map(|field| field.start);
        }
        Ok(())
    }

    /// Like [`Self::split_any_rows`], but it gives up at a row that is blank or has another width.
    fn split_even_rows(
        &self,
        bytes: &[u8],
        section: &Section,
        cells: &mut CellList<'_>,
    ) -> Option<bool> {
        let places = |is_needed: fn(Need) -> bool| {
            let all = section.ids.iter().copied().enumerate();
            Vec::from_iter(all.filter(|&(_, id)| is_needed(cells.need(id))))
        };
        let places = [places(|need| need == Need::All), places(|need| need != Need::Nothing)];
        let first_dated = *section.dated.first()?;
        let mut rows = EvenRows { csv: self, bytes, places, first_dated, row_before: 0, cells };
        even_rows::split(bytes, self.delimiter, section.ids.len(), &mut rows)
    }

    /// Returns whether a line break has stood within quotes.
    fn split_any_rows(
        &self,
        chunk: Chunk<'_>,
        section: &Section,
        columns: &Columns,
        cells: &mut CellList<'_>,
    ) -> Result<bool, Malformed> {
        let (bytes, first_dated) = (chunk.bytes, section.dated.first().copied());
        let needs: Vec<Need> = section.ids.iter().map(|&id| cells.need(id)).collect();
        // The ids of the fields that the header lacks.
        let mut more_ids = Vec::new();
        let mut fields = Fields::new(bytes, self.delimiter);
        // The current row's start, and the start of the blank rows just before it.
        let (mut row, mut gap) = (0, None);
        // The start of the row before it, and the place of the last field.
        let (mut row_before, mut last_place) = (0, needs.len() - 1);
        for (place, field) in &mut fields {
            let ended_at = std::mem::replace(&mut last_place, place);
            if place == 0 {
                if ended_at + 1 != needs.len() || first_dated.is_none() {
                    self.note_header(bytes, [row_before, row], cells);
                }
                (row_before, row) = (row, field.start);
                if field.is_empty() || gap.is_some() {
                    gap = self.start_odd_row(bytes, row, gap, section, cells);
                } else {
                    cells.start_row();
                }
            }
            let column = match needs.get(place) {
                Some(&need) if !cells.meets(need) => continue,
                _ if field.is_empty() => continue,
                Some(_) => section.ids[place],
                None if place < limits::TABLE_COLUMNS => {
                    match id_past_header(place, section, columns, &mut more_ids) {
                        id if cells.wants(id) => id,
                        _ => continue,
                    }
                }
                None if self.has_chosen_columns => continue,
                None => return Err(errors::too_many_columns(chunk.offset, field.start)),
            };
            let text = fields::content(bytes, field);
            if Some(place) == first_dated && is_word(&bytes[text.start..], text.len()) {
                self.note_header(bytes, [row_before, row], cells);
            }
            cells.cells.push(cell_at(column, row, text));
        }
        cells.breaks.extend(gap.filter(|_| !chunk.is_last));
        Ok(fields.has_quoted_break())
    }

    /// Has a table looked for at the second of two `rows`, unless a number stands in it. The first
    /// may be its title.
    #[cold]
    fn note_header(&self, bytes: &[u8], rows: [usize; 2], cells: &mut CellList<'_>) {
        if cells.breaks.len() >= MOST_BREAKS {
            return;
        }
        let text = &bytes[rows[1]..];
        let own = Fields::new(text, self.delimiter).zip(0..).take_while(|((at, _), n)| at == n);
        let mut starts = own.map(|((_, field), _)| text[fields::content(text, field)].first());
        if !starts.any(|first| first.is_some_and(u8::is_ascii_digit)) {
            cells.breaks.extend(rows);
        }
    }

    /// Starts a row that may be blank, or that follows the blank rows which start at `gap`.
    /// Returns the start of the blank rows that end with this one.
    #[cold]
    fn start_odd_row(
        &self,
        bytes: &[u8],
        row: usize,
        gap: Option<usize>,
        section: &Section,
        cells: &mut CellList<'_>,
    ) -> Option<usize> {
        // An empty line is a missing cell in a list, but no row of a table.
        if section.ids.len() == 1 || bytes.get(row).is_some_and(|&byte| !is_line_break(byte)) {
            cells.start_row();
        }
        if self.is_blank(&bytes[row..]) {
            return gap.or(Some(row));
        }
        let first_dated = section.dated.first().copied();
        cells.breaks.extend(gap.filter(|_| self.lacks_date(&bytes[row..], first_dated)));
        None
    }

    /// Makes a column of those cells of the header that look like dates.
    pub(super) fn split_header(&self, chunk: Chunk<'_>, column: u32, cells: &mut CellList<'_>) {
        for (_, field) in Fields::new(chunk.bytes, self.delimiter) {
            let text = fields::content(chunk.bytes, field);
            let decoded = chunk.encoding.decode_without_bom_handling(&chunk.raw[text.clone()]).0;
            if matches!(Look::of(decoded.as_bytes()), Look::Date | Look::NearDate | Look::Digits) {
                cells.start_row();
                if cells.wants(column) {
                    cells.cells.push(cell_at(column, text.start, text));
                }
            }
        }
    }

    fn is_blank(&self, row: &[u8]) -> bool {
        row.iter()
            .find(|&&byte| byte != self.delimiter.0 || is_line_break(byte))
            .is_none_or(|&byte| is_line_break(byte))
    }

    /// Whether the first of `rows` lacks a digit at the start of its field at `place`.
    #[cold]
    fn lacks_date(&self, rows: &[u8], place: Option<usize>) -> bool {
        let field = place.and_then(|place| {
            Fields::new(rows, self.delimiter).nth(place).filter(|field| field.0 == place)
        });
        field.is_none_or(|(_, field)| {
            !rows[fields::content(rows, field)].first().is_some_and(u8::is_ascii_digit)
        })
    }

    /// Two stray quotes make one valid field of all between them, with a row's delimiters a line.
    #[cold]
    fn has_rows(&self, field: &[u8], section: &Section) -> bool {
        let count = |byte| memchr::memchr_iter(byte, field).count();
        let delimiters = if section.ids.len() == 1 { 0 } else { count(self.delimiter.0) };
        let is_date = |piece: &[u8]| Look::of(piece) == Look::Date;
        count(b'\n') > 0
            && delimiters == count(b'\n') * (section.ids.len() - 1)
            && field.split(|&byte| self.delimiter.ends_field(byte)).any(is_date)
    }
}

struct EvenRows<'a, 'n> {
    csv: &'a Csv,
    bytes: &'a [u8],
    /// Each place that is needed, with its id: in every row, and in one that is sampled.
    places: [Vec<(usize, u32)>; 2],
    first_dated: usize,
    row_before: usize,
    cells: &'a mut CellList<'n>,
}

impl Rows for EvenRows<'_, '_> {
    #[inline(always)]
    fn add(&mut self, row: usize, ends: &[u32]) -> Option<()> {
        // One that is no longer than its delimiters is blank.
        (*ends.last()? as usize >= row + ends.len()).then_some(())?;
        self.cells.start_row();
        for &(place, column) in &self.places[usize::from(self.cells.meets(Need::Sample))] {
            let start = ends.get(place.wrapping_sub(1)).map_or(row, |&end| end as usize + 1);
            let field = start..ends[place] as usize;
            if !field.is_empty() {
                let text = fields::content(self.bytes, field);
                if place == self.first_dated && is_word(&self.bytes[text.start..], text.len()) {
                    self.csv.note_header(self.bytes, [self.row_before, row], self.cells);
                }
                self.cells.cells.push(cell_at(column, row, text));
            }
        }
        self.row_before = row;
        Some(())
    }
}

/// Whether the first `length` of `bytes` are a word. Where the dates are, that may be the header of
/// another table.
#[inline(always)]
fn is_word(bytes: &[u8], length: usize) -> bool {
    bytes.first().is_some_and(|&byte| byte > b'9')
        && !bytes[..length].iter().any(u8::is_ascii_digit)
}

#[inline(never)]
fn id_past_header(place: usize, section: &Section, columns: &Columns, known: &mut Vec<u32>) -> u32 {
    let unknown = section.ids.len() + known.len()..=place;
    known.extend(unknown.map(|place| section.id(place, columns)));
    known[place - section.ids.len()]
}

#[inline(always)]
fn cell_at(column: u32, row: usize, text: Range<usize>) -> Cell {
    Cell {
        column,
        row: row as u32,
        start: text.start as u32,
        end: text.end as u32,
        is_escaped: false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tables::overrides::{FileSettings, Overrides};
    use crate::tables::store::bytes::Bytes;
    use crate::tables::store::{Store, Unpacking};

    #[test]
    fn even_rows_are_split_as_any_rows_are() {
        let head = Bytes::Memory(b"id,paid,note\n1,25/03/2021,a\n".to_vec().into());
        let store = Store::all(head, None, &Unpacking::default()).unwrap().remove(0);
        let (file, columns) = (FileSettings::default(), Columns::default());
        let overrides =
            Overrides { file: &file, columns: &[], format: None, is_format_for_one: false };
        let csv = Csv::open(&store, &overrides, &columns).ok().unwrap();
        let values = ["", "7", "25/03/2021", " soon ", "\"a,\r\nb\"", "x\"y", " \"q\""];
        let (mut random, mut even) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..400 {
            let line_break = ["\n", "\r\n"][random.usize(..2)];
            let mut text = String::new();
            for _ in 0..random.usize(1..600) {
                let odd = (random.usize(..1000) == 0)
                    .then(|| ["\n", "\r", ",", "a,b\n"][random.usize(..4)]);
                let [a, b, c] = [(); 3].map(|()| values[random.usize(..values.len())]);
                text += &format!("{a},{b},{c}{}{line_break}", odd.unwrap_or_default());
            }
            let (bytes, encoding) = (text.as_bytes(), encoding_rs::UTF_8);
            let chunk = Chunk {
                bytes,
                raw: bytes,
                offset: 0,
                body: 0,
                is_last: false,
                state: &[],
                encoding,
            };
            let needs =
                [(); 3].map(|()| [Need::All, Need::Sample, Need::Nothing][random.usize(..3)]);
            let [mut short, mut general] = [(); 2].map(|()| CellList::new(&needs, Need::All));
            let Some(found) = csv.split_even_rows(bytes, &csv.sections[0], &mut short) else {
                continue;
            };
            let expected = csv.split_any_rows(chunk, &csv.sections[0], &columns, &mut general).ok();
            let all = |list: &CellList<'_>| format!("{:?}", (&list.cells, &list.breaks, list.rows));
            assert_eq!((Some(found), all(&short)), (expected, all(&general)), "{text:?}");
            even += 1;
        }
        assert!((100..400).contains(&even), "{even}");
    }
}
