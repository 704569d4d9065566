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
    let absent = |ways: &Ways| ways.map(|day| if day.is_some() { 0.0 } else { f64::INFINITY });
    if let Some(first) = runs.first() {
        costs = [costs[0] + absent(first)[0], costs[1] + absent(first)[1]];
    }
    for (at, pair) in (1..).zip(runs.windows(2)) {
        let step = |last: usize, way: usize| match (pair[0][last], pair[1][way]) {
            (Some(from), Some(to)) => tariff(from, to),
            _ => f64::INFINITY,
        };
        // Most runs are the same in both ways, so most steps need not be priced four times.
        let to = |way: usize| {
            let first = step(0, way);
            [first, if differs(&pair[0]) { step(1, way) } else { first }]
        };
        let (to_first, change) = (to(0), price(at));
        let to_second = if differs(&pair[1]) { to(1) } else { to_first };
        let from = [
            (costs[0] + to_first[0], costs[1] + to_first[1] + change),
            (costs[0] + to_second[0] + change, costs[1] + to_second[1]),
        ];
        before[at] = from.map(|(first, second)| second < first);
        costs = from.map(|(first, second)| first.min(second));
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
    ways[0].map(|day| day.fit) != ways[1].map(|day| day.fit)
}
