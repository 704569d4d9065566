//! Proposes the keys of the default cipher.
//!
//! Every key gets one score, in nats: how much better a language explains the notes than chance
//! does, less the price of naming that key. Regular keys are few, so they are cheap, and a dozen
//! letters can settle one. Any other key has to earn its price with a longer text.

use std::collections::HashSet;

use fastrand::Rng;

use super::cost::{entropy, learned_cost};
use super::proposal::{Proposal, Take};
use super::regular;
use super::sample::Sample;
use super::scoring::{SCORING_SYMBOLS, excerpt};
use super::search::{BRIEF_SEARCH, FULL_SEARCH, KeySearch, Letters};
use super::trials::Family;
use super::verdict::is_language;
use crate::staves::Key;
use crate::staves::glyph::{StaveNote, glyphs};
use crate::staves::key::KeyColumns;
use crate::staves::language::text::TextKind;
use crate::staves::language::{Language, OTHER, Spacing};
use crate::staves::melody::Symbol;
use crate::staves::scheme::Scheme;

/// The price of leaving a regular key at all, and of each note that departs from it.
const DEPARTURE: f64 = 13.0;
const DEPARTED_NOTE: f64 = 4.0;

/// The price of each less usual habit: a key of 36 characters, and text with no spaces.
const UNUSUAL_HABIT: f64 = 2.0;

/// The keys that have been tried on one take.
pub struct Keys<'a> {
    take: usize,
    excerpt: Vec<&'a [Symbol]>,
    searches: Vec<KeySearch>,
    regular: Vec<Letters>,
    /// The best first, and each text once.
    attempts: Vec<Attempt>,
}

#[derive(Clone, Copy)]
struct Attempt {
    /// An index into the searches.
    search: usize,
    letters: Letters,
    is_regular: bool,
    /// The score before the key's price is paid.
    gain: f64,
    score: f64,
}

impl<'a> Keys<'a> {
    /// Tries the regular keys on the take with this `index`, which must be plain.
    pub fn regular(index: usize, take: &Take<'a>, languages: &[Language]) -> Self {
        let messages = take.score.messages();
        let tokens = messages.iter().flat_map(|symbols| {
            glyphs(symbols).map(|glyph| glyph.note().map(|note| note.index() as u8)).chain([None])
        });
        let mut keys = Self {
            take: index,
            excerpt: excerpt(messages, SCORING_SYMBOLS),
            searches: key_searches(&Sample::new(tokens), languages),
            regular: regular::keys(),
            attempts: Vec::new(),
        };
        for index in 0..keys.searches.len() {
            let search = &keys.searches[index];
            let fits = |key: &&Letters| {
                layout(search) == KeyColumns::Names && search.spells_only_letters(key)
            };
            keys.add(index, keys.regular.iter().filter(fits).copied().collect());
        }
        // A key that is nearly regular reads nearly well, so the best one has to beat its variations.
        if let Some(&Attempt { search, letters, .. }) = keys.attempts.first() {
            keys.add(search, keys.searches[search].climb(letters).collect());
        }
        keys
    }

    /// Runs every search briefly, and then in full those that may still win.
    pub fn search(&mut self) {
        let mut rng = Rng::with_seed(0);
        for index in 0..self.searches.len() {
            self.add(index, self.searches[index].search(BRIEF_SEARCH, &mut rng));
        }
        let model = |search: &KeySearch| (search.language, search.spacing);
        let leader = self.attempts.first().filter(|best| is_language(&self.proposal(best)));
        let leader = leader.map(|best| model(&self.searches[best.search]));
        for index in 0..self.searches.len() {
            if leader.is_none_or(|leader| leader == model(&self.searches[index])) {
                self.add(index, self.searches[index].search(FULL_SEARCH, &mut rng));
            }
        }
        if let Some(&Attempt { search, letters, .. }) = self.attempts.first() {
            self.add(search, self.searches[search].neighbours(letters).collect());
        }
    }

    pub fn best_score(&self) -> f64 {
        self.attempts.first().map_or(f64::MIN, |best| best.score)
    }

    pub fn proposals(&self) -> impl Iterator<Item = Proposal> {
        self.attempts.iter().map(|attempt| self.proposal(attempt))
    }

