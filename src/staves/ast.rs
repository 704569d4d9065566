//! The glyphs of a stave: pitches and lengths, with their places. Nothing here knows of letters.

use std::fmt;

use super::origin::Origin;
use crate::report::grouped;
use crate::{Error, limits};

/// One of the nine pitches on the stave in treble clef, from E4 to F5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pitch {
    /// Steps above the bottom line.
    step: u8,
}

impl Pitch {
    pub const COUNT: usize = 9;

    /// B4, on the middle line.
    pub const MIDDLE: Self = Self { step: 4 };

    /// The pitch `step` lines and spaces above the bottom line, if that is on the stave.
    pub fn from_step(step: usize) -> Option<Self> {
        (step < Self::COUNT).then_some(Self { step: step as u8 })
    }

    /// From the lowest to the highest.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT).filter_map(Self::from_step)
    }

    pub fn step(self) -> usize {
        self.step.into()
    }

    /// Semitones as MIDI counts them: middle C is 60.
    pub fn semitone(self) -> u8 {
        [64, 65, 67, 69, 71, 72, 74, 76, 77][self.step()]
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

    pub fn from_sixteenths(sixteenths: usize) -> Option<Self> {
        Self::ALL.get(sixteenths.checked_sub(1)?).copied()
    }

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

impl Note {
    pub const COUNT: usize = Length::ALL.len() * Pitch::COUNT;

    /// Every note, in the order of [`Self::index`].
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Length::ALL
            .into_iter()
            .flat_map(|length| Pitch::all().map(move |pitch| Self { pitch, length }))
    }

    /// By length, then from the lowest pitch up.
    pub fn index(self) -> usize {
        (self.length.sixteenths() - 1) * Pitch::COUNT + self.pitch.step()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Note(Note),
    Rest,
}

impl Symbol {
    pub fn note(self) -> Option<Note> {
        match self {
            Self::Note(note) => Some(note),
            Self::Rest => None,
        }
    }

    /// How long it lasts when written as sound. A rest is as short as a note can be, so that no
    /// program splits it over a bar line.
    pub fn sixteenths(self) -> usize {
        self.note().map_or(1, |note| note.length.sixteenths())
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Note(Note { pitch, length }) => write!(f, "{length} note on {pitch}"),
            Self::Rest => f.write_str("rest"),
        }
    }
}

/// One message's glyphs, in whichever notation they were written.
#[derive(Debug)]
pub struct Stave {
    pub symbols: Vec<Symbol>,
    /// The place of each symbol.
    pub origin: Origin,
}

/// The error for a message with more glyphs than any notation may hold.
pub fn too_long() -> Error {
    let limit = grouped(limits::TUNE_GLYPHS as u64);
    Error::limit("limit::tune", format!("a message has more than {limit} notes and rests"))
        .with_help("split it into several messages")
}
