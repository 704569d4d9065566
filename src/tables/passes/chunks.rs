//! Cuts a table into chunks, and works through them on several threads.

use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::report::{Code, size};
use crate::tables::container::{CHUNK_BYTES, Cell, CellList, Chunk, Container, Malformed, Pointer};
use crate::tables::encoding;
use crate::tables::table::Table;
use crate::threads::{MOST_THREADS, lock, on_threads};
use crate::{Error, limits};

const MOST_COLUMNS_OF_THREADS: usize = 16_000;

/// One thread's part in a pass.
pub trait Worker<'a>: Send {
    /// Where the cells of its next chunk go.
    fn cells(&mut self) -> &mut CellList<'a>;

    /// Deals with the cells, which are those of `chunk`.
    fn work(&mut self, chunk: Chunk<'_>) -> Result<(), Error>;
}

/// Takes what a worker has made of its last chunk. It is called in the file's order.
pub type Deliver<'a, W> = &'a mut (dyn FnMut(&mut W) -> Result<(), Error> + Send);

/// Hands out the chunks of the bodies in order.
pub struct ChunkReader<'a> {
    table: &'a Table<'a>,
    /// What is left of each.
    bodies: Vec<Range<u64>>,
    body: usize,
    state: Vec<u8>,
    chunks: u64,
    chunk_bytes: usize,
}

/// A thread's own memory for the chunk that it works on.
#[derive(Default)]
pub struct Buffers {
    raw: Vec<u8>,
    masked: Vec<u8>,
    state: Vec<u8>,
}

impl<'a> ChunkReader<'a> {
    pub fn new(table: &'a Table<'a>, chunk_bytes: usize) -> Self {
        Self {
            table,
            bodies: table.container.bodies(),
            body: 0,
            state: Vec::new(),
            chunks: 0,
            chunk_bytes,
        }
    }

    /// Reads the next chunk. What follows the cut is read again with the one after it.
    pub fn next<'b>(&mut self, buffers: &'b mut Buffers) -> Result<Option<Chunk<'b>>, Malformed> {
        let Table { store, container, progress, .. } = self.table;
        while self.bodies.get(self.body).is_some_and(Range::is_empty) {
            (self.body, self.state) = (self.body + 1, Vec::new());
        }
        let Some(&Range { start: offset, end }) = self.bodies.get(self.body) else {
            return Ok(None);
        };
        let (body, mut wanted) = (self.body, self.chunk_bytes);
        buffers.state.clone_from(&self.state);
        let (length, encoding) = loop {
            buffers.raw.resize((end - offset).min(wanted as u64) as usize, 0);
            buffers.raw.shrink_to(wanted);
            store.read_into(offset, &mut buffers.raw)?;
            // The read may end within a character. What follows the last ASCII byte is read again.
            let whole = match offset + buffers.raw.len() as u64 == end {
                true => buffers.raw.len(),
                false => buffers.raw.iter().rposition(u8::is_ascii).map_or(0, |at| at + 1),
            };
            let encoding = store.settle_encoding(&buffers.raw[..whole]);
            buffers.masked = match encoding::masked(&buffers.raw, encoding) {
                std::borrow::Cow::Owned(masked) => masked,
                std::borrow::Cow::Borrowed(_) => Vec::new(),
            };
            let chunk = buffers.chunk(buffers.raw.len(), offset..end, body, encoding);
            self.state.clone_from(&buffers.state);
            match container.cut(chunk, &mut self.state)? {
                0 if wanted < limits::ROW_BYTES && !chunk.is_last => {
                    wanted = (2 * wanted).min(limits::ROW_BYTES)
                }
                0 => return Err(long_row(offset)),
                length => break (length, encoding),
            }
        };
        self.bodies[body].start += length as u64;
        self.chunks += 1;
        progress(offset + length as u64, store.length());
        let chunk = buffers.chunk(length, offset..end, body, encoding);
        if store.is_encoding_guessed && !buffers.masked.is_empty() {
            check_guessed_encoding(chunk, container.as_ref())?;
        }
        Ok(Some(chunk))
    }
}

impl Buffers {
    /// The first `length` bytes, as a chunk at the start of what is `left` of a body.
    fn chunk(
        &self,
        length: usize,
        left: Range<u64>,
        body: usize,
        encoding: &'static encoding_rs::Encoding,
    ) -> Chunk<'_> {
        let raw = &self.raw[..length];
        let is_last = left.start + length as u64 == left.end;
        Chunk {
            bytes: self.masked.get(..length).unwrap_or(raw),
            raw,
            offset: left.start,
            body,
            is_last,
            state: &self.state,
            encoding,
        }
    }
}

