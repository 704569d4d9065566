//! Finds the stretches of a series that run more smoothly when they are read in a second way.

use super::cost::{Day, Steps};

/// Each run as it is written and in the second way. It has a date in at least one.
pub type Ways = [Option<Day>; 2];

/// For each run, whether to take the second way, where a change before run n costs `price(n)`.
///
/// This is Viterbi's search. It takes the frequencies of the steps as fixed, with `trust` in the
/// usual ones, so its result is only
/// a proposal, to be weighed at its true cost.
pub fn propose(runs: &[Ways], trust: f64, price: impl Fn(usize) -> f64) -> Vec<bool> {
    let written: Vec<Day> = runs.iter().filter_map(|ways| ways[0].or(ways[1])).collect();
    let tariff = Steps::of(&written).tariff(trust);
    let mut costs = [0.0, 1e-6];
    // For each run and way, the way of the run before it.
    let mut before = vec![[false; 2]; runs.len()];
    for (at, ways) in runs.iter().enumerate() {
        let change = price(at);
        costs = [0, 1].map(|way| {
            let from = |last: usize| match (at.checked_sub(1).map(|at| runs[at][last]), ways[way]) {
                (Some(None), _) | (_, None) => f64::INFINITY,
                (None, _) => costs[way],
                (Some(Some(from)), Some(to)) => {
                    costs[last] + tariff(from, to) + if last == way { 0.0 } else { change }
                }
            };
            let (first, second) = (from(0), from(1));
            before[at][way] = second < first;
            first.min(second)
        });
    }
    let (mut is_second, mut taken) = (costs[1] < costs[0], vec![false; runs.len()]);
    for at in (0..runs.len()).rev() {
        (taken[at], is_second) = (is_second, before[at][usize::from(is_second)]);
    }
    taken
}

/// The dates of `runs`, each in the way that is `taken`. `None` if one has no date so.
pub fn days(runs: &[Ways], taken: &[bool]) -> Option<Vec<Day>> {
    runs.iter().zip(taken).map(|(ways, &is_second)| ways[usize::from(is_second)]).collect()
}

/// Whether the two ways give a run different dates.
pub fn differs(ways: &Ways) -> bool {
    ways[0].map(|day| day.date) != ways[1].map(|day| day.date)
}
