//! Decides whether the best reading is a clear winner.

use std::collections::BTreeSet;

use super::proposal::Proposal;
use super::trials::Family;
use crate::staves::language::text::{TextKind, TextModel};
use crate::staves::language::{EDGE, symbol_of};

/// The lead that the best reading needs over the next. A key needs as much over chance.
pub const CLEAR_LEAD: f64 = 5.0;

/// The lead that a regular key needs over an irregular one, whose price has already set it back.
const CLEAR_LEAD_OVER_IRREGULAR: f64 = 11.0;

/// The lead that letters need where another of dCode's alphabets reads digits. The statistics of
/// letters make any number look unlikely.
const CLEAR_LEAD_OVER_DIGITS: f64 = 15.0;

/// The lead that an irregular key needs in a long sample, where only a rare letter is in doubt.
const CLEAR_LEAD_WHEN_LONG: f64 = 3.0;
const LONG_SAMPLE: usize = 150;

/// What a table that was searched for must gain over chance with each letter. Text in a third
/// language, forced into English or Polish, gains less.
const FLUENT_GAIN: f64 = 0.4;

/// The score that any scheme but a key needs. Tunes are less random than chance takes them to be.
const LEAST_SCORE: f64 = 8.0;

/// The same for a table that was searched for, since a search can fit a tune's phrases to words.
const LEAST_SEARCHED_SCORE: f64 = 35.0;

/// The nats by which swapping two letters may improve a table that is still a clear winner.
const MOST_SWAP_GAIN: f64 = 6.0;

/// The same for a built-in table, which people seldom change.
const MOST_SWAP_GAIN_IN_BUILT_IN: f64 = 11.0;

/// The same for a regular key. Chance gives that much to a true one.
const MOST_SWAP_GAIN_IN_KEY: f64 = 3.6;

/// The characters on which each swap is scored.
const SWAP_SAMPLE: usize = 480;

/// Why the first reading is no clear winner.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    NoNotes,
    NoLanguage,
    NotAllLetters,
    /// It has the shape of coordinates, which other digits have too.
    OnlyDigits,
    /// Its scheme gives each note several letters.
    SeveralReadings,
    /// It reads much better with these two letters swapped.
    Swap(char, char),
    /// The reading with this index is too close.
    Rival(usize),
}

/// Why the first of `proposals`, which are ranked, is no clear winner.
pub fn doubt(proposals: &[Proposal]) -> Option<Doubt> {
    let Some(best) = proposals.first() else { return Some(Doubt::NoLanguage) };
    if !is_language(best) {
        let has_letters = best.excerpt.contains(char::is_alphabetic);
        let is_number = best.kind == TextKind::Coordinates && (best.score > 0.0 || !has_letters);
        return Some(if is_number { Doubt::OnlyDigits } else { Doubt::NoLanguage });
    }
    if best.scheme.has_several_readings() {
        return Some(Doubt::SeveralReadings);
    }
    if !best.is_regular && best.scheme.characters().any(|c| symbol_of(c) > EDGE) {
        return Some(Doubt::NotAllLetters);
    }
    if let Some((first, second)) = better_swap(best) {
        return Some(Doubt::Swap(first, second));
    }
    (1..proposals.len()).find(|&index| !clearly_beats(best, &proposals[index])).map(Doubt::Rival)
}

pub fn is_language(proposal: &Proposal) -> bool {
    let least = match proposal.is_regular {
        _ if proposal.family == Family::Key => CLEAR_LEAD,
        _ if proposal.scheme.has_several_readings() => 0.0,
        true => LEAST_SCORE,
        false => LEAST_SEARCHED_SCORE,
    };
    proposal.score >= least
        && (proposal.is_regular || proposal.gain >= FLUENT_GAIN * proposal.length as f64)
        && proposal.excerpt.contains(char::is_alphabetic)
}

fn clearly_beats(best: &Proposal, other: &Proposal) -> bool {
    let lead = best.score - other.score;
    match (best.is_regular, other.is_regular) {
        _ if has_digits_for_letters(best, other) => lead >= CLEAR_LEAD_OVER_DIGITS,
        _ if best.family != Family::Key || other.family != Family::Key => lead >= CLEAR_LEAD,
        (true, false) => {
            let reads_better = other.gain - best.gain > MOST_SWAP_GAIN_IN_KEY;
            lead >= CLEAR_LEAD_OVER_IRREGULAR && !(reads_better && is_one_swap_apart(best, other))
        }
        (false, false) if best.length >= LONG_SAMPLE => lead >= CLEAR_LEAD_WHEN_LONG,
        _ => lead >= CLEAR_LEAD,
    }
}

/// Whether `other` is the same text in another of dCode's alphabets, but for some digits.
fn has_digits_for_letters(best: &Proposal, other: &Proposal) -> bool {
    let mut pairs = best.excerpt.chars().zip(other.excerpt.chars());
    let agrees = |(a, b): (char, char)| a == b || a.is_ascii_alphabetic() && b.is_ascii_digit();
    best.family.is_dcode()
        && other.family.is_dcode()
        && other.excerpt.contains(char::is_alphabetic)
        && pairs.all(agrees)
}

fn is_one_swap_apart(first: &Proposal, second: &Proposal) -> bool {
    let differing = first.excerpt.chars().zip(second.excerpt.chars()).filter(|(a, b)| a != b);
    BTreeSet::from_iter(differing.map(|(a, b)| (a.min(b), a.max(b)))).len() == 1
}

/// Two letters whose swap reads much better, as when the true table is only nearly regular. The
/// swaps of a key are among its rivals already.
fn better_swap(best: &Proposal) -> Option<(char, char)> {
    let is_table = best.family != Family::Key && best.scheme.digits.is_none();
    if !is_table || !best.is_regular || best.kind != TextKind::Prose {
        return None;
    }
    let model = TextModel { language: best.language, only_letters: None };
    let text: String = best.excerpt.to_ascii_uppercase().chars().take(SWAP_SAMPLE).collect();
    let letters: BTreeSet<char> =
        best.scheme.characters().filter(char::is_ascii_uppercase).collect();
    let pairs =
        ('A'..='Z').flat_map(|first| (first..='Z').skip(1).map(move |second| (first, second)));
    let swapped =
        pairs.filter(|(a, b)| letters.contains(a) || letters.contains(b)).map(|(a, b)| {
            let swap = |c: char| {
                if c == a {
                    b
                } else if c == b {
                    a
                } else {
                    c
                }
            };
            (model.cost(&text.chars().map(swap).collect::<String>()).0, (a, b))
        });
    let (cost, pair) = swapped.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let most_gain =
        if best.family.is_built_in() { MOST_SWAP_GAIN_IN_BUILT_IN } else { MOST_SWAP_GAIN };
    (model.cost(&text).0 - cost > most_gain).then_some(pair)
}