/// Fails if a row lacks a field, and the encoding has made a delimiter in it part of a letter.
fn check_guessed_encoding(chunk: Chunk<'_>, container: &dyn Container) -> Result<(), Malformed> {
    let Chunk { bytes, raw, offset, encoding, .. } = chunk;
    let is_swallowed = |&at: &usize| {
        bytes[at] != raw[at] && container.is_special(raw[at]) && {
            let row = memchr::memrchr2(b'\n', b'\r', &raw[..at]).map_or(0, |end| end + 1) as u32;
            let cell = Cell { column: 0, row, start: row, end: row, is_escaped: false };
            container.is_shifted(chunk, cell)
        }
    };
    let Some(at) = (1..raw.len()).find(is_swallowed) else { return Ok(()) };
    let text =
        format!("the encoding seems to be {}, but then this row lacks a field", encoding.name());
    let error = Error::new(Code::InputEncoding, text)
        .with_help("name the encoding, as in --encoding windows-1252");
    let mark = Pointer::new(offset + at as u64 - 1, 0..1, "a letter, or a sign and a delimiter");
    Err(Malformed { error, marks: vec![mark] })
}

fn long_row(offset: u64) -> Malformed {
    let error = Error::new(
        Code::LimitRow,
        format!("a row is longer than {}", size(limits::ROW_BYTES as u64)),
    )
    .with_help("check that this is the file you meant, and that it kept its line breaks");
    Malformed { error, marks: vec![Pointer::new(offset, 0..1, "it starts here")] }
}

/// What the threads of a pass share.
struct Pass<'a, W> {
    /// `None` once the pass has stopped.
    reader: Mutex<Option<ChunkReader<'a>>>,
    /// The number of the chunk whose turn it is, or `None` once the pass has stopped.
    turn: Mutex<(Option<u64>, Option<Deliver<'a, W>>)>,
    turn_changed: Condvar,
    /// The failure in the earliest chunk, with that chunk's number.
    failure: Mutex<Option<(u64, Malformed)>>,
}

/// Stops a pass when its thread fails or panics, so that no other waits for a turn for ever.
struct StopOnDrop<'p, 'a, W>(&'p Pass<'a, W>);

impl<W> Drop for StopOnDrop<'_, '_, W> {
    fn drop(&mut self) {
        *lock(&self.0.reader) = None;
        lock(&self.0.turn).0 = None;
        self.0.turn_changed.notify_all();
    }
}

impl<'c, W: Worker<'c>> Pass<'_, W> {
    fn run(&self, table: &Table<'_>, worker: &mut W) {
        let stop = StopOnDrop(self);
        let (mut buffers, mut number) = (Buffers::default(), 0);
        loop {
            match self.step(table, worker, &mut buffers, &mut number) {
                Ok(true) => {}
                Ok(false) => return std::mem::forget(stop),
                Err(malformed) => {
                    let mut failure = lock(&self.failure);
                    if failure.as_ref().is_none_or(|(earliest, _)| number < *earliest) {
                        *failure = Some((number, malformed));
                    }
                    return;
                }
            }
        }
    }

    /// Reads a chunk, works on it and delivers it in its turn. Returns whether to go on.
    fn step(
        &self,
        table: &Table<'_>,
        worker: &mut W,
        buffers: &mut Buffers,
        number: &mut u64,
    ) -> Result<bool, Malformed> {
        let next = match &mut *lock(&self.reader) {
            Some(reader) => {
                *number = reader.chunks;
                reader.next(buffers)?
            }
            None => None,
        };
        let Some(chunk) = next else { return Ok(false) };
        worker.cells().clear();
        table.container.split(chunk, &table.columns, worker.cells())?;
        worker.work(chunk)?;
        let is_waiting = |(turn, deliver): &mut (Option<u64>, Option<_>)| {
            deliver.is_some() && turn.is_some_and(|turn| turn != *number)
        };
        let mut guard = self
            .turn_changed
            .wait_while(lock(&self.turn), is_waiting)
            .unwrap_or_else(PoisonError::into_inner);
        if let (Some(turn), Some(deliver)) = &mut *guard {
            deliver(worker)?;
            *turn += 1;
            self.turn_changed.notify_all();
        }
        Ok(true)
    }
}

impl Table<'_> {
    /// Hands every chunk to a worker, and returns the workers.
    pub fn pass<'c, W: Worker<'c>>(
        &self,
        start: impl Fn() -> W + Sync,
        deliver: Option<Deliver<'_, W>>,
    ) -> Result<Vec<W>, Error> {
        let chunks = self.store.length().div_ceil(2 * CHUNK_BYTES as u64);
        let threads = (chunks.min(MOST_THREADS as u64) as usize).clamp(1, self.threads);
        // Each thread holds something for every column.
        let threads = threads.min((MOST_COLUMNS_OF_THREADS / self.columns.count().max(1)).max(1));
        let pass = Pass {
            reader: Mutex::new(Some(ChunkReader::new(self, CHUNK_BYTES))),
            turn: Mutex::new((Some(0), deliver.map(|deliver| deliver as Deliver<'_, W>))),
            turn_changed: Condvar::new(),
            failure: Mutex::new(None),
        };
        let run = || {
            let mut worker = start();
            pass.run(self, &mut worker);
            worker
        };
        let workers = on_threads(threads, run);
        match lock(&pass.failure).take() {
            Some((_, malformed)) => Err(self.located(malformed)),
            None => self.store.check_length().map(|()| workers),
        }
    }
}
