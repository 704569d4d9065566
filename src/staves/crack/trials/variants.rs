//! Each built-in scheme, at other pitches, in other lengths, and counted from other beats.

use std::collections::BTreeSet;

use super::trial::{IGNORED_ACCIDENTALS, listed};
use super::{Family, NoteStats, Trial};
use crate::staves::crack::chance::PitchScale;
use crate::staves::melody::pitch::MODES;
use crate::staves::melody::{Fraction, Length, Pitch};
use crate::staves::scheme::{BUILT_IN, Scheme, built_in};

/// The price of a built-in scheme, and of each way to change one.
const BUILT_IN_PRICE: f64 = 2.0;
const OTHER_OCTAVE: f64 = 2.0;
const FURTHER_OCTAVE: f64 = 0.5;
const OTHER_NOTES: f64 = 3.5;
const OTHER_MODE: f64 = 2.0;
const OTHER_LENGTHS: f64 = 2.0;
const OTHER_BEAT: f64 = 2.0;

/// The price of a scheme with several readings, the best of which is seldom right in every letter.
const SEVERAL_READINGS: f64 = 2.0;

/// The price of a scheme that has black keys, if the melody has none.
const UNUSED_BLACK_KEYS: f64 = 3.0;

/// Each note that is too high for a tune takes 1 off the price of a scheme that has it unmoved, up to
/// this much. So ASCII comes first even where it spells no words, as in base64.
const MOST_FOR_HIGH_NOTES: f64 = 14.0;

/// Tunes have few whole notes, so they take up to this much off the price of an unmoved scheme that
/// has octaves and a row for them.
const MOST_FOR_WHOLE_NOTES: f64 = 6.0;

/// The price of each of dCode's alphabets but the first two, which are those that puzzles use.
const RARE_ALPHABET: f64 = 1.5;

/// A table wider than this fits a melody at more transpositions, so each of those has a higher price.
const USUAL_COLUMNS: f64 = 14.0;

/// The furthest transposition that is tried, in semitones.
const FURTHEST: i32 = 64;

pub fn all(stats: &NoteStats) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, _) in BUILT_IN {
        let Some(scheme) = built_in(name) else { continue };
        let mut base =
            Trial { family: Family::BuiltIn(name), text: name.to_owned(), price: BUILT_IN_PRICE };
        if scheme.is_plain && stats.is_plain {
            continue;
        } else if scheme.is_plain {
            base = base.with("notation any", 1.0);
        }
        if base.family.is_dcode() && !matches!(name, "dcode" | "dcode-2") {
            base.price += RARE_ALPHABET;
        }
        if scheme.has_several_readings() {
            base.price += SEVERAL_READINGS;
        }
        if scheme.notes.iter().any(|note| note.alteration != 0) && !stats.has_accidentals() {
            base.price += UNUSED_BLACK_KEYS;
        }
        if scheme.digits.is_some() {
            trials.push(base);
            continue;
        }
        for placed in placements(&base, scheme, stats) {
            for timed in timings(&placed, scheme, stats) {
                match scheme.rest_is_space {
                    true => trials.extend(stats.with_rests(timed)),
                    false if stats.rests > 0 && scheme.beats().is_none() => {
                        trials.extend([timed.with("rest space", 1.0), timed]);
                    }
                    false => trials.push(timed),
                }
            }
        }
    }
    trials
}

