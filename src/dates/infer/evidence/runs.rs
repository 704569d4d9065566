//! The cells of a column that the model weighs: all those near its two ends, and between them the
//! first of each date. Which those are does not depend on how the rows were shared out.

use super::witness::{PushedCells, Witness};
use crate::dates::infer::read::fit::Fit;
use crate::limits;

/// Neighbouring cells that have one date.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run {
    /// Of its first cell.
    pub row: u64,
    pub input: u32,
    pub rows: u32,
    /// Its [`date_number`], below the number of its format.
    pub date: u32,
    /// The minute of the day in its last cell.
    pub last_minute: u16,
    /// Whether another table starts here.
    pub starts_table: bool,
    /// The length of its first cell's text.
    pub length: u8,
}

/// A number of 28 bits for the parts of a date as they are written, which neighbouring cells share
/// if they have one date. Its low 16 bits differ between all dates within 64 years.
#[inline(always)]
pub fn date_number(Fit { year, month, day }: Fit) -> u32 {
    let (year, month, day) = (year as u32, month as u32, day as u32);
    let low = (year & 0x3FFF) << 10 | (month & 31) << 5 | day & 31;
    (month >> 5 & 3) << 26 | (day >> 5 & 3) << 24 | low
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
    #[inline(always)]
    pub fn push(&mut self, pushed: PushedCells<'_>, date: u32, last_minute: u16) {
        let rows = pushed.count.min(u32::MAX.into()) as u32;
        let is_same = std::mem::replace(&mut self.open, date) == date;
        match self.runs.last_mut() {
            Some(last) if is_same => {
                (last.rows, last.last_minute) = (last.rows.saturating_add(rows), last_minute)
            }
            _ => {
                let PushedCells { input, row, text, .. } = pushed;
                let starts_table = std::mem::take(&mut self.starts_table);
                self.add(
                    Run { input, row, rows, date, last_minute, starts_table, length: 0 },
                    text,
                );
            }
        }
    }

    /// Makes the next cell start a run, as other rows may stand before it.
    pub fn interrupt(&mut self, starts_table: bool) {
        self.open = 0;
        self.starts_table |= starts_table;
    }

    #[inline(always)]
    pub fn add(&mut self, run: Run, text: &[u8]) {
        if self.runs.len() == self.runs.capacity() {
            self.make_room();
        }
        let text = &text[..text.len().min(u8::MAX.into())];
        self.is_sorted &= self.runs.last().is_none_or(|last| last.place() < run.place());
        self.runs.push(Run { length: text.len() as u8, ..run });
        // Most dates have ten bytes, and a fixed length is copied without a call.
        match <&[u8; 10]>::try_from(text) {
            Ok(ten) => self.texts.extend_from_slice(ten),
            Err(_) => self.texts.extend_from_slice(text),
        }
    }

    /// How many runs are gathered at each end. Some will be joined, as chunks cut runs in two.
    fn gathered(&self) -> usize {
        self.most + self.most / 4
    }

    #[cold]
    fn make_room(&mut self) {
        let (count, end) = (self.runs.len(), self.gathered());
        if count > 2 * end {
            match self.is_sorted {
                true => self.thin_out(end),
                false => *self = Self { open: self.open, ..self.merged(&Self::default()) },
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
        let (runs, seen) = (&mut self.runs[..tail], &mut self.seen[..]);
        let ((mut kept, mut bytes), mut byte) = (self.settled, self.settled.1);
        for at in self.settled.0..tail {
            let Run { date, length, .. } = runs[at];
            let (word, bit) = (seen.get_mut(date as usize >> 6 & 0x3FF), 1 << (date & 63));
            let new_word = word.filter(|bits| **bits & bit == 0);
            byte += usize::from(length);
            if kept < end || new_word.is_some() {
                new_word.into_iter().for_each(|bits| *bits |= bit);
                runs[kept] = runs[at];
                self.texts.copy_within(byte - usize::from(length)..byte, bytes);
                (kept, bytes) = (kept + 1, bytes + usize::from(length));
            }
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
        let mut all: Vec<_> = self.iter().chain(other.iter()).collect();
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

    /// The runs that the model weighs, in order. The `needed` cells are put back if they were dropped.
    pub fn weighed<'a>(&self, needed: impl Iterator<Item = &'a Witness>) -> Self {
        let own = self.merged(&Self::default());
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
        let Self { most, has_gap, is_unordered, .. } = own;
        let mut weighed = Self { most, has_gap, is_unordered, ..Self::default() };
        weighed.fill(all, most);
        let mut all: Vec<_> = weighed.iter().collect();
        for cell in needed.filter(|_| weighed.has_gap) {
            let (length, &Witness { input, row, .. }) = (cell.text.len().min(u8::MAX.into()), cell);
            if let Err(at) = all.binary_search_by_key(&(input, row), |(run, _)| run.place()) {
                let run = Run { input, row, rows: 1, length: length as u8, ..Run::default() };
                all.insert(at, (run, &cell.text.as_bytes()[..length]));
            }
        }
        let mut whole = Self { most, has_gap: weighed.has_gap, is_unordered, ..Self::default() };
        whole.fill(all, usize::MAX / 2);
        whole
    }

    fn fill(&mut self, all: Vec<(Run, &[u8])>, end: usize) {
        self.runs = all.iter().map(|(run, _)| *run).collect();
        self.texts = all.iter().map(|(_, text)| *text).collect::<Vec<_>>().concat();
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
