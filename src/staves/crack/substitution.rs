//! Searches every table, over whichever features of the notes vary.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use fastrand::Rng;

use super::trials::{Family, IGNORED_RESTS, NoteStats, Trial, table};
use crate::staves::crack::cost::learned_cost;
use crate::staves::crack::sample::{Sample, TOKENS};
use crate::staves::crack::search::{BRIEF_SEARCH, FULL_SEARCH, KeySearch, Letters};
use crate::staves::language::{EDGE, Language, OTHER, Spacing};
use crate::staves::melody::{Length, Pitch, Symbol, starts};
use crate::staves::scheme::Conditions;

/// A table has at least this many cells: the letters, and two for anything else.
const FEWEST_CELLS: usize = 28;

/// The price of a substitution, before that of its letters.
const ANY_TABLE: f64 = 8.0;

/// How many of the sets of assumptions are searched in full, if they are this near to the best.
const FINALISTS: usize = 2;
const NEAR: f64 = 25.0;

/// How many tables are proposed from each finalist. The runners-up show what is in doubt.
const PROPOSED: usize = 4;

/// Where words are longer than this on average, they are not searched as words.
const LONGEST_MEAN_WORD: usize = 15;

/// A note may be the space if at least one note in this many is it, and less than half are.
const RAREST_SPACE: usize = 10;

/// Where beats count, they go round in this many, as in Solfa.
const BEATS: u64 = 4;

/// Which features tell two notes apart.
#[derive(Clone, Copy, Default)]
struct View {
    octave: bool,
    length: bool,
    /// A pitch is its line or space, and no longer its sound.
    by_name: bool,
    accidental: bool,
    /// Whether the beat on which a note starts counts.
    beat: bool,
}

/// The column, by its MIDI number, and the row of a note.
type NoteKind = (i32, Conditions);

impl View {
    fn kind(self, (symbol, beat): (Symbol, u64)) -> Option<NoteKind> {
        let pitch = symbol.pitch?;
        let number =
            if self.by_name { Pitch::from_steps(pitch.steps()).number() } else { pitch.number() };
        let when = Conditions {
            length: self.length.then_some(symbol.length),
            accidental: self.accidental.then_some(pitch.accidental),
            beat: self.beat.then_some(beat),
            ..Conditions::default()
        };
        Some((if self.octave { number } else { number.rem_euclid(12) }, when))
    }
}

/// The melody as words of tokens, under one view and one way to separate words.
struct Tokenised {
    view: View,
    /// The kind of each token.
    kinds: Vec<NoteKind>,
    rest_is_space: bool,
    /// The token that is a space, if one is.
    space: Option<u8>,
    sample: Sample,
}

pub fn search(messages: &[Vec<Symbol>], stats: &NoteStats, languages: &[Language]) -> Vec<Trial> {
    let mut rng = Rng::with_seed(0);
    let all_tokenised = tokenise(messages, stats);
    let mut searched = Vec::new();
    for tokenised in &all_tokenised {
        let (sample, cells) = (&tokenised.sample, tokenised.cells());
        let chance = learned_cost(sample.counts.into_iter(), cells, 1.0);
        let has_words = sample.length <= LONGEST_MEAN_WORD * sample.words.len();
        let models = sample.models(languages).into_iter();
        for model in models.filter(|model| has_words || model.1 == Spacing::Unspaced) {
            let key_search = KeySearch::new(
                sample,
                model,
                cells,
                usize::from,
                chance + sample.edge_cost(model.1),
            );
            let found = key_search.search(BRIEF_SEARCH, &mut rng);
            let gain =
                found.iter().map(|letters| key_search.gain(letters)).fold(f64::MIN, f64::max);
            searched.push((gain - tokenised.price(stats), tokenised, key_search, found));
        }
    }
    searched.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = searched.first().map_or(0.0, |first| first.0);
    let mut trials = Vec::new();
    for (_, tokenised, key_search, mut found) in
        searched.into_iter().take(FINALISTS).filter(|one| one.0 > best - NEAR)
    {
        let rank = |found: &mut Vec<Letters>| {
            found.sort_by_cached_key(|letters| -(key_search.gain(letters) * 100.0) as i64);
            let mut texts = HashSet::new();
            found.retain(|letters| texts.insert(key_search.text(letters)));
        };
        found.extend(key_search.search(FULL_SEARCH, &mut rng));
        rank(&mut found);
        found.extend(key_search.neighbours(found[0]));
        rank(&mut found);
        let price = tokenised.price(stats);
        let trial = |letters: &Letters| Trial {
            family: Family::Substitution,
            text: tokenised.scheme(letters, stats),
            price,
        };
        trials.push(trial(&with_homophones(&key_search, found[0])));
        trials.extend(found.iter().take(PROPOSED).map(trial));
    }
    trials
}

/// Gives a second note to each letter that reads far better so, as where capitals have their own.
fn with_homophones(key_search: &KeySearch, mut letters: Letters) -> Letters {
    for &cell in &key_search.used {
        if letters[cell] == OTHER {
            let with = |letter: u8| {
                let mut changed = letters;
                changed[cell] = letter;
                changed
            };
            let all = (0..EDGE).chain([OTHER]).map(with);
            letters = all
                .max_by(|a, b| key_search.gain(a).total_cmp(&key_search.gain(b)))
                .unwrap_or(letters);
        }
    }
    letters
}

