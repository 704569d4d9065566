//! What the evidence proves about a column, and what hints add where it does not.

use std::fmt;

use jiff::civil::Date;

use super::century::{self, Doubt, Placement};
use super::evidence::{Evidence, Spread, Tally, hull};
use super::hints;
use super::rules::{Dated, Rules};
use super::series::Series;
use super::source::Source;
use crate::dates::order::{Order, Orders};
use crate::dates::table::Place;

/// From the firmest to the weakest. A column has the weakest of its sources'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Proved,
    Likely,
    Undecided,
    Conflict,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["proved", "likely", "undecided", "conflict"][*self as usize])
    }
}

/// Some rows: how many, and the first.
#[derive(Clone, Copy, Debug)]
pub struct Witnesses {
    pub rows: u64,
    pub first: Place,
}

/// The cells of one source in one column, and what is known of them.
pub struct Group {
    pub source: Source,
    pub candidates: Orders,
    /// The candidates that fit every row, less each that always agrees with an earlier one.
    pub contenders: Vec<Contender>,
    pub verdict: Verdict,
    /// The order that is proved or likely. It can be known while the century is not.
    pub order: Option<Order>,
    pub hints: Vec<String>,
    /// Of the dates in that order, once every century is proved or likely.
    pub range: Option<(Date, Date)>,
    pub tallies: Vec<Tally>,
}

pub struct Contender {
    pub order: Order,
    /// Where its open years would lie, if it has any.
    pub placement: Option<Placement>,
    pub real_years: Option<(i16, i16)>,
}

impl Group {
    /// The groups of a column, the largest first.
    pub fn all(evidence: &Evidence, rules: &Rules, this_year: i16) -> Vec<Self> {
        let mut tallies = evidence.tallies.clone();
        tallies.sort_by_key(|tally| (tally.signature.source, tally.first));
        let by_source = tallies.chunk_by(|a, b| a.signature.source == b.signature.source);
        let mut groups: Vec<Self> =
            by_source.map(|tallies| Self::new(tallies, evidence, rules, this_year)).collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.rows()));
        groups
    }

    fn new(tallies: &[Tally], evidence: &Evidence, rules: &Rules, this_year: i16) -> Self {
        let source = tallies[0].signature.source;
        let candidates = source.candidates(rules.orders);
        let spread = |order| {
            let found = evidence.spreads.iter().find(|(key, _)| *key == (source, order));
            found.map_or(Spread::default(), |(_, spread)| *spread)
        };
        let mut contenders: Vec<Contender> = Vec::new();
        for order in candidates
            .iter()
            .filter(|&order| tallies.iter().all(|tally| tally.signature.fits(order)))
        {
            let agrees = |other: &Contender| {
                tallies.iter().all(|tally| tally.signature.agrees(order, other.order))
            };
            if !contenders.iter().any(agrees) {
                let placement = century::place(&spread(order), rules.years, this_year);
                contenders.push(Contender {
                    order,
                    placement,
                    real_years: spread(order).real_years,
                });
            }
        }
        let (verdict, order) = match &contenders[..] {
            [] => (Verdict::Conflict, None),
            [only] if only.placement.is_none() => (Verdict::Proved, Some(only.order)),
            [only] => (Verdict::Undecided, Some(only.order)),
            _ => (Verdict::Undecided, None),
        };
        let range =
            order.filter(|_| verdict == Verdict::Proved).and_then(|order| spread(order).range);
        Self {
            source,
            candidates,
            contenders,
            verdict,
            order,
            hints: Vec::new(),
            range,
            tallies: tallies.to_vec(),
        }
    }

    /// Weighs the hints in `series`, which has an entry for each contender.
    pub fn take_hints(&mut self, series: &[Series]) {
        let readings: Vec<_> =
            self.contenders.iter().map(|contender| contender.order).zip(series).collect();
        let is_timed = self.tallies.iter().any(|tally| tally.signature.shape.has_time());
        let Some((order, hints)) = hints::favourite(&readings, is_timed) else { return };
        (self.order, self.hints) = (Some(order), hints);
        let series = readings.iter().find(|reading| reading.0 == order).map(|reading| reading.1);
        match (self.placement(), series) {
            (Some(Placement { doubt: Some(_), .. }), _)
            | (_, Some(Series { misfits: 1.., .. }) | None) => {}
            (placement, Some(series)) => {
                let hint = |Placement { years, .. }| {
                    format!("the two-digit years leave a clear gap, and so point to {years}")
                };
                self.hints.extend(placement.map(hint));
                (self.verdict, self.range) = (Verdict::Likely, series.range);
            }
        }
    }

    pub fn rows(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.rows).sum()
    }

    fn chosen(&self) -> Option<&Contender> {
        self.contenders.iter().find(|contender| Some(contender.order) == self.order)
    }

    /// Where the open years lie in the chosen order.
    pub fn placement(&self) -> Option<Placement> {
        self.chosen()?.placement
    }

    pub fn doubt(&self) -> Option<Doubt> {
        self.placement()?.doubt
    }

    pub fn is_order_proved(&self) -> bool {
        self.contenders.len() == 1
    }

    /// The rows whose tallies pass `test`, if there are any.
    pub fn witnesses(&self, test: impl Fn(&Tally) -> bool) -> Option<Witnesses> {
        let passing = || self.tallies.iter().filter(|tally| test(tally));
        Some(Witnesses {
            rows: passing().map(|tally| tally.rows).sum(),
            first: passing().next()?.first,
        })
    }

    /// Each candidate that some rows do not fit, with those rows.
    pub fn ruled_out(&self) -> impl Iterator<Item = (Order, Witnesses)> {
        let against = |order| Some((order, self.witnesses(|tally| !tally.signature.fits(order))?));
        self.candidates.iter().filter_map(against)
    }

    /// The sides of a conflict: the order that fits most rows, and each that fits rows left over.
    /// A side's witnesses are the rows that fit it and no other side.
    pub fn sides(&self) -> Vec<(Order, Witnesses)> {
        let mut sides: Vec<Order> = Vec::new();
        let is_unclaimed =
            |tally: &Tally, by: &[Order]| !by.iter().any(|&side| tally.signature.fits(side));
        loop {
            let gain = |order| {
                self.witnesses(|tally| tally.signature.fits(order) && is_unclaimed(tally, &sides))
            };
            let gains = self
                .candidates
                .iter()
                .filter_map(|order| Some((gain(order)?.rows, std::cmp::Reverse(order))));
            let Some((_, std::cmp::Reverse(order))) = gains.max() else { break };
            sides.push(order);
        }
        let own = |&side: &Order| {
            let others: Vec<Order> = sides.iter().copied().filter(|&other| other != side).collect();
            Some((side, self.witnesses(|tally| is_unclaimed(tally, &others))?))
        };
        sides.iter().filter_map(own).collect()
    }

    /// A row that shows what is still open: one that the contenders read differently, if any does.
    pub fn example(&self) -> Place {
        let orders = || self.contenders.iter().map(|contender| contender.order);
        let readings = |tally: &&Tally| {
            let is_new = |(index, order)| {
                !orders().take(index).any(|earlier| tally.signature.agrees(earlier, order))
            };
            let is_open = orders().any(|order| tally.signature.open.contains(order));
            (orders().enumerate().filter(|&pair| is_new(pair)).count(), is_open)
        };
        // Of equals, `max_by_key` takes the last.
        self.tallies
            .iter()
            .rev()
            .max_by_key(readings)
            .map_or(self.tallies[0].first, |tally| tally.first)
    }
}

