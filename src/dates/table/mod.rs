//! Delimited text, read as bytes so that whatever is not converted can come out unchanged.
//!
//! A table knows nothing of proofs. It finds rows and fields, and hands them out in chunks.

mod chunks;
mod errors;
pub mod fields;
mod header;
pub mod layout;
mod names;
mod places;
mod sample;
pub mod store;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

pub use self::chunks::Chunk;
use self::fields::Fields;
pub use self::header::MOST_TITLE_ROWS;
use self::layout::{Layout, Overrides};
pub use self::places::Place;
use self::places::Places;
use self::store::Store;
use crate::source::{LineBuf, Span};
use crate::{Error, limits};

/// Each thread holds a few megabytes, and reading and writing are serial: more would not pay.
const MOST_THREADS: usize = 8;

/// Told the bytes done and the bytes in all, during each pass.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub struct Table<'a> {
    pub layout: Layout,
    store: Store,
    places: Places,
    progress: Progress<'a>,
}

impl<'a> Table<'a> {
    pub fn open(
        mut store: Store,
        overrides: &Overrides,
        progress: Progress<'a>,
    ) -> Result<Self, Error> {
        let layout = Layout::detect(&mut store, overrides)?;
        let mut table = Self { layout, places: Places::new(store.length()), store, progress };
        table.check_title_quotes()?;
        Ok(table)
    }

    /// Passes start below the header, so they cannot see a quote in it that has swallowed rows.
    fn check_title_quotes(&mut self) -> Result<(), Error> {
        let Layout { table_start, body_start, delimiter, .. } = self.layout;
        let titles = self.store.read(table_start, (body_start - table_start) as usize)?;
        match fields::whole_rows(&titles, delimiter, true) {
            Ok(_) => Ok(()),
            Err(quote) => {
                Err(errors::word(self, chunks::Stop::Quote { quote, offset: table_start }))
            }
        }
    }

    pub fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    /// Hands every row below the header to `work`, on several threads, and returns their states.
    pub fn gather<W: Send>(
        &mut self,
        start: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, Chunk<'_>) + Sync,
    ) -> Result<Vec<W>, Error> {
        self.pass(start, work, None)
    }

    /// Like [`Self::gather`], and after each chunk hands its state to `deliver`, in file order.
    pub fn stream<W: Send>(
        &mut self,
        start: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, Chunk<'_>) + Sync,
        mut deliver: impl FnMut(&mut W) -> Result<ControlFlow<()>, Error> + Send,
    ) -> Result<(), Error> {
        self.pass(start, work, Some(&mut deliver)).map(drop)
    }

    fn pass<W: Send>(
        &mut self,
        start: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, Chunk<'_>) + Sync,
        deliver: Option<chunks::Deliver<'_, W>>,
    ) -> Result<Vec<W>, Error> {
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let chunks = self.store.length().div_ceil(chunks::CHUNK_BYTES as u64);
        let threads = (chunks.min(MOST_THREADS as u64) as usize).clamp(1, cores);
        let reader = chunks::Reader::new(&mut self.store, &self.layout, self.progress);
        chunks::run(reader, threads, start, work, deliver).map_err(|stop| errors::word(self, stop))
    }

    pub fn header_line(&mut self) -> Result<Option<u64>, Error> {
        let place = self.layout.header.as_ref().map(|header| header.place);
        place.map(|place| self.places.line_number(&mut self.store, place.offset)).transpose()
    }

    /// The line that `place` is on, and the text there.
    pub fn cell_at(&mut self, place: Place) -> Result<(u64, Vec<u8>), Error> {
        let line = self.places.line_number(&mut self.store, place.offset)?;
        Ok((line, self.store.read(place.offset, place.length.min(limits::LINE_BYTES))?))
    }

    /// Enough of the line that `place` is on for an excerpt, and the span of `place` in it.
    fn line_at(&mut self, place: Place) -> Result<(LineBuf, Span), Error> {
        self.places.line(&mut self.store, place)
    }

    /// Whether the row of the cell at `place`, in `column`, has fewer fields than is usual.
    pub fn is_in_short_row(&mut self, place: Place, column: usize) -> Result<bool, Error> {
        const LOOK_AHEAD: usize = 4 << 10;
        let rest = self.store.read(place.offset + place.length as u64, LOOK_AHEAD)?;
        // The cell's closing quote would seem to open a field.
        let rest = rest.strip_prefix(b"\"").unwrap_or(&rest);
        let fields = Fields::new(rest, self.layout.delimiter).enumerate();
        let last = fields.take_while(|(index, (column, _))| index == column).last();
        let (more, end) = last.map_or((0, 0), |(more, (_, field))| (more, field.end));
        Ok(end + 1 < LOOK_AHEAD && column + 1 + more < self.layout.width)
    }

    /// The error for a row with more than [`limits::TABLE_COLUMNS`] fields.
    pub fn too_many_columns(&mut self, place: Place) -> Error {
        errors::word(self, chunks::Stop::TooManyColumns(place))
    }
}
