//! Runs the model on a column, and gathers all findings on it.

use std::collections::BTreeSet;

use super::choices::{self, Weighed};
use super::column::OpenColumn;
use super::doubts::Objections;
use super::group::OpenGroup;
use super::signs::Context;
use super::years;
use crate::dates::infer::evidence::InvalidCounts;
use crate::dates::infer::evidence::group::{CellFeature, Times};
use crate::dates::infer::model::readings::{Model, Reading};
use crate::dates::infer::model::sample::Sample;
use crate::dates::infer::parser::{GroupPlan, Plan};
use crate::dates::infer::read::fit::Fit;
use crate::dates::infer::read::pattern;
use crate::dates::infer::read::selection::{SelectedReader, Selection};
use crate::dates::infer::{
    Calendar, CellFormat, Doubt, Fault, FaultKind, Group, Inference, InvalidCells, Options,
    PatternLimit, Precision, Verdict, Witness, Years,
};
use crate::dates::order::Orders;

/// Python, Polars and DuckDB all place a two-digit year so, if it lies in these years.
const COMMON_SHORT_YEARS: Years = Years { first: 1970, last: 2068 };

/// `index` is the column's in the survey, and it `is_alone` if no other has dates.
pub fn of_column(
    mut column: OpenColumn<'_>,
    index: usize,
    is_alone: bool,
    context: &Context,
) -> Inference {
    let (evidence, mut objections) = (column.given.evidence, Objections::default());
    let options = evidence.options();
    objections.doubts.extend(column.names.doubt.take().filter(|_| column.skipped.is_none()));
    let (mut groups, mut first_year) = (Vec::with_capacity(column.groups.len()), 0);
    if !column.groups.is_empty() {
        let (runs, selection) = (evidence.weighed_runs(), column.selection());
        let group_of = |format: CellFormat| selection.group_of(format);
        let sample = Sample::new(evidence, &runs, &column.names.meanings, group_of);
        let given = column.groups.iter().enumerate().map(|(at, group)| {
            let entries = sample.entries.iter().filter(move |entry| entry.group == at);
            context.given(index, group, &column.header, entries)
        });
        let (title_years, is_birth) = (&context.title.years, column.header.says_birth());
        let model =
            Model { sample: &sample, groups: given.collect(), options, title_years, is_birth };
        let best = model.best();
        groups.extend(column.groups.iter().enumerate().map(|(at, group)| {
            let mut weighed = choices::weigh(&model, &best, at, group);
            weighed.choices.sort_by_key(|choice| choice.order != column.header.stated_order);
            finding(group, weighed, options)
        }));
        first_year = best.first_year();
        objections.weigh_damage(&model, &best, &column, is_alone || column.given.is_chosen);
        objections.check_neighbours(&model, &best, &column);
        objections.check_header(&column, &groups);
        check_years(&mut objections, &model, &best, &column, &groups);
    }
    let is_of_calendar = |doubt: &Doubt| {
        matches!(doubt, Doubt::BuddhistYears(_) | Doubt::MinguoYears(_) | Doubt::OtherCalendar(..))
    };
    if objections.doubts.iter().any(is_of_calendar) {
        // Which days exist, and how they follow each other, depends on the answer.
        let kinds = [FaultKind::NotLeapYear, FaultKind::WrongWeekday, FaultKind::NoSuchYear];
        column.invalid.retain(|cells| !kinds.contains(&cells.kind));
        objections.doubts.retain(is_of_calendar);
        objections.warnings.clear();
    }
    inference(column, groups, first_year, objections)
}

fn finding(group: &OpenGroup<'_>, weighed: Weighed, options: &Options) -> Group {
    let Weighed { verdict, order, assumed_years, hints, example, choices } = weighed;
    let (counts, ruled_out) = (&group.counts, group.ruled_out());
    let patterns =
        order.and_then(|order| counts.reading(order)).map_or(&[][..], |own| &own.patterns);
    Group {
        format: counts.format,
        rows: counts.rows(),
        verdict,
        order,
        basis: group.basis(&ruled_out, options),
        assumed_years,
        year_column: group.year_column,
        hints,
        fitting: counts.fitting.iter().collect(),
        sides: if verdict == Verdict::Conflict { group.sides() } else { Vec::new() },
        choices,
        example,
        patterns: pattern::distinct(&Vec::from_iter(patterns.iter().map(|(_, text)| &**text))),
        has_short_years: counts.has(CellFeature::ShortYear),
        ruled_out,
    }
}

