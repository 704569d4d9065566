//! Logs, chat exports and tables that spaces align. A column is the stamps that stand at one place
//! in their lines.

mod aligned;
mod cache;
mod column;
mod errors;
pub mod follower;
pub mod place;
mod stamp;
mod style;
mod times;
mod typo;
pub mod unflagged;

use std::ops::Range;
use std::sync::Mutex;

use self::cache::StampCache;
use self::column::{AtPlace, StampColumn};
use self::place::Place;
use self::stamp::Finder;
use self::style::Style;
use self::times::{has_time, lines};
use super::columns::{ColumnName, Columns, FileColumn};
use super::container::{Cell, CellList, Chunk, Container, Malformed, NonDataRows, Structure};
use super::head::Head;
use super::overrides::{Kind, Overrides};
use super::store::Store;
use crate::dates::cell::LONGEST;
use crate::dates::infer::GivenFormat;
use crate::threads::lock;
use crate::{Error, limits};

/// Lines of one chunk that are searched for a stamp out of place, as the search is slow.
const MOST_SEARCHES: usize = 4;

/// The name of a log's one column.
const STAMP: &str = "stamp";

pub struct Log {
    body: Range<u64>,
    /// Never empty.
    columns: Vec<StampColumn>,
    format: Option<GivenFormat>,
    /// A thread takes one for each column, and puts them back after its chunk.
    caches: Mutex<Vec<Vec<StampCache>>>,
    /// The first date that is nearly a stamp, but stays.
    near_miss: Mutex<Option<(u64, String)>>,
    unread_time: Option<(u64, String)>,
}

impl Log {
    pub fn open(
        store: &Store,
        head: &Head,
        overrides: &Overrides<'_>,
        columns: &Columns,
    ) -> Result<Self, Malformed> {
        let (start, format) = (head.chunk().offset, overrides.format);
        let styles_of = |head: &Head| -> Vec<(String, Style, bool)> {
            let lines = head.whole_lines();
            let finder = Finder { encoding: lines.encoding, format, edge: None };
            let wants_log = overrides.columns.iter().any(|name| name == STAMP);
            let aligned = if wants_log { Vec::new() } else { aligned::columns(lines, finder) };
            if aligned.is_empty() {
                let style = Style::detect(lines, finder, None);
                return Vec::from_iter(style.map(|style| (STAMP.to_owned(), style, true)));
            }
            let mut all = Vec::from_iter(aligned.into_iter().map(|column| (column, finder)));
            if overrides.is_format_for_one {
                let plain = Finder { format: None, ..finder };
                let mut others = aligned::columns(lines, plain);
                others.retain(|(_, place)| !all.iter().any(|((_, own), _)| own.overlaps(place)));
                all.extend(others.into_iter().map(|column| (column, plain)));
                all.sort_by_key(|((_, place), _)| place.clone());
            }
            let style = |((name, place), finder): ((String, Place), Finder<'_>)| {
                Some((name, Style::detect(lines, finder, Some(&place))?, finder.format.is_some()))
            };
            all.into_iter().filter_map(style).collect()
        };
        let mut styles = styles_of(head);
        if styles.is_empty() {
            styles = styles_of(&Head::read(store, start, limits::ROW_BYTES)?);
        }
        if styles.is_empty() {
            return Err(errors::no_stamp(head.whole_lines(), format));
        }
        let unread_time =
            styles.iter().find(|(_, style, _)| style.leaves_times).map(|(_, style, _)| {
                let offset = start + style.first.start as u64;
                store.read(offset, style.first.len()).map(|date| (offset, store.decode(&date)))
            });
        columns.clear();
        let is_chosen = styles.len() == 1;
        let column = |((name, style, has_format), number)| {
            let name = ColumnName { number: Some(number), name };
            StampColumn {
                id: columns.id(FileColumn { name, table: 0, offset: start, is_chosen }),
                style,
                has_format,
            }
        };
        Ok(Self {
            body: start..store.length(),
            columns: styles.into_iter().zip(1..).map(column).collect(),
            format: format.cloned(),
            caches: Mutex::default(),
            near_miss: Mutex::default(),
            unread_time: unread_time.transpose()?,
        })
    }

    /// Puts the stamps of a line of a log into `found`. Returns a date that is nearly one.
    #[inline]
    fn split_line(
        &self,
        finder: Finder<'_>,
        [bytes, raw]: [&[u8]; 2],
        caches: &mut [StampCache],
        found: &mut Vec<(u32, Range<usize>)>,
    ) -> Option<Range<usize>> {
        let mut missed = None;
        for (column, cache) in self.columns.iter().zip(caches) {
            for place in &column.style.places {
                let Some(at) = place.in_line(bytes) else { continue };
                let rest = at..at + place.reach(&bytes[at..]);
                match column.at_start(finder, &bytes[rest.clone()], &raw[rest], cache) {
                    AtPlace::Stamp(length) if found.last().is_none_or(|last| last.1.end <= at) => {
                        found.push((column.id, at..at + length));
                        break;
                    }
                    AtPlace::OtherDate(date) => missed = Some(at + date.start..at + date.end),
                    _ => {}
                }
            }
        }
        missed.filter(|_| found.len() < self.columns.len())
    }

