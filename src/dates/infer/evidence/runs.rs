//! The cells of a column that the model weighs: all those near its two ends, and between them the
//! first of each date. Which those are does not depend on how the rows were shared out.

use std::borrow::Cow;

use super::witness::{PushedCells, Witness};
use crate::limits;

/// Neighbouring cells that have one date.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    /// Of its first cell.
    pub row: u64,
    pub input: u32,
    pub rows: u32,
    /// Its `Fit::run_key`, below the number of its format.
    pub date: u32,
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

    #[inline(always)]
    fn place(self) -> (u32, u64) {
        (self.input, self.row)
    }
}

#[derive(Clone, Debug)]
pub struct Runs {
    runs: Vec<Run>,
    /// The runs' texts, one after another.
    texts: Vec<u8>,
    /// How many runs are weighed at each end. With fewer than usual, none between them are.
    pub most: usize,
    /// How many runs, and bytes of their texts, are kept whatever follows.
    settled: (usize, usize),
    /// A bit for the date of each of those.
    seen: Vec<u64>,
    /// The date of the last run, if the next cell may join it, and else 0.
    open: u32,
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
            settled: (0, 0),
            seen: Vec::new(),
            open: 0,
            is_sorted: true,
            starts_table: false,
            has_gap: false,
            is_unordered: false,
        }
    }
}

impl Runs {
    pub fn push(&mut self, pushed: PushedCells<'_>, date: u32, last_minute: u16) {
        self.is_sorted &= self.open == date || self.all_precede(pushed.input, pushed.row);
        self.push_next(pushed, date, last_minute);
    }

    /// Whether they came in order, and all start before this place.
    #[inline(always)]
    pub fn all_precede(&self, input: u32, row: u64) -> bool {
        self.is_sorted && self.runs.last().is_none_or(|last| last.place() < (input, row))
    }

    /// Like [`Self::push`], for cells that follow all others.
    #[inline(always)]
    pub fn push_next(&mut self, pushed: PushedCells<'_>, date: u32, last_minute: u16) {
        let rows = pushed.count.min(u32::MAX.into()) as u32;
        if std::mem::replace(&mut self.open, date) == date
            && let Some(last) = self.runs.last_mut()
        {
            (last.rows, last.last_minute) = (last.rows.saturating_add(rows), last_minute);
            return;
        }
        let PushedCells { input, row, text, .. } = pushed;
        let starts_table = std::mem::take(&mut self.starts_table);
        self.append(Run { input, row, rows, date, last_minute, starts_table, length: 0 }, text);
    }

    /// Frees what only pushing more cells would need.
    pub fn shrink(&mut self) {
        if let Cow::Owned(tidy) = self.tidied() {
            *self = tidy;
        }
        self.runs.shrink_to_fit();
        self.texts.shrink_to_fit();
    }

    /// Makes the next cell start a run, as other rows may stand before it.
    pub fn interrupt(&mut self, starts_table: bool) {
        self.open = 0;
        self.starts_table |= starts_table;
    }

    pub fn add(&mut self, run: Run, text: &[u8]) {
        self.is_sorted = self.all_precede(run.input, run.row);
        self.append(run, text);
    }

    #[inline(always)]
    fn append(&mut self, run: Run, text: &[u8]) {
        if self.runs.len() == self.runs.capacity() {
            self.make_room(run.place());
        }
        // Most dates have ten bytes, and a fixed length is copied without a call.
        let length = match <&[u8; 10]>::try_from(text) {
            Ok(ten) => {
                self.texts.extend_from_slice(ten);
                10
            }
            Err(_) => {
                let length = text.len().min(u8::MAX.into());
                self.texts.extend_from_slice(&text[..length]);
                length as u8
            }
        };
        self.runs.push(Run { length, ..run });
    }

    /// How many runs are gathered at each end. Some will be joined, as chunks cut runs in two.
    fn gathered(&self) -> usize {
        self.most + self.most / 4
    }

    #[cold]
    fn make_room(&mut self, (input, row): (u32, u64)) {
        let (count, end) = (self.runs.len(), self.gathered());
        if count > 2 * end {
            match self.is_sorted {
                true => self.thin_out(end),
                false => {
                    *self = Self { open: self.open, ..self.merged(&Self::default()) };
                    self.is_sorted = self.all_precede(input, row);
                }
            }
        }
        let count = self.runs.len();
        let room = if self.most < limits::RUNS_AT_EACH_END {
            (2 * end + 4).saturating_sub(count)
        } else {
            4 * end
        };
        self.runs.reserve_exact(count.min(room).max(4));
    }

