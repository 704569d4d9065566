//! Recovers a key from the language of the messages.
//!
//! Every key gets one score, in nats: how much better a language explains the notes than chance
//! does, less the price of naming that key. Regular keys are few, so they are cheap, and a dozen
//! letters can settle one. Any other key has to earn its price with a longer text.

mod language;
mod regular;
mod sample;
mod search;

use std::collections::HashSet;

use fastrand::Rng;

pub use self::language::Language;
use self::language::{Letters, OTHER, Spacing};
use self::sample::Sample;
use self::search::Puzzle;
use super::key::Layout;
use super::{Key, Score};

/// The lead that the best reading needs, over the next and over chance, to be called the answer.
const CLEAR_LEAD: f64 = 5.0;

/// The lead that a regular key needs over an irregular one, whose price has already set it back.
const CLEAR_LEAD_OVER_IRREGULAR: f64 = 11.0;

/// The nats by which one swap may improve a regular key that is still a clear winner. Chance gives
/// that much to a true key, but more is a sign that the true key is only nearly regular.
const LUCKY_SWAP: f64 = 3.6;

/// The lead that an irregular key needs in a long sample, where only a rare letter is in doubt.
const CLEAR_LEAD_WHEN_LONG: f64 = 3.0;
const LONG_SAMPLE: usize = 150;

/// What a reading under an irregular key must gain over chance with each letter. Text in a third
/// language, forced into English or Polish, gains less.
const FLUENT_GAIN: f64 = 0.4;

/// The price of leaving a regular key at all, and of each note that departs from it.
const DEPARTURE: f64 = 13.0;
const DEPARTED_NOTE: f64 = 4.0;

/// The price of each less usual habit: a key of 36 characters, and text with no spaces.
const ODDITY: f64 = 2.0;

/// Coolings of the search, at most, for each set of assumptions.
const BRIEF_SEARCH: usize = 2;
const EARNEST_SEARCH: usize = 16;

/// What [`crack()`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cracked {
    /// The best first. Each spells every note, and no two spell the same messages.
    pub candidates: Vec<Candidate>,
    pub(crate) doubt: Option<Doubt>,
}

impl Cracked {
    /// Whether the first candidate is a clear winner. If not, it is only the best guess.
    pub fn is_confident(&self) -> bool {
        self.doubt.is_none()
    }
}

/// Why the first candidate is no clear winner.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    NoNotes,
    NoLanguage,
    NotAllLetters,
    /// The candidate with this index is too close.
    Rival(usize),
}

/// One way to read the notes. [`Score::decipher`] gives its messages.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// Unless the key is regular, it has `_` for each note that the messages do not use, and a
    /// digit for each that seems to be no letter.
    pub key: Key,
    /// Whether the key holds the alphabet in order, by rows or by columns, or shifted.
    pub regular: bool,
    /// The language that it reads best in.
    pub language: Language,
    /// The natural logarithm of the odds of this reading against notes that mean nothing.
    pub score: f64,
}

/// Finds the key of all the messages of `score` together, if they are in one of `languages`.
///
/// It tries the 722 regular keys and, unless one is a clear winner, searches all substitutions.
/// The same input gives the same result.
pub fn crack(score: &Score, languages: &[Language]) -> Cracked {
    let sample = Sample::new(score.messages());
    let puzzles = puzzles(&sample, languages);
    let mut ranking = Ranking { regular: regular::keys(), readings: Vec::new() };
    for puzzle in puzzles.iter().filter(|puzzle| puzzle.layout == Layout::Names) {
        let fitting = ranking.regular.iter().filter(|letters| puzzle.spells_only_letters(letters));
        ranking.add(puzzle, fitting.copied().collect::<Vec<_>>());
    }
    // A key that is nearly regular reads nearly well, so the best one has to beat its variations.
    if let Some(&Reading { puzzle, letters, .. }) = ranking.readings.first() {
        ranking.add(puzzle, puzzle.climb(letters));
    }
    if ranking.doubt().is_some() || !ranking.readings[0].is_regular {
        ranking.search(&puzzles);
    }
    let (doubt, candidates) = (ranking.doubt(), ranking.readings.iter().map(Reading::candidate));
    Cracked { candidates: candidates.collect(), doubt }
}

/// One puzzle for each set of assumptions that the notes allow.
fn puzzles(sample: &Sample, languages: &[Language]) -> Vec<Puzzle> {
    let mut puzzles = Vec::new();
    for &language in Language::ALL.iter().filter(|language| languages.contains(language)) {
        for spacing in sample.spacings() {
            puzzles.extend(
                sample.layouts().map(|layout| Puzzle::new(sample, language, spacing, layout)),
            );
        }
    }
    puzzles
}

#[derive(Clone, Copy)]
struct Reading<'a> {
    puzzle: &'a Puzzle,
    letters: Letters,
    is_regular: bool,
    /// The score before the key's price is paid.
    gain: f64,
    score: f64,
}

