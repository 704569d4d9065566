//! The evidence of the cells of one format.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::extent::Extent;
use super::witness::{Cells, PushedCells, Witness};
use crate::dates::cell::ast::{Cell, Form, Part};
use crate::dates::infer::read::fit::{ANY_CENTURY, Fit};
use crate::dates::infer::read::pattern::{self, PatternLimit};
use crate::dates::infer::read::rules::Rules;
use crate::dates::infer::read::{Dated, Meaning};
use crate::dates::infer::{CellFormat, Options, Spelling, Swaps};
use crate::dates::order::{Order, Orders};

/// Patterns that are kept for one order. More would tell nobody anything.
const MOST_PATTERNS: usize = 16;

/// Something that at least one cell of a group has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CellFeature {
    ShortYear,
    LongYear,
    /// A number of one digit.
    Unpadded,
    /// A first part of more than one digit.
    WideFirstPart,
    /// Such as `December 10-16`.
    DayRange,
    /// Such as `20x1200`, in which the letter is also a Roman month.
    Size,
    /// Neither of the two above.
    Plain,
    /// A first part of three digits, which is read as a Minguo year.
    MinguoYear,
}

#[derive(Clone, Debug)]
pub struct GroupCounts {
    pub format: CellFormat,
    /// These cells count only if their month's name has this meaning.
    pub meaning: Option<Meaning>,
    pub candidates: Orders,
    /// The candidates that fit every cell.
    pub fitting: Orders,
    /// At index n, the cells that fit just the orders whose bits n has.
    tallies: Vec<Option<Cells>>,
    /// By order, for those that fit every cell.
    pub readings: [Option<Box<OrderCounts>>; 6],
    pub features: BTreeSet<CellFeature>,
    pub limits: BTreeSet<PatternLimit>,
    pub times: Times,
}

/// A group's cells in one order.
#[derive(Clone, Debug, Default)]
pub struct OrderCounts {
    pub extent: Extent,
    /// The same with days and months swapped back, if the options may ask for that.
    pub unswapped: Option<Box<Extent>>,
    /// The orders that read some cell as another date.
    pub differs_from: Orders,
    /// Each strftime pattern, after the input and the row of its first cell. The earliest is first.
    pub patterns: Vec<((u32, u64), String)>,
}

/// What the cells have beside their dates.
#[derive(Clone, Debug, Default)]
pub struct Times {
    pub has_time: bool,
    pub has_month_only: bool,
    pub fraction_digits: u8,
    pub with_offset: Option<Witness>,
    pub has_no_offset: bool,
    pub with_zone_name: Option<Witness>,
}

impl GroupCounts {
    pub fn new(format: CellFormat, meaning: Option<Meaning>, options: &Options) -> Self {
        let candidates = format.candidates(options.order_set());
        let unswapped = (options.swaps == Some(Swaps::Repair)).then(Box::default);
        let empty = || Box::new(OrderCounts { unswapped: unswapped.clone(), ..Default::default() });
        Self {
            format,
            meaning,
            candidates,
            fitting: candidates,
            tallies: Vec::new(),
            readings: Order::ALL.map(|order| candidates.contains(order).then(empty)),
            features: BTreeSet::new(),
            limits: BTreeSet::new(),
            times: Times::default(),
        }
    }

    /// Counts cells that are a date in some order.
    #[inline(always)]
    pub fn add(&mut self, dated: &Dated, pushed: PushedCells<'_>) {
        match self.tallies.get_mut(usize::from(dated.orders.0)) {
            Some(Some(cells)) if !pushed.is_before(&cells.first) => cells.rows += pushed.count,
            _ => {
                self.add_tally(dated.orders, &Cells { rows: pushed.count, first: pushed.witness() })
            }
        }
        for order in self.fitting.iter() {
            let Some(reading) = &mut self.readings[order as usize] else { continue };
            let (fit, centuries) = (dated.fit(order), dated.centuries[order as usize]);
            reading.extent.add(fit, centuries, || pushed.witness());
            if let Some(extent) = &mut reading.unswapped {
                extent.add(fit.swapped(), centuries, Witness::default);
            }
            let alike = self.fitting.without(reading.differs_from);
            reading.differs_from =
                reading.differs_from.or(alike.filter(|other| dated.fit(other) != fit));
        }
        self.times.has_month_only |= dated.is_month;
        self.times.has_no_offset |= dated.time.is_none_or(|time| time.zone.is_none());
        if let Some(time) = dated.time {
            self.times.has_time = true;
            self.times.fraction_digits = self.times.fraction_digits.max(time.fraction_digits);
            if time.zone.is_some() && self.times.with_offset.is_none() {
                self.times.with_offset = Some(pushed.witness());
            }
            if time.hour == 24 || time.second == 60 {
                self.limits.insert(PatternLimit::UnusualTime);
            }
        }
    }

