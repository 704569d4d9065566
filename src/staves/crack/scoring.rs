//! Scores the schemes that are proposed for a melody.

use std::collections::{HashMap, HashSet};

use super::chance::{self, Features};
use super::proposal::{Proposal, Take};
use super::trials::{Family, Trial};
use crate::limits;
use crate::staves::language::text::{TextKind, TextModel};
use crate::staves::language::{EDGE, Language, readings, symbol_of};
use crate::staves::melody::Symbol;
use crate::staves::scheme::problem::Problem;
use crate::staves::scheme::{Meaning, Message, Scheme};

/// Every trial is scored on this many symbols, and the best of them again on more.
const SCREENING_SYMBOLS: usize = 160;
pub const SCORING_SYMBOLS: usize = 3000;
const FINALISTS: usize = 20;

/// A table with fewer letters than this confines its writer to a few words.
const FEW_LETTERS: usize = 15;

/// A run of this many characters that has been seen before is a repeat, and no more evidence.
const REPEAT: usize = 5;

/// The most digits in a group that is tried: a byte, in binary.
const WIDEST_GROUP: usize = 8;

/// The best of `trials` that read all of `take`.
pub fn finalists(
    index: usize,
    take: &Take<'_>,
    mut trials: Vec<Trial>,
    languages: &[Language],
) -> Vec<Proposal> {
    let total: usize = take.score.messages().iter().map(Vec::len).sum();
    let [mut first, mut second] = [SCREENING_SYMBOLS, SCORING_SYMBOLS].map(|symbols| Scorer {
        take: index,
        messages: excerpt(take.score.messages(), symbols),
        is_cut: total > symbols,
        languages,
        chance_costs: HashMap::new(),
        scored: HashSet::new(),
    });
    trials.iter_mut().for_each(|trial| trial.price += take.price);
    // Of the trials that give one text, the cheapest is met first, and the others are dropped.
    trials.sort_by(|a, b| a.price.total_cmp(&b.price));
    if trials.len() > FINALISTS {
        let mut scored: Vec<_> = trials
            .into_iter()
            .filter_map(|trial| Some((first.score(&trial)?.score, trial)))
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        trials = scored.into_iter().map(|(_, trial)| trial).collect();
    }
    let reads_all = |trial: &&Trial| {
        Scheme::parse(&trial.text).is_ok_and(|scheme| {
            (total <= limits::RANKED_NOTES || !scheme.has_several_readings())
                && take.score.messages().iter().all(|symbols| scheme.text(symbols).is_ok())
        })
    };
    let complete = trials.iter().take(5 * FINALISTS).filter(reads_all);
    complete.filter_map(|trial| second.score(trial)).take(FINALISTS).collect()
}

/// The first `symbols` of `messages`.
pub fn excerpt(messages: &[Vec<Symbol>], symbols: usize) -> Vec<&[Symbol]> {
    let cut =
        messages.iter().filter(|message| !message.is_empty()).scan(symbols, |left, message| {
            let taken = &message[..message.len().min(*left)];
            *left -= taken.len();
            (!taken.is_empty()).then_some(taken)
        });
    cut.collect()
}

/// Scores schemes on the start of one take.
struct Scorer<'a> {
    take: usize,
    messages: Vec<&'a [Symbol]>,
    /// Whether the take goes on after `messages`.
    is_cut: bool,
    languages: &'a [Language],
    chance_costs: HashMap<Features, f64>,
    /// The texts so far, each with what it was read from.
    scored: HashSet<(String, Features)>,
}