struct Ranking<'a> {
    regular: Vec<Letters>,
    /// The best first, and each text once.
    readings: Vec<Reading<'a>>,
}

impl<'a> Ranking<'a> {
    fn add(&mut self, puzzle: &'a Puzzle, keys: impl IntoIterator<Item = Letters>) {
        let read = |letters| Reading::new(puzzle, letters, &self.regular);
        self.readings.extend(keys.into_iter().map(read));
        self.readings.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut texts = HashSet::new();
        self.readings.retain(|reading| texts.insert(reading.puzzle.text(&reading.letters)));
    }

    /// Searches every puzzle briefly, and then in earnest those that may still win.
    fn search(&mut self, puzzles: &'a [Puzzle]) {
        let mut rng = Rng::with_seed(0);
        puzzles.iter().for_each(|puzzle| self.add(puzzle, puzzle.search(BRIEF_SEARCH, &mut rng)));
        let leader =
            self.readings.first().filter(|best| best.is_language()).map(|best| best.puzzle);
        for puzzle in puzzles {
            if leader.is_none_or(|leader| {
                (leader.language, leader.spacing) == (puzzle.language, puzzle.spacing)
            }) {
                self.add(puzzle, puzzle.search(EARNEST_SEARCH, &mut rng));
            }
        }
        if let Some(&Reading { puzzle, letters, .. }) = self.readings.first() {
            self.add(puzzle, puzzle.neighbours(letters));
        }
    }

    fn doubt(&self) -> Option<Doubt> {
        let Some(best) = self.readings.first() else { return Some(Doubt::NoNotes) };
        if !best.is_language() {
            return Some(Doubt::NoLanguage);
        }
        if !best.puzzle.spells_only_letters(&best.letters) {
            return Some(Doubt::NotAllLetters);
        }
        let is_rival = |&index: &usize| !best.clearly_beats(&self.readings[index]);
        (1..self.readings.len()).find(is_rival).map(Doubt::Rival)
    }
}

impl<'a> Reading<'a> {
    fn new(puzzle: &'a Puzzle, letters: Letters, regular: &[Letters]) -> Self {
        let departures = |key: &Letters| {
            puzzle
                .used
                .iter()
                .filter(|&&cell| key[cell] != letters[cell] || key[cell] == OTHER)
                .count()
        };
        let comparable = regular.iter().filter(|_| puzzle.layout == Layout::Names);
        let nearest = comparable.map(|key| (departures(key), *key)).min_by_key(|&(count, _)| count);
        let cells = puzzle.layout.cells();
        let any_key: f64 =
            (cells - puzzle.used.len() + 1..=cells).map(|choices| (choices as f64).ln()).sum();
        let (letters, price) = match nearest {
            Some((0, key)) => (key, 0.0),
            Some((count, _)) => (letters, any_key.min(DEPARTURE + DEPARTED_NOTE * count as f64)),
            None => (letters, any_key + ODDITY),
        };
        let oddity = if puzzle.spacing == Spacing::Unspaced { ODDITY } else { 0.0 };
        let gain = puzzle.gain(&letters);
        let score = gain - (regular.len() as f64).ln() - price - oddity;
        Self { puzzle, letters, is_regular: matches!(nearest, Some((0, _))), gain, score }
    }

    fn is_one_swap_from(&self, other: &Self) -> bool {
        let text = other.puzzle.text(&other.letters);
        self.puzzle.neighbours(self.letters).any(|letters| self.puzzle.text(&letters) == text)
    }

    fn clearly_beats(&self, other: &Self) -> bool {
        let lead = self.score - other.score;
        match (self.is_regular, other.is_regular) {
            (true, false) => {
                let is_better_swap =
                    other.gain - self.gain > LUCKY_SWAP && self.is_one_swap_from(other);
                lead >= CLEAR_LEAD_OVER_IRREGULAR && !is_better_swap
            }
            (false, false) if self.puzzle.length >= LONG_SAMPLE => lead >= CLEAR_LEAD_WHEN_LONG,
            _ => lead >= CLEAR_LEAD,
        }
    }

    fn is_language(&self) -> bool {
        let is_fluent = self.gain >= FLUENT_GAIN * self.puzzle.length as f64;
        self.score >= CLEAR_LEAD && (self.is_regular || is_fluent)
    }

    fn candidate(&self) -> Candidate {
        let mut digits = '0'..='9';
        let key = Key::new(self.puzzle.layout, |cell| {
            match (self.letters[cell], self.puzzle.used.contains(&cell)) {
                (OTHER, true) => digits.next(),
                (OTHER, false) => None,
                (letter, is_used) => {
                    (is_used || self.is_regular).then(|| char::from(b'A' + letter))
                }
            }
        });
        Candidate {
            key,
            regular: self.is_regular,
            language: self.puzzle.language,
            score: self.score,
        }
    }
}
