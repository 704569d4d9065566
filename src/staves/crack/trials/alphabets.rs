//! Tables that hold an alphabet in order: along the keys, or wrapped into rows.

use std::collections::BTreeSet;

use super::trial::IGNORED_ACCIDENTALS;
use super::{Family, NoteStats, Trial, table};
use crate::staves::crack::chance::PitchScale;
use crate::staves::melody::Pitch;
use crate::staves::scheme::Conditions;

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// What people lay along the keys besides the bare letters.
const LONGER_ALPHABETS: [&str; 7] = [
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ ",
    " ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
    "abcdefghijklmnopqrstuvwxyz0123456789_{}",
];

/// The price of a table that is not built in. Each kind of table adds that of a choice among its kind.
const OWN_TABLE: f64 = 3.5;

/// The widest row of a table whose columns are pitches.
const WIDEST: i32 = 14;

pub fn all(stats: &NoteStats) -> Vec<Trial> {
    let mut trials = Vec::new();
    for keys in pitch_numberings(stats) {
        let mut kinds = Vec::new();
        if stats.has_octaves() {
            kinds.extend([
                along_keys(&keys, &[LETTERS], true),
                along_keys(&keys, &LONGER_ALPHABETS, false),
            ]);
        }
        for rows in row_sets(stats) {
            if !(stats.is_plain && rows[0].length.is_some()) {
                kinds.push(wrapped_in_octave(&keys, &rows));
            }
            if stats.has_octaves() && rows[0].octave.is_none() {
                kinds.push(wrapped_in_range(&keys, &rows));
            }
        }
        for tables in kinds {
            let price = OWN_TABLE + (tables.len() as f64).ln();
            for text in tables {
                let trial = Trial { family: Family::Alphabet, text, price };
                trials.extend(stats.with_rests(match keys.scale {
                    None => trial.with("accidentals ignore", IGNORED_ACCIDENTALS),
                    Some(_) => trial,
                }));
            }
        }
    }
    trials
}

/// A way to number the pitches of a melody, and the numbers that it uses.
pub struct PitchNumbering {
    /// `None` numbers the lines and spaces.
    scale: Option<PitchScale>,
    pub steps: BTreeSet<i32>,
}

impl PitchNumbering {
    pub fn in_octave(&self) -> i32 {
        self.scale.as_ref().map_or(7, PitchScale::steps_in_octave)
    }

    pub fn pitch_at(&self, step: i32) -> Pitch {
        self.scale.as_ref().map_or_else(|| Pitch::from_steps(step), |scale| scale.pitch_at(step))
    }

    pub fn is_by_name(&self) -> bool {
        self.scale.is_none()
    }

    /// The lowest step, and how many there are up to the highest.
    fn range(&self) -> (i32, i32) {
        let (low, high) = (self.steps.first().unwrap_or(&0), self.steps.last().unwrap_or(&0));
        (*low, high - low + 1)
    }
}

/// All twelve keys, the seven of a scale, and the lines and spaces, as far as each suits the melody.
pub fn pitch_numberings(stats: &NoteStats) -> Vec<PitchNumbering> {
    let pitches = || stats.pitches.iter().copied();
    let major = Some(PitchScale::fitting(pitches())).filter(|scale| scale.steps_in_octave() == 7);
    // Many notes that all fit a scale do not do so by chance.
    let chromatic = (major.is_none() || stats.pitches.len() < 10).then_some(PitchScale::CHROMATIC);
    let sounding = [major, chromatic].into_iter().flatten().map(|scale| PitchNumbering {
        steps: pitches().map(|pitch| scale.step_of(pitch)).collect(),
        scale: Some(scale),
    });
    let by_name = PitchNumbering { scale: None, steps: pitches().map(Pitch::steps).collect() };
    sounding.chain(stats.has_accidentals().then_some(by_name)).collect()
}