/// Each view that groups the notes differently from the others, with each way to separate words.
fn tokenise(messages: &[Vec<Symbol>], stats: &NoteStats) -> Vec<Tokenised> {
    let unit = stats.beat.max(1);
    let on_beats = |index: usize| {
        let beats = starts(&messages[index]).map(move |start| start / unit % BEATS + 1);
        messages[index].iter().copied().zip(beats)
    };
    let all = (0..messages.len()).flat_map(on_beats);
    let different: HashSet<(Symbol, u64)> = all.filter(|(symbol, _)| !symbol.is_rest()).collect();
    let mut different = Vec::from_iter(different);
    different.sort_by_key(|&(note, beat)| {
        (note.length, note.pitch.map(|p| (p.number(), p.name, p.accidental)), beat)
    });
    let by_features = (0..12).map(|features| View {
        octave: features & 1 == 1,
        length: features & 2 == 2,
        by_name: features >= 4,
        accidental: features >= 8,
        beat: false,
    });
    let has_rhythm = stats.lengths.len() > 1 && unit <= Length::WHOLE.0.into();
    let by_beat = has_rhythm.then_some(View { beat: true, ..View::default() });
    let mut views = Vec::new();
    let mut partitions = HashSet::new();
    for view in by_features.chain(by_beat) {
        let View { octave, length, .. } = view;
        let kinds = Vec::from_iter(BTreeSet::from_iter(
            different.iter().filter_map(|&note| view.kind(note)),
        ));
        let mut firsts = BTreeMap::new();
        let partition = different
            .iter()
            .zip(0..)
            .map(|(&note, index)| *firsts.entry(view.kind(note)).or_insert(index));
        let is_given = (!octave || stats.has_octaves()) && (!length || !stats.lengths.is_empty());
        if is_given && kinds.len() <= TOKENS && partitions.insert(partition.collect::<Vec<usize>>())
        {
            views.push((view, kinds));
        }
    }
    // A view with far too few kinds for a text of this length is left out, unless all are such.
    let enough =
        views.iter().map(|(_, kinds)| kinds.len()).max().unwrap_or(0).min(stats.notes / 3).min(15);
    views.retain(|(_, kinds)| kinds.len() >= enough);

    let mut all_tokenised = Vec::new();
    for (view, kinds) in views {
        let rest_is_space = stats.rests > 0 && !stats.has_mostly_rests() && !view.beat;
        let tokenised = |space: Option<u8>| {
            let tokens = (0..messages.len()).flat_map(|index| {
                let kept = on_beats(index).filter(|(symbol, _)| rest_is_space || !symbol.is_rest());
                let token = |symbol| Some(kinds.binary_search(&view.kind(symbol)?).ok()? as u8);
                kept.map(move |symbol| token(symbol).filter(|&token| Some(token) != space))
                    .chain([None])
            });
            Tokenised {
                view,
                kinds: kinds.clone(),
                rest_is_space,
                space,
                sample: Sample::new(tokens),
            }
        };
        let plain = tokenised(None);
        // With no rests between the words, the commonest note may be the space.
        let commonest =
            plain.sample.tokens().max_by_key(|&token| plain.sample.counts[usize::from(token)]);
        let commonest = commonest.filter(|&token| {
            let (count, all) = (plain.sample.counts[usize::from(token)], plain.sample.length);
            count * RAREST_SPACE >= all && count * 2 < all
        });
        all_tokenised.push(plain);
        all_tokenised
            .extend(commonest.filter(|_| !rest_is_space).map(|token| tokenised(Some(token))));
    }
    all_tokenised
}

impl Tokenised {
    fn cells(&self) -> usize {
        self.kinds.len().max(FEWEST_CELLS)
    }

    fn price(&self, stats: &NoteStats) -> f64 {
        let letters = (0..self.kinds.len())
            .map(|given| (FEWEST_CELLS.saturating_sub(given).max(10) as f64).ln());
        let has_ignored_rests = stats.rests > 0 && !self.rest_is_space;
        ANY_TABLE + letters.sum::<f64>() + if has_ignored_rests { IGNORED_RESTS } else { 0.0 }
    }

    /// The text of the scheme. A note that seems to be no letter gets a digit, or else `?`.
    fn scheme(&self, letters: &Letters, stats: &NoteStats) -> String {
        let mut stand_ins = ('0'..='9').chain(std::iter::repeat('?'));
        let cells: BTreeMap<NoteKind, Option<char>> = (self.kinds.iter().zip(0..))
            .map(|(&kind, token)| match letters[usize::from(token)] {
                _ if self.space == Some(token) => (kind, Some(' ')),
                OTHER => (kind, stand_ins.next()),
                letter => (kind, Some(char::from(b'A' + letter))),
            })
            .collect();
        let (columns, rows): (BTreeSet<i32>, BTreeSet<Conditions>) =
            self.kinds.iter().copied().unzip();
        let note = |&number: &i32| match self.view.octave {
            true => Pitch::from_number(number),
            false => Pitch::from_number(number).without_octave(),
        };
        let row =
            |when| (when, columns.iter().map(|&column| *cells.get(&(column, when))?).collect());
        let mut text = table(&Vec::from_iter(columns.iter().map(note)), rows.into_iter().map(row));
        text += if self.view.by_name { "; accidentals ignore" } else { "" };
        if self.view.beat {
            text += &format!("; unit {}", Length(stats.beat as u32));
        }
        text + if self.rest_is_space { "" } else { "; rest nothing" }
    }
}
