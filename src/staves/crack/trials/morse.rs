//! Notes as the dots and dashes of Morse code, by their pitches or their lengths.

use super::digits::{by_length, one_row};
use super::{Family, NoteStats, Trial};

/// The price of Morse code that is not built in, before that of the choice among its tables.
const OWN_MORSE: f64 = 2.0;

/// A melody with more pitches than this is not tried by pitch.
const MOST_PITCHES: usize = 12;

/// Fewer notes than this spell a word under some table, whatever they are.
const FEWEST_NOTES: usize = 16;

const LETTER_END: usize = 2;
const WORD_END: usize = 3;

pub fn all(stats: &NoteStats) -> Vec<Trial> {
    if stats.notes < FEWEST_NOTES {
        return Vec::new();
    }
    let has_breaks = stats.rests > 0 || stats.has_lines;
    let lengths = by_length(stats).into_iter().map(|(table, _)| table).filter(|_| has_breaks);
    let mut trials = Vec::new();
    for tables in [lengths.collect(), by_pitch(stats, has_breaks)] {
        let price = OWN_MORSE + (tables.len() as f64).ln();
        trials.extend(tables.into_iter().map(|table| Trial {
            family: Family::Digits("morse"),
            text: table + "; spell morse",
            price,
        }));
    }
    trials
}

/// One pitch is one sign, and all others are the other sign. Unless the melody `has_breaks`, a pitch
/// ends each letter, and among four pitches another may end each word.
fn by_pitch(stats: &NoteStats, has_breaks: bool) -> Vec<String> {
    let mut notes = stats.pitches.clone();
    notes.dedup_by_key(|note| note.number());
    let count = notes.len();
    if count > MOST_PITCHES {
        return Vec::new();
    }
    let pairs = || (0..count).flat_map(|first| (0..count).map(move |second| (first, second)));
    let mut ends: Vec<Vec<(usize, usize)>> = Vec::from_iter(has_breaks.then(Vec::new));
    ends.extend(
        (0..count).map(|note| vec![(note, if has_breaks { WORD_END } else { LETTER_END })]),
    );
    ends.extend((0..count).filter(|_| has_breaks).map(|note| vec![(note, LETTER_END)]));
    let both = pairs().filter(|(letter, word)| count == 4 && letter != word);
    ends.extend(both.map(|(letter, word)| vec![(letter, LETTER_END), (word, WORD_END)]));
    let mut tables = Vec::new();
    for ends in ends.iter().filter(|ends| ends.len() + 2 <= count) {
        let end_of = |note: usize| ends.iter().find(|end| end.0 == note).map(|end| end.1);
        for (single, sign) in pairs().filter(|&(note, sign)| sign < 2 && end_of(note).is_none()) {
            let digit = |note| end_of(note).unwrap_or(if note == single { sign } else { 1 - sign });
            tables.push(one_row(&notes, (0..count).map(digit)));
        }
    }
    tables.sort();
    tables.dedup();
    tables
}
