//! The notations. Each reads or writes melodies, and knows no letters.

pub mod abc;
pub mod ascii;
pub mod list;
#[doc(hidden)]
pub mod medium;
pub mod midi;
pub mod pick;
#[cfg(feature = "picture")]
#[doc(hidden)]
mod picture;
pub mod recognise;
#[cfg(feature = "recording")]
mod recording;
#[doc(hidden)]
pub mod roll;
pub(super) mod second_readings;
pub mod svg;
mod unreadable;
pub mod wav;

use std::collections::BTreeMap;

use super::melody::{Length, Symbol};

/// A way to write a [`Score`](crate::staves::Score). None of them carries the text or the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Staves drawn in text, after their count.
    Ascii,
    /// ABC notation, one tune a message.
    Abc,
    /// A Standard MIDI File.
    Midi,
    /// An engraved picture, which cannot be read back.
    Svg,
    /// Sound.
    Wav,
    /// An engraved picture in pixels. It needs the feature `picture`.
    Png,
}

/// The tempo of every notation that can be played.
const QUARTERS_A_MINUTE: u32 = 80;

/// The silence between two messages that are played from one file.
const PAUSE: Length = Length(2 * Length::QUARTER.0);

/// One of these stands in the ABC and MIDI written here, and `abc2midi` copies it from one to the
/// other. It tells the MIDI reader how many rests a silence is.
const EXACT_RESTS: [(Length, &str); 2] = [
    (Length::SIXTEENTH, "each rest lasts one sixteenth"),
    (Length::QUARTER, "each rest lasts one quarter"),
];

/// The comment that is true of `messages`, if one is.
fn exact_rests(messages: &[Vec<Symbol>]) -> Option<&'static str> {
    let rests = || messages.iter().flatten().filter(|symbol| symbol.is_rest());
    let holds = |length: Length| rests().all(|rest| rest.length.or_quarter() == length);
    EXACT_RESTS.into_iter().find(|&(length, _)| holds(length)).map(|(_, comment)| comment)
}

/// What stands before a note, in a score with no key signature.
#[derive(Clone, Copy, Default)]
struct Signs {
    has_bar_line: bool,
    accidental: Option<i8>,
}

/// The signs that make each of `symbols` sound at its pitch.
///
/// A written accidental can be part of a message, so none is added to cancel an earlier one. A bar
/// line does that. An accidental holds in every octave in ABC, and in its own `on_paper`.
fn signs(symbols: &[Symbol], on_paper: bool) -> impl Iterator<Item = Signs> {
    let mut in_force = BTreeMap::new();
    symbols.iter().map(move |symbol| {
        let Some(pitch) = symbol.pitch else { return Signs::default() };
        let key = if on_paper { pitch.steps() } else { pitch.name.into() };
        let is_changed = in_force.get(&key).unwrap_or(&0) != &pitch.alteration;
        let has_bar_line = is_changed && pitch.accidental.is_none() && pitch.alteration == 0;
        if has_bar_line {
            in_force.clear();
        } else if is_changed {
            in_force.insert(key, pitch.alteration);
        }
        let needed = (is_changed && !has_bar_line).then_some(pitch.alteration);
        Signs { has_bar_line, accidental: pitch.accidental.or(needed) }
    })
}
