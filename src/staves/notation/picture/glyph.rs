//! What stands on a stave, before any of it has a pitch or a length.

use super::plane::Area;

#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub kind: Kind,
    /// In the strip. That of a note is its head.
    pub area: Area,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// With the pitch of the top line, as `Pitch::steps` counts.
    Clef(i32),
    Note(Head),
    /// A small note.
    Grace,
    /// Several heads on one stem.
    Chord,
    /// With how often a whole rest is halved.
    Rest(u32),
    /// With its semitones, and the row of the note that it alters.
    Accidental(i8, i32),
    Dot,
    /// From one head to the next.
    Tie,
    TimeSignature,
    BarLine,
    FinalBarLine,
    /// A mark that may move notes by an octave.
    Octave,
    /// A number that may shorten the notes at it.
    Tuplet,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Head {
    /// The row of its centre.
    pub y: f32,
    /// How often a whole note is halved, and what else that may be.
    pub halvings: u32,
    pub other_halvings: Option<u32>,
}