    fn add(&mut self, search: usize, keys: Vec<Letters>) {
        let scored: Vec<_> =
            keys.into_iter().map(|letters| self.attempt(search, letters)).collect();
        self.attempts.extend(scored);
        self.attempts.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut texts = HashSet::new();
        self.attempts.retain(|one| texts.insert(self.searches[one.search].text(&one.letters)));
    }

    fn attempt(&self, index: usize, letters: Letters) -> Attempt {
        let search = &self.searches[index];
        let departures = |key: &Letters| {
            search
                .used
                .iter()
                .filter(|&&cell| key[cell] != letters[cell] || key[cell] == OTHER)
                .count()
        };
        let comparable = self.regular.iter().filter(|_| layout(search) == KeyColumns::Names);
        let nearest = comparable.map(|key| (departures(key), *key)).min_by_key(|&(count, _)| count);
        let choices = search.cells - search.used.len() + 1..=search.cells;
        let any_key: f64 = choices.map(|choices| (choices as f64).ln()).sum();
        let (letters, price) = match nearest {
            Some((0, key)) => (key, 0.0),
            Some((count, _)) => (letters, any_key.min(DEPARTURE + DEPARTED_NOTE * count as f64)),
            None => (letters, any_key + UNUSUAL_HABIT),
        };
        let habit_price = if search.spacing == Spacing::Unspaced { UNUSUAL_HABIT } else { 0.0 };
        let gain = search.gain(&letters);
        let score = gain - (self.regular.len() as f64).ln() - price - habit_price;
        Attempt { search: index, letters, is_regular: matches!(nearest, Some((0, _))), gain, score }
    }

    fn proposal(
        &self,
        &Attempt { search, letters, is_regular, gain, score }: &Attempt,
    ) -> Proposal {
        let (search, mut digits) = (&self.searches[search], '0'..='9');
        let key =
            Key::new(layout(search), |cell| match (letters[cell], search.used.contains(&cell)) {
                (OTHER, true) => digits.next(),
                (OTHER, false) => None,
                (letter, is_used) => (is_used || is_regular).then(|| char::from(b'A' + letter)),
            });
        let scheme = Scheme::from(&key);
        Proposal {
            excerpt: self.excerpt.iter().filter_map(|symbols| scheme.text(symbols).ok()).collect(),
            scheme,
            text: None,
            is_regular,
            language: search.language,
            score,
            take: self.take,
            family: Family::Key,
            kind: TextKind::Prose,
            gain,
            length: search.length,
        }
    }
}

/// One search for each set of assumptions that the notes allow.
fn key_searches(sample: &Sample, languages: &[Language]) -> Vec<KeySearch> {
    let notes: Vec<StaveNote> = StaveNote::all().collect();
    // How often each note occurs that reads one cell of a key of names.
    let octaves = |cell: usize| {
        let reading = notes.iter().filter(move |&&note| KeyColumns::Names.cell(note) == cell);
        reading.map(|note| sample.counts[note.index()])
    };
    let cells = || 0..KeyColumns::Names.cells();
    let names_cost = learned_cost(cells().map(|cell| octaves(cell).sum()), cells().len(), 1.0);
    let octave_cost: f64 = cells().map(|cell| entropy(octaves(cell))).sum();
    // A key of pitches reads differently only where a note occurs in both octaves.
    let layouts = [(KeyColumns::Names, 0.0), (KeyColumns::Pitches, octave_cost)];
    let layouts = &layouts[..1 + usize::from(octave_cost > 0.0)];
    let mut key_searches = Vec::new();
    for model in sample.models(languages) {
        key_searches.extend(layouts.iter().map(|&(layout, octave_cost)| {
            let chance_cost = names_cost + sample.edge_cost(model.1) + octave_cost;
            let cell_of = |token: u8| layout.cell(notes[usize::from(token)]);
            KeySearch::new(sample, model, layout.cells(), cell_of, chance_cost)
        }));
    }
    key_searches
}

fn layout(key_search: &KeySearch) -> KeyColumns {
    if key_search.cells == KeyColumns::Names.cells() {
        KeyColumns::Names
    } else {
        KeyColumns::Pitches
    }
}
