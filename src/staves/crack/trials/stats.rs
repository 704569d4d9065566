//! What the notes of a melody have, which decides the schemes that are tried.

use super::trial::{IGNORED_RESTS, Trial};
use crate::staves::melody::{Length, Pitch, Symbol, gcd, starts};
use std::collections::{BTreeMap, BTreeSet};

/// C7, as a MIDI number. Small letters in ASCII lie above it.
pub const HIGHEST_IN_TUNES: i32 = 96;

/// What the notes of all the messages have.
pub struct NoteStats {
    /// Each once, from the lowest.
    pub pitches: Vec<Pitch>,
    /// Empty unless every note has a length.
    pub lengths: BTreeSet<Length>,
    pub notes: usize,
    pub rests: usize,
    /// Notes above [`HIGHEST_IN_TUNES`].
    pub very_high_notes: usize,
    pub whole_notes: usize,
    /// Whether a message of a typed list has several lines.
    pub has_lines: bool,
    /// The longest time that the start of every note is a multiple of.
    pub beat: u64,
    /// Whether the default cipher can hold it. Its keys are then tried elsewhere.
    pub is_plain: bool,
}

impl NoteStats {
    pub fn new(messages: &[Vec<Symbol>], is_plain: bool) -> Self {
        let (mut pitches, mut lengths) = (BTreeMap::new(), BTreeSet::new());
        let (mut notes, mut rests, mut beat) = (0, 0, 0);
        for (symbol, start) in
            messages.iter().flat_map(|symbols| symbols.iter().zip(starts(symbols)))
        {
            let Some(pitch) = symbol.pitch else {
                rests += 1;
                continue;
            };
            pitches.insert((pitch.number(), pitch.name, pitch.accidental, pitch.octave), pitch);
            lengths.insert(symbol.length);
            (notes, beat) = (notes + 1, gcd(start, beat));
        }
        if lengths.contains(&Length::NONE) {
            lengths.clear();
        }
        let has_lines = messages.iter().flatten().any(|symbol| symbol.starts_line);
        let pitches = pitches.into_values().collect();
        let numbers =
            messages.iter().flatten().filter_map(|symbol| symbol.pitch).map(Pitch::number);
        let very_high_notes = numbers.filter(|&number| number > HIGHEST_IN_TUNES).count();
        let is_whole = |symbol: &&Symbol| !symbol.is_rest() && symbol.length == Length::WHOLE;
        let whole_notes = messages.iter().flatten().filter(is_whole).count();
        Self {
            pitches,
            lengths,
            notes,
            rests,
            very_high_notes,
            whole_notes,
            has_lines,
            beat,
            is_plain,
        }
    }

    pub fn has_octaves(&self) -> bool {
        self.pitches.iter().all(|pitch| pitch.octave.is_some())
    }

    pub fn has_accidentals(&self) -> bool {
        self.pitches.iter().any(|pitch| pitch.alteration != 0 || pitch.accidental.is_some())
    }

    /// Whether rests are too many to be spaces, as where every note is cut short.
    pub fn has_mostly_rests(&self) -> bool {
        self.rests * 2 > self.notes
    }

    /// `trial` with its rests as spaces, and with them ignored.
    pub fn with_rests(&self, trial: Trial) -> impl Iterator<Item = Trial> + use<> {
        let price = if self.has_mostly_rests() { 0.0 } else { IGNORED_RESTS };
        let ignored = (self.rests > 0).then(|| trial.with("rest nothing", price));
        [trial].into_iter().chain(ignored)
    }
}
