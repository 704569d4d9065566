//! Searches all substitutions, by simulated annealing.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::sample::{Sample, TOKENS};
use crate::staves::key::KeyColumns;
use crate::staves::language::EDGE;
use crate::staves::language::{Language, Model, OTHER, STEPS_A_NAT, Spacing};

/// The symbol in each cell of a table. One more cell stands for a rest, and holds the edge of a word.
pub type Letters = [u8; TOKENS + 1];
pub const REST_CELL: usize = TOKENS;

/// Coolings of the search, at most, for each set of assumptions.
pub const BRIEF_SEARCH: usize = 2;
pub const FULL_SEARCH: usize = 16;

/// Swaps tried in one cooling.
const SWAPS: usize = 12_000;

/// The temperature at the start and at the end, in nats for each note of the sample.
const HOT: f64 = 0.045;
const COLD: f64 = 0.012;

/// The search ends when this many coolings have found the same best key.
const AGREEMENTS: usize = 3;

/// Long samples take longer to cool and need it less often: their coolings share this many notes.
const NOTES_COOLED: usize = 6000;

/// The notes, under one set of assumptions.
pub struct KeySearch {
    pub language: Language,
    pub spacing: Spacing,
    /// The size of the table.
    pub cells: usize,
    /// Notes in the sample.
    pub length: usize,
    /// The cells of the key that the notes read, ascending.
    pub used: Vec<usize>,
    /// The cell of each distinct note.
    note_cells: Vec<usize>,
    model: &'static Model,
    runs: Vec<Run>,
    /// For each cell, the runs that have it.
    runs_with: Vec<Vec<Run>>,
    chance_cost: f64,
}

/// Four cells that follow one another, and how often.
#[derive(Clone, Copy)]
struct Run {
    cells: [u8; 4],
    count: u32,
    /// Its place among all the runs.
    index: u32,
}

impl Run {
    fn has(self, cell: usize) -> bool {
        // Written out, since `contains` calls a search that is made for long slices.
        let ([a, b, c, d], cell) = (self.cells, cell as u8);
        (a == cell) | (b == cell) | (c == cell) | (d == cell)
    }
}

impl KeySearch {
    /// `cell_of` gives the cell of a token, in a table of `cells`.
    pub fn new(
        sample: &Sample,
        (language, spacing): (Language, Spacing),
        cells: usize,
        cell_of: impl Fn(u8) -> usize,
        chance_cost: f64,
    ) -> Self {
        let mut counts = BTreeMap::new();
        for word in &sample.words {
            let edge = (spacing == Spacing::Words).then_some(REST_CELL);
            let mut cells = [REST_CELL as u8; 4];
            for cell in word.iter().map(|&token| cell_of(token)).chain(edge) {
                cells = [cells[1], cells[2], cells[3], cell as u8];
                *counts.entry(cells).or_default() += 1;
            }
        }
        let runs: Vec<_> = counts
            .into_iter()
            .zip(0..)
            .map(|((cells, count), index)| Run { cells, count, index })
            .collect();
        let runs_with = |cell| runs.iter().copied().filter(|run| run.has(cell)).collect();
        let note_cells: Vec<_> = sample.tokens().map(cell_of).collect();
        Self {
            language,
            spacing,
            cells,
            length: sample.length,
            used: (0..cells).filter(|cell| note_cells.contains(cell)).collect(),
            note_cells,
            model: Model::of(language, spacing),
            runs_with: (0..cells).map(runs_with).collect(),
            runs,
            chance_cost,
        }
    }

    /// The nats by which the language, under this key, explains the notes better than chance.
    pub fn gain(&self, letters: &Letters) -> f64 {
        self.chance_cost - self.cost(letters) as f64 / STEPS_A_NAT
    }

    /// Equal for two keys, of either layout, just when they spell the same messages.
    pub fn text(&self, letters: &Letters) -> Vec<u8> {
        self.note_cells.iter().map(|&cell| letters[cell]).collect()
    }

    pub fn spells_only_letters(&self, letters: &Letters) -> bool {
        self.used.iter().all(|&cell| letters[cell] != OTHER)
    }

