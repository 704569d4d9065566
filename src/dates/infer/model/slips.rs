//! Valid dates that are out of line in a series, and that a common slip explains.

use super::cost::{Day, is_smooth};
use super::readings::{Model, Reading};
use super::stretches::{self, Ways, differs};
use crate::dates::infer::findings::{Slip, Warning};

/// What putting a slip right must save, beside the cost of saying where it is.
const LEAST_GAIN: f64 = 4.0;

/// A warning for the first cell of each kind of slip.
pub fn find(model: &Model<'_>, reading: &Reading) -> Vec<Warning> {
    let days = if reading.of_dates.1 { model.days(reading) } else { Vec::new() };
    // Of equals the last wins, as it is the commoner slip.
    let slips = [Slip::Transposed, Slip::WeekYear, Slip::OldYear];
    let steps = best_steps(model, &days, reading.of_dates.0, &slips);
    let befores = [&days].into_iter().chain(steps.iter().map(|step| &step.days));
    let warning = |(Mended { slip, days, .. }, before): (&Mended, &Vec<Day>)| {
        let mut changed = (0..days.len()).filter(|&at| days[at].fit != before[at].fit);
        let first = changed.next()?;
        let entry = model.entries().filter(|entry| reading.day(entry).is_some()).nth(first)?;
        let (meant, dates) = (days[first].date(), 1 + changed.count() as u64);
        Some(Warning::OutOfLine { slip: *slip, cell: entry.witness(), meant, dates })
    };
    steps.iter().zip(befores).filter_map(warning).collect()
}

/// Those of `slips` that save most if they are put right one after another. Each order is tried, as
/// one jump may have several explanations.
fn best_steps(model: &Model<'_>, days: &[Day], cost: f64, slips: &[Slip]) -> Vec<Mended> {
    let starting_with = |&slip: &Slip| {
        let first = put_right(model, days, cost, slip)?;
        let others = Vec::from_iter(slips.iter().copied().filter(|&other| other != slip));
        let mut steps = best_steps(model, &first.days, first.cost, &others);
        steps.insert(0, first);
        Some(steps)
    };
    let lead = |steps: &Vec<Mended>| steps.iter().map(|step| step.lead).sum::<f64>().round() as i64;
    let slips = if is_smooth(days) { &[] } else { slips };
    slips.iter().filter_map(starting_with).max_by_key(lead).unwrap_or_default()
}

/// A series with one kind of slip put right.
struct Mended {
    slip: Slip,
    days: Vec<Day>,
    cost: f64,
    /// What it saves, once the slips are paid for.
    lead: f64,
}

/// `None` unless that is clearly cheaper than `days`, whose cost is `old_cost`.
fn put_right(model: &Model<'_>, days: &[Day], old_cost: f64, slip: Slip) -> Option<Mended> {
    let price = LEAST_GAIN + (days.len() as f64).ln();
    let runs: Vec<Ways> = days.iter().map(|&day| [Some(day), corrected(slip, day)]).collect();
    let taken = stretches::propose(&runs, 0.5, |_| price / 2.0);
    runs.iter().zip(&taken).any(|(ways, &is_taken)| is_taken && differs(ways)).then_some(())?;
    let stretches = taken.chunk_by(|a, b| a == b).filter(|same| same[0]).count();
    let days = stretches::days(&runs, &taken)?;
    let cost = model.sample.cost(&days).0;
    let lead = old_cost - cost - price * stretches as f64;
    (lead > 0.0).then_some(Mended { slip, days, cost, lead })
}

/// What was meant, if `day` can be such a slip.
fn corrected(slip: Slip, day: Day) -> Option<Day> {
    let (year, month, of_month) = (day.fit.year, day.fit.month, day.fit.day);
    match (slip, month, of_month) {
        (Slip::Transposed, _, ..=12) => Some(day.swapped()),
        (Slip::OldYear, 1, _) => day.moved(year + 1, month, of_month),
        (Slip::WeekYear, 12, 26..) => day.moved(year - 1, month, of_month),
        _ => None,
    }
}
