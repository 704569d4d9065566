//! Answers whole records on several threads. Any doubt leaves them to be read one by one.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, PoisonError};

use super::Lines;
use super::records::{Records, Step};
use crate::threads::{lock, on_threads};

/// Each takes about a millisecond, so that the threads end together.
pub const PIECE_BYTES: usize = 16 << 10;

/// Appends a record's answer to a text.
pub type Print<'a, T> = &'a (dyn Fn(&mut Vec<u8>, T) + Sync);

pub type Write<'a> = &'a mut (dyn FnMut(&[u8]) -> io::Result<()> + Send);

/// How much of a text is answered.
#[derive(Clone, Copy, Default)]
pub struct Answered {
    pub bytes: usize,
    pub lines: u64,
    pub records: u64,
    /// Whether it ends before a malformed record, or before one too many.
    pub is_stopped: bool,
}

/// Writes the answers in the order of their pieces.
struct Writer<'a> {
    write: Write<'a>,
    most_records: u64,
    next: usize,
    /// Pieces that are ready before their turn. `None` is one with an error.
    ready: BTreeMap<usize, Option<(Answered, Vec<u8>)>>,
    written: io::Result<Answered>,
}

/// Answers at most `most_records` of `text`, which starts with a record, on a thread for each reader.
pub fn answer<R: Records + Send>(
    mut text: &[u8],
    most_records: u64,
    readers: &mut [R],
    print: Print<'_, R::Record>,
    write: Write<'_>,
) -> io::Result<Answered> {
    let count = text.len().div_ceil(PIECE_BYTES).clamp(1, readers.len());
    let pieces = Mutex::new(std::iter::from_fn(|| next_piece::<R>(&mut text)).enumerate());
    let written = Ok(Answered::default());
    let writer =
        Mutex::new(Writer { write, most_records, next: 0, ready: BTreeMap::new(), written });
    let readers = Mutex::new(readers.iter_mut());
    on_threads(count, || {
        let Some(reader) = lock(&readers).next() else { return };
        for (index, piece) in std::iter::from_fn(|| lock(&pieces).next()) {
            let answers = answer_piece(piece, reader, print);
            lock(&writer).add(index, answers);
        }
    });
    writer.into_inner().unwrap_or_else(PoisonError::into_inner).written
}

/// Takes some whole records from the start of `text`.
fn next_piece<'a, R: Records>(text: &mut &'a [u8]) -> Option<&'a [u8]> {
    let mut piece = &text[..text.len().min(PIECE_BYTES)];
    loop {
        let end = memchr::memrchr(b'\n', piece)?;
        let start = memchr::memrchr2(b'\n', b'\r', piece[..end].trim_ascii_end()).unwrap_or(0);
        if R::ends_record(piece[start..end].trim_ascii()) {
            return text.split_off(..=end);
        }
        piece = &piece[..end];
    }
}

fn answer_piece<R: Records>(
    piece: &[u8],
    reader: &mut R,
    print: Print<'_, R::Record>,
) -> Option<(Answered, Vec<u8>)> {
    let (mut lines, mut text, mut records) =
        (Lines::of(piece), Vec::with_capacity(8 * PIECE_BYTES), 0);
    loop {
        match reader.read(&mut lines, None).ok()? {
            Step::Record(record) => print(&mut text, record.ok()?),
            Step::Unframed(_) => return None,
            Step::End => break,
        }
        records += 1;
    }
    Some((Answered { bytes: piece.len(), lines: lines.count(), records, is_stopped: false }, text))
}

impl Writer<'_> {
    fn add(&mut self, index: usize, answers: Option<(Answered, Vec<u8>)>) {
        self.ready.insert(index, answers);
        while let Some(answers) = self.ready.remove(&self.next) {
            self.next += 1;
            let Ok(all @ Answered { is_stopped: false, .. }) = &mut self.written else { continue };
            let Some((own, text)) =
                answers.filter(|(own, _)| all.records + own.records <= self.most_records)
            else {
                all.is_stopped = true;
                continue;
            };
            (all.bytes, all.lines, all.records) =
                (all.bytes + own.bytes, all.lines + own.lines, all.records + own.records);
            if let Err(cause) = (self.write)(&text) {
                self.written = Err(cause);
            }
        }
    }
}
