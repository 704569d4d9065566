//! Reads a stream as clean lines, however the file was saved.

use std::io::{Cursor, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytes;

use super::encoding::{self, Encoding};
use super::{Line, Span};
use crate::report::{Code, size};
use crate::{Error, limits};

/// Enough to give several threads some work.
const BLOCK_BYTES: usize = 256 << 10;

/// The lines of a stream, in UTF-8, in memory that grows only with the longest line.
///
/// LF, CRLF and CR all end a line. Trailing spaces are dropped, and each no-break space becomes
/// one plain space, so no column moves.
pub struct Lines<'r> {
    reader: Box<dyn Read + 'r>,
    buffer: Vec<u8>,
    unread: Range<usize>,
    current: Range<usize>,
    number: u64,
    /// Whether the buffer is all ASCII, which spares each line the search for no-break spaces.
    all_ascii: bool,
    after_carriage_return: bool,
    put_back: bool,
    ended: bool,
}

impl<'r> Lines<'r> {
    /// Starts to read, and refuses what is not text.
    pub fn open(mut reader: impl Read + 'r) -> Result<Self, Error> {
        let head = encoding::read_head(&mut reader).map_err(Error::reading)?;
        let encoding = encoding::sniff(&head)?;
        let mut head = Cursor::new(head);
        let reader: Box<dyn Read> = match encoding {
            Encoding::Utf16Le | Encoding::Utf16Be => {
                Box::new(DecodeReaderBytes::new(head.chain(reader)))
            }
            Encoding::Unmarked | Encoding::Utf8 => {
                head.set_position(encoding.byte_order_mark().len() as u64);
                Box::new(head.chain(reader))
            }
        };
        Ok(Self::new(reader, Vec::new()))
    }

    /// The lines of a text that [`Self::arrived`] gave.
    pub fn of(text: &[u8]) -> Self {
        Self { ended: true, ..Self::new(Box::new(std::io::empty()), text.to_vec()) }
    }

    fn new(reader: Box<dyn Read + 'r>, buffer: Vec<u8>) -> Self {
        Self {
            reader,
            unread: 0..buffer.len(),
            all_ascii: buffer.is_ascii(),
            buffer,
            current: 0..0,
            number: 0,
            after_carriage_return: false,
            put_back: false,
            ended: false,
        }
    }

    /// How many have been returned or passed.
    pub fn count(&self) -> u64 {
        self.number
    }

    /// What follows the last line, as far as it has been read from the stream.
    pub fn arrived(&mut self) -> &[u8] {
        if self.after_carriage_return && self.buffer[self.unread.clone()].starts_with(b"\n") {
            (self.after_carriage_return, self.unread.start) = (false, self.unread.start + 1);
        }
        if self.put_back { &[] } else { &self.buffer[self.unread.clone()] }
    }

    /// Passes over the start of what has [arrived](Self::arrived), which is so many whole lines.
    pub fn pass(&mut self, bytes: usize, lines: u64) {
        self.after_carriage_return &= bytes == 0;
        (self.unread.start, self.number) = (self.unread.start + bytes, self.number + lines);
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, Error> {
        Ok(self.advance()?.then(|| self.current()))
    }

    /// The next line that is not blank.
    #[inline]
    pub fn next_filled(&mut self) -> Result<Option<Line<'_>>, Error> {
        while self.advance()? {
            if !self.current.is_empty() {
                return Ok(Some(self.current()));
            }
        }
        Ok(None)
    }

    /// Skips the rest of a faulty record, up to the line that `is_end`. Returns whether that came
    /// soon. If not, the input is something else altogether, and not worth reading on.
    pub fn skip_to(&mut self, is_end: impl Fn(Line<'_>) -> bool) -> Result<bool, Error> {
        let mut skipped = 0;
        while skipped <= limits::PREAMBLE_BYTES {
            let Some(line) = self.next()? else { return Ok(true) };
            if is_end(line) {
                self.put_back();
                return Ok(true);
            }
            skipped += line.text.len() as u64 + 1;
        }
        Ok(false)
    }

    /// Makes the next call return the line that the last call returned.
    pub fn put_back(&mut self) {
        self.put_back = true;
    }

    #[inline]
    fn current(&self) -> Line<'_> {
        Line { number: self.number, text: &self.buffer[self.current.clone()] }
    }

