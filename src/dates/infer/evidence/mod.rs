//! What the cells of one column allow.
//!
//! A proof needs only counts and earliest rows, which merge in any order. Some cells are kept
//! too, for the model to weigh.

pub mod extent;
pub mod group;
pub mod runs;
mod streak;
mod witness;

use std::collections::BTreeSet;

use self::group::GroupCounts;
use self::runs::Runs;
use self::witness::PushedCells;
pub use self::witness::{Cells, Witness};
use super::read::fit::Fit;
use super::read::quick::Quick;
use super::read::rules::Rules;
use super::read::{Found, Meaning, Reader};
use super::{FaultKind, Incompatible, Options, Order};
use crate::dates::cell::ast::Pieces;
use crate::dates::cell::{self, is_missing};
use crate::limits;

/// Invalid cells of one kind that are kept as witnesses.
const INVALID_WITNESSES: usize = 3;

/// What the cells of one column allow. It does not grow with the number of rows.
///
/// ```
/// use unriddle::dates::infer::{Evidence, Options, Verdict};
///
/// let (mut here, mut there) = (Evidence::new(Options::new(2026)), Evidence::new(Options::new(2026)));
/// here.push("03/04/2021", 0);
/// there.push("25/03/2021", 1);
/// assert_eq!(here.finish().verdict, Verdict::Undecided);
///
/// here.merge(&Evidence::from_bytes(&there.to_bytes())?)?;
/// assert_eq!(here.finish().verdict, Verdict::Proved);
/// # Ok::<(), unriddle::dates::infer::Incompatible>(())
/// ```
#[derive(Clone, Debug)]
pub struct Evidence {
    reader: Reader,
    pub(super) input: u32,
    /// The row after the last that was pushed.
    next_row: u64,
    pub(super) counts: Counts,
    pub(super) runs: Runs,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Counts {
    pub missing: u64,
    pub groups: Vec<GroupCounts>,
    pub invalid: Vec<InvalidCounts>,
    /// The names of months and weekdays in valid cells.
    pub words: BTreeSet<String>,
}

/// The cells that have one kind of fault.
#[derive(Clone, Debug)]
pub(super) struct InvalidCounts {
    pub kind: FaultKind,
    /// They are invalid only if their month's name has this meaning.
    pub meaning: Option<Meaning>,
    pub rows: u64,
    /// The earliest few, in order.
    pub witnesses: Vec<Witness>,
}

impl Evidence {
    /// The evidence of no cells.
    pub fn new(options: Options) -> Self {
        let (counts, runs) = Default::default();
        Self { reader: Reader::new(options), input: 0, next_row: 0, counts, runs }
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        self.reader.options()
    }

    /// Says which file or partition the cells from now on are in. Witnesses carry it; it starts as 0.
    pub fn set_input(&mut self, input: u32) {
        self.input = input;
        self.runs.interrupt(false);
    }

    /// Says that the rows' numbers only find them again, and say nothing about their order. Evidence
    /// that has two cells with one input and one row is taken so too.
    pub fn forget_row_order(&mut self) {
        self.runs.is_unordered = true;
        self.runs.most = self.runs.most.min(limits::RUNS_WITHOUT_ORDER);
    }

    /// Makes it keep only its share of cells, as one of so many `columns` of a table.
    #[doc(hidden)]
    pub fn share_memory(&mut self, columns: usize) {
        if columns > limits::FULLY_WEIGHED_COLUMNS {
            self.runs.most = (limits::RUNS_IN_WIDE_TABLE / columns).max(4);
        }
    }

    /// The runs that the model weighs. Among them is each cell that first rules out an order.
    pub(super) fn weighed_runs(&self) -> Runs {
        let firsts = self.counts.groups.iter().flat_map(GroupCounts::tallies);
        self.runs.weighed(firsts.map(|(_, cells)| &cells.first))
    }

    /// Frees what only pushing more cells would need.
    #[doc(hidden)]
    pub fn shrink(&mut self) {
        self.reader = Reader::new(self.options().clone());
        self.runs.shrink();
    }

    /// Whether it has no cells but dates and missing values, or at least one that may be a date.
    #[doc(hidden)]
    pub fn may_hold_dates(&self) -> bool {
        !self.counts.groups.is_empty() || self.counts.invalid.is_empty()
    }

