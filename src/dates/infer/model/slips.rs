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
    if is_smooth(&days) {
        return Vec::new();
    }
    let entries = Vec::from_iter(model.entries().filter(|entry| reading.day(entry).is_some()));
    let price = LEAST_GAIN + (days.len() as f64).ln();
    let find = |slip: Slip| {
        let runs: Vec<Ways> = days.iter().map(|&day| [Some(day), corrected(slip, day)]).collect();
        let taken = stretches::propose(&runs, 0.5, |_| price / 2.0);
        let changed = Vec::from_iter((0..runs.len()).filter(|&at| taken[at] && differs(&runs[at])));
        let first = *changed.first()?;
        let stretches = taken.chunk_by(|a, b| a == b).filter(|same| same[0]).count();
        let gain = reading.of_dates.0 - model.sample.cost(&stretches::days(&runs, &taken)?).0;
        let (cell, meant) = (entries[first].witness(), runs[first][1]?.date());
        let warning = Warning::OutOfLine { slip, cell, meant, dates: changed.len() as u64 };
        (gain > price * stretches as f64).then_some((changed, warning))
    };
    let [transposed, old_year, week_year] =
        [Slip::Transposed, Slip::OldYear, Slip::WeekYear].map(find);
    // A jump at New Year can be put right from either side, and the old year is the commoner slip.
    let is_apart = |(december, _): &(Vec<usize>, Warning)| {
        let january = old_year.as_ref().map_or(&[][..], |(changed, _)| changed);
        december.iter().all(|at| january.binary_search(&(at + 1)).is_err())
    };
    let week_year = week_year.filter(is_apart);
    [transposed, old_year, week_year].into_iter().flatten().map(|(_, warning)| warning).collect()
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
