//! Logs and chat exports. The one column is the stamp that stands at the same place in its lines.

mod cache;
mod errors;
pub mod follower;
pub mod place;
mod stamp;
mod style;
mod times;
mod typo;
pub mod unflagged;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;

use self::cache::StampCache;
use self::follower::Follower;
use self::stamp::{Certainty, Ending, Finder, Precision, Stamp};
use self::style::Style;
use self::times::{has_time, lines};
use super::columns::{ColumnName, Columns, FileColumn};
use super::container::{Cell, CellList, Chunk, Container, Malformed, NonDataRows, Structure};
use super::head::Head;
use super::overrides::Kind;
use super::parallel::lock;
use super::store::Store;
use crate::dates::cell::LONGEST;
use crate::dates::infer::GivenFormat;
use crate::{Error, limits};

/// Lines of one chunk that are searched for a stamp out of place, as the search is slow.
const MOST_SEARCHES: usize = 4;

pub struct Log {
    body: Range<u64>,
    column: u32,
    style: Style,
    format: Option<GivenFormat>,
    /// A thread takes one for each chunk, and puts it back.
    caches: Mutex<Vec<StampCache>>,
    /// The first date that is nearly a stamp, but stays.
    near_miss: Mutex<Option<(u64, String)>>,
}

/// What stands at the stamps' place in a line.
enum AtPlace {
    /// Its length. It may be mistyped.
    Stamp(usize),
    /// A date that is not placed, written or followed as the stamps are.
    OtherDate(Range<usize>),
    Nothing,
}

impl Log {
    pub fn open(
        store: &Store,
        head: &Head,
        format: Option<&GivenFormat>,
        columns: &Columns,
    ) -> Result<Self, Malformed> {
        let start = head.chunk().offset;
        let style_of = |head: &Head| {
            let lines = head.whole_lines();
            Style::detect(lines, Finder { encoding: lines.encoding, format, edge: None })
        };
        let style = match style_of(head) {
            Some(style) => style,
            None => style_of(&Head::read(store, start, limits::ROW_BYTES)?)
                .ok_or_else(|| errors::no_stamp(head.whole_lines(), format))?,
        };
        let name = ColumnName { number: Some(1), name: "stamp".to_owned() };
        Ok(Self {
            body: start..store.length(),
            column: columns.id(FileColumn { name, table: 0, offset: start, is_chosen: true }),
            style,
            format: format.cloned(),
            caches: Mutex::default(),
            near_miss: Mutex::default(),
        })
    }

    /// `bytes` and `raw` are the rest of a line, as a chunk has them.
    fn find(
        &self,
        finder: Finder<'_>,
        bytes: &[u8],
        raw: &[u8],
        cache: &mut StampCache,
    ) -> AtPlace {
        let style = &self.style;
        let mistyped = || {
            let may_end = |end: usize| Follower::of(&bytes[end..]).fits(style.edge.follower);
            let near = style.outlines.iter().filter_map(|outline| outline.nearest(bytes, may_end));
            near.min_by_key(|&(edits, length)| (edits, Reverse(length))).map(|(_, length)| length)
        };
        let Some(stamp) = finder.at_start(raw) else {
            // A sound stamp after one word more is out of place, and has no typo.
            let Some(length) = mistyped() else { return AtPlace::Nothing };
            let is_shifted = |&(at, stamp): &(usize, Stamp)| {
                at + stamp.length == length && stamp.precision >= style.precision
            };
            let shifted = finder.in_line(&bytes[..length], &raw[..length]).filter(is_shifted);
            return shifted
                .map_or(AtPlace::Stamp(length), |(at, _)| AtPlace::OtherDate(at..length));
        };
        // `09:00:01 PM: suspend` among stamps without `PM` may be either time.
        if stamp.ending == Ending::Meridiem && stamp.ending > style.edge.allowed(stamp.follower) {
            return AtPlace::OtherDate(0..stamp.length);
        }
        let is_clear = stamp.certainty == Certainty::Clear;
        let has_time = stamp.precision > Precision::Day;
        let fits = stamp.follower.fits(style.edge.follower)
            && if style.precision > Precision::Day { has_time } else { is_clear };
        if fits && stamp.precision >= style.precision {
            // A word for the half of the day may follow where most stamps have one.
            let may_go_on =
                stamp.ending < Ending::Meridiem && style.edge.ending >= Ending::Meridiem;
            if self.format.is_none() && !may_go_on {
                cache.add(raw, stamp);
            }
            return AtPlace::Stamp(stamp.length);
        }
        // The grammar may have stopped short at a typo.
        match mistyped().filter(|&length| length >= stamp.length) {
            Some(length) => AtPlace::Stamp(length),
            None if fits => AtPlace::Stamp(stamp.length),
            None if is_clear => AtPlace::OtherDate(0..stamp.length),
            None => AtPlace::Nothing,
        }
    }

    /// A stamp like the others, anywhere in a line that has none at their place.
    fn out_of_place(&self, finder: Finder<'_>, bytes: &[u8], raw: &[u8]) -> Option<Range<usize>> {
        let (at, stamp) = finder.in_line(bytes, raw)?;
        (stamp.precision >= self.style.precision && stamp.follower.fits(self.style.edge.follower))
            .then_some(at..at + stamp.length)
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
        let (format, edge) = (self.format.as_ref(), Some(self.style.edge));
        let finder = Finder { encoding: chunk.encoding, format, edge };
        let mut cache = lock(&self.caches).pop().unwrap_or_default();
        let is_noted = lock(&self.near_miss).as_ref().is_some_and(|miss| miss.0 < chunk.offset);
        let (mut searches, mut near_miss) = (if is_noted { 0 } else { MOST_SEARCHES }, None);
        'lines: for line in lines(chunk.bytes) {
            cells.start_row();
            let (bytes, raw) = (&chunk.bytes[line.clone()], &chunk.raw[line.clone()]);
            let mut missed = None;
            for at in self.style.places.iter().filter_map(|place| place.in_line(bytes)) {
                let found = match cache.find(&raw[at..], self.style.edge.follower) {
                    Some(length) => AtPlace::Stamp(length),
                    None => self.find(finder, &bytes[at..], &raw[at..], &mut cache),
                };
                match found {
                    AtPlace::Stamp(length) => {
                        let (column, row) = (self.column, line.start as u32);
                        let (start, end) = (row + at as u32, row + (at + length) as u32);
                        if cells.wants(column) {
                            cells.cells.push(Cell { column, row, start, end, is_escaped: false });
                        }
                        continue 'lines;
                    }
                    AtPlace::OtherDate(date) => missed = Some(at + date.start..at + date.end),
                    AtPlace::Nothing => {}
                }
            }
            if missed.is_none() && searches > 0 && (format.is_some() || has_time(bytes)) {
                (searches, missed) = (searches - 1, self.out_of_place(finder, bytes, raw));
            }
            near_miss = near_miss.or(missed.map(|at| line.start + at.start..line.start + at.end));
        }
        near_miss.into_iter().for_each(|date| self.note_near_miss(chunk, date));
        lock(&self.caches).push(cache);
        Ok(())
    }

    fn is_in_odd_row(&self, store: &Store, offset: u64) -> Result<bool, Error> {
        let (format, edge) = (self.format.as_ref(), Some(self.style.edge));
        let finder = Finder { encoding: store.encoding(), format, edge };
        let stamp = finder.at_start(&store.read(offset, LONGEST)?);
        Ok(stamp.is_some_and(|stamp| stamp.precision != self.style.precision))
    }
}