/// For each feature that takes a few values in the melody, a row for each value, in order.
fn row_sets(stats: &NoteStats) -> Vec<Vec<Conditions>> {
    let (pitches, any) = (|| stats.pitches.iter(), Conditions::default());
    let sets: [BTreeSet<Conditions>; 3] = [
        stats.lengths.iter().map(|&length| Conditions { length: Some(length), ..any }).collect(),
        pitches().map(|pitch| Conditions { accidental: Some(pitch.accidental), ..any }).collect(),
        pitches().map(|pitch| Conditions { octave: pitch.octave, ..any }).collect(),
    ];
    let is_useful =
        |set: &BTreeSet<Conditions>| (2..=6).contains(&set.len()) && !set.contains(&any);
    sets.into_iter().filter(is_useful).map(Vec::from_iter).collect()
}

/// One row, rising or falling, from each of its characters. It may go round from Z to A.
fn along_keys(keys: &PitchNumbering, alphabets: &[&str], goes_round: bool) -> Vec<String> {
    let (low, span) = keys.range();
    let notes: Vec<Pitch> = (low..low + span).map(|step| keys.pitch_at(step)).collect();
    let mut tables = Vec::new();
    for alphabet in alphabets.iter().filter(|alphabet| notes.len() <= alphabet.len()) {
        let firsts =
            if goes_round { alphabet.len() as i32 } else { alphabet.len() as i32 - span + 1 };
        for first in 0..firsts {
            let row = alphabet.chars().cycle().skip(first as usize).take(notes.len()).map(Some);
            let mut row: Vec<_> = row.collect();
            tables.push(table(&notes, [(Conditions::default(), row.clone())]));
            row.reverse();
            tables.extend(goes_round.then(|| table(&notes, [(Conditions::default(), row)])));
        }
    }
    tables
}

fn letter(index: usize) -> Option<char> {
    LETTERS.chars().nth(index)
}

/// The notes of any octave, from each one and in each direction, with the rows in each order.
fn wrapped_in_octave(keys: &PitchNumbering, rows: &[Conditions]) -> Vec<String> {
    let width = keys.in_octave() as usize;
    let height = LETTERS.len().div_ceil(width);
    let mut tables = Vec::new();
    for (first, direction) in (0..width as i32).flat_map(|first| [(first, 1), (first, -1)]) {
        let note = |column: i32| keys.pitch_at(first + direction * column).without_octave();
        let notes: Vec<Pitch> = (0..width as i32).map(note).collect();
        for order in arrangements(height, rows.len()) {
            for (across, down) in [(1, width), (height, 1)] {
                let cells = |row: usize| {
                    (0..width).map(|column| letter(column * across + row * down)).collect()
                };
                tables.push(table(
                    &notes,
                    rows.iter().zip(&order).map(|(&when, &row)| (when, cells(row))),
                ));
            }
        }
    }
    tables
}

/// A run of neighbouring pitches, a little wider than the melody, with the rows up or down.
fn wrapped_in_range(keys: &PitchNumbering, rows: &[Conditions]) -> Vec<String> {
    let (low, span) = keys.range();
    let mut tables = Vec::new();
    for width in span..=WIDEST.min(span + 3) {
        for first in low + span - width..=low {
            let notes: Vec<Pitch> =
                (first..first + width).map(|step| keys.pitch_at(step)).collect();
            let cells = |row: usize| {
                (0..notes.len()).map(|column| letter(row * notes.len() + column)).collect()
            };
            tables.push(table(&notes, rows.iter().zip(0..).map(|(&when, row)| (when, cells(row)))));
            tables.push(table(
                &notes,
                rows.iter().rev().zip(0..).map(|(&when, row)| (when, cells(row))),
            ));
        }
    }
    tables
}

/// Every way to pick `count` different numbers below `among`, in order.
fn arrangements(among: usize, count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![Vec::new()], |shorter, _| {
        let longer = shorter.iter().flat_map(|picked| {
            (0..among)
                .filter(|next| !picked.contains(next))
                .map(|next| [&picked[..], &[next]].concat())
        });
        longer.collect()
    })
}