/// The ways to move the columns of `scheme` that give every note of the melody a column.
fn placements(base: &Trial, scheme: &Scheme, stats: &NoteStats) -> Vec<Trial> {
    let mut moves = vec![base.clone()];
    if scheme.has_octaves() {
        moves[0].price -= (stats.very_high_notes as f64).min(MOST_FOR_HIGH_NOTES);
        if scheme.rows.iter().any(|row| row.when.length == Some(Length::WHOLE)) {
            let share = stats.whole_notes as f64 / stats.notes as f64;
            moves[0].price -= (stats.whole_notes as f64 * share).min(MOST_FOR_WHOLE_NOTES);
        }
    }
    let mut by_name = Vec::new();
    if scheme.beats().is_some() {
        // The columns are degrees of a scale. The last two modes are the first two by other names.
        for tonic in ["C", "G", "F", "D", "Bb", "A", "Eb", "E", "Ab", "B", "Db", "F#"] {
            moves.extend(MODES[..7].iter().map(|&(mode, _)| {
                let price = OTHER_NOTES + if mode == "major" { -1.0 } else { OTHER_MODE };
                base.with(&format!("tonic {tonic} {mode}"), price)
            }));
        }
    } else {
        let range = if scheme.has_octaves() { -FURTHEST..=FURTHEST } else { -5..=6 };
        let lowest = |notes: &[Pitch]| notes.iter().map(|note| note.number()).min().unwrap_or(0);
        let highest = |notes: &[Pitch]| notes.iter().map(|note| note.number()).max().unwrap_or(0);
        let room = highest(&stats.pitches) - highest(&scheme.notes)
            ..=lowest(&stats.pitches) - lowest(&scheme.notes);
        let fitting = range.filter(|by| *by != 0 && (!scheme.has_octaves() || room.contains(by)));
        moves.extend(
            fitting
                .filter(|_| !scheme.ignores_accidentals)
                .map(|by| base.with(&format!("transpose {by}"), transposition_price(scheme, by))),
        );
    }
    // A wrong clef, or another first note, moves white keys along the scale of the melody.
    if scheme.notes.iter().all(|note| note.alteration == 0) {
        by_name.push(base.clone());
        by_name.extend(along_scale(base, scheme, Pitch::from_steps));
        moves.extend_from_slice(&by_name[1..]);
        let scale = PitchScale::fitting(stats.pitches.iter().copied());
        let has_black_keys = stats.pitches.iter().any(|pitch| pitch.alteration != 0);
        if has_black_keys && scale.steps_in_octave() == 7 && scheme.beats().is_none() {
            let in_key = Trial { price: base.price + OTHER_MODE, ..base.clone() };
            moves.extend(along_scale(&in_key, scheme, |step| scale.pitch_at(step)));
        }
    }
    if stats.has_accidentals() && !scheme.ignores_accidentals {
        moves.extend(
            by_name.iter().map(|trial| trial.with("accidentals ignore", IGNORED_ACCIDENTALS)),
        );
    }
    moves.retain(|trial| {
        Scheme::parse(&trial.text).is_ok_and(|moved| {
            let keys: BTreeSet<i32> =
                moved.notes.iter().map(|&note| moved.column_key(note)).collect();
            stats.pitches.iter().all(|&pitch| keys.contains(&moved.column_key(pitch)))
        })
    });
    moves
}

/// Of two transpositions that read alike, the smaller is the cheaper.
fn transposition_price(scheme: &Scheme, by: i32) -> f64 {
    let by_octaves = OTHER_OCTAVE + FURTHER_OCTAVE * f64::from(by.abs() / 12 - 1);
    let price = if by % 12 == 0 { by_octaves } else { OTHER_NOTES };
    price + f64::from(by.abs()) / 1000.0 + (scheme.notes.len() as f64 / USUAL_COLUMNS).ln().max(0.0)
}

/// The columns of `scheme`, which are white keys, moved by each number of steps along a scale.
fn along_scale(base: &Trial, scheme: &Scheme, pitch_at: impl Fn(i32) -> Pitch) -> Vec<Trial> {
    let shifts = if scheme.has_octaves() { -28..=28 } else { 0..=6 };
    let trial = |shift: i32| {
        let moved = scheme.notes.iter().map(|note| {
            let moved = pitch_at(note.steps() + shift);
            Pitch { octave: note.octave.and(moved.octave), ..moved }
        });
        base.with(&format!("notes {}", listed(&Vec::from_iter(moved))), OTHER_NOTES + 0.1)
    };
    shifts.map(trial).collect()
}

/// The ways to scale or count the time of `scheme` that suit the melody.
fn timings(placed: &Trial, scheme: &Scheme, stats: &NoteStats) -> Vec<Trial> {
    if !scheme.counts_time() {
        return vec![placed.clone()];
    }
    let Some(shortest) = stats.lengths.first() else { return Vec::new() };
    if let Some(beats) = scheme.beats() {
        let units =
            [stats.beat, stats.beat / 2].into_iter().filter_map(|unit| u32::try_from(unit).ok());
        let with_unit =
            units.filter_map(|unit| Length(unit).given()).map(|unit| match unit == scheme.unit {
                true => placed.clone(),
                false => placed.with(&format!("unit {unit}"), 1.0),
            });
        let phases = |trial: Trial| {
            let later: Vec<_> = (2..=beats)
                .map(|beat| trial.with(&format!("first-beat {beat}"), OTHER_BEAT))
                .collect();
            [trial].into_iter().chain(later)
        };
        return with_unit.flat_map(phases).collect();
    }
    let lengths = || scheme.rows.iter().filter_map(|row| row.when.length);
    let stretched = lengths().filter_map(|first| {
        // The shortest note of the melody is in this row.
        let (above, below) = (u64::from(shortest.0), u64::from(first.0));
        let has_row = |length: &Length| {
            lengths().any(|row| u64::from(row.0) * above == u64::from(length.0) * below)
        };
        stats.lengths.iter().all(has_row).then(|| match above == below {
            true => placed.clone(),
            false => placed.with(&format!("stretch {}", Fraction(above, below)), OTHER_LENGTHS),
        })
    });
    stretched.collect()
}
