//! The cost of a reading that takes a few cells for typos.

use std::collections::BTreeMap;

use super::cost::Day;
use super::readings::{CLEAR_LEAD, Model, Reading};
use super::sample::Entry;
use crate::dates::infer::read::fit::Fit;

/// The price of a mistyped number, beside the cost of the date that was meant.
const TYPO: f64 = 8.3;

/// The price of the same typo in another place.
const AGAIN: f64 = 2.0;

/// Two runs may be typos, or one in so many: in a damaged reading, and in one that is to be converted.
pub const OFTEN: usize = 8;
pub const SELDOM: usize = 50;

/// The price of the cells that `reading` gives no date, unless they are more than one in `rate`.
///
/// A placeholder may be written in any order. Where only placeholders rule the reading out, its
/// price is negative, so that the proof stands only if the dates themselves clearly favour it.
pub fn price(model: &Model<'_>, reading: &Reading, rate: usize) -> Option<f64> {
    let is_misfit = |entry: &&Entry<'_>| !entry.dated.orders.contains(reading.orders[entry.group]);
    let most = (model.sample.entries.len() / rate).max(2);
    let (mut distinct, mut runs, mut seen, mut has_placeholder) = (BTreeMap::new(), 0, 0, false);
    for entry in model.sample.entries.iter().filter(is_misfit) {
        seen += u64::from(entry.run.rows);
        has_placeholder |= entry.is_placeholder;
        if !entry.is_placeholder {
            let price = distinct.entry(entry.dated.fits).or_insert(TYPO - AGAIN);
            *price += AGAIN + AGAIN * f64::from(entry.run.rows).ln();
            runs += 1;
        }
        if runs > most && distinct.len() > 2 {
            return None;
        }
    }
    let misfits = model.groups.iter().zip(&reading.orders).map(|(group, &order)| {
        let is_counted = group.counts.candidates.contains(order);
        group.counts.rows_where(|fits| is_counted && !fits.contains(order))
    });
    let unseen = if has_placeholder { 0 } else { misfits.sum::<u64>().saturating_sub(seen) };
    let price = distinct.values().sum::<f64>() + TYPO * unseen as f64;
    (unseen <= most as u64).then_some(if has_placeholder && distinct.is_empty() {
        -2.0 * CLEAR_LEAD
    } else {
        price
    })
}

/// That price, and the cost of the dates with each typo put right as well as one number can.
pub fn cost(model: &Model<'_>, reading: &Reading, rate: usize) -> Option<f64> {
    /// Of the corrections that lie nearest to the rows around them, so many are weighed.
    const TRIED: usize = 3;
    let price = price(model, reading, rate)?;
    if model.entries().all(|entry| reading.day(entry).is_some()) {
        return Some(price + reading.of_dates.0);
    }
    let days: Vec<_> = model.entries().map(|entry| (entry, reading.day(entry))).collect();
    if days.iter().any(|(entry, day)| day.is_none() && corrections(entry, reading).len() < TRIED) {
        return None;
    }
    let corrected = |at: usize, rank: usize| {
        let before = days[..at].iter().rev().find_map(|(_, day)| *day);
        let around = before.into_iter().chain(days[at..].iter().find_map(|(_, day)| *day));
        let mut all = corrections(days[at].0, reading);
        all.sort_by_key(|day| {
            around.clone().map(|other| i64::from(day.days_after(other)).pow(2)).sum::<i64>()
        });
        all.get(rank).copied()
    };
    let cost = |rank: usize| {
        let all = (0..days.len()).map(|at| days[at].1.or_else(|| corrected(at, rank)));
        model.sample.cost(&all.flatten().collect::<Vec<_>>()).0
    };
    Some(price + (0..TRIED).map(cost).fold(f64::INFINITY, f64::min))
}

/// The dates that `entry` is with another month, or if its month exists, with another day.
fn corrections(entry: &Entry<'_>, reading: &Reading) -> Vec<Day> {
    let fit = entry.dated.fit(reading.orders[entry.group]);
    let has_month = (1..=12).contains(&fit.month);
    let other =
        |number| if has_month { Fit { day: number, ..fit } } else { Fit { month: number, ..fit } };
    let numbers = (1..=31).filter(|_| fit.year >= 0 && fit != Fit::default());
    numbers.filter_map(|n| Day::new(other(n).placed(reading.first_year()), [0; 2])).collect()
}
