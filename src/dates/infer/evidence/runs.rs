//! The first and the last stretches of a column, cell by cell. The model weighs these.

use super::witness::{PushedCells, Witness};
use crate::limits;

/// Neighbouring cells that have one date.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    pub input: u32,
    /// Of its first cell.
    pub row: u64,
    pub rows: u32,
    /// The minute of the day in its last cell.
    pub last_minute: u16,
    /// Whether another table starts here.
    pub starts_table: bool,
    /// The length of its first cell's text.
    pub length: u8,
}

impl Run {
    pub fn witness(self, text: &[u8]) -> Witness {
        PushedCells { input: self.input, row: self.row, text, count: 1 }.witness()
    }
}

#[derive(Clone, Debug)]
pub struct Runs {
    runs: Vec<Run>,
    /// The runs' texts, one after another.
    texts: Vec<u8>,
    /// How many runs are kept at each end.
    pub most: usize,
    /// The date of the last run, if the next cell may join it.
    open: Option<u64>,
    is_sorted: bool,
    starts_table: bool,
    /// Whether runs between the two ends were dropped.
    pub has_gap: bool,
    /// Whether the rows' numbers say nothing about their order.
    pub is_unordered: bool,
}

impl Default for Runs {
    fn default() -> Self {
        Self {
            runs: Vec::new(),
            texts: Vec::new(),
            most: limits::RUNS_AT_EACH_END,
            open: None,
            is_sorted: true,
            starts_table: false,
            has_gap: false,
            is_unordered: false,
        }
    }
}

impl Runs {
    /// `date` is a number that only cells with one date share, if there is one.
    #[inline(always)]
    pub fn push(&mut self, pushed: PushedCells<'_>, date: Option<u64>, last_minute: u16) {
        let rows = pushed.count.min(u32::MAX.into()) as u32;
        let previous = std::mem::replace(&mut self.open, date);
        match self.runs.last_mut() {
            Some(last) if date.is_some() && date == previous => {
                (last.rows, last.last_minute) = (last.rows.saturating_add(rows), last_minute)
            }
            _ => {
                let PushedCells { input, row, text, .. } = pushed;
                let starts_table = std::mem::take(&mut self.starts_table);
                self.add(Run { input, row, rows, last_minute, starts_table, length: 0 }, text);
            }
        }
    }

    /// Makes the next cell start a run, as other rows may stand before it.
    pub fn interrupt(&mut self, starts_table: bool) {
        self.open = None;
        self.starts_table |= starts_table;
    }

    #[inline(always)]
    pub fn add(&mut self, run: Run, text: &[u8]) {
        if self.runs.len() == self.runs.capacity() {
            self.make_room();
        }
        let text = &text[..text.len().min(u8::MAX.into())];
        self.is_sorted &=
            self.runs.last().is_none_or(|last| (last.input, last.row) < (run.input, run.row));
        self.runs.push(Run { length: text.len() as u8, ..run });
        self.texts.extend_from_slice(text);
    }

    #[cold]
    fn make_room(&mut self) {
        let (count, most) = (self.runs.len(), self.most);
        if count < 3 * most {
            return self.runs.reserve_exact(count.max(4).min(3 * most - count));
        }
        if !self.is_sorted {
            return *self = Self { open: self.open, ..self.with(&Self::default()) };
        }
        let bytes = |runs: &[Run]| runs.iter().map(|run| usize::from(run.length)).sum::<usize>();
        let (head, tail) = (bytes(&self.runs[..most]), bytes(&self.runs[count - most..]));
        self.texts.drain(head..self.texts.len() - tail);
        self.runs.drain(most..count - most);
        self.has_gap = true;
    }

    /// Each run with its text. Only those that [`Self::with`] gives are sure to be in order.
    pub fn iter(&self) -> impl Iterator<Item = (Run, &[u8])> {
        let mut rest = &self.texts[..];
        self.runs.iter().map(move |run| (*run, rest.split_off(..run.length.into()).unwrap_or(&[])))
    }

    /// The runs of both, in order, and no more than are kept.
    pub fn with(&self, other: &Self) -> Self {
        let place = |(run, _): &(Run, &[u8])| (run.input, run.row);
        let mut all: Vec<_> = self.iter().chain(other.iter()).collect();
        all.sort_by(|a, b| (place(a), a.1).cmp(&(place(b), b.1)));
        // Parts that were each numbered from 0 have no order among them.
        let is_unordered = self.is_unordered
            || other.is_unordered
            || all.windows(2).any(|pair| place(&pair[0]) == place(&pair[1]));
        all.dedup_by(|next, kept| {
            let is_same = (place(next), next.1) == (place(kept), kept.1);
            kept.0.rows = kept.0.rows.saturating_add(if is_same { next.0.rows } else { 0 });
            is_same
        });
        let most = self.most.min(other.most);
        let has_gap = self.has_gap || other.has_gap || all.len() > 2 * most;
        if all.len() > 2 * most {
            all.drain(most..all.len() - most);
        }
        let runs = all.iter().map(|(run, _)| *run).collect();
        let texts = all.iter().map(|(_, text)| *text).collect::<Vec<_>>().concat();
        Self {
            runs,
            texts,
            most,
            has_gap,
            is_unordered,
            is_sorted: !is_unordered,
            ..Self::default()
        }
    }
}
