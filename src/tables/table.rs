//! One open file: its bytes, its container, and the places in it.

use std::sync::Mutex;

use super::columns::Columns;
use super::container::{Container, Malformed, Pointer};
use super::line_index::LineIndex;
use super::open;
use super::overrides::Overrides;
use super::store::Store;
use crate::Error;
use crate::report::{Code, Message};
use crate::threads::lock;

/// Bytes that can stand for one, as `\u0041` does.
const LONGEST_ESCAPE: usize = 6;

/// Told the bytes done and the bytes in all, during each pass.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

pub struct Table<'a> {
    pub store: Store,
    pub container: Box<dyn Container>,
    pub columns: Columns,
    /// How many threads a pass may use.
    pub threads: usize,
    lines: Mutex<LineIndex>,
    pub progress: Progress<'a>,
}

impl<'a> Table<'a> {
    pub fn open(
        store: Store,
        overrides: &Overrides<'_>,
        threads: usize,
        progress: Progress<'a>,
    ) -> Result<Self, Error> {
        let (columns, lines) = (Columns::default(), Mutex::new(LineIndex::new(store.length())));
        match open::container(&store, overrides, &columns) {
            Ok(container) => Ok(Self { store, container, columns, threads, lines, progress }),
            Err(malformed) => Err(located(&store, &lines, malformed)),
        }
    }

    /// One for a file, or for each sheet that has more than blanks. There is at least one.
    pub fn open_all(
        stores: Vec<Store>,
        overrides: &Overrides<'_>,
        threads: usize,
        progress: Progress<'a>,
    ) -> Result<Vec<Self>, Error> {
        let is_empty = |own: &Result<Self, Error>| {
            own.as_ref().is_err_and(|why| why.kind() == Code::InputEmpty)
        };
        let opened =
            stores.into_iter().map(|store| Self::open(store, overrides, threads, progress));
        let (empty, others): (Vec<_>, Vec<_>) = opened.partition(is_empty);
        if others.is_empty() { empty } else { others }.into_iter().collect()
    }

    /// The number of the line that `offset` is on.
    pub fn line(&self, offset: u64) -> Result<u64, Error> {
        lock(&self.lines).line_number(&self.store, offset)
    }

    /// Where the line with this number starts.
    pub fn offset_of_line(&self, number: u64) -> Result<u64, Error> {
        let (mut low, mut high) = (0, self.store.length());
        while low < high {
            let middle = low + (high - low) / 2;
            if self.line(middle)? < number { low = middle + 1 } else { high = middle }
        }
        let text = format!("there is no line {number} to switch at");
        Some(low)
            .filter(|&low| low < self.store.length())
            .ok_or(Error::new(Code::UsageArguments, text))
    }

    /// Makes `message` show these marks on cells. The first is the fault itself.
    pub fn point_at(&self, message: &mut Message, marks: &[Pointer]) -> Result<(), Error> {
        let written = |Pointer { offset, span, message }: &Pointer| {
            let text = self.store.read(*offset, span.end * LONGEST_ESCAPE).unwrap_or_default();
            let text = self.store.decode(&text);
            let at = |length| self.container.written_length(text.as_bytes(), length);
            Pointer::new(*offset, at(span.start)..at(span.end), message)
        };
        let marks: Vec<_> = marks.iter().map(written).collect();
        lock(&self.lines).point_at(&self.store, message, &marks)
    }

    pub fn located(&self, malformed: Malformed) -> Error {
        located(&self.store, &self.lines, malformed)
    }
}

fn located(
    store: &Store,
    lines: &Mutex<LineIndex>,
    Malformed { error, marks }: Malformed,
) -> Error {
    if marks.is_empty() {
        return error;
    }
    let mut message = error.as_ref().clone();
    // Running text and markup have quotes that are out of place in a table.
    if message.code == Code::TableUnclosedQuote
        && let Some(advice) = open::other_kind(store, None)
    {
        message.set_help(&format!("{advice}\nif it is a table, close the quote"));
    }
    lock(lines).point_at(store, &mut message, &marks).err().unwrap_or_else(|| message.into())
}