impl Scorer<'_> {
    /// `None` if the scheme cannot read the notes, reads them as blanks, or as an earlier one did.
    fn score(&mut self, trial: &Trial) -> Option<Proposal> {
        let scheme = Scheme::parse(&trial.text).ok()?;
        let features = Features::of(&scheme);
        let texts = self.messages.iter().zip(1..).map(|(symbols, number)| {
            let is_cut = self.is_cut && number == self.messages.len();
            match scheme.text(symbols) {
                // The excerpt may end within a group of digits.
                Err((index, Problem::Group(_)))
                    if is_cut && symbols.len() - index <= WIDEST_GROUP =>
                {
                    scheme.text(&symbols[..index]).ok()
                }
                text => text.ok(),
            }
        });
        let mut excerpt = texts.collect::<Option<Vec<_>>>()?.join(" ");
        let has_several = scheme.has_several_readings();
        if excerpt.trim().is_empty()
            || !self.scored.insert((format!("{has_several}{excerpt}"), features))
        {
            return None;
        }
        let mut chance_cost = *(self.chance_costs.entry(features))
            .or_insert_with(|| chance::cost(&self.messages, features, &scheme));
        if let Some(digits) = scheme.digits {
            // Digits in groups have patterns that chance does not learn, whatever they spell.
            chance_cost = chance_cost.min(chance::text_cost(&excerpt, digits.meaning));
        }
        let (cost, language, kind) = if has_several {
            let ranking = readings::rank(&self.choices(&scheme), self.languages, 1);
            let best = ranking.best.into_iter().next()?;
            excerpt = best.text;
            (ranking.total_cost, best.language, TextKind::Prose)
        } else {
            let only_letters = few_letters(&scheme).filter(|_| trial.family.is_built_in());
            let costs = self.languages.iter().map(|&language| {
                let (cost, kind) = TextModel { language, only_letters }.cost(&excerpt);
                (cost, language, kind)
            });
            costs.min_by(|a, b| a.0.total_cmp(&b.0))?
        };
        // Any notes make some number, so only coordinates count, or what `digits` itself reads.
        let is_number = match scheme.digits {
            Some(digits) => digits.meaning == Meaning::Number && !trial.family.is_built_in(),
            None => scheme.characters().all(|character| character.is_ascii_digit()),
        };
        if is_number && kind != TextKind::Coordinates {
            return None;
        }
        let gain = chance_cost - cost;
        let gain = if gain > 0.0 { gain * unrepeated_share(&excerpt) } else { gain };
        // Among many numberings some give the shape of a place or a few letters of Morse code, so
        // those must pay for the choice.
        let is_as_built_in = trial.text == trial.family.name();
        let is_digits = kind == TextKind::Coordinates || !excerpt.contains(char::is_alphabetic);
        let is_morse = scheme.digits.is_some_and(|digits| digits.meaning == Meaning::Morse);
        if (is_digits || is_morse) && gain <= trial.price && !is_as_built_in {
            return None;
        }
        Some(Proposal {
            take: self.take,
            family: trial.family,
            text: Some(trial.text.clone()),
            scheme,
            is_regular: trial.family != Family::Substitution,
            language,
            kind,
            score: gain - trial.price,
            gain,
            length: excerpt.bytes().filter(|&byte| byte != b' ').count(),
            excerpt,
        })
    }

    /// The choices of all the messages, with a space between two.
    fn choices(&self, scheme: &Scheme) -> Vec<Vec<char>> {
        let each = self.messages.iter().filter_map(|symbols| match scheme.message(symbols) {
            Ok(Message::Choices(choices)) => Some(choices),
            _ => None,
        });
        each.collect::<Vec<_>>().join(&vec![' '])
    }
}

/// A bit for each letter of a table that has few, as the names of the notes do.
fn few_letters(scheme: &Scheme) -> Option<u32> {
    let letters = scheme.characters().map(symbol_of).fold(0_u32, |bits, symbol| bits | 1 << symbol);
    let is_few = letters < 1 << EDGE && (letters.count_ones() as usize) < FEW_LETTERS;
    (is_few && scheme.digits.is_none()).then_some(letters)
}

/// The part of `text` that repeats nothing before it.
fn unrepeated_share(text: &str) -> f64 {
    let runs = text.as_bytes().windows(REPEAT);
    let repeats = runs.len() - HashSet::<&[u8]>::from_iter(runs).len();
    1.0 - repeats as f64 / text.len().max(1) as f64
}
