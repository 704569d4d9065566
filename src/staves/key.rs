//! Which character each note spells.

use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::glyph::{StaveLength, StaveNote, StavePitch};
use crate::Error;
use crate::report::{Code, counted, is_invisible};
use crate::source::{Character, Line, Span};

const DEFAULT: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ__";
const UNUSED: char = '_';

const SHAPE: &str = "a key is four rows, one for each length, with `_` for an unused note:\n\
    28 characters for the notes A to G, as in ABCDEFGHIJKLMNOPQRSTUVWXYZ__,\n\
    or 36 for the pitches E4 to F5";

/// What one column of a key stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyColumns {
    /// A note name, A to G, in either octave.
    Names,
    /// A pitch, E4 to F5.
    Pitches,
}

impl KeyColumns {
    pub fn columns(self) -> usize {
        match self {
            Self::Names => 7,
            Self::Pitches => StavePitch::COUNT,
        }
    }

    pub fn cells(self) -> usize {
        StaveLength::ALL.len() * self.columns()
    }

    /// The cell of a key that `note` reads.
    pub fn cell(self, note: StaveNote) -> usize {
        match self {
            Self::Names => {
                (note.length.sixteenths() - 1) * self.columns() + note.pitch.name_index()
            }
            Self::Pitches => note.index(),
        }
    }
}

/// The character that each note spells.
///
/// As text it is four rows, for the lengths from a sixteenth to a quarter. A row is the seven note
/// names A to G (28 characters in all) or the nine pitches E4 to F5 (36). `_` marks an unused note.
///
/// # Errors
///
/// Parsing fails unless the text has 28 or 36 visible characters, not all of them `_`.
///
/// # Example
///
/// ```
/// use unriddle::staves::Key;
///
/// assert_eq!("abcdefghijklmnopqrstuvwxyz__".parse::<Key>()?, Key::default());
/// # Ok::<(), unriddle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    layout: KeyColumns,
    cells: Vec<Option<char>>,
}

impl Key {
    pub(crate) fn new(layout: KeyColumns, cell: impl FnMut(usize) -> Option<char>) -> Self {
        Self { layout, cells: (0..layout.cells()).map(cell).collect() }
    }

    pub(crate) fn layout(&self) -> KeyColumns {
        self.layout
    }

    /// Its cells, a row for each length.
    pub(crate) fn rows(&self) -> impl Iterator<Item = &[Option<char>]> {
        self.cells.chunks(self.layout.columns())
    }

    /// Every character that it spells, in the order of its cells.
    #[doc(hidden)]
    pub fn letters(&self) -> impl Iterator<Item = char> {
        self.cells.iter().flatten().copied()
    }
}

/// The key of the original puzzle: `ABCDEFGHIJKLMNOPQRSTUVWXYZ__`.
impl Default for Key {
    fn default() -> Self {
        Self::new(KeyColumns::Names, |cell| DEFAULT.chars().nth(cell).filter(|&c| c != UNUSED))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.cells.iter().map(|cell| cell.unwrap_or(UNUSED)).collect::<String>())
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text: String = text.nfc().collect();
        let line = Line::only(text.as_bytes());
        let fault = |message: String, span: Span, label: &str| {
            Error::new(Code::StavesBadKey, message)
                .with_labels([line.label(span, label)])
                .with_help(SHAPE)
        };
        let is_unfit = |c: char| c.is_whitespace() || is_invisible(c) || is_combining_mark(c);
        if let Some(offset) = text.find(is_unfit) {
            let found = Character::at(line, offset);
            return Err(fault(
                format!("unexpected {found} in the key"),
                found.span,
                "no note can spell this",
            ));
        }
        let cells: Vec<_> = text.chars().map(|c| (c != UNUSED).then(|| capital(c))).collect();
        let layouts = [KeyColumns::Names, KeyColumns::Pitches];
        let Some(layout) = layouts.into_iter().find(|layout| layout.cells() == cells.len()) else {
            let has = counted(cells.len() as u64, "character");
            return Err(fault(format!("the key has {has}, not 28 or 36"), line.content(), &has));
        };
        if cells.iter().all(Option::is_none) {
            return Err(fault(
                "the key spells nothing".into(),
                line.content(),
                "every note is unused",
            ));
        }
        Ok(Self { layout, cells })
    }
}

/// The capital of `character`, where that is one character.
pub fn capital(character: char) -> char {
    let mut capitals = character.to_uppercase();
    if capitals.len() == 1 { capitals.next().unwrap_or(character) } else { character }
}
