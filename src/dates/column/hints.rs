//! Signs that favour one order over another without proving it.
//!
//! A wrong guess is worse than none. So an order wins only if some hint favours it over each
//! rival and nothing speaks for any rival. The thresholds are tuned on `benches/hints.rs`.

use super::series::Series;
use crate::dates::order::Order;
use crate::report::counted;

/// Steps in one direction that make a column sorted. Six dates are so by chance once in 360.
const SORTED_STEPS: u64 = 5;

/// Steps that are too few to favour an order, but enough to speak against another.
const DOUBTFUL_STEPS: u64 = 2;

/// How many times tighter a span must be.
const TIGHTER: i32 = 8;

/// Too little to favour an order. But `DD/MM/YY` sorted as text is sorted as YMD, and this stops it.
const DOUBTFULLY_TIGHTER: i32 = 2;

/// Fewer different dates than this can form any pattern by chance.
const FEWEST_DATES: u32 = 4;

/// The dates of a column read in one order.
pub type Reading<'a> = (Order, &'a Series);

/// The order that the hints clearly favour, and those hints. `is_timed` says that cells have times.
pub fn favourite(readings: &[Reading<'_>], is_timed: bool) -> Option<(Order, Vec<String>)> {
    readings.iter().find_map(|&reading| {
        let mut all = Vec::new();
        for &rival in readings.iter().filter(|rival| rival.0 != reading.0) {
            let hints = favouring(reading, rival, is_timed);
            let is_opposed = !favouring(rival, reading, is_timed).is_empty()
                || is_only_sorted(rival.1, reading.1, DOUBTFUL_STEPS)
                || is_tighter(rival.1, reading.1, DOUBTFULLY_TIGHTER, is_timed);
            if hints.is_empty() || is_opposed {
                return None;
            }
            all.extend(hints);
        }
        Some((reading.0, all))
    })
}

/// The hints that favour one reading over a rival.
fn favouring(
    (order, series): Reading<'_>,
    (rival, other): Reading<'_>,
    is_timed: bool,
) -> Vec<String> {
    let mut hints = Vec::new();
    if is_only_sorted(series, other, SORTED_STEPS) {
        hints.push(format!("the rows are sorted as {order}, but not as {rival}"));
    }
    if series.distinct() < FEWEST_DATES {
        return hints;
    }
    if is_tighter(series, other, TIGHTER, is_timed) {
        let (tight, wide) = (duration(series.span()), duration(other.span()));
        hints.push(format!("the dates span {tight} as {order}, but {wide} as {rival}"));
    }
    // The firsts of one year's months are, the other way round, the first days of its January.
    if let (Some(edge), None) = (month_edge(series), month_edge(other))
        && other.span() > 31
    {
        hints.push(format!("every date is the {edge} of a month as {order}, but not as {rival}"));
    }
    hints
}

fn is_only_sorted(series: &Series, other: &Series, steps: u64) -> bool {
    let is_sorted = |series: &Series| series.rises.min(series.falls) == 0;
    is_sorted(series) && series.rises.max(series.falls) >= steps && !is_sorted(other)
}

fn is_tighter(series: &Series, other: &Series, times: i32, is_timed: bool) -> bool {
    other.span() >= times * series.span() && !could_be_monthly(other, is_timed)
}

fn month_edge(series: &Series) -> Option<&'static str> {
    series.is_month_starts().then_some("first").or(series.is_month_ends().then_some("last"))
}

/// Dates that fall on one day of each month are bunched tightly in any other order, so that
/// bunching is no hint. Within one year, only an even beat tells them from a few days' log.
fn could_be_monthly(series: &Series, is_timed: bool) -> bool {
    if month_edge(series).is_some() {
        return true;
    }
    let months: Vec<(usize, u64)> =
        series.rows_by_month.into_iter().enumerate().filter(|&(_, rows)| rows > 0).collect();
    let mut steps = months.windows(2).map(|pair| pair[1].0 - pair[0].0);
    let first_step = steps.next();
    let rows = || months.iter().map(|&(_, rows)| rows);
    let is_even = steps.all(|step| Some(step) == first_step)
        && rows().max().map(|most| most * 2) <= rows().min().map(|fewest| fewest * 3);
    series.is_one_day_of_the_month() && (series.span() > 366 || is_even && !is_timed)
}

fn duration(days: i32) -> String {
    match days {
        ..=730 => counted(days as u64, "day"),
        _ => counted(days as u64 / 365, "year"),
    }
}