    #[inline(always)]
    pub fn sole_order(&self) -> Option<Order> {
        self.fitting.iter().next().filter(|&order| self.fitting == Orders::only(order))
    }

    /// `None` unless `order` fits every cell.
    #[inline(always)]
    pub fn counter(&mut self, order: Order) -> Option<Counter<'_>> {
        let reading = self.readings[order as usize].as_deref_mut()?;
        Some(Counter { tallies: &mut self.tallies, known: reading.keys(), reading })
    }

    #[cold]
    pub fn add_tally(&mut self, orders: Orders, cells: &Cells) {
        let index = usize::from(orders.0);
        self.tallies.resize(self.tallies.len().max(index + 1), None);
        self.tallies[index] =
            Some(self.tallies[index].take().map_or_else(|| cells.clone(), |own| own.with(cells)));
        self.fitting.without(orders).iter().for_each(|order| self.readings[order as usize] = None);
        self.fitting = self.fitting.and(orders);
    }

    /// Notes what all cells of one shape have. There is no `cell` if the options give the format.
    pub fn add_shape(
        &mut self,
        cell: Option<&Cell>,
        text: &[u8],
        pushed: PushedCells<'_>,
        rules: &Rules,
    ) {
        let options = &rules.options;
        match (cell, &options.format) {
            (Some(cell), _) => {
                self.features.extend(features(cell, text));
                self.limits.extend(pattern::limits(cell, text));
                let named = cell.zone_name.map(|_| pushed.witness());
                self.times.with_zone_name =
                    self.times.with_zone_name.take().into_iter().chain(named).min();
            }
            (None, given) => {
                let is_short = given.as_ref().is_some_and(|given| given.has_short_year());
                self.features.extend([
                    CellFeature::Plain,
                    if is_short { CellFeature::ShortYear } else { CellFeature::LongYear },
                ]);
            }
        }
        if text != pushed.text {
            self.limits.insert(PatternLimit::Locale);
        }
        for order in self.fitting.iter() {
            let pattern = match self.format.spelling {
                Spelling::Serial | Spelling::Timestamp => None,
                Spelling::Pattern => options.format.as_ref().map(ToString::to_string),
                _ => cell.and_then(|cell| {
                    pattern::strftime(cell, text, rules.as_written(self.format, order))
                }),
            };
            match (pattern, &mut self.readings[order as usize]) {
                (Some(pattern), Some(reading)) => {
                    reading.add_pattern((pushed.input, pushed.row), pattern)
                }
                _ => _ = self.limits.insert(PatternLimit::NoDirective),
            }
        }
    }

    pub fn merge_into(&self, all: &mut Vec<Self>) {
        match all.iter_mut().find(|own| own.format == self.format && own.meaning == self.meaning) {
            Some(own) => own.merge(self),
            None => {
                all.reserve_exact(1);
                all.push(self.clone());
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.tallies().for_each(|(orders, cells)| self.add_tally(orders, cells));
        for (own, other) in self.readings.iter_mut().zip(&other.readings) {
            let (Some(own), Some(other)) = (own, other) else { continue };
            own.extent.merge(&other.extent);
            if let (Some(own), Some(other)) = (&mut own.unswapped, &other.unswapped) {
                own.merge(other);
            }
            own.differs_from = own.differs_from.or(other.differs_from);
            other.patterns.iter().for_each(|(first, text)| own.add_pattern(*first, text.clone()));
        }
        self.features.extend(&other.features);
        self.limits.extend(&other.limits);
        self.times.merge(&other.times);
    }

    pub fn tallies(&self) -> impl Iterator<Item = (Orders, &Cells)> {
        self.tallies
            .iter()
            .zip(0..)
            .filter_map(|(cells, bits)| Some((Orders(bits), cells.as_ref()?)))
    }

    pub fn rows(&self) -> u64 {
        self.rows_where(|_| true)
    }

    /// How many cells have fitting orders that pass `test`.
    pub fn rows_where(&self, test: impl Fn(Orders) -> bool) -> u64 {
        self.tallies().filter(|(orders, _)| test(*orders)).map(|(_, cells)| cells.rows).sum()
    }

    /// The cells whose fitting orders pass `test`, if there are any.
    pub fn cells(&self, test: impl Fn(Orders) -> bool) -> Option<Cells> {
        let mut passing =
            self.tallies().filter(|(orders, _)| test(*orders)).map(|(_, cells)| cells);
        let first = passing.next()?.clone();
        Some(passing.fold(first, Cells::with))
    }

    pub fn first(&self) -> Witness {
        self.cells(|_| true).map(|cells| cells.first).unwrap_or_default()
    }

    /// `None` unless `order` fits every cell.
    pub fn reading(&self, order: Order) -> Option<&OrderCounts> {
        self.readings[order as usize].as_deref()
    }

    pub fn has(&self, wanted: CellFeature) -> bool {
        self.features.contains(&wanted)
    }
}

/// Counts cells of a known shape in a group with one order left. They must follow all
/// earlier cells, as it does not check whether one is a better witness.
pub struct Counter<'a> {
    tallies: &'a mut [Option<Cells>],
    reading: &'a mut OrderCounts,
    /// As [`OrderCounts::keys`].
    known: Range<i32>,
}

