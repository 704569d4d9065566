//! A count, then that many records: the frame of all three puzzles' input.

use std::io::{self, Read};

use super::count::{self, Count};
use super::pieces::{self, Print, Write};
pub use super::records::{Records, Step};
use super::{LineBuf, Lines};
use crate::{Error, limits};

/// The records of a stream, and its errors, in order.
///
/// It goes on after a malformed record. Records beyond the count are checked but not yielded.
pub struct Batch<'r, R> {
    records: R,
    /// `None` once the batch has ended.
    lines: Option<Lines<'r>>,
    opening_error: Option<Error>,
    count: Option<Count>,
    found: u64,
    first_extra: LineBuf,
    /// Whether the rest must be read record by record, as it has an error to locate.
    is_serial: bool,
}

impl<'r, R: Records> Batch<'r, R> {
    pub fn open(reader: impl Read + 'r, records: R) -> Self {
        let mut batch = Self {
            records,
            lines: None,
            opening_error: None,
            count: None,
            found: 0,
            first_extra: LineBuf::default(),
            is_serial: false,
        };
        let lines = Lines::open(reader).and_then(|mut lines| {
            batch.opening_error = batch.read_count(&mut lines)?;
            Ok(lines)
        });
        match lines {
            Ok(lines) => batch.lines = Some(lines),
            Err(error) => batch.opening_error = Some(error),
        }
        batch
    }

    /// Reads the count. Returns what is wrong with it, if checking can go on all the same.
    fn read_count(&mut self, lines: &mut Lines<'_>) -> Result<Option<Error>, Error> {
        let line = lines.next_filled()?.ok_or_else(|| count::empty_input(R::EXAMPLE))?;
        let fault = match Count::parse(line) {
            Ok(count) => {
                self.count = Some(count);
                return Ok(None);
            }
            Err(fault) => fault,
        };
        if self.records.starts_record(line) {
            let error = (!R::COUNT_IS_OPTIONAL).then(|| count::missing(line, R::NOUN));
            lines.put_back();
            return Ok(error);
        }
        if !count::is_title(line) {
            return Ok(Some(count::malformed(line, fault, R::NOUN)));
        }
        let title = LineBuf::from(line);
        let goes_on = self.skip_to_count(lines)?;
        let error = count::title(title.as_line(), self.count.as_ref(), R::NOUN);
        if goes_on { Ok(Some(error)) } else { Err(error) }
    }

    /// Passes the rest of a title, so that it makes one error and not one a line.
    ///
    /// Returns whether a count or a record follows soon. If not, this is no batch at all.
    fn skip_to_count(&mut self, lines: &mut Lines<'_>) -> Result<bool, Error> {
        let mut skipped = 0;
        while skipped <= limits::PREAMBLE_BYTES
            && let Some(line) = lines.next_filled()?
        {
            self.count = Count::parse(line).ok();
            if self.count.is_some() {
                return Ok(true);
            }
            if self.records.starts_record(line) {
                lines.put_back();
                return Ok(true);
            }
            skipped += line.text.len() as u64 + 1;
        }
        Ok(false)
    }

    /// Writes the answers of the sound records that have arrived, and never waits for more. Each of
    /// `readers` gets a thread. The iterator goes on after those records.
    pub fn answer_arrived(
        &mut self,
        readers: &mut [R],
        print: Print<'_, R::Record>,
        write: Write<'_>,
    ) -> io::Result<()>
    where
        R: Send,
    {
        let is_sound = self.opening_error.is_none() && !self.is_serial;
        let (Some(lines), Some(count), true) = (&mut self.lines, &self.count, is_sound) else {
            return Ok(());
        };
        let most = count.value().saturating_sub(self.found);
        let answered = pieces::answer(lines.arrived(), most, readers, print, write)?;
        lines.pass(answered.bytes, answered.lines);
        self.found += answered.records;
        // Records that cannot be cut apart, as with CR for a line break, are not tried again and again.
        self.is_serial = answered.is_stopped || lines.arrived().len() > pieces::PIECE_BYTES;
        Ok(())
    }

    /// Whether the next record may not have arrived in full.
    pub fn may_wait(&mut self) -> bool {
        let is_end =
            |line: &[u8]| !line.trim_ascii().is_empty() && R::ends_record(line.trim_ascii());
        let is_complete = self.count.as_ref().is_some_and(|count| self.found >= count.value());
        let arrived = self.lines.as_mut().map_or(&[][..], Lines::arrived);
        // A wrong yes costs only a flush, so a few lines are enough to look at.
        let mut lines = arrived.split_inclusive(|byte| b"\r\n".contains(byte)).take(8);
        is_complete || !lines.any(|line| matches!(line, [.., b'\r' | b'\n']) && is_end(line))
    }

    fn count_mismatch(&self) -> Option<Error> {
        let count = self.count.as_ref().filter(|count| count.value() != self.found)?;
        let first_extra = (self.found > count.value()).then(|| self.first_extra.as_line());
        Some(count.mismatch(R::NOUN, self.found, first_extra))
    }
}

impl<R: Records> Iterator for Batch<'_, R> {
    type Item = Result<R::Record, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let Some(error) = self.opening_error.take() {
            return Some(Err(error));
        }
        loop {
            let promised = self.count.as_ref().map_or(u64::MAX, Count::value);
            let start = (self.found == promised).then_some(&mut self.first_extra);
            let last_error = match self.records.read(self.lines.as_mut()?, start) {
                Ok(Step::Record(record)) => {
                    self.found += 1;
                    if self.found <= promised || record.is_err() {
                        return Some(record);
                    }
                    continue;
                }
                Ok(Step::Unframed(error)) => {
                    self.count = None;
                    return Some(Err(error));
                }
                Ok(Step::End) => self.count_mismatch(),
                Err(error) => Some(error),
            };
            self.lines = None;
            return last_error.map(Err);
        }
    }
}
