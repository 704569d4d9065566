//! Evidence as bytes. `docs/evidence.md` describes the format.

pub mod envelope;
mod first;
mod format;

use self::format::{Stored, StoredFormat, StoredInvalid, StoredOrder, StoredRun};
use super::evidence::InvalidCounts;
use super::evidence::extent::Extent;
use super::evidence::group::{GroupCounts, OrderCounts, Times};
use super::evidence::runs::{Run, Start};
use super::read::fit::Fit;
use super::{Cells, Evidence, Incompatible, Options, Order, Years};
use crate::dates::order::Orders;

/// Stored counts are refused above this, so that sums of them cannot overflow.
const MOST_ROWS: u64 = 1 << 48;

impl Evidence {
    /// The evidence as bytes with a version, which later releases read too.
    pub fn to_bytes(&self) -> Vec<u8> {
        let runs = self.runs.merged(&Default::default());
        let run = |(run, text): (Run, &[u8])| {
            let text = String::from_utf8_lossy(text).into_owned();
            StoredRun(
                run.input,
                run.row,
                text,
                run.rows,
                run.date,
                run.last_minute,
                run.start == Start::Table,
            )
        };
        let invalid = |cells: &InvalidCounts| StoredInvalid {
            kind: cells.kind,
            meaning: cells.meaning.clone(),
            rows: cells.rows,
            witnesses: cells.witnesses.clone(),
        };
        envelope::to_bytes(Stored {
            options: self.options().clone(),
            input: self.input,
            missing: self.counts.missing,
            names: self.counts.words.clone(),
            formats: self.counts.groups.iter().map(store).collect(),
            invalid: self.counts.invalid.iter().map(invalid).collect(),
            runs: runs.iter().map(run).collect(),
            runs_at_each_end: runs.most,
            has_gap: runs.has_gap,
            is_ordered: !runs.is_unordered,
        })
    }

    /// Reads what [`Self::to_bytes`] wrote, in this release or an earlier one.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Incompatible> {
        let stored = match envelope::version(bytes)? {
            1 => first::migrate(envelope::from_bytes(bytes)?),
            _ => envelope::from_bytes(bytes)?,
        };
        restore(stored).ok_or(Incompatible::Damaged)
    }
}

fn store(group: &GroupCounts) -> StoredFormat {
    let dates = |extent: &Extent| {
        let known = extent.known.iter().flatten().map(|(fit, cell)| (*fit, Some(cell.clone()), 0));
        let open =
            extent.endings().flat_map(|(ends, centuries)| ends.map(|fit| (fit, None, centuries)));
        known
            .chain(open)
            .map(|(fit, cell, all)| ((fit.year, fit.month, fit.day), all, cell))
            .collect()
    };
    let order = |order: Order| {
        let OrderCounts { extent, unswapped, differs_from, patterns } = group.reading(order)?;
        Some(StoredOrder {
            order,
            differs_from: differs_from.iter().collect(),
            patterns: patterns.clone(),
            ends: dates(extent),
            unswapped_ends: unswapped.as_deref().map(dates).unwrap_or_default(),
        })
    };
    let Times {
        has_time,
        has_month_only,
        fraction_digits,
        with_offset,
        with_zone_name,
        has_no_offset,
    } = group.times.clone();
    StoredFormat {
        format: group.format,
        meaning: group.meaning.clone(),
        fitting: group
            .tallies()
            .map(|(orders, cells)| (orders.iter().collect(), cells.rows, cells.first.clone()))
            .collect(),
        orders: group.fitting.iter().filter_map(order).collect(),
        features: group.features.clone(),
        limits: group.limits.clone(),
        times: format::StoredTimes {
            has_time,
            has_month_only,
            fraction_digits,
            with_offset,
            with_zone_name,
            has_no_offset,
        },
    }
}

/// `None` unless pushing cells could have given it.
fn restore(stored: Stored) -> Option<Evidence> {
    let groups = stored.formats.into_iter().map(|format| restore_group(format, &stored.options));
    let mut evidence = Evidence::new(stored.options.clone());
    evidence.input = stored.input;
    evidence.counts.groups = groups.collect::<Option<_>>()?;
    (evidence.counts.missing, evidence.counts.words) = (stored.missing, stored.names);
    (stored.missing < MOST_ROWS).then_some(())?;
    for StoredInvalid { kind, meaning, rows, witnesses } in stored.invalid {
        witnesses.first().filter(|_| rows < MOST_ROWS)?;
        evidence.counts.invalid.push(InvalidCounts { kind, meaning, rows, witnesses });
    }
    evidence.runs.most = stored.runs_at_each_end.clamp(1, evidence.runs.most);
    for StoredRun(input, row, text, rows, date, last_minute, starts_table) in stored.runs {
        let start = if starts_table { Start::Table } else { Start::Follows };
        let run = Run { input, row, rows: rows.max(1), date, last_minute, start, length: 0 };
        evidence.runs.add(run, text.as_bytes());
    }
    evidence.runs.has_gap |= stored.has_gap;
    evidence.runs.is_unordered |= !stored.is_ordered;
    Some(evidence)
}

fn restore_group(stored: StoredFormat, options: &Options) -> Option<GroupCounts> {
    let mut group = GroupCounts::new(stored.format, stored.meaning, options);
    for (orders, rows, first) in stored.fitting {
        let orders: Orders = orders.into_iter().collect();
        let is_whole =
            !orders.and(group.candidates).is_empty() && rows.max(group.rows()) < MOST_ROWS;
        is_whole.then(|| group.add_tally(orders, &Cells { rows, first }))?;
    }
    let restore = |extent: &mut Extent, dates: Vec<format::StoredDate>| {
        dates.into_iter().try_for_each(|((year, month, day), centuries, cell)| {
            let fit = Fit { year, month, day };
            let is_year = (0..100).contains(&year) || Years::FOUR_DIGIT.contains(year);
            let cell = || cell.clone().unwrap_or_default();
            (is_year && fit.has_real_day()).then(|| extent.add(fit, centuries, cell))
        })
    };
    for StoredOrder { order, differs_from, patterns, ends, unswapped_ends } in stored.orders {
        let own = group.readings[order as usize].as_mut()?;
        own.differs_from = differs_from.into_iter().collect();
        patterns.into_iter().for_each(|(first, pattern)| own.add_pattern(first, pattern));
        restore(&mut own.extent, ends)?;
        own.unswapped.as_mut().map_or(Some(()), |extent| restore(extent, unswapped_ends))?;
    }
    let format::StoredTimes {
        has_time,
        has_month_only,
        fraction_digits,
        with_offset,
        with_zone_name,
        has_no_offset,
    } = stored.times;
    group.times = Times {
        has_time,
        has_month_only,
        fraction_digits,
        with_offset,
        with_zone_name,
        has_no_offset,
    };
    (group.features, group.limits) = (stored.features, stored.limits);
    let has_dates =
        |order| group.reading(order).is_some_and(|own| own.extent.ends(2000).next().is_some());
    (group.rows() > 0 && group.fitting.iter().all(has_dates)).then_some(group)
}
