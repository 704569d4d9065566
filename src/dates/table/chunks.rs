//! Cuts a table into chunks of whole rows, and works through them on several threads.

use std::ops::{ControlFlow, Range};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use super::fields::{self, BadQuote, Delimiter, Fields};
use super::layout::Layout;
use super::store::Store;
use super::{Place, Progress};
use crate::{Error, limits};

/// Small enough to stay in a core's cache between being read and being written.
pub const CHUNK_BYTES: usize = 256 << 10;

/// Some whole rows.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub bytes: &'a [u8],
    pub delimiter: Delimiter,
    offset: u64,
}

impl<'a> Chunk<'a> {
    #[inline]
    pub fn fields(self) -> Fields<'a> {
        Fields::new(self.bytes, self.delimiter)
    }

    #[inline(always)]
    pub fn content(self, field: Range<usize>) -> Range<usize> {
        fields::content(self.bytes, field)
    }

    /// Whether a field that ends at `end` is the last of its row.
    pub fn ends_row(self, end: usize) -> bool {
        self.bytes.get(end).is_none_or(|&byte| fields::is_line_break(byte))
    }

    pub fn place(self, range: Range<usize>) -> Place {
        Place { offset: self.offset + range.start as u64, length: range.len() }
    }
}

/// What ends a pass early. Wording it needs the table, which a pass has borrowed.
pub enum Stop {
    Failed(Error),
    /// In the text that starts at `offset`.
    Quote {
        quote: BadQuote,
        offset: u64,
    },
    LongRow {
        start: Place,
        open_quote: Option<Place>,
    },
    TooManyColumns(Place),
}

pub struct Reader<'a> {
    store: &'a mut Store,
    delimiter: Delimiter,
    progress: Progress<'a>,
    offset: u64,
    chunks: u64,
}

impl<'a> Reader<'a> {
    pub fn new(store: &'a mut Store, layout: &Layout, progress: Progress<'a>) -> Self {
        Self { store, delimiter: layout.delimiter, progress, offset: layout.body_start, chunks: 0 }
    }

    /// Reads the next chunk into `buffer`, and numbers it. The part of a row at its end is read again.
    fn next<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Option<(u64, Chunk<'b>)>, Stop> {
        let (offset, delimiter) = (self.offset, self.delimiter);
        let left = self.store.length() - offset;
        if left == 0 {
            return self.store.check_length().map(|()| None).map_err(Stop::Failed);
        }
        let place = |at: usize| Place { offset: offset + at as u64, length: 1 };
        let mut wanted = CHUNK_BYTES;
        let length = loop {
            buffer.resize(left.min(wanted as u64) as usize, 0);
            buffer.shrink_to(wanted);
            self.store.read_into(offset, buffer).map_err(Stop::Failed)?;
            match fields::whole_rows(buffer, delimiter, buffer.len() as u64 == left) {
                Err(quote) => return Err(Stop::Quote { quote, offset }),
                Ok(0) if wanted < limits::ROW_BYTES => wanted = (2 * wanted).min(limits::ROW_BYTES),
                Ok(0) => {
                    let open_quote = match fields::whole_rows(buffer, delimiter, true) {
                        Err(BadQuote::Unclosed { open }) => Some(place(open)),
                        _ => None,
                    };
                    return Err(Stop::LongRow { start: place(0), open_quote });
                }
                Ok(length) => break length,
            }
        };
        self.offset += length as u64;
        self.chunks += 1;
        (self.progress)(self.offset, self.store.length());
        Ok(Some((self.chunks - 1, Chunk { bytes: &buffer[..length], offset, delimiter })))
    }
}

pub type Deliver<'a, W> = &'a mut (dyn FnMut(&mut W) -> Result<ControlFlow<()>, Error> + Send);

/// Lets threads deliver their chunks in file order.
struct Turns<'a, W> {
    /// The number of the chunk whose turn it is, or `None` once delivery has stopped.
    next: Mutex<(Option<u64>, Deliver<'a, W>)>,
    changed: Condvar,
}

impl<W> Turns<'_, W> {
    fn take(&self, number: u64, state: &mut W) -> Result<ControlFlow<()>, Error> {
        let waited = self
            .changed
            .wait_while(lock(&self.next), |(next, _)| next.is_some_and(|next| next != number));
        let (next, deliver) = &mut *waited.unwrap_or_else(PoisonError::into_inner);
        let flow = if next.is_some() { deliver(state) } else { Ok(ControlFlow::Break(())) };
        *next = matches!(flow, Ok(ControlFlow::Continue(()))).then_some(number + 1);
        self.changed.notify_all();
        flow
    }
}

/// Each thread reads a chunk, works on it, and delivers it in its turn.
pub fn run<W: Send>(
    reader: Reader<'_>,
    threads: usize,
    start: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, Chunk<'_>) + Sync,
    deliver: Option<Deliver<'_, W>>,
) -> Result<Vec<W>, Stop> {
    let reader = Mutex::new(reader);
    let turns = deliver
        .map(|deliver| Turns { next: Mutex::new((Some(0), deliver)), changed: Condvar::new() });
    // A reader that fails does not move on, so every thread meets the same failure and stops.
    let worker = || {
        let (mut state, mut buffer) = (start(), Vec::new());
        loop {
            let next = lock(&reader).next(&mut buffer)?;
            let Some((number, chunk)) = next else { break };
            work(&mut state, chunk);
            if let Some(turns) = &turns
                && turns.take(number, &mut state).map_err(Stop::Failed)?.is_break()
            {
                break;
            }
        }
        Ok(state)
    };
    thread::scope(|scope| {
        // A thread that cannot start only leaves more work for the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, worker).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let own = worker();
        let others = helpers.into_iter().map(|helper| helper.join().expect("workers do not panic"));
        others.chain([own]).collect()
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