/// A column of dates.
pub struct Column {
    /// From 0.
    pub index: usize,
    pub missing: u64,
    pub invalid: u64,
    pub groups: Vec<Group>,
    /// The rules that its cells are read by.
    pub rules: Rules,
}

impl Column {
    pub fn verdict(&self) -> Verdict {
        let with_no_dates =
            if self.is_all_invalid() { Verdict::Undecided } else { Verdict::Proved };
        self.groups.iter().map(|group| group.verdict).max().unwrap_or(with_no_dates)
    }

    /// Such a column was most likely named by mistake.
    pub fn is_all_invalid(&self) -> bool {
        self.groups.is_empty() && self.invalid > 0
    }

    pub fn dates(&self) -> u64 {
        self.groups.iter().map(Group::rows).sum()
    }

    /// The date of a cell of this column, in the order and the years that were chosen for it.
    pub fn date_of(&self, cell: &Dated) -> Option<Date> {
        let group = self.groups.iter().find(|group| group.source == cell.source)?;
        cell.fit(group.order?)?
            .date(group.placement().map(|placement| placement.years).or(self.rules.years))
    }

    /// The earliest date and the latest, unless some are undecided.
    pub fn range(&self) -> Option<(Date, Date)> {
        self.groups.iter().try_fold(None, |range, group| Some(hull(range, Some(group.range?))))?
    }

    /// Four-digit years are exact, so `--years` does not refuse them. But they show it to be wrong.
    pub fn year_outside_the_given(&self) -> Option<i16> {
        let given = self.rules.years?;
        let ends = self.groups.iter().filter_map(|group| group.chosen()?.real_years);
        ends.flat_map(|(first, last)| [first, last]).find(|&year| !given.contains(year))
    }
}
