//! What an input holds besides its notes and rests, where that may change a message.

use std::rc::Rc;

use super::origin::MidiPlace;
use crate::source::{LineBuf, Span};

/// Readers record marks, and a scheme decides whether to refuse one, warn of it or accept it.
#[derive(Clone, Debug)]
pub struct Mark {
    pub kind: MarkKind,
    /// How many notes and rests stand before it.
    pub index: usize,
    pub place: MarkPlace,
}

#[derive(Clone, Debug)]
pub enum MarkPlace {
    /// The line is shared, since a field in the header of a file marks all of its tunes.
    Text(Rc<LineBuf>, Span),
    Midi(MidiPlace),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    KeySignature,
    Clef,
    /// The notes sound at other pitches than they are written at.
    Transposition,
    Microtone,
    /// `H c` in ABC: a fermata on the next note, or the note that German calls H.
    LoneH,
    /// A bare `B` in a list that is taken for German because of another name in it.
    GermanB,
    Tuplet,
    Grace,
    Chord,
    Repeat,
    /// `P:` in the header of an ABC tune orders several parts.
    PartOrder,
    /// `P:` in the header leaves this part out.
    SkippedPart,
    Drum,
    PitchBend,
    Tuning,
    /// A MIDI controller is set to more than 127, and is skipped.
    BadController,
    /// A MIDI note with no note-off.
    NeverEnds,
    /// A MIDI note starts while the one before is still held.
    Overlap,
    /// A MIDI note starts between two sixteenths.
    OffGrid,
    /// A MIDI note sounds for this many sixteenths, which fits no whole number of them.
    OddLength(f64),
    /// A MIDI note is the first number of sixteenths and early, or the second and cut short.
    EarlyOrCut(f64, f64),
    /// MIDI notes all seem to sound for this part of their lengths.
    Staccato(f64),
    /// MIDI notes are short with rests between them, or longer and staccato.
    RestsOrStaccato,
    /// A MIDI note is a dotted eighth that is held on, or a quarter that is cut short.
    HeldOrCut,
    /// The lengths are estimates, since the playing is inexact or the notes are cut short.
    EstimatedLengths,
}

impl MarkKind {
    /// Whether it only points something out, so that no scheme refuses it.
    pub fn is_advisory(self) -> bool {
        matches!(self, Self::LoneH | Self::GermanB | Self::BadController | Self::RestsOrStaccato)
    }
}