    /// The key that each cooling ends on.
    pub fn search(&self, most_coolings: usize, rng: &mut Rng) -> Vec<Letters> {
        let mut found = Vec::new();
        let (mut least, mut agreements) = (i64::MAX, 0);
        let coolings = (NOTES_COOLED / self.length).max(AGREEMENTS).min(most_coolings);
        while found.len() < coolings && agreements < AGREEMENTS {
            let cooled = self.cool(rng);
            let letters = self.climb(cooled).last().unwrap_or(cooled);
            let cost = self.cost(&letters);
            if cost < least {
                (least, agreements) = (cost, 0);
            }
            agreements += usize::from(cost == least);
            found.push(letters);
        }
        found
    }

    /// Each key on the way from `letters`, by the best swap every time, until none is better.
    pub fn climb(&self, mut letters: Letters) -> impl Iterator<Item = Letters> {
        std::iter::from_fn(move || {
            let costs = self.run_costs(&letters);
            let changes = self.swaps().map(|swap| (self.change(&letters, &costs, swap), swap));
            let (_, swap) = changes.min().filter(|&(change, _)| change < 0)?;
            letters = swapped(letters, swap);
            Some(letters)
        })
    }

    /// The keys that are one swap from `letters`.
    pub fn neighbours(&self, letters: Letters) -> impl Iterator<Item = Letters> {
        self.swaps().map(move |swap| swapped(letters, swap))
    }

    fn cool(&self, rng: &mut Rng) -> Letters {
        let cells = self.cells;
        let mut letters = alphabet(|cell| cell);
        rng.shuffle(&mut letters[..cells]);
        let mut costs = self.run_costs(&letters);
        for step in 0..SWAPS {
            let heat = HOT + (COLD - HOT) * step as f64 / SWAPS as f64;
            let tolerance = -rng.f64().ln() * heat * self.length as f64 * STEPS_A_NAT;
            // `u32` draws alike on 32-bit and 64-bit machines.
            let mut below = |end: usize| rng.u32(..end as u32) as usize;
            let swap = (self.used[below(self.used.len())], below(cells));
            if self.change(&letters, &costs, swap) as f64 <= tolerance {
                letters = swapped(letters, swap);
                for run in self.runs_with[swap.0].iter().chain(&self.runs_with[swap.1]) {
                    costs[run.index as usize] = self.run_cost(&letters, run);
                }
            }
        }
        letters
    }

    fn swaps(&self) -> impl Iterator<Item = (usize, usize)> {
        self.used.iter().flat_map(move |&first| {
            let is_new = move |second: &usize| *second > first || !self.used.contains(second);
            (0..self.cells).filter(is_new).map(move |second| (first, second))
        })
    }

    /// What a swap would add to the cost. `costs` are those of the runs under `letters`.
    fn change(&self, letters: &Letters, costs: &[u8], (first, second): (usize, usize)) -> i64 {
        let after = swapped(*letters, (first, second));
        let change = |run: &Run| {
            let more = i32::from(self.run_cost(&after, run)) - i32::from(costs[run.index as usize]);
            i64::from(run.count) * i64::from(more)
        };
        let mut sum = 0;
        for run in &self.runs_with[first] {
            sum += change(run);
        }
        for run in &self.runs_with[second] {
            sum += if run.has(first) { 0 } else { change(run) };
        }
        sum
    }

    #[inline(always)]
    fn run_cost(&self, letters: &Letters, run: &Run) -> u8 {
        let letter = |place: usize| letters[usize::from(run.cells[place])];
        self.model.cost([letter(0), letter(1), letter(2), letter(3)])
    }

    fn run_costs(&self, letters: &Letters) -> Vec<u8> {
        self.runs.iter().map(|run| self.run_cost(letters, run)).collect()
    }

    fn cost(&self, letters: &Letters) -> i64 {
        self.runs
            .iter()
            .map(|run| i64::from(run.count) * i64::from(self.run_cost(letters, run)))
            .sum()
    }
}

fn swapped(mut letters: Letters, (first, second): (usize, usize)) -> Letters {
    letters.swap(first, second);
    letters
}

/// The key that has letter number `position(cell)` in each cell, or no letter past Z.
pub fn alphabet(position: impl Fn(usize) -> usize) -> Letters {
    std::array::from_fn(|cell| match cell {
        REST_CELL => EDGE,
        _ if cell < KeyColumns::Names.cells() && position(cell) < EDGE.into() => {
            position(cell) as u8
        }
        _ => OTHER,
    })
}