    /// Drops the runs between the first `end` and the last `end`, but for those with a new date.
    fn thin_out(&mut self, end: usize) {
        let keeps_middle = self.most == limits::RUNS_AT_EACH_END;
        self.seen.resize(if keeps_middle { 1 << 10 } else { 0 }, 0);
        let tail = self.runs.len().saturating_sub(end).max(self.settled.0);
        let ((mut kept, mut bytes), mut byte) = (self.settled, self.settled.1);
        let mut at = kept;
        while at < tail {
            // In a long column, nearly all runs are passed over here.
            let is_dropped = |run: &&Run| {
                let bits = self.seen.get(run.date as usize >> 6 & 0x3FF);
                bits.is_none_or(|bits| bits >> (run.date & 63) & 1 == 1)
            };
            if kept >= end {
                let dropped = self.runs[at..tail].iter().take_while(is_dropped);
                dropped.for_each(|run| (at, byte) = (at + 1, byte + usize::from(run.length)));
            }
            let Some(&run) = self.runs[..tail].get(at) else { break };
            if let Some(bits) = self.seen.get_mut(run.date as usize >> 6 & 0x3FF) {
                *bits |= 1 << (run.date & 63);
            }
            let length = usize::from(run.length);
            self.runs[kept] = run;
            self.texts.copy_within(byte..byte + length, bytes);
            (at, byte, kept, bytes) = (at + 1, byte + length, kept + 1, bytes + length);
        }
        self.settled = (kept, bytes);
        self.has_gap |= self.settled.0 < tail;
        self.runs.drain(self.settled.0..tail);
        self.texts.drain(self.settled.1..byte);
    }

    /// Each run with its text.
    pub fn iter(&self) -> impl Iterator<Item = (Run, &[u8])> {
        let mut rest = &self.texts[..];
        self.runs.iter().map(move |run| (*run, rest.split_off(..run.length.into()).unwrap_or(&[])))
    }

    /// The runs of both, in order.
    pub fn merged(&self, other: &Self) -> Self {
        let mut all = Vec::with_capacity(self.runs.len() + other.runs.len());
        all.extend(self.iter().chain(other.iter()));
        all.sort_by(|a, b| (a.0.place(), a.1).cmp(&(b.0.place(), b.1)));
        // Parts that were each numbered from 0 have no order among them.
        let is_unordered = self.is_unordered
            || other.is_unordered
            || all.windows(2).any(|pair| pair[0].0.place() == pair[1].0.place());
        all.dedup_by(|next, kept| {
            let is_same = (next.0.place(), next.1) == (kept.0.place(), kept.1);
            kept.0.rows = kept.0.rows.saturating_add(if is_same { next.0.rows } else { 0 });
            is_same
        });
        let (most, has_gap) = (self.most.min(other.most), self.has_gap || other.has_gap);
        let mut merged =
            Self { most, has_gap, is_unordered, is_sorted: !is_unordered, ..Self::default() };
        merged.fill(all, merged.gathered());
        merged
    }

    /// In order, and without those that are not kept.
    pub fn tidied(&self) -> Cow<'_, Self> {
        let is_tidy = self.is_sorted && self.runs.len() <= 2 * self.gathered();
        if is_tidy { Cow::Borrowed(self) } else { Cow::Owned(self.merged(&Self::default())) }
    }

    /// The runs that the model weighs, in order. The `needed` cells are put back if they were dropped.
    pub fn weighed<'a>(&self, needed: impl Iterator<Item = &'a Witness>) -> Self {
        let own = self.tidied();
        let mut all: Vec<_> = own.iter().collect();
        all.dedup_by(|(next, _), (kept, _)| {
            let is_same = (next.date, next.input) == (kept.date, kept.input)
                && next.date != 0
                && !next.starts_table;
            if is_same {
                (kept.rows, kept.last_minute) =
                    (kept.rows.saturating_add(next.rows), next.last_minute);
            }
            is_same
        });
        let Self { most, has_gap, is_unordered, .. } = *own;
        let mut weighed = Self { most, has_gap, is_unordered, ..Self::default() };
        weighed.fill(all, most);
        if !weighed.has_gap {
            return weighed;
        }
        let mut all: Vec<_> = weighed.iter().collect();
        for cell in needed {
            let (length, &Witness { input, row, .. }) = (cell.text.len().min(u8::MAX.into()), cell);
            if let Err(at) = all.binary_search_by_key(&(input, row), |(run, _)| run.place()) {
                let run = Run { input, row, rows: 1, length: length as u8, ..Run::default() };
                all.insert(at, (run, &cell.text.as_bytes()[..length]));
            }
        }
        let mut whole = Self { most, has_gap: true, is_unordered, ..Self::default() };
        whole.fill(all, usize::MAX / 2);
        whole
    }

    fn fill(&mut self, all: Vec<(Run, &[u8])>, end: usize) {
        self.runs = all.iter().map(|(run, _)| *run).collect();
        self.texts = Vec::with_capacity(all.iter().map(|(_, text)| text.len()).sum());
        all.iter().for_each(|(_, text)| self.texts.extend_from_slice(text));
        if all.len() > 2 * end {
            self.thin_out(end);
        }
    }

    /// The first run and the last between which some may have been dropped.
    pub fn gap(&self) -> Option<[(u32, u64); 2]> {
        let last = self.runs.get(self.runs.len().checked_sub(self.most)?)?;
        self.has_gap.then_some([self.runs.get(self.most - 1)?.place(), last.place()])
    }
}
