//! Notes as digits, whose groups are character codes, the numbers of letters, or numbers.

use std::collections::BTreeSet;

use super::alphabets::pitch_numberings;
use super::{Family, NoteStats, Trial, table};
use crate::staves::melody::Pitch;
use crate::staves::scheme::Conditions;

const BASES: [usize; 10] = [2, 3, 4, 5, 6, 7, 8, 10, 12, 16];

/// The price of digits that are not built in, before that of the choice among them.
const OWN_DIGITS: f64 = 2.0;

/// The lowest note may stand for a digit up to this one.
const HIGHEST_FIRST_DIGIT: usize = 3;

/// Where digits are missing among ranked pitches, the most ways to place them that are tried.
const MOST_GAPS: usize = 600;

/// The decimal digits of a latitude and a longitude, at most.
const COORDINATE_DIGITS: usize = 19;

/// The fewest groups of a fixed width that can show a language.
const FEWEST_GROUPS: usize = 4;

/// The statements of a table of digits, and their base.
type Numbering = (String, usize);

pub fn all(stats: &NoteStats) -> Vec<Trial> {
    let mut trials = Vec::new();
    for numberings in [along_keys(stats), ranked(stats), by_length(stats)] {
        let first = trials.len();
        for (table, base) in numberings {
            trials.extend(groupings(stats, base).into_iter().map(|(grouping, meaning)| {
                let text = format!("{table}; base {base}; {grouping}; spell {meaning}");
                let nearest = match (base, meaning) {
                    (8, "code") => "octal",
                    (10, "code") => "decimal",
                    (_, "bacon" | "old-bacon") => "bacon",
                    _ => "digits",
                };
                Trial { family: Family::Digits(nearest), text, price: OWN_DIGITS }
            }));
        }
        let choice = ((trials.len() - first) as f64).ln();
        trials[first..].iter_mut().for_each(|trial| trial.price += choice);
    }
    trials
}

fn cell(digit: usize) -> Option<char> {
    char::from_digit(digit as u32, 16).map(|digit| digit.to_ascii_uppercase())
}

/// The table in which each of `notes` is a digit.
pub fn one_row(notes: &[Pitch], digits: impl Iterator<Item = usize>) -> String {
    table(notes, [(Conditions::default(), digits.map(cell).collect())])
}

/// A base is worth trying if the melody uses at least half of its digits.
fn bases(used: usize, span: usize) -> impl Iterator<Item = usize> {
    BASES.into_iter().filter(move |&base| used >= 2 && span <= base && base <= 2 * used)
}

/// Digits that count up the keys, or up the notes of any octave from each of them.
fn along_keys(stats: &NoteStats) -> Vec<Numbering> {
    let mut all = Vec::new();
    for keys in pitch_numberings(stats) {
        let classes: BTreeSet<i32> =
            keys.steps.iter().map(|step| step.rem_euclid(keys.in_octave())).collect();
        let rotations = classes.iter().map(|&first| {
            let steps =
                classes.iter().map(|class| first + (class - first).rem_euclid(keys.in_octave()));
            (BTreeSet::from_iter(steps), false)
        });
        // In one octave, the pitches as they stand are one of the rotations.
        let spans_octaves = stats.has_octaves() && keys.steps.len() > classes.len();
        for (steps, has_octaves) in
            rotations.chain(spans_octaves.then(|| (keys.steps.clone(), true)))
        {
            let note = |&step: &i32| match has_octaves {
                true => keys.pitch_at(step),
                false => keys.pitch_at(step).without_octave(),
            };
            let low = steps.first().copied().unwrap_or(0);
            let span = steps.last().map_or(0, |high| (high - low + 1) as usize);
            for base in bases(steps.len(), span) {
                // Where notes count from 1, the last stands for 0, as on a row of number keys.
                let ends_with_zero = (base == 10).then_some(base + 1 - span);
                let firsts = (0..=base - span).chain(ends_with_zero);
                all.extend(firsts.filter(|&first| first <= HIGHEST_FIRST_DIGIT).map(|first| {
                    let digits = steps.iter().map(|step| ((step - low) as usize + first) % base);
                    let table = one_row(&Vec::from_iter(steps.iter().map(note)), digits);
                    (table + if keys.is_by_name() { "; accidentals ignore" } else { "" }, base)
                }));
            }
        }
    }
    all
}

/// Digits that count up the pitches that occur. Where those are too few, any digits may be missing.
/// Where none is, they may count down.
fn ranked(stats: &NoteStats) -> Vec<Numbering> {
    let mut notes = stats.pitches.clone();
    notes.dedup_by_key(|note| note.number());
    let mut all = Vec::new();
    for base in bases(notes.len(), notes.len()) {
        let sets = (0..1_u32 << base).filter(|set| set.count_ones() as usize == notes.len());
        let sets: Vec<u32> = sets.take(MOST_GAPS + 1).collect();
        all.extend(
            sets.iter().filter(|_| sets.len() <= MOST_GAPS).map(|set| {
                (one_row(&notes, (0..base).filter(|digit| set >> digit & 1 == 1)), base)
            }),
        );
        all.extend((base == notes.len()).then(|| (one_row(&notes, (0..base).rev()), base)));
    }
    all
}

/// Two lengths as binary digits, either way round, whatever the pitch.
pub fn by_length(stats: &NoteStats) -> Vec<Numbering> {
    let Ok([short, long]) = <[_; 2]>::try_from(Vec::from_iter(&stats.lengths)) else {
        return Vec::new();
    };
    let notes = Vec::from_iter((0..12).map(|number| Pitch::from_number(number).without_octave()));
    let row = |(&length, digit)| {
        (Conditions { length: Some(length), ..Conditions::default() }, vec![cell(digit); 12])
    };
    let orders = [[short, long], [long, short]];
    orders.map(|lengths| (table(&notes, lengths.into_iter().zip(0..).map(row)), 2)).into()
}

/// Each way to group digits of this base that suits the melody: its statements, and what a group spells.
fn groupings(stats: &NoteStats, base: usize) -> Vec<(String, &'static str)> {
    let width_for = |largest: usize| largest.ilog(base) as usize + 1;
    let mut widths = BTreeSet::from([
        (width_for(126), "code"),
        (width_for(255), "code"),
        (width_for(26), "letter"),
    ]);
    widths.extend(
        ["bacon", "old-bacon"].map(|meaning| (5, meaning)).into_iter().filter(|_| base == 2),
    );
    widths.retain(|&(width, _)| {
        stats.notes.is_multiple_of(width) && stats.notes / width >= FEWEST_GROUPS
    });
    let mut all = Vec::new();
    for (width, meaning) in widths {
        all.push((format!("rest nothing; group {width}"), meaning));
        all.extend((stats.rests > 0).then(|| (format!("group {width}"), meaning)));
    }
    if matches!(base, 8 | 10) {
        all.push(("rest nothing; group shortest".to_owned(), "code"));
    }
    if stats.rests > 0 || stats.has_lines {
        all.extend(["code", "letter"].map(|meaning| ("group rest".to_owned(), meaning)));
    }
    // Only coordinates can be told from other numbers.
    if stats.notes <= COORDINATE_DIGITS * width_for(9) {
        all.push(("group rest".to_owned(), "number"));
        // Each note is a number of its own, and those from 10 up take two digits.
        all.extend((base > 10).then(|| ("group 1".to_owned(), "number")));
    }
    all
}
