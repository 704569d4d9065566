//! Why a note spells nothing.

use super::digits::BadGroup;

/// Why a note or a rest spells nothing.
#[derive(Clone, Copy, Debug)]
pub enum Problem {
    NoOctave,
    NoLength,
    /// No column has its pitch.
    Pitch,
    /// No row has its length.
    Length,
    /// It starts between two beats.
    OffBeat,
    /// Its cell is empty, or no row has its beat, accidental or octave.
    NoLetter,
    Group(BadGroup),
}

/// The index of a symbol, and what is wrong with it.
pub type Failure = (usize, Problem);