fn check_years(
    objections: &mut Objections,
    model: &Model<'_>,
    best: &Reading,
    column: &OpenColumn<'_>,
    groups: &[Group],
) {
    let sampled = model.sample.entries.iter().filter_map(|entry| {
        let order =
            Some(best.orders[entry.group]).filter(|&order| entry.dated.orders.contains(order))?;
        Some((entry.dated.fit(order), entry as &dyn years::HasWitness))
    });
    // The earliest date and the latest may stand among the rows that were not kept.
    let extents = column
        .groups
        .iter()
        .zip(&best.orders)
        .filter_map(|(group, &order)| group.counts.reading(order));
    let ends = extents.flat_map(|own| own.extent.known.iter().flatten());
    let ends = ends.map(|(fit, cell)| (*fit, cell as &dyn years::HasWitness));
    let mut all = Vec::with_capacity(model.sample.entries.len() + 2 * groups.len());
    all.extend(sampled.chain(ends).filter(|(fit, _)| !fit.is_open() && !fit.is_placeholder()));
    // Plain numbers sort several times as fast as the pairs would.
    let key = |(at, (fit, _)): (usize, &years::Dated<'_>)| i64::from(fit.key()) << 32 | at as i64;
    let mut keys = Vec::from_iter(all.iter().enumerate().map(key));
    keys.sort_unstable();
    keys.dedup_by_key(|key| *key >> 32);
    let dates = Vec::from_iter(keys.iter().map(|&key| all[key as u32 as usize]));
    let short = groups.iter().find(|group| group.has_short_years).map(|group| &group.example);
    let is_thai = column.names.language.is_some_and(|language| language.to_string() == "th");
    if model.options.calendar.is_none() {
        let minguo = column.groups.iter().find(|group| group.counts.has(CellFeature::MinguoYear));
        let minguo = minguo.map(|group| Doubt::MinguoYears(group.counts.first()));
        let other = || years::calendar(&dates, short, is_thai, &column.header, model.options);
        objections.doubts.extend(minguo.or_else(other));
    }
    if model.options.format.is_none() {
        let cells = model.sample.entries.iter().map(|entry| entry.witness());
        objections.doubts.extend(years::two_digit_rival(cells));
    }
    objections.warnings.extend(years::warnings(&dates, &column.header, model.options));
}

fn inference(
    column: OpenColumn<'_>,
    groups: Vec<Group>,
    first_year: i16,
    objections: Objections,
) -> Inference {
    let (evidence, mut selection) = (column.given.evidence, column.selection());
    let options = evidence.options();
    let (mut times, mut limits) = (Times::default(), BTreeSet::new());
    let (mut ends, mut plans) = (Vec::<Fit>::new(), Vec::with_capacity(groups.len()));
    for (index, (open, group)) in column.groups.iter().zip(&groups).enumerate() {
        times.merge(&open.counts.times);
        limits.extend(&open.counts.limits);
        let Some(order) = group.order else { continue };
        selection.groups[index].1 = Orders::only(order);
        let Some(reading) = open.counts.reading(order).filter(|_| group.verdict <= Verdict::Likely)
        else {
            continue;
        };
        let (is_unswapped, by_year) =
            (objections.is_unswapped(index), open.range_by_year_column(order));
        let extent =
            reading.unswapped.as_deref().filter(|_| is_unswapped).unwrap_or(&reading.extent);
        let own = by_year.map_or_else(|| extent.ends(first_year).collect(), |(a, b)| vec![a, b]);
        let is_placed_alike = own.iter().all(|fit| COMMON_SHORT_YEARS.contains(fit.year));
        limits.extend(
            (group.has_short_years && !is_placed_alike).then_some(PatternLimit::TwoDigitYears),
        );
        limits.extend(is_unswapped.then_some(PatternLimit::Corrected));
        ends.extend(own);
        plans.push(GroupPlan {
            order,
            first_year,
            has_year_column: by_year.is_some(),
            is_unswapped,
        });
    }
    let is_settled = plans.len() == groups.len();
    let patterns = groups.iter().map(|group| group.patterns.len().max(1)).sum::<usize>();
    let has_open_years = !is_settled && groups.iter().any(|group| group.has_short_years);
    limits.extend((patterns > 1).then_some(PatternLimit::SeveralPatterns));
    limits.extend(has_open_years.then_some(PatternLimit::TwoDigitYears));
    limits.extend(
        matches!(options.calendar, Some(Calendar::Buddhist | Calendar::Minguo))
            .then_some(PatternLimit::Corrected),
    );

    // A chosen column with invalid cells and no date was most likely chosen by mistake.
    let is_in_doubt = !objections.doubts.is_empty()
        || column.skipped.is_some()
        || groups.is_empty() && !column.invalid.is_empty();
    let least = if is_in_doubt { Verdict::Undecided } else { Verdict::Proved };
    let Times {
        has_time,
        has_month_only,
        fraction_digits,
        with_offset,
        with_zone_name,
        has_no_offset,
    } = times;
    let dates = || ends.iter().filter_map(|fit| fit.date(0));
    let year_column = groups.iter().find_map(|group| group.year_column);
    Inference {
        verdict: groups.iter().map(|group| group.verdict).fold(least, Verdict::max),
        dates: groups.iter().map(|group| group.rows).sum(),
        missing: evidence.counts.missing,
        invalid: invalid_cells(&column, &selection),
        skipped: column.skipped,
        doubts: objections.doubts,
        warnings: objections.warnings,
        range: dates().min().zip(dates().max()).filter(|_| is_settled),
        precision: Precision {
            has_times: has_time,
            has_months: has_month_only,
            fraction_digits,
            with_offset,
            with_zone_name,
            has_no_offset,
        },
        language: column.names.language,
        pattern_limits: limits.into_iter().collect(),
        plan: is_settled.then_some(Plan { selection, groups: plans, year_column }),
        groups,
        options: options.clone(),
    }
}

fn invalid_cells(column: &OpenColumn<'_>, selection: &Selection) -> Vec<InvalidCells> {
    let mut reader = SelectedReader::new(selection.clone());
    let mut cells = |counts: &InvalidCounts| {
        let located = |witness: &Witness| {
            reader.reader.seek(witness.row);
            let fault = column.skipped.is_none().then(|| reader.fault(witness.text.as_bytes()));
            (
                witness.clone(),
                fault.flatten().unwrap_or(Fault::new(counts.kind, 0..witness.text.len())),
            )
        };
        InvalidCells {
            kind: counts.kind,
            rows: counts.rows,
            first: counts.witnesses.iter().map(located).collect(),
        }
    };
    column.invalid.iter().map(&mut cells).collect()
}

/// Withdraws the guessed centuries of a start and its end, if they would have all the ends come
/// before all the starts.
pub fn check_order_in_time(inferences: &mut [Inference], [start, end]: [usize; 2]) {
    let ranges = inferences[start].range.zip(inferences[end].range);
    if ranges.is_none_or(|(starts, ends)| starts.1.year() <= ends.1.year() + 10) {
        return;
    }
    for inference in inferences.get_disjoint_mut([start, end]).into_iter().flatten() {
        for group in inference.groups.iter_mut().filter(|group| group.assumed_years.is_some()) {
            let earlier = group.choices.first().map(|choice| choice.a_century_earlier());
            group.choices.extend(earlier);
            (group.verdict, inference.plan, inference.range) = (Verdict::Undecided, None, None);
            inference.verdict = inference.verdict.max(Verdict::Undecided);
        }
    }
}