    #[inline]
    fn advance(&mut self) -> Result<bool, Error> {
        if std::mem::take(&mut self.put_back) {
            return Ok(true);
        }
        let mut searched = 0;
        loop {
            let unread = &self.buffer[self.unread.clone()];
            match memchr::memchr2(b'\n', b'\r', &unread[searched..]) {
                Some(0) if self.after_carriage_return && unread[0] == b'\n' => {
                    self.after_carriage_return = false;
                    self.unread.start += 1;
                }
                Some(offset) => {
                    self.after_carriage_return = unread[searched + offset] == b'\r';
                    self.take_line(searched + offset);
                    self.unread.start += 1;
                    return Ok(true);
                }
                None if self.ended && unread.is_empty() => return Ok(false),
                None if self.ended => {
                    self.take_line(unread.len());
                    return Ok(true);
                }
                None => {
                    searched = unread.len();
                    self.refill()?;
                }
            }
        }
    }

    #[inline]
    fn take_line(&mut self, length: usize) {
        let start = self.unread.start;
        self.unread.start += length;
        let mut text = &mut self.buffer[start..start + length];
        if !self.all_ascii {
            let length = replace_no_break_spaces(text);
            text = &mut text[..length];
        }
        self.current = start..start + text.trim_ascii_end().len();
        self.number += 1;
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        let kept = self.unread.len();
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..kept;
            self.all_ascii = self.buffer[..kept].is_ascii();
        }
        if kept > limits::LINE_BYTES {
            return Err(self.line_too_long());
        }
        let end = (kept + BLOCK_BYTES).min(limits::LINE_BYTES + 1);
        if self.buffer.len() < end {
            self.buffer.resize(end, 0);
        }
        let block = &mut self.buffer[kept..end];
        let read = encoding::read_some(&mut self.reader, block).map_err(Error::reading)?;
        self.all_ascii &= block[..read].is_ascii();
        self.unread.end += read;
        self.ended = read == 0;
        Ok(())
    }

    fn line_too_long(&self) -> Error {
        let line = Line { number: self.number + 1, text: &self.buffer[..BLOCK_BYTES] };
        let limit = size(limits::LINE_BYTES as u64);
        Error::new(Code::LimitLine, format!("line {} is longer than {limit}", line.number))
            .with_labels([line.label(Span::byte(0), "it starts here")])
            .with_help("check that this is the file you meant, and that it kept its line breaks")
    }
}

/// An argument, cleaned as a line of a file would be.
pub fn cleaned(text: &[u8]) -> Vec<u8> {
    let mut text = text.trim_ascii_end().to_vec();
    let length = replace_no_break_spaces(&mut text);
    text.truncate(length);
    text
}

/// Replaces, in place, each no-break space with a plain one. Returns the new length.
fn replace_no_break_spaces(text: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    while read < text.len() {
        let (character, length) = bstr::decode_utf8(&text[read..]);
        // Western code pages write the no-break space as the lone byte A0.
        let is_space = matches!(character, Some('\u{A0}' | '\u{2007}' | '\u{202F}'));
        if is_space || text[read] == 0xA0 {
            text[written] = b' ';
            written += 1;
        } else {
            text.copy_within(read..read + length, written);
            written += length;
        }
        read += length;
    }
    written
}

/// The lines of a text that was typed, not saved: trailing spaces count, and so does an empty text.
pub fn typed_lines(text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let lines = bstr::ByteSlice::lines(text).chain(text.is_empty().then_some(text));
    lines.zip(1..).map(|(text, number)| Line { number, text })
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;

    /// Hands out one byte a call, so that every boundary falls between two reads.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            (&mut self.0).take(1).read(buffer)
        }
    }

    fn read_all(reader: impl Read) -> Result<Vec<String>, Error> {
        let mut lines = Lines::open(reader)?;
        let mut all = Vec::new();
        while let Some(line) = lines.next()? {
            assert_eq!(line.number, all.len() as u64 + 1);
            all.push(String::from_utf8_lossy(line.text).into_owned());
        }
        Ok(all)
    }

    #[test]
    fn lines_do_not_depend_on_encoding_or_read_boundaries() {
        let text = "\u{FEFF}a \r\n\r\n\u{A0}ż\u{202F}b\u{A0}\rc\n\nd";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big] {
            assert_eq!(read_all(bytes).unwrap(), ["a", "", " ż b", "c", "", "d"]);
            assert_eq!(read_all(Trickle(bytes)).unwrap(), ["a", "", " ż b", "c", "", "d"]);
        }
    }

    #[test]
    fn a_line_may_reach_the_limit_but_not_pass_it() {
        let line = |length: usize| std::io::repeat(b'x').take(length as u64).chain(&b"\ny"[..]);
        assert_eq!(read_all(line(limits::LINE_BYTES)).unwrap().len(), 2);
        assert_eq!(read_all(line(limits::LINE_BYTES + 1)).unwrap_err().code(), "limit::line");
    }
}