    /// The same for a line of a table in which a column has no stamp. A long field may have
    /// pushed the dates aside, and then they go by their order.
    fn split_shifted_line(
        &self,
        finder: Finder<'_>,
        [bytes, raw]: [&[u8]; 2],
        caches: &mut [StampCache],
        found: &mut Vec<(u32, Range<usize>)>,
    ) -> Option<Range<usize>> {
        let dates = aligned::dates(finder, bytes, raw);
        let has_gap =
            || self.columns.iter().any(|column| column.style.places[0].in_line(bytes).is_none());
        if dates.len() == self.columns.len() && !has_gap() {
            found.clear();
            for ((column, cache), date) in self.columns.iter().zip(caches).zip(&dates) {
                let rest = date.start..date.start + place::field(&bytes[date.start..]);
                if let AtPlace::Stamp(length) =
                    column.at_start(finder, &bytes[rest.clone()], &raw[rest], cache)
                {
                    found.push((column.id, date.start..date.end.min(date.start + length)));
                }
            }
        }
        dates.into_iter().find(|date| found.iter().all(|(_, own)| own.start != date.start))
    }

    fn note_near_miss(&self, chunk: Chunk<'_>, date: Range<usize>) {
        let text = chunk.encoding.decode_without_bom_handling(&chunk.raw[date.clone()]).0;
        let (own, first) = (chunk.offset + date.start as u64, &mut *lock(&self.near_miss));
        if first.as_ref().is_none_or(|(offset, _)| own < *offset) {
            *first = Some((own, text.into_owned()));
        }
    }
}

impl Container for Log {
    fn structure(&self) -> Structure {
        let near_miss = lock(&self.near_miss).clone();
        let non_data = near_miss.map(|(offset, text)| NonDataRows::one(offset, text, true));
        Structure {
            kind: Kind::Text,
            non_data: non_data.unwrap_or_default(),
            unread_time: self.unread_time.clone(),
            ..Structure::default()
        }
    }

    fn bodies(&self) -> Vec<Range<u64>> {
        vec![self.body.clone()]
    }

    fn cut(&self, chunk: Chunk<'_>, _: &mut Vec<u8>) -> Result<usize, Malformed> {
        let whole = || memchr::memrchr2(b'\n', b'\r', chunk.bytes).map_or(0, |at| at + 1);
        Ok(if chunk.is_last { chunk.bytes.len() } else { whole() })
    }

    fn split(
        &self,
        chunk: Chunk<'_>,
        _: &Columns,
        cells: &mut CellList<'_>,
    ) -> Result<(), Malformed> {
        let finder = Finder { encoding: chunk.encoding, format: self.format.as_ref(), edge: None };
        let mut caches = lock(&self.caches).pop().unwrap_or_default();
        caches.resize_with(self.columns.len(), StampCache::default);
        let is_aligned = matches!(self.columns[0].style.places[0], Place::Under(..));
        let is_noted = lock(&self.near_miss).as_ref().is_some_and(|miss| miss.0 < chunk.offset);
        let (mut searches, mut near_miss) = (if is_noted { 0 } else { MOST_SEARCHES }, None);
        let mut found = Vec::new();
        for line in lines(chunk.bytes) {
            cells.start_row();
            let both @ [bytes, raw] = [chunk.bytes, chunk.raw].map(|text| &text[line.clone()]);
            let mut missed = self.split_line(finder, both, &mut caches, &mut found);
            if found.len() < self.columns.len() {
                if is_aligned {
                    missed =
                        self.split_shifted_line(finder, both, &mut caches, &mut found).or(missed);
                } else if missed.is_none()
                    && searches > 0
                    && (self.format.is_some() || has_time(bytes))
                {
                    (searches, missed) =
                        (searches - 1, self.columns[0].out_of_place(finder, bytes, raw));
                }
            }
            for (column, stamp) in found.drain(..) {
                let row = line.start as u32;
                let (start, end) = (row + stamp.start as u32, row + stamp.end as u32);
                if cells.wants(column) {
                    cells.cells.push(Cell { column, row, start, end, is_escaped: false });
                }
            }
            near_miss = near_miss.or(missed.map(|at| line.start + at.start..line.start + at.end));
        }
        near_miss.into_iter().for_each(|date| self.note_near_miss(chunk, date));
        lock(&self.caches).push(caches);
        Ok(())
    }

    fn is_in_odd_row(&self, store: &Store, offset: u64) -> Result<bool, Error> {
        let [column] = &self.columns[..] else { return Ok(false) };
        let finder =
            Finder { encoding: store.encoding(), format: self.format.as_ref(), edge: None };
        let stamp = column.finder(finder).at_start(&store.read(offset, LONGEST)?);
        Ok(stamp.is_some_and(|stamp| stamp.precision != column.style.precision))
    }
}
