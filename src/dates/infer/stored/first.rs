//! Migrates stored evidence of version 1.
//!
//! That has every date, but only the earliest and the latest cell of each month of the year, and
//! not the order of the rows. Those cells become the runs.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::format::{Stored, StoredFormat, StoredInvalid, StoredOrder, StoredRun, StoredTimes};
use crate::dates::infer::evidence::group::CellFeature;
use crate::dates::infer::read::fit::Fit;
use crate::dates::infer::{CellFormat, Cells, Options, Order, PatternLimit, Witness};
use crate::dates::order::Orders;

#[derive(Deserialize)]
pub struct Counts {
    missing: u64,
    groups: Vec<Group>,
    invalid: Vec<StoredInvalid>,
    words: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Group {
    format: CellFormat,
    meaning: Option<(String, i8)>,
    /// By the bits of the orders that fit.
    tallies: Vec<Option<Cells>>,
    readings: [Option<Reading>; 6],
    example: Option<((u8, bool), Witness)>,
    features: BTreeSet<CellFeature>,
    limits: BTreeSet<PatternLimit>,
    times: StoredTimes,
}

#[derive(Deserialize)]
struct Reading {
    days: Days,
    differs_from: Orders,
    patterns: BTreeMap<String, (u32, u64)>,
}

#[derive(Deserialize)]
struct Days {
    /// For each year, its days as bits by month, and its centuries.
    years: BTreeMap<i16, ([u32; 12], u8)>,
    samples: Vec<[(Fit, Witness); 2]>,
}

pub fn migrate((options, input, counts): (Options, u32, Counts)) -> Stored {
    let mut cells = BTreeSet::new();
    let format = |group: Group| {
        let tallies = (0..64).zip(group.tallies).filter_map(|(bits, cells)| Some((bits, cells?)));
        let fitting: Vec<_> = tallies
            .map(|(bits, own)| (Orders(bits).iter().collect(), own.rows, own.first))
            .collect();
        let samples =
            group.readings.iter().flatten().flat_map(|own| own.days.samples.iter().flatten());
        cells.extend(samples.map(|(_, cell)| cell.clone()).chain(group.example.map(|one| one.1)));
        cells.extend(fitting.iter().map(|(.., first)| first.clone()));
        let orders = Order::ALL.into_iter().zip(group.readings);
        let orders = orders.filter_map(|(order, own)| Some(migrate_order(order, own?))).collect();
        let Group { format, meaning, features, limits, times, .. } = group;
        StoredFormat { format, meaning, fitting, orders, features, limits, times }
    };
    let formats = counts.groups.into_iter().map(format).collect();
    let runs =
        cells.into_iter().map(|cell| StoredRun(cell.input, cell.row, cell.text, 1, 0, 0, false));
    let Counts { missing, invalid, words: names, .. } = counts;
    let (runs, has_gap, is_ordered) = (runs.collect(), true, false);
    Stored {
        options,
        input,
        missing,
        names,
        formats,
        invalid,
        runs,
        runs_at_each_end: usize::MAX,
        has_gap,
        is_ordered,
    }
}

fn migrate_order(order: Order, Reading { days, differs_from, patterns }: Reading) -> StoredOrder {
    let dates = |change: fn(Fit) -> Fit| {
        let each = days.years.iter().flat_map(|(&year, &(months, centuries))| {
            let all =
                (1..=12).flat_map(move |month| (1..=31).map(move |day| Fit { year, month, day }));
            let present = all.filter(move |fit| months[fit.month as usize - 1] >> fit.day & 1 == 1);
            present.map(move |fit| (change(fit), centuries))
        });
        let cell =
            |fit| days.samples.iter().flatten().find(|one| one.0 == fit).map(|one| one.1.clone());
        each.map(|(fit, centuries)| ((fit.year, fit.month, fit.day), centuries, cell(fit)))
            .collect()
    };
    StoredOrder {
        order,
        differs_from: differs_from.iter().take(6).collect(),
        patterns: patterns.into_iter().map(|(pattern, first)| (first, pattern)).collect(),
        ends: dates(|fit| fit),
        unswapped_ends: dates(Fit::swapped),
    }
}
