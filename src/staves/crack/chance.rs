//! What notes cost, in nats, if they hide nothing.
//!
//! The model is adaptive: it learns how often the melody has each note and each step. Against notes
//! drawn evenly, any ordinary tune would score as a message.

use std::collections::{BTreeMap, BTreeSet};

use crate::staves::crack::cost::{entropy, learned_cost};
use crate::staves::melody::pitch::MAJOR_SCALE;
use crate::staves::melody::{Length, Pitch, Symbol};
use crate::staves::scheme::{Group, Meaning, Scheme};

/// The price of naming a range of pitches, a scale with black keys, and one length or accidental.
const RANGE: f64 = 3.0;
const SCALE: f64 = 2.0;
const VALUE: f64 = 1.0;

/// The features of the notes that a scheme reads. It is scored on those alone.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Features {
    pub pitch: bool,
    pub octave: bool,
    /// Whether a pitch is its line or space, and not its sound.
    pub by_name: bool,
    pub length: bool,
    pub accidental: bool,
    /// The length of a beat, if beats count.
    pub beat: Option<Length>,
    pub rests: bool,
}

impl Features {
    pub fn of(scheme: &Scheme) -> Self {
        let rows = || scheme.rows.iter().map(|row| row.when);
        Self {
            pitch: scheme.rows.iter().any(|row| row.cells.iter().any(|cell| *cell != row.cells[0])),
            octave: scheme.has_octaves() || rows().any(|when| when.octave.is_some()),
            by_name: scheme.ignores_accidentals,
            length: scheme.counts_lengths(),
            accidental: rows().any(|when| when.accidental.is_some()),
            beat: scheme.beats().map(|_| scheme.unit),
            rests: scheme.rest_is_space
                || scheme.digits.is_some_and(|digits| digits.group == Group::Rest),
        }
    }
}

/// Numbers pitches as the steps of a major scale if they fit one, or else of the chromatic scale.
pub struct PitchScale {
    /// The tonic of the major scale, in semitones above C. `None` is the chromatic scale.
    tonic: Option<i32>,
}

impl PitchScale {
    pub const CHROMATIC: Self = Self { tonic: None };

    /// Of several scales that fit, it takes the one with the fewest black keys.
    pub fn fitting(pitches: impl Iterator<Item = Pitch>) -> Self {
        let classes: BTreeSet<i32> = pitches.map(|pitch| pitch.number().rem_euclid(12)).collect();
        let fits = |tonic: &i32| {
            classes.iter().all(|class| MAJOR_SCALE.contains(&(class - tonic).rem_euclid(12)))
        };
        Self { tonic: [0, 7, 5, 2, 10, 9, 3, 4, 8, 11, 1, 6].into_iter().find(fits) }
    }

    pub fn steps_in_octave(&self) -> i32 {
        if self.tonic.is_some() { 7 } else { 12 }
    }

    pub fn step_of(&self, pitch: Pitch) -> i32 {
        let Some(tonic) = self.tonic else { return pitch.number() };
        let above = pitch.number() - tonic;
        let degree = MAJOR_SCALE.iter().position(|&semitones| semitones == above.rem_euclid(12));
        above.div_euclid(12) * 7 + degree.unwrap_or(0) as i32
    }

    pub fn pitch_at(&self, step: i32) -> Pitch {
        Pitch::from_number(self.tonic.map_or(step, |tonic| {
            tonic + step.div_euclid(7) * 12 + MAJOR_SCALE[step.rem_euclid(7) as usize]
        }))
    }
}

/// The cost of the `features` of all the notes in `messages`. `scheme` counts the beats.
pub fn cost(messages: &[&[Symbol]], features: Features, scheme: &Scheme) -> f64 {
    let symbols = || messages.iter().copied().flatten();
    let pitches = || symbols().filter_map(|symbol| symbol.pitch);
    let scale = PitchScale::fitting(pitches());
    let mut price =
        if scale.tonic.is_some_and(|tonic| tonic != 0) && !features.by_name { SCALE } else { 0.0 };
    let step_of =
        |pitch: Pitch| if features.by_name { pitch.steps() } else { scale.step_of(pitch) };
    let steps: Vec<i32> = pitches().map(step_of).collect();
    let (low, high) = (steps.iter().min().unwrap_or(&0), steps.iter().max().unwrap_or(&0));
    let size = match (features.octave, features.by_name) {
        (true, _) => high - low + 1,
        (false, true) => 7,
        (false, false) => scale.steps_in_octave(),
    };
    price += if features.octave { RANGE } else { 0.0 };

    // For each feature, its value in each note, and how many values it has.
    let mut series = vec![(
        Vec::from_iter(steps.iter().map(|step| ((step - low) % size) as usize)),
        size as usize,
    )];
    if !features.pitch {
        (series, price) = (Vec::new(), 0.0);
    }
    let notes = || symbols().filter(|symbol| !symbol.is_rest());
    let others = [
        features.length.then(|| ranks(notes().map(|note| note.length))),
        features.accidental.then(|| ranks(pitches().map(|pitch| pitch.accidental))),
    ];
    for (values, size) in others.into_iter().flatten() {
        price += VALUE * size as f64;
        series.push((values, size));
    }
    if let Some(beats) = scheme.beats() {
        let all = messages.iter().flat_map(|symbols| symbols.iter().zip(scheme.beats_of(symbols)));
        let of_notes = all.filter(|(symbol, _)| !symbol.is_rest());
        let values = of_notes.map(|(_, beat)| beat.ok().flatten().unwrap_or(1) as usize - 1);
        series.push((values.collect(), beats as usize));
    }

    let apart: f64 = series.iter().map(|(values, size)| series_cost(values, *size)).sum();
    let joined = (0..steps.len())
        .map(|note| series.iter().fold(0, |joined, (values, size)| joined * size + values[note]));
    let together = learned_cost(counts(joined), series.iter().map(|(_, size)| size).product(), 1.0);
    let rests = symbols().count() - steps.len();
    let rests_cost = if features.rests { entropy([rests, steps.len()].into_iter()) } else { 0.0 };
    price + apart.min(together) + rests_cost
}

/// The cost of `text` as characters that mean nothing, among those that groups of digits can spell.
pub fn text_cost(text: &str, meaning: Meaning) -> f64 {
    const PRINTABLE: usize = 95;
    const LETTERS_AND_SPACE: usize = 27;
    const DIGITS_AND_SPACE: usize = 11;
    let size = match meaning {
        Meaning::Code => PRINTABLE,
        Meaning::Number => DIGITS_AND_SPACE,
        _ => LETTERS_AND_SPACE,
    };
    learned_cost(counts(text.trim_matches(' ').chars()), size, 0.5)
}

/// The cost of `values` below `size`, by their own frequencies or by those of their steps.
fn series_cost(values: &[usize], size: usize) -> f64 {
    let steps = values.windows(2).map(|pair| (pair[1] + size - pair[0]) % size);
    let by_steps = 1.0 + (size as f64).ln() + learned_cost(counts(steps), size, 0.5);
    learned_cost(counts(values.iter()), size, 1.0).min(by_steps)
}

/// The rank of each value among the different ones, and how many those are.
fn ranks<T: Ord>(values: impl Iterator<Item = T>) -> (Vec<usize>, usize) {
    let values: Vec<T> = values.collect();
    let different = Vec::from_iter(BTreeSet::from_iter(&values));
    let ranks = values.iter().map(|value| different.partition_point(|known| *known < value));
    (ranks.collect(), different.len().max(1))
}

fn counts<T: Ord>(values: impl Iterator<Item = T>) -> impl Iterator<Item = usize> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_values()
}
