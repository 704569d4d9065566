//! Schemes: which notes spell which characters.
//!
//! `syntax` parses the text of a scheme and `build` checks it. [`decode`] is the interpreter of
//! melodies, `errors` and `marks` hold its messages, and [`encode`] goes the other way.

mod build;
mod built_in;
pub mod decode;
mod digits;
pub mod encode;
mod errors;
mod marks;
mod message;
mod morse;
pub mod problem;
pub mod syntax;
pub mod warnings;
pub mod worksheet;

pub use self::built_in::{BUILT_IN, built_in};
pub use self::digits::{Digits, Group, Meaning};
pub use self::errors::check_glyphs;
pub use self::message::Message;
use super::Key;
use super::glyph::{StaveLength, StavePitch};
use super::key::KeyColumns;
use super::melody::{Length, Pitch};

/// The version of the scheme files that are written today.
pub const VERSION: u64 = 1;

/// A table with a column for each note, and rows that other features of a note choose between.
///
/// ```
/// use unriddle::staves::{self, Notation, Octave, Scheme};
///
/// let (scheme, mut abc) = (Scheme::parse("solfa; tonic G")?, Vec::new());
/// staves::encode_with_scheme("HELLO", &scheme, Octave::Nearest)?.score.write(Notation::Abc, &mut abc)?;
/// let decoded = staves::decode_with_scheme(&abc[..], &scheme).next().unwrap()?;
/// assert_eq!(decoded.readings, ["HELLO"]);
/// # Ok::<(), unriddle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scheme {
    pub(crate) about: String,
    /// The note of each column. Either all have an octave, or none has and any octave will do.
    pub(crate) notes: Vec<Pitch>,
    pub(crate) rows: Vec<Row>,
    /// Whether a note goes by its line or space alone, so that F sharp is in the column of F.
    pub(crate) ignores_accidentals: bool,
    /// Whether a melody with as many pitches as there are columns has them stand for the columns.
    pub(crate) ranks_pitches: bool,
    /// Whether a rest spells a space, or else nothing.
    pub(crate) rest_is_space: bool,
    /// Whether only what an ASCII stave can draw is accepted.
    pub(crate) is_plain: bool,
    /// The length of a beat, and the beat on which a melody starts, from 1.
    pub(crate) unit: Length,
    pub(crate) first_beat: u64,
    /// If the cells are digits, how they are read.
    pub(crate) digits: Option<Digits>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub when: Conditions,
    pub cells: Vec<Option<char>>,
}

/// What a note must have for a row to hold. `None` is anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Conditions {
    pub length: Option<Length>,
    pub beat: Option<u64>,
    /// `Some(None)` is a note with no sign on it.
    pub accidental: Option<Option<i8>>,
    pub octave: Option<i8>,
}

impl Conditions {
    /// Whether one note can meet both.
    pub fn overlap(self, other: Self) -> bool {
        fn agree<T: PartialEq>(first: Option<T>, second: Option<T>) -> bool {
            first.zip(second).is_none_or(|(first, second)| first == second)
        }
        agree(self.length, other.length)
            && agree(self.beat, other.beat)
            && agree(self.accidental, other.accidental)
            && agree(self.octave, other.octave)
    }
}

/// As a scheme file has them: `1/8 sharp`.
impl std::fmt::Display for Conditions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let words = [
            self.length.map(|length| length.to_string()),
            self.beat.map(|beat| format!("beat {beat}")),
            self.accidental.map(|sign| super::melody::pitch::accidental_name(sign).to_owned()),
            self.octave.map(|octave| format!("octave {octave}")),
        ];
        f.pad(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

impl Scheme {
    fn empty() -> Self {
        Self {
            about: String::new(),
            notes: Vec::new(),
            rows: Vec::new(),
            ignores_accidentals: false,
            ranks_pitches: false,
            rest_is_space: true,
            is_plain: false,
            unit: Length::EIGHTH,
            first_beat: 1,
            digits: None,
        }
    }

    /// Whether the octave of a note chooses its column.
    pub(crate) fn has_octaves(&self) -> bool {
        self.notes.first().is_some_and(|note| note.octave.is_some())
    }

    /// The beats that are counted round and round, if rows go by them.
    pub(crate) fn beats(&self) -> Option<u64> {
        self.rows.iter().filter_map(|row| row.when.beat).max()
    }

    pub(crate) fn counts_lengths(&self) -> bool {
        self.rows.iter().any(|row| row.when.length.is_some())
    }

    pub(crate) fn counts_time(&self) -> bool {
        self.counts_lengths() || self.beats().is_some()
    }

    /// Equal for two pitches just when they are in one column.
    pub(crate) fn column_key(&self, pitch: Pitch) -> i32 {
        let (key, in_octave) =
            if self.ignores_accidentals { (pitch.steps(), 7) } else { (pitch.number(), 12) };
        if self.has_octaves() { key } else { key.rem_euclid(in_octave) }
    }

    /// Whether some note spells more than one character.
    pub(crate) fn has_several_readings(&self) -> bool {
        self.rows.iter().enumerate().any(|(index, row)| {
            self.rows[..index].iter().filter(|other| other.when.overlap(row.when)).any(|other| {
                let differ = |(a, b): (&Option<char>, _)| a.zip(b).is_some_and(|(a, b)| a != b);
                row.cells.iter().zip(other.cells.iter().copied()).any(differ)
            })
        })
    }

    /// Every character in the table, row by row.
    pub(crate) fn characters(&self) -> impl Iterator<Item = char> {
        self.rows.iter().flat_map(|row| row.cells.iter().flatten().copied())
    }

    /// The key that this scheme is, if it is one.
    pub fn key(&self) -> Option<Key> {
        let layout = if self.has_octaves() { KeyColumns::Pitches } else { KeyColumns::Names };
        let lengths = StaveLength::ALL
            .map(|length| Conditions { length: Some(length.length()), ..Conditions::default() });
        let has_shape =
            self.notes == key_notes(layout) && self.rows.iter().map(|row| row.when).eq(lengths);
        let cell = |cell: usize| self.rows[cell / layout.columns()].cells[cell % layout.columns()];
        (self.is_plain && self.rest_is_space && self.digits.is_none() && has_shape)
            .then(|| Key::new(layout, cell))
    }
}

fn key_notes(layout: KeyColumns) -> Vec<Pitch> {
    match layout {
        KeyColumns::Names => {
            (5..12).map(|steps| Pitch::from_steps(steps).without_octave()).collect()
        }
        KeyColumns::Pitches => StavePitch::all().map(StavePitch::pitch).collect(),
    }
}

/// A key is the table of a scheme with a row for each of the four lengths.
impl From<&Key> for Scheme {
    fn from(key: &Key) -> Self {
        let rows = key.rows().zip(StaveLength::ALL).map(|(cells, length)| Row {
            when: Conditions { length: Some(length.length()), ..Conditions::default() },
            cells: cells.to_vec(),
        });
        Self {
            notes: key_notes(key.layout()),
            rows: rows.collect(),
            is_plain: true,
            ..Self::empty()
        }
    }
}
