//! The glyphs of a stave: pitches and lengths, with their places. Nothing here knows of letters.

use std::fmt;

use crate::Error;
use crate::source::{LineBuf, Span};

/// One of the nine pitches on the stave in treble clef, from E4 to F5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pitch {
    /// Steps above the bottom line.
    step: u8,
}

impl Pitch {
    pub const COUNT: usize = 9;

    /// The pitch `step` lines and spaces above the bottom line, if that is on the stave.
    pub fn from_step(step: usize) -> Option<Self> {
        (step < Self::COUNT).then_some(Self { step: step as u8 })
    }

    /// The note name as a number: A is 0 and G is 6.
    pub fn name_index(self) -> usize {
        const E: usize = 4;
        (usize::from(self.step) + E) % 7
    }

    pub fn name(self) -> char {
        char::from(b'A' + self.name_index() as u8)
    }

    pub fn octave(self) -> u8 {
        const C5: u8 = 5;
        if self.step < C5 { 4 } else { 5 }
    }
}

impl fmt::Display for Pitch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name(), self.octave())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Length {
    Sixteenth = 1,
    Eighth,
    DottedEighth,
    Quarter,
}

impl Length {
    pub const ALL: [Self; 4] = [Self::Sixteenth, Self::Eighth, Self::DottedEighth, Self::Quarter];

    pub fn sixteenths(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["sixteenth", "eighth", "dotted eighth", "quarter"][self.sixteenths() - 1])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    pub pitch: Pitch,
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Note(Note),
    Rest,
}

/// A note or a rest, and where it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    pub symbol: Symbol,
    /// The line of the head, or of the rest.
    pub line: u64,
    /// All the glyph's columns, on that line.
    pub span: Span,
}

/// One message's glyphs, with the lines that they were read from.
#[derive(Debug)]
pub struct Stave {
    pub glyphs: Vec<Glyph>,
    pub source: Vec<LineBuf>,
}

impl Stave {
    /// Makes `error` show this stave, with `remark` on `glyph`.
    pub fn point_at(&self, glyph: &Glyph, remark: impl Into<String>, error: Error) -> Error {
        let lines = || self.source.iter().map(LineBuf::as_line);
        let line = lines().find(|line| line.number == glyph.line);
        error.with_labels_among(lines(), line.map(|line| line.label(glyph.span, remark)))
    }
}
