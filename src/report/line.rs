//! A numbered line of input, and spans within it.

use std::fmt;
use std::ops::Range;

/// A range of bytes within one line.
///
/// Columns are worked out only when an error is reported, since counting characters is linear in
/// the line. [`crate::limits::LINE_BYTES`] keeps the offsets within `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The one byte at `offset`, which may be just past the end of the line.
    pub fn byte(offset: usize) -> Self {
        Self::new(offset, offset + 1)
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub(crate) fn len(self) -> usize {
        self.end() - self.start()
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// From the start of this span to the end of `last`.
    pub fn through(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.start, self.end)
    }
}

/// One line without its line break. The text is meant to be UTF-8, but may be anything.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: u64,
    pub text: &'a [u8],
}

impl<'a> Line<'a> {
    /// Text that stands alone, such as an argument.
    pub fn only(text: &'a [u8]) -> Self {
        Self { number: 1, text }
    }

    /// The span of the text between the indent and any trailing spaces.
    pub fn content(self) -> Span {
        let end = self.text.trim_ascii_end().len();
        Span::new(end - self.text.trim_ascii().len(), end)
    }

    pub fn slice(self, span: Span) -> &'a [u8] {
        &self.text[span.range()]
    }

    pub fn label(self, span: Span, message: impl Into<String>) -> Label<'a> {
        Label { line: self, span, message: message.into() }
    }

    /// A label on the whole line.
    pub fn label_all(self, message: impl Into<String>) -> Label<'a> {
        self.label(self.content(), message)
    }
}

/// A remark on a span of a line. Made by [`Line::label`].
#[derive(Debug)]
pub struct Label<'a> {
    pub line: Line<'a>,
    pub span: Span,
    pub message: String,
}

/// An owned [`Line`], for records that take several.
#[derive(Clone, Debug, Default)]
pub struct LineBuf {
    pub number: u64,
    pub text: Vec<u8>,
}

impl LineBuf {
    pub fn as_line(&self) -> Line<'_> {
        Line { number: self.number, text: &self.text }
    }

    /// Takes on `line`, keeping the allocation.
    pub fn set(&mut self, line: Line<'_>) {
        self.number = line.number;
        line.text.clone_into(&mut self.text);
    }
}

impl From<Line<'_>> for LineBuf {
    fn from(line: Line<'_>) -> Self {
        Self { number: line.number, text: line.text.to_vec() }
    }
}
