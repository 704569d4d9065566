//! The runs of cells that a column's evidence has kept, read in every order that fits them.

use jiff::civil::Date;

use super::cost::{Day, Steps, cheapest, draws};
use crate::dates::infer::evidence::runs::{Run, Runs, Start};
use crate::dates::infer::findings::Shape;
use crate::dates::infer::read::variant::Style;
use crate::dates::infer::read::{Dated, Meaning, Reader};
use crate::dates::infer::{CellFormat, Evidence, Order, Witness};

/// The price of draws that were then sorted: by date, or as text and so not in time.
const SORTED: f64 = 1.0;
const SORTED_AS_TEXT: f64 = 4.0;

/// A style that changes more often than this marks no other source.
const MOST_STYLE_CHANGES: usize = 3;

/// Neighbouring cells with one date.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub format: CellFormat,
    /// The index of its format's group.
    pub group: usize,
    /// Its dates, also in the usual orders that the options leave out.
    pub dated: Dated,
    pub run: Run,
    pub text: &'a [u8],
    pub style: Style,
    /// Whether rows from another source may well start here.
    pub is_seam: bool,
    /// Whether every order that fits it gives a date such as 9999-12-31.
    pub is_placeholder: bool,
    /// The minute of the day in its first cell and in its last.
    minutes: [u16; 2],
}

impl Entry<'_> {
    pub fn witness(&self) -> Witness {
        self.run.witness(self.text)
    }

    /// With an open year in the 100 years that start at `first_year`.
    #[inline(always)]
    pub fn day(&self, order: Order, first_year: i16) -> Option<Day> {
        self.dated.orders.contains(order).then_some(())?;
        Day::new(self.dated.fit(order).placed(first_year), self.minutes)
    }
}

pub struct Sample<'a> {
    pub entries: Vec<Entry<'a>>,
    pub is_ordered: bool,
    /// The places between which runs may be missing.
    pub gap: Option<[(u32, u64); 2]>,
    is_sorted_as_text: bool,
}

impl<'a> Sample<'a> {
    /// `runs` are those of `evidence`, in order. Cells whose format has no `group` are left out.
    pub fn new(
        evidence: &Evidence,
        runs: &'a Runs,
        meanings: &[Meaning],
        group: impl Fn(CellFormat) -> Option<usize>,
    ) -> Self {
        let (mut reader, mut entries) = (
            Reader::new(evidence.options().clone()),
            Vec::<Entry<'_>>::with_capacity(runs.iter().size_hint().0),
        );
        for (run, text) in runs.iter() {
            reader.seek(run.row);
            let Some((format, dated, style)) = reader.read_widely(text, meanings) else { continue };
            let Some(group) = group(format) else { continue };
            let is_seam = run.start == Start::Table
                || entries.last().is_some_and(|e| e.run.input != run.input);
            let is_placeholder = dated.orders.iter().all(|order| dated.fit(order).is_placeholder());
            let minutes = [dated.minute(), run.last_minute];
            entries.push(Entry {
                format,
                group,
                dated,
                run,
                text,
                style,
                is_seam,
                is_placeholder,
                minutes,
            });
        }
        mark_changes(&mut entries, |style| Some(style.clock));
        mark_changes(&mut entries, |style| style.is_padded.map(u8::from));
        let texts = || entries.iter().map(|entry| entry.text);
        Self {
            is_sorted_as_text: texts().is_sorted() || texts().rev().is_sorted(),
            is_ordered: !runs.is_unordered,
            gap: runs.gap(),
            entries,
        }
    }

    /// The cost of the dates that a reading gives, and whether their order makes them cheap.
    pub fn cost(&self, days: &[Day]) -> (f64, bool) {
        let (drawn, order) = draws(days);
        if !self.is_ordered {
            return (drawn, false);
        }
        let steps = Steps::of(days).cost();
        let price = match self.is_sorted_as_text {
            _ if is_sorted(days) => SORTED,
            true => SORTED_AS_TEXT,
            false => f64::INFINITY,
        };
        let sorted = drawn - order + price;
        (cheapest(&[steps, drawn, sorted]), steps.min(sorted) < drawn)
    }

    /// How `days` run from row to row.
    pub fn shape(&self, days: &[Day]) -> Option<Shape> {
        let first = *days.iter().min_by_key(|day| day.fit.key())?;
        let last = *days.iter().max_by_key(|day| day.fit.key())?;
        let mut levels = [None; Shape::WIDTH];
        let count =
            if self.is_ordered && days.len() > 2 { days.len().min(Shape::WIDTH) } else { 0 };
        for (at, level) in levels[..count].iter_mut().enumerate() {
            let day = days[at * (days.len() - 1) / (count - 1)];
            *level = Some((day.days_after(first) * 8 / (last.days_after(first) + 1)) as u8);
        }
        let range: (Date, Date) = (first.date(), last.date());
        Some(Shape { range, levels })
    }
}

/// Whether `days` never fall, or never rise.
pub fn is_sorted(days: &[Day]) -> bool {
    days.is_sorted_by_key(|day| day.fit.key())
        || days.iter().rev().is_sorted_by_key(|day| day.fit.key())
}

/// Marks as seams the places where `part` of the style can have changed, if it seldom does.
fn mark_changes(entries: &mut [Entry<'_>], part: impl Fn(Style) -> Option<u8>) {
    let known = entries.iter().enumerate().filter_map(|(at, e)| Some((at, part(e.style)?)));
    let mut last = None;
    let changes = known.filter_map(|(at, own)| {
        last.replace((at, own)).filter(|before| before.1 != own).map(|before| before.0 + 1..=at)
    });
    let changes = Vec::from_iter(changes.take(MOST_STYLE_CHANGES + 1));
    if changes.len() <= MOST_STYLE_CHANGES {
        changes.into_iter().flatten().for_each(|at| entries[at].is_seam = true);
    }
}
