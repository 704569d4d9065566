//! Finds a table's date columns and judges each.

use super::evidence::Evidence;
use super::gather::gather;
use super::passed_over::{PassedOver, Resemblance};
use super::rules::{Digits, Rules};
use super::series::{self, Track};
use super::source::Kind;
use super::verdict::{Column, Group, Verdict};
use crate::Error;
use crate::dates::table::{Place, Table};
use crate::report::counted;

/// Each thread keeps a series for each reading of each group, so a very wide table takes turns.
const GROUPS_A_PASS: usize = 10_000;

pub struct Survey {
    pub rows: u64,
    pub columns: Vec<Column>,
    /// Columns that were not taken, though they may hold dates.
    pub passed_over: Vec<PassedOver>,
    pub rows_in_a_field: Option<Place>,
}

impl Survey {
    /// Reads every row. Without `named` columns, it takes those that are mostly dates.
    pub fn take(
        table: &mut Table<'_>,
        named: &[usize],
        rules: Rules,
        this_year: i16,
    ) -> Result<Self, Error> {
        let mut is_named = vec![false; named.iter().max().map_or(0, |last| last + 1)];
        named.iter().for_each(|&index| is_named[index] = true);
        let only = (!named.is_empty()).then_some(&is_named[..]);
        let mut gathered = gather(table, &rules, only)?;
        gathered.columns.resize_with(gathered.columns.len().max(is_named.len()), Evidence::default);

        let mut survey = Self {
            rows: gathered.rows,
            columns: Vec::new(),
            passed_over: Vec::new(),
            rows_in_a_field: gathered.rows_in_a_field,
        };
        let mut first_rows = Resemblance::in_first_rows(&table.layout, rules);
        for (index, mut evidence) in gathered.columns.into_iter().enumerate() {
            let (dates, others) = dates_and_others(&evidence);
            if only.map_or(dates > 0 && dates >= others, |only| only[index]) {
                if index >= table.layout.width && evidence.dates() + evidence.invalid() == 0 {
                    return Err(table.layout.no_such_column(&(index + 1).to_string()));
                }
                let rules = settle_five_digits(&mut evidence, rules);
                survey.columns.push(Column {
                    index,
                    missing: survey.rows.saturating_sub(evidence.dates() + evidence.invalid()),
                    invalid: evidence.invalid(),
                    groups: Group::all(&evidence, &rules, this_year),
                    rules,
                });
            } else if only.is_none() {
                let doubt =
                    Resemblance::of(&evidence, dates, others).or_else(|| first_rows.remove(&index));
                survey
                    .passed_over
                    .extend(doubt.map(|resemblance| PassedOver { index, resemblance }));
            }
        }
        survey.gather_hints(table)?;
        Ok(survey)
    }

    fn gather_hints(&mut self, table: &mut Table<'_>) -> Result<(), Error> {
        let mut open: Vec<(usize, Rules, &mut Group)> = Vec::new();
        for Column { index, rules, groups, .. } in &mut self.columns {
            let undecided = groups.iter_mut().filter(|group| group.verdict == Verdict::Undecided);
            open.extend(undecided.map(|group| (*index, *rules, group)));
        }
        open.sort_by_key(|(index, _, group)| (*index, group.source));
        open.chunks_mut(GROUPS_A_PASS).try_for_each(|open| follow_hints(table, open))
    }

    /// The error for a table in which no column was taken.
    pub fn no_date_column(&self, table: &Table<'_>) -> Error {
        let layout = &table.layout;
        let help = match &self.passed_over[..] {
            [] if self.rows == 0 => {
                "there is no row below the header; if that line is data, say --no-header".to_owned()
            }
            [] => format!(
                "the input was read as {} of {}; if that is wrong, say --delimiter\n\
                 to see why a column's cells are not dates, or to read serial numbers, name it with --column",
                counted(self.rows, "row"),
                layout.shape(),
            ),
            columns => columns
                .iter()
                .take(5)
                .map(|column| column.advice(layout))
                .collect::<Vec<_>>()
                .join("\n"),
        };
        Error::new("dates::no_date_column", "no column is mostly dates").with_help(help).at_start()
    }
}

/// One pass for the `open` groups, each with its column and its rules.
fn follow_hints(
    table: &mut Table<'_>,
    open: &mut [(usize, Rules, &mut Group)],
) -> Result<(), Error> {
    let tracks = open.iter().flat_map(|&(column, rules, ref group)| {
        group.contenders.iter().map(move |contender| Track {
            column,
            rules,
            source: group.source,
            order: contender.order,
            years: contender.placement.map(|placement| placement.years).or(rules.years),
        })
    });
    let tracks: Vec<Track> = tracks.collect();
    let mut series = series::follow(table, &tracks)?.into_iter();
    for (.., group) in open {
        let own: Vec<_> = series.by_ref().take(group.contenders.len()).collect();
        group.take_hints(&own);
    }
    Ok(())
}

/// How many cells speak for a column being dates, and how many against.
///
/// A spreadsheet in the wrong locale turns many of a column's dates into serial numbers, so those
/// count for neither side. They cannot outweigh real dates without end, as they may be prices.
/// Cells that may be sizes or codes count for neither side as well.
fn dates_and_others(evidence: &Evidence) -> (u64, u64) {
    let serials = evidence.dates_where(|signature| signature.source.kind == Kind::Serial);
    let codes = evidence.dates_where(|signature| signature.may_be_code);
    let dates = evidence.dates() - serials - codes + evidence.excluded;
    let numbers = serials + evidence.serial_like;
    (dates, evidence.foreign + if numbers > 20 * dates { numbers } else { 0 })
}

/// `41012` is 4 October 2012 without its zero, or the serial number of 13 April 2012. It is read
/// as a date beside six-digit dates, or where the column has nothing else and all such cells fit.
fn settle_five_digits(evidence: &mut Evidence, rules: Rules) -> Rules {
    if rules.digits == Digits::None {
        return rules;
    }
    let five = evidence.dates_where(|signature| signature.source.kind == Kind::FiveDigits);
    let six = evidence.dates_where(|signature| {
        signature.source.kind == Kind::Bare && signature.shape.has_short_year
    });
    if six == 0 && (five < evidence.dates() || evidence.serial_like > 0) {
        evidence.tallies.retain(|tally| tally.signature.source.kind != Kind::FiveDigits);
        evidence.serial_like += five;
        return Rules { digits: Digits::SixToEight, ..rules };
    }
    evidence.rename(Kind::FiveDigits, Kind::Bare);
    Rules { digits: Digits::FiveToEight, ..rules }
}