    /// Says that the next cell does not follow the last, and whether it starts another table.
    pub(crate) fn interrupt(&mut self, starts_table: bool) {
        self.runs.interrupt(starts_table);
    }

    /// Counts one cell. `row` is any number that finds it again, and that grows down the input.
    #[inline]
    pub fn push(&mut self, text: &str, row: u64) {
        self.push_n(text, row, 1);
    }

    /// Counts `count` cells with one text, the first of them in `row`. A null is the empty text.
    #[inline]
    pub fn push_n(&mut self, text: &str, row: u64, count: u64) {
        if count > 0 {
            if std::mem::replace(&mut self.next_row, row.saturating_add(count)) != row {
                self.interrupt(false);
            }
            self.push_unless(text.as_bytes(), row, count, |_| false);
        }
    }

    /// Like [`Self::push_n`], for the row after the last. A cell that is no date is not counted if it
    /// `is_apart`, as a total is. That is told whether the cell has [pieces](Self::pieces).
    #[inline]
    pub(crate) fn push_unless(
        &mut self,
        text: &[u8],
        row: u64,
        count: u64,
        is_apart: impl FnOnce(bool) -> bool,
    ) {
        let mut cell = std::iter::once((text, row, ()));
        if count > 1 || self.push_streak(&mut cell, |_, _| None, |(), _| {}).is_some() {
            self.push_any(text, row, count, is_apart);
        }
    }

    /// The dates within a cell that is more than one date.
    #[doc(hidden)]
    pub fn pieces(&mut self, text: &[u8]) -> Option<Pieces> {
        self.reader.pieces(text, |_| {})
    }

    #[inline(never)]
    fn push_any(&mut self, text: &[u8], row: u64, count: u64, is_apart: impl FnOnce(bool) -> bool) {
        let pushed = PushedCells { input: self.input, row, text, count };
        self.reader.seek(row);
        let counts = &mut self.counts;
        let Found { template, text, rules } = match self.reader.find(text, |_| {}) {
            Ok(found) => found,
            Err(kind) => {
                return counts.add_undated(
                    (!is_missing(text)).then_some(kind),
                    None,
                    pushed,
                    || is_apart(false),
                );
            }
        };
        let (mut is_dated, mut misses, is_whole) = (false, 0_u16, template.is_whole());
        for (index, variant) in template.variants.iter_mut().enumerate() {
            let dated = variant.read(text, rules);
            if dated.orders.is_empty() {
                misses |= 1 << index;
                continue;
            }
            let group = match variant.group {
                Some(group) => group,
                None => *variant.group.insert(counts.add_shape(variant, text, pushed, rules)),
            };
            counts.groups[group as usize].add(&dated, pushed);
            if !is_dated {
                let written = variant.written(text, rules, dated.fit(Order::Ymd));
                self.runs.push(pushed, variant.format.number() | written.run_key(), dated.minute());
            }
            if variant.meaning.is_none() {
                if index == 0 && template.quick.is_none() && rules.options.switches.is_empty() {
                    let order = counts.groups[group as usize].sole_order();
                    template.quick = order
                        .and_then(|order| Quick::new(variant, order, is_whole, &rules.options));
                }
                return;
            }
            is_dated = true;
        }
        let kind = |variant| template.fault(variant, text, rules).map(|fault| fault.kind);
        if !is_dated {
            // A cell that is written as a date is a mistyped one, whatever row it stands in.
            let first = template.variants.first();
            let may_be_non_data = first.is_none_or(|variant| variant.format.is_number());
            let kind = kind(first);
            // Such cells may show that the given order is wrong.
            if let Some(variant) =
                first.filter(|_| kind == Some(FaultKind::OtherOrder) && !may_be_non_data)
            {
                let written = variant.written(text, rules, Fit::default());
                self.runs.push(pushed, variant.format.number() | written.run_key(), 0);
            }
            return counts.add_undated(kind, None, pushed, || {
                may_be_non_data && is_apart(template.pieces.is_some())
            });
        }
        for (_, variant) in
            template.variants.iter().enumerate().filter(|(index, _)| misses >> index & 1 == 1)
        {
            counts.add_undated(kind(Some(variant)), variant.meaning.as_ref(), pushed, || false);
        }
    }

