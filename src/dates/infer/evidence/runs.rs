//! The cells of a column that the model weighs: all those near its two ends, and between them the
//! first of each date and of each [swappable step](Run::swappable_step). Which those are does not
//! depend on the order in which parts are merged.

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
    pub start: Start,
    /// The length of its first cell's text.
    pub length: u8,
}

/// What stands before a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// The run before it in the list.
    Follows,
    /// Rows that are not known.
    #[default]
    AfterGap,
    /// Another table.
    Table,
}

/// Bits for the dates of 64 years: as dates, and as the ends of the two kinds of swappable step.
const SEEN_WORDS: usize = 3 << 10;

impl Run {
    /// The number of its date among the bits that are seen.
    #[inline(always)]
    fn date_bit(self) -> usize {
        self.date as usize & 0xFFFF
    }

    /// The same for the step from the run `before`, if that changes just the day or just the month,
    /// and all are at most 12. A swapped part of a file may repeat every date, but not such steps.
    #[inline(always)]
    fn swappable_step(self, before: Self) -> Option<usize> {
        let is_low = |date: u32| date & 31 <= 12 && date >> 5 & 31 <= 12;
        let kind = match self.date ^ before.date {
            1024.. => return None,
            ..32 => 1,
            change if change & 31 == 0 => 2,
            _ => return None,
        };
        (self.start == Start::Follows && is_low(self.date) && is_low(before.date))
            .then(|| kind << 16 | self.date_bit())
    }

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
    /// A bit for each date and each swappable step among those.
    seen: Vec<u64>,
    /// The date of the last run, if the next cell may join it, and else 0.
    open: u32,
    is_sorted: bool,
    /// That of the next run.
    start: Start,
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
            start: Start::AfterGap,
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
        let start = std::mem::replace(&mut self.start, Start::Follows);
        self.append(Run { input, row, rows, date, last_minute, start, length: 0 }, text);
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
        self.start = self.start.max(if starts_table { Start::Table } else { Start::AfterGap });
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
                    *self = Self {
                        open: self.open,
                        start: self.start,
                        ..self.merged(&Self::default())
                    };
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

    /// Drops the runs between the first `end` and the last `end`, but for those with a new date
    /// or in a new swappable step.
    fn thin_out(&mut self, end: usize) {
        let keeps_middle = self.most == limits::RUNS_AT_EACH_END;
        self.seen.resize(if keeps_middle { SEEN_WORDS } else { 0 }, 0);
        let tail = self.runs.len().saturating_sub(end).max(self.settled.0);
        let ((mut kept, mut bytes), mut byte) = (self.settled, self.settled.1);
        let (runs, seen) = (&mut self.runs[..], &mut self.seen[..]);
        let is_new = |seen: &[u64], bit: Option<usize>| {
            bit.is_some_and(|bit| {
                seen.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 0)
            })
        };
        // The index after the last run that is kept.
        let mut after_kept = kept;
        // The step into the current run.
        let mut step =
            runs.get(kept.wrapping_sub(1)..=kept).and_then(|two| two[1].swappable_step(two[0]));
        for at in self.settled.0..tail {
            let (mut run, length) = (runs[at], usize::from(runs[at].length));
            let to_next = runs.get(at + 1).and_then(|next| next.swappable_step(run));
            let own = [Some(run.date_bit()), std::mem::replace(&mut step, to_next)];
            byte += length;
            if kept < end || is_new(seen, own[0]) || is_new(seen, own[1]) || is_new(seen, to_next) {
                for bit in own.into_iter().flatten() {
                    seen.get_mut(bit / 64).into_iter().for_each(|word| *word |= 1 << (bit % 64));
                }
                if std::mem::replace(&mut after_kept, at + 1) < at {
                    run.start = run.start.max(Start::AfterGap);
                }
                runs[kept] = run;
                self.texts.copy_within(byte - length..byte, bytes);
                (kept, bytes) = (kept + 1, bytes + length);
            }
        }
        if let Some(first) = runs.get_mut(tail).filter(|_| after_kept < tail) {
            first.start = first.start.max(Start::AfterGap);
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
                && next.start != Start::Table;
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