impl Counter<'_> {
    /// Like [`GroupCounts::add`] for a cell that is `fit`, and that `orders` fit. `None`, with
    /// nothing counted, if it is the first that just those fit.
    #[inline(always)]
    pub fn add(&mut self, fit: Fit, orders: Orders, pushed: PushedCells<'_>) -> Option<()> {
        self.tallies.get_mut(usize::from(orders.0))?.as_mut()?.rows += pushed.count;
        if !self.known.contains(&fit.key()) {
            self.known = self.reading.extend(fit, pushed.input, pushed.row, pushed.text);
        }
        Some(())
    }
}

impl OrderCounts {
    /// The keys of dates that surely change no extent.
    #[inline(always)]
    fn keys(&self) -> Range<i32> {
        let known = self.extent.known.as_ref().filter(|_| self.unswapped.is_none());
        known.map_or(0..0, |[first, last]| first.0.key()..last.0.key() + 1)
    }

    /// Takes in a date that is in every year, and returns the new [`Self::keys`].
    #[inline(never)]
    fn extend(&mut self, fit: Fit, input: u32, row: u64, text: &[u8]) -> Range<i32> {
        if !self.extent.holds(fit) {
            self.extent
                .add(fit, ANY_CENTURY, || PushedCells { input, row, text, count: 1 }.witness());
        }
        if let Some(extent) = self.unswapped.as_mut().filter(|own| !own.holds(fit.swapped())) {
            extent.add(fit.swapped(), ANY_CENTURY, Witness::default);
        }
        self.keys()
    }

    pub fn add_pattern(&mut self, first: (u32, u64), pattern: String) {
        self.patterns.reserve_exact(1);
        match self.patterns.iter_mut().find(|(_, known)| *known == pattern) {
            Some((known, _)) => *known = first.min(*known),
            None => self.patterns.push((first, pattern)),
        }
        self.patterns.sort();
        self.patterns.truncate(MOST_PATTERNS);
    }
}

impl Times {
    pub fn merge(&mut self, other: &Self) {
        self.has_time |= other.has_time;
        self.has_month_only |= other.has_month_only;
        self.has_no_offset |= other.has_no_offset;
        self.with_zone_name =
            self.with_zone_name.take().into_iter().chain(other.with_zone_name.clone()).min();
        self.fraction_digits = self.fraction_digits.max(other.fraction_digits);
        self.with_offset =
            self.with_offset.take().into_iter().chain(other.with_offset.clone()).min();
    }
}

fn features(cell: &Cell, text: &[u8]) -> Vec<CellFeature> {
    let year = |is_long| if is_long { CellFeature::LongYear } else { CellFeature::ShortYear };
    let (parts, separator) = match cell.form {
        Form::Parts { parts, separator } => (parts, separator),
        Form::Month { year: digits, .. } => {
            return vec![CellFeature::Plain, year(digits.span.len() == 4)];
        }
        Form::DotNet { .. } => return vec![CellFeature::Plain, year(true)],
        Form::Digits { digits, .. } => {
            return vec![CellFeature::Plain, year(digits.span.len() > 6)];
        }
    };
    let widths = || {
        parts.iter().filter(|part| !matches!(part, Part::Month(_))).map(|part| part.span().len())
    };
    let is_minguo =
        matches!(parts[0], Part::Number(year) | Part::Year(year) if year.span.len() == 3);
    let has_long_year =
        is_minguo || widths().any(|width| width == 4) || matches!(parts[0], Part::Era(..));
    let has_dash = |at: usize| {
        text[parts[at].span().end()..parts[at + 1].span().start()]
            .iter()
            .any(|&byte| byte == b'-' || !byte.is_ascii())
    };
    let is_size = cell.month_name().is_some_and(|name| {
        name.span.len() == 1
            && separator
                .is_none_or(|gap| gap == ' ' && text[name.span.start()].is_ascii_lowercase())
    });
    let is_range = !has_long_year
        && match parts {
            [Part::Month(_), _, _] => !has_dash(0) && has_dash(1),
            [_, _, Part::Month(_)] => has_dash(0) && !has_dash(1),
            _ => false,
        };
    let features = [
        (true, year(has_long_year)),
        (widths().any(|width| width == 1), CellFeature::Unpadded),
        (parts[0].span().len() > 1, CellFeature::WideFirstPart),
        (is_minguo, CellFeature::MinguoYear),
        (is_range, CellFeature::DayRange),
        (is_size, CellFeature::Size),
        (!is_range && !is_size, CellFeature::Plain),
    ];
    features.into_iter().filter_map(|(has, found)| has.then_some(found)).collect()
}
