//! The words that a crack rests on, and what they cost if they are no language at all.

use std::collections::HashSet;

use super::language::Spacing;
use crate::staves::ast::{Note, Symbol};
use crate::staves::key::Layout;

/// More notes than this add time and no certainty.
const ENOUGH_NOTES: usize = 2000;

/// Past that, a word is still taken for a note that has been seen less often than this.
const ENOUGH_OF_ONE_NOTE: usize = 8;

/// Text with no spaces is cut into pieces of this many notes.
const LONGEST_WORD: usize = 100;

/// Where words are longer than this on average, the spaces may have been left out.
const LONG_WORD: usize = 8;

pub struct Sample {
    /// Each once: to say a word again is no more evidence for it.
    pub words: Vec<Vec<Note>>,
    pub length: usize,
    counts: [usize; Note::COUNT],
}

impl Sample {
    pub fn new(messages: &[Vec<Symbol>]) -> Self {
        let mut sample = Self { words: Vec::new(), length: 0, counts: [0; Note::COUNT] };
        let mut taken = HashSet::new();
        let words =
            messages.iter().flat_map(|symbols| symbols.split(|&symbol| symbol == Symbol::Rest));
        for word in words.flat_map(|word| word.chunks(LONGEST_WORD)) {
            let notes = word.iter().filter_map(|symbol| symbol.note());
            let is_rare = |note: Note| sample.counts[note.index()] < ENOUGH_OF_ONE_NOTE;
            let is_wanted = sample.length < ENOUGH_NOTES || notes.clone().any(is_rare);
            if is_wanted && taken.insert(notes.clone().map(Note::index).collect::<Vec<_>>()) {
                notes.clone().for_each(|note| sample.counts[note.index()] += 1);
                sample.length += word.len();
                sample.words.push(notes.collect());
            }
        }
        sample
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        Note::all().filter(|note| self.counts[note.index()] > 0)
    }

    pub fn spacings(&self) -> impl Iterator<Item = Spacing> {
        let may_be_unspaced = self.length > LONG_WORD * self.words.len();
        (self.length > 0)
            .then_some(Spacing::Words)
            .into_iter()
            .chain(may_be_unspaced.then_some(Spacing::Unspaced))
    }

    /// A key of pitches reads differently only where a note occurs in both octaves.
    pub fn layouts(&self) -> impl Iterator<Item = Layout> {
        [Layout::Names].into_iter().chain((self.octave_cost() > 0.0).then_some(Layout::Pitches))
    }

    /// The nats that these notes cost by chance, to be set against their cost in a language.
    ///
    /// Chance learns which notes are common as it goes. Otherwise any text under any key would beat
    /// it by its letter frequencies alone.
    pub fn chance_cost(&self, spacing: Spacing, layout: Layout) -> f64 {
        let ln_factorial =
            |number: usize| (2..=number).map(|factor| (factor as f64).ln()).sum::<f64>();
        let cells = Layout::Names.cells();
        let repeats: f64 = (0..cells).map(|cell| ln_factorial(self.octaves(cell).sum())).sum();
        let notes = ln_factorial(self.length + cells - 1) - ln_factorial(cells - 1) - repeats;
        let edges = entropy([self.words.len(), self.length - self.words.len()].into_iter());
        notes
            + if spacing == Spacing::Words { edges } else { 0.0 }
            + if layout == Layout::Pitches { self.octave_cost() } else { 0.0 }
    }

    /// The nats in the choice of octaves, which only a key of pitches explains.
    fn octave_cost(&self) -> f64 {
        (0..Layout::Names.cells()).map(|cell| entropy(self.octaves(cell))).sum()
    }

    /// How often each note occurs that reads `cell` of a key of names.
    fn octaves(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        Note::all()
            .filter(move |&note| Layout::Names.cell(note) == cell)
            .map(|note| self.counts[note.index()])
    }
}

/// The nats in a series of choices whose outcomes have these `counts`.
fn entropy(counts: impl Iterator<Item = usize> + Clone) -> f64 {
    let total = counts.clone().sum::<usize>() as f64;
    counts.filter(|&count| count > 0).map(|count| count as f64 * (total / count as f64).ln()).sum()
}
