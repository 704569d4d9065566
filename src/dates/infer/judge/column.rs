//! Judges one column: which of its cells are dates, what its groups prove, and what is in doubt.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::group::{JudgedGroup, OpenGroup};
use super::header::Header;
use super::hints::Context;
use super::language::{self, Names};
use super::lookalike::Contents;
use super::swaps::{self, Repair};
use super::years;
use crate::dates::infer::evidence::InvalidCounts;
use crate::dates::infer::evidence::days::Days;
use crate::dates::infer::evidence::group::{CellFeature, GroupCounts, Times};
use crate::dates::infer::parser::{GroupPlan, Plan};
use crate::dates::infer::read::Meaning;
use crate::dates::infer::read::selection::{SelectedReader, Selection, unread_fault};
use crate::dates::infer::{
    Calendar, CellFormat, Column, Doubt, Fault, FaultKind, Group, Inference, InvalidCells, Options,
    PatternLimit, Precision, Skipped, Spelling, Swaps, Verdict, Warning, Witness, Years,
};
use crate::dates::order::Orders;

/// Python, Polars and DuckDB all place a two-digit year so, if it lies in these years.
const COMMON_SHORT_YEARS: Years = Years { first: 1970, last: 2068 };

/// A column while it is being judged.
#[derive(Debug)]
pub struct Judged<'a> {
    pub header: Header,
    pub skipped: Option<Skipped>,
    /// The largest first.
    pub groups: Vec<OpenGroup<'a>>,
    pub invalid: Vec<InvalidCounts>,
    options: Options,
    missing: u64,
    names: Names,
    reads_five_digits: bool,
    is_in_spreadsheet: bool,
    doubts: Vec<Doubt>,
}

impl<'a> Judged<'a> {
    /// `named` are the spellings of the dates under those of the table's headers that suggest dates.
    pub fn new(column: &Column<'a>, named: &BTreeSet<Spelling>) -> Self {
        let (counts, header) = (&column.evidence.counts, Header::new(column.name));
        let mut names = language::settle(counts);
        let is_meant = |meaning: &Option<Meaning>| {
            meaning.as_ref().is_none_or(|own| names.meanings.contains(own))
        };
        let (mut all, mut invalid) = (Vec::new(), Vec::new());
        for group in counts.groups.iter().filter(|group| is_meant(&group.meaning)) {
            add_group(&mut all, Cow::Borrowed(group), group.format);
        }
        for cells in counts.invalid.iter().filter(|cells| is_meant(&cells.meaning)) {
            InvalidCounts { meaning: None, ..cells.clone() }.merge_into(&mut invalid);
        }
        let contents = Contents { groups: &all, invalid: &invalid, header: &header, named };
        let skipped = if column.is_chosen { None } else { contents.skipped() };
        let reads_five_digits = column.is_chosen && reads_five_digits(&all, &invalid);

        let mut groups = Vec::new();
        for group in all {
            let mut format = group.format;
            let is_read = match format.spelling {
                _ if skipped.is_some() => false,
                Spelling::FiveDigits => reads_five_digits,
                Spelling::Bare | Spelling::Month | Spelling::Timestamp => column.is_chosen,
                _ => true,
            };
            if !is_read {
                let (kind, rows) = (unread_fault(format.spelling), group.rows());
                InvalidCounts { kind, meaning: None, rows, witnesses: vec![group.first()] }
                    .merge_into(&mut invalid);
                continue;
            }
            if format.spelling == Spelling::FiveDigits {
                format.spelling = Spelling::Bare;
            }
            add_group(&mut groups, group, format);
        }
        groups.sort_by_key(|group| (Reverse(group.rows()), group.format));
        invalid.sort_by(|a, b| (&a.witnesses, a.kind).cmp(&(&b.witnesses, b.kind)));
        Self {
            header,
            doubts: names.doubt.take().into_iter().filter(|_| skipped.is_none()).collect(),
            skipped,
            groups: groups.into_iter().map(OpenGroup::new).collect(),
            invalid,
            options: column.evidence.options().clone(),
            missing: counts.missing,
            names,
            reads_five_digits,
            is_in_spreadsheet: column.is_in_spreadsheet,
        }
    }