    /// Adds the cells of `other`. The [type](Self) has an example, which also stores evidence.
    ///
    /// # Errors
    ///
    /// If the two have different options, other than the current year, of which the later is kept.
    pub fn merge(&mut self, other: &Self) -> Result<(), Incompatible> {
        let current_year = self.options().current_year;
        if *self.options() != (Options { current_year, ..other.options().clone() }) {
            return Err(Incompatible::Options);
        }
        if other.options().current_year > current_year {
            self.reader = Reader::new(other.options().clone());
        }
        self.runs = self.runs.merged(&other.runs);
        let (own, other) = (&mut self.counts, &other.counts);
        own.missing = own.missing.saturating_add(other.missing);
        own.words.extend(other.words.iter().cloned());
        other.groups.iter().for_each(|group| group.merge_into(&mut own.groups));
        other.invalid.iter().for_each(|invalid| invalid.merge_into(&mut own.invalid));
        Ok(())
    }

    /// How many cells it has counted, other than missing ones: those that are dates in some
    /// reading with separators or names, and all others. A column of many others and no date
    /// needs no more than a sample to be left alone.
    pub fn dates_and_others(&self) -> (u64, u64) {
        let rows = |is_number| {
            let groups =
                self.counts.groups.iter().filter(|group| group.format.is_number() == is_number);
            groups.map(GroupCounts::rows).sum::<u64>()
        };
        let invalid = |is_excluded| {
            let alike =
                self.counts.invalid.iter().filter(|cells| cells.is_excluded() == is_excluded);
            alike.map(|cells| cells.rows).sum::<u64>()
        };
        (rows(false) + invalid(true), rows(true) + invalid(false))
    }
}

impl Counts {
    /// Takes in the first valid cell of a shape, and returns the index of its group.
    #[cold]
    fn add_shape(
        &mut self,
        variant: &super::read::Variant,
        text: &[u8],
        pushed: PushedCells<'_>,
        rules: &Rules,
    ) -> u32 {
        let options = &rules.options;
        let is_own = |group: &GroupCounts| {
            group.format == variant.format && group.meaning == variant.meaning
        };
        let index = self.groups.iter().position(is_own).unwrap_or_else(|| {
            self.groups.reserve_exact(1);
            self.groups.push(GroupCounts::new(variant.format, variant.meaning.clone(), options));
            self.groups.len() - 1
        });
        let cell = cell::parse(text).ok().filter(|_| options.format.is_none());
        let names = cell.iter().flat_map(|cell| cell.month_name().into_iter().chain(cell.weekday));
        self.words.extend(names.map(|name| name.word.text.clone()));
        self.groups[index].add_shape(cell.as_ref(), text, pushed, rules);
        index as u32
    }

    /// Counts a cell with a fault of `kind`, or without one a missing value.
    #[inline(never)]
    fn add_undated(
        &mut self,
        kind: Option<FaultKind>,
        meaning: Option<&Meaning>,
        pushed: PushedCells<'_>,
        is_non_data: impl FnOnce() -> bool,
    ) {
        let Some(kind) = kind else {
            self.missing += pushed.count;
            return;
        };
        if is_non_data() {
            return;
        }
        match self
            .invalid
            .iter_mut()
            .find(|cells| cells.kind == kind && cells.meaning.as_ref() == meaning)
        {
            Some(cells)
                if cells
                    .witnesses
                    .get(INVALID_WITNESSES - 1)
                    .is_some_and(|last| !pushed.is_before(last)) =>
            {
                cells.rows += pushed.count;
            }
            _ => {
                let (rows, witnesses) = (pushed.count, vec![pushed.witness()]);
                InvalidCounts { kind, meaning: meaning.cloned(), rows, witnesses }
                    .merge_into(&mut self.invalid);
            }
        }
    }
}

impl InvalidCounts {
    /// Whether the cells would be dates if the options gave no orders and no years.
    pub fn is_excluded(&self) -> bool {
        matches!(self.kind, FaultKind::OtherOrder | FaultKind::OutsideYears)
    }

    pub fn merge_into(&self, all: &mut Vec<Self>) {
        let Some(own) =
            all.iter_mut().find(|own| own.kind == self.kind && own.meaning == self.meaning)
        else {
            all.reserve_exact(1);
            return all.push(self.clone());
        };
        own.rows += self.rows;
        own.witnesses.extend(self.witnesses.iter().cloned());
        own.witnesses.sort();
        own.witnesses.truncate(INVALID_WITNESSES);
    }
}