    /// How to read the cells again, in every order that is still possible.
    pub fn selection(&self) -> Selection {
        let orders = |group: &OpenGroup<'_>| {
            if group.contenders.is_empty() { group.counts.candidates } else { group.orders() }
        };
        Selection {
            options: self.options.clone(),
            groups: self.groups.iter().map(|group| (group.counts.format, orders(group))).collect(),
            meanings: self.names.meanings.clone(),
            reads_five_digits: self.reads_five_digits,
        }
    }

    pub fn finish(mut self, context: &Context) -> Inference {
        let mut selection = self.selection();
        let (mut times, mut limits) = (Times::default(), BTreeSet::new());
        let mut outcomes = Vec::new();
        for (proof, (_, orders)) in
            std::mem::take(&mut self.groups).into_iter().zip(&mut selection.groups)
        {
            times.merge(&proof.counts.times);
            limits.extend(&proof.counts.limits);
            let outcome = proof.finish(&self.header, context, &self.options);
            *orders = outcome.group.order.map_or(*orders, Orders::only);
            outcomes.push(outcome);
        }
        let mut warnings: Vec<Warning> =
            outcomes.iter().filter_map(|outcome| outcome.warning.clone()).collect();
        self.check_header(&outcomes, &mut warnings);
        self.check_years(&outcomes, &mut warnings);
        let repairs = self.check_swaps(&outcomes, &mut warnings);

        let (mut all, mut plans) = (Days::default(), Vec::new());
        for (JudgedGroup { group, chosen, ends, .. }, repair) in outcomes.iter().zip(repairs) {
            let Some(chosen) = chosen.as_ref().filter(|_| group.verdict <= Verdict::Likely) else {
                continue;
            };
            let days = match (*ends, &repair) {
                (Some((first, last)), _) => [first, last].into_iter().collect(),
                (None, Some(repair)) => repair.repaired(&chosen.days),
                (None, None) => chosen.days.clone(),
            };
            let is_placed_alike = days
                .years()
                .is_some_and(|years| COMMON_SHORT_YEARS.hull(years) == COMMON_SHORT_YEARS);
            limits.extend(
                (group.has_short_years && !is_placed_alike).then_some(PatternLimit::TwoDigitYears),
            );
            limits.extend(repair.is_some().then_some(PatternLimit::Corrected));
            all.add(&days);
            plans.push(GroupPlan {
                order: chosen.order,
                first_year: chosen.first_year(),
                has_year_column: ends.is_some(),
                repair,
            });
        }
        let groups: Vec<Group> = outcomes.into_iter().map(|outcome| outcome.group).collect();
        let is_settled = plans.len() == groups.len();
        let other_limits = [
            (
                groups.iter().map(|group| group.patterns.len().max(1)).sum::<usize>() > 1,
                PatternLimit::SeveralPatterns,
            ),
            (
                !is_settled && groups.iter().any(|group| group.has_short_years),
                PatternLimit::TwoDigitYears,
            ),
            (self.options.calendar == Some(Calendar::Buddhist), PatternLimit::Corrected),
        ];
        limits.extend(
            other_limits.into_iter().filter_map(|(applies, limit)| applies.then_some(limit)),
        );

        // A chosen column with invalid cells and no date was most likely chosen by mistake.
        let is_in_doubt = !self.doubts.is_empty()
            || self.skipped.is_some()
            || groups.is_empty() && !self.invalid.is_empty();
        let least = if is_in_doubt { Verdict::Undecided } else { Verdict::Proved };
        let Times { has_time, has_month_only, fraction_digits, with_offset, has_no_offset } = times;
        Inference {
            verdict: groups.iter().map(|group| group.verdict).fold(least, Verdict::max),
            dates: groups.iter().map(|group| group.rows).sum(),
            missing: self.missing,
            invalid: self.invalid_cells(&selection),
            skipped: self.skipped,
            doubts: self.doubts,
            warnings,
            range: all.range().filter(|_| is_settled),
            precision: Precision {
                has_times: has_time,
                has_months: has_month_only,
                fraction_digits,
                with_offset,
                has_no_offset,
            },
            language: self.names.language,
            is_language_assumed: self.names.is_assumed,
            pattern_limits: limits.into_iter().collect(),
            plan: is_settled.then(|| Plan {
                selection,
                groups: plans,
                year_column: groups.iter().find_map(|group| group.year_column),
            }),
            groups,
            options: self.options,
        }
    }

    fn invalid_cells(&self, selection: &Selection) -> Vec<InvalidCells> {
        let reader = SelectedReader::new(selection.clone());
        let located = |kind, witness: &Witness| {
            let fault =
                self.skipped.is_none().then(|| reader.fault(witness.text.as_bytes())).flatten();
            (witness.clone(), fault.unwrap_or(Fault::new(kind, 0..witness.text.len())))
        };
        let cells = |counts: &InvalidCounts| InvalidCells {
            kind: counts.kind,
            rows: counts.rows,
            first: counts.witnesses.iter().map(|witness| located(counts.kind, witness)).collect(),
        };
        self.invalid.iter().map(cells).collect()
    }

    fn check_header(&mut self, outcomes: &[JudgedGroup], warnings: &mut Vec<Warning>) {
        let Some(stated) = self.header.stated_order else { return };
        // A cell that shows its own order may have been converted since the header was written.
        let numeric = outcomes
            .iter()
            .map(|outcome| &outcome.group)
            .filter(|group| group.format.evident_order.is_none() && !group.format.is_named());
        for group in numeric
            .filter(|group| group.verdict != Verdict::Conflict && !group.fitting.contains(&stated))
        {
            match group.ruled_out.iter().find(|(order, _)| *order == stated) {
                Some((_, cells)) => {
                    self.doubts.push(Doubt::HeaderOrder(stated, cells.first.clone()))
                }
                None => warnings.push(Warning::HeaderOrder(stated, group.example.clone())),
            }
        }
    }

    fn check_years(&mut self, outcomes: &[JudgedGroup], warnings: &mut Vec<Warning>) {
        let mut known = Days::default();
        outcomes.iter().for_each(|outcome| known.add(&outcome.known));
        let samples: Vec<_> = outcomes.iter().flat_map(|outcome| outcome.samples.clone()).collect();
        let (doubt, more) = years::check(&known, &samples, &self.options);
        let is_thai = self.names.language.is_some_and(|language| language.to_string() == "th");
        let doubt = doubt.or_else(|| {
            let short = outcomes.iter().find(|outcome| outcome.group.has_short_years)?;
            (is_thai && self.options.calendar.is_none())
                .then(|| Doubt::BuddhistYears(short.group.example.clone()))
        });
        if doubt.is_some() {
            // Which years are leap years depends on the answer.
            self.invalid.retain(|cells| {
                !matches!(cells.kind, FaultKind::NotLeapYear | FaultKind::WrongWeekday)
            });
        }
        self.doubts.extend(doubt);
        warnings.extend(more);
    }

    /// The repair that each group is to get.
    fn check_swaps(
        &mut self,
        outcomes: &[JudgedGroup],
        warnings: &mut Vec<Warning>,
    ) -> Vec<Option<Repair>> {
        let none = Days::default();
        let dates = outcomes.iter().map(|JudgedGroup { group, chosen, samples, .. }| {
            let has_days = !matches!(group.format.spelling, Spelling::Month | Spelling::Timestamp)
                && group.year_column.is_none();
            swaps::Dates {
                days: chosen.as_ref().filter(|_| has_days).map_or(&none, |chosen| &chosen.days),
                samples,
                is_evident: has_days
                    && (group.format.evident_order.is_some() || group.format.is_named()),
                is_real: self.is_in_spreadsheet
                    && group.format.evident_order.is_some()
                    && group.format.spelling == Spelling::Separated('-'),
            }
        });
        let dates: Vec<_> = dates.collect();
        let found = swaps::find(&dates, self.options.swaps == Some(Swaps::Repair))
            .and_then(|repairs| Some((swaps::describe(&dates, &repairs)?, repairs)));
        let unless_given = if self.options.is_explicit() { Swaps::Keep } else { Swaps::Doubt };
        match (found, self.options.swaps.unwrap_or(unless_given)) {
            (None, _) => {}
            (Some((swap, _)), Swaps::Doubt) => self.doubts.push(Doubt::SwappedDays(swap)),
            (Some((swap, _)), Swaps::Keep) => warnings.push(Warning::SwapsKept(swap)),
            (Some((swap, repairs)), Swaps::Repair) => {
                warnings.push(Warning::SwapsRepaired(swap));
                return repairs;
            }
        }
        vec![None; outcomes.len()]
    }
}

/// `41012` is 4 October 2012 without its zero, or the serial number of 13 April 2012. It is read
/// as a date beside six-digit dates, or where the column has nothing else and all such cells fit.
fn reads_five_digits(groups: &[Cow<'_, GroupCounts>], invalid: &[InvalidCounts]) -> bool {
    groups
        .iter()
        .any(|group| group.format.spelling == Spelling::Bare && group.has(CellFeature::ShortYear))
        || groups.iter().all(|group| group.format.spelling == Spelling::FiveDigits)
            && invalid.iter().all(|cells| cells.kind != FaultKind::SerialNumber)
}

/// Counts `group` as cells of `format` whose language is settled. It is copied only if that changes
/// it, as a wide table's sets of dates are most of its memory.
fn add_group<'a>(
    all: &mut Vec<Cow<'a, GroupCounts>>,
    mut group: Cow<'a, GroupCounts>,
    format: CellFormat,
) {
    if let Some(own) = all.iter_mut().find(|own| own.format == format) {
        return own.to_mut().merge(&group);
    }
    if group.format != format || group.meaning.is_some() {
        let changed = group.to_mut();
        (changed.format, changed.meaning) = (format, None);
    }
    all.push(group);
}
