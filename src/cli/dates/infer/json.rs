//! The report of `dates infer` for scripts. `docs/columns.md` lists its fields.

use jiff::civil::Date;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::Error;
use crate::cli::dates::columns::Session;
use crate::dates::column::invalid::Flaw;
use crate::dates::column::verdict::{Column, Group, Verdict};
use crate::dates::order::Order;
use crate::dates::table::Place;
use crate::dates::table::fields::Delimiter;

#[derive(Serialize)]
pub struct Report {
    rows: u64,
    delimiter: Option<char>,
    header_line: Option<u64>,
    /// Each a [`ColumnReport`]. As text, a very wide table takes a third of the memory.
    columns: Vec<Box<RawValue>>,
    passed_over: Vec<PassedOver>,
}

#[derive(Serialize)]
struct ColumnReport {
    number: usize,
    name: Option<String>,
    verdict: String,
    /// Of the commonest layout.
    order: Option<&'static str>,
    pattern: Option<String>,
    range: Option<Range>,
    dates: u64,
    missing: u64,
    invalid: u64,
    first_invalid: Option<InvalidCell>,
    accept_with: Option<String>,
    layouts: Vec<Layout>,
}

#[derive(Serialize)]
struct Layout {
    rows: u64,
    description: String,
    verdict: String,
    order: Option<&'static str>,
    patterns: Vec<String>,
    fitting_orders: Vec<&'static str>,
    ruled_out: Vec<RuledOut>,
    hints: Vec<String>,
}

#[derive(Serialize)]
struct Range {
    first: String,
    last: String,
}

#[derive(Serialize)]
struct RuledOut {
    order: &'static str,
    rows: u64,
    first: Cell,
}

#[derive(Serialize)]
struct Cell {
    line: u64,
    text: String,
}

#[derive(Serialize)]
struct InvalidCell {
    line: u64,
    text: String,
    reason: String,
}

#[derive(Serialize)]
struct PassedOver {
    number: usize,
    name: Option<String>,
    reason: &'static str,
}

pub fn report(
    session: &mut Session<'_, '_>,
    first_invalid: &[Option<Place>],
) -> Result<Report, Error> {
    let survey = session.survey;
    let columns = survey.columns.iter().zip(first_invalid);
    let columns = columns
        .map(|(column, &invalid)| {
            let report = column_report(session, column, invalid)?;
            Ok(to_raw_value(&report).expect("strings and numbers always serialise"))
        })
        .collect::<Result<_, Error>>()?;
    let passed_over = survey.passed_over.iter().map(|column| PassedOver {
        number: column.index + 1,
        name: name(session, column.index),
        reason: column.resemblance.name(),
    });
    let delimiter = session.table.layout.delimiter;
    Ok(Report {
        rows: survey.rows,
        delimiter: (delimiter != Delimiter::NONE).then_some(delimiter.0.into()),
        columns,
        passed_over: passed_over.collect(),
        header_line: session.table.header_line()?,
    })
}

fn column_report(
    session: &mut Session<'_, '_>,
    column: &Column,
    invalid: Option<Place>,
) -> Result<ColumnReport, Error> {
    let layouts: Vec<Layout> = column
        .groups
        .iter()
        .map(|group| layout(session, column, group))
        .collect::<Result<_, _>>()?;
    let first_invalid = invalid.map(|place| session.table.cell_at(place)).transpose()?;
    let range =
        |(first, last): (Date, Date)| Range { first: first.to_string(), last: last.to_string() };
    Ok(ColumnReport {
        number: column.index + 1,
        name: name(session, column.index),
        verdict: column.verdict().to_string(),
        order: layouts.first().and_then(|layout| layout.order),
        pattern: layouts.first().and_then(|layout| layout.patterns.first().cloned()),
        range: column.range().map(range),
        dates: column.dates(),
        missing: column.missing,
        invalid: column.invalid,
        first_invalid: first_invalid.map(|(line, text)| InvalidCell {
            line,
            text: lossy(&text),
            reason: Flaw::of(&text, &column.rules).reason,
        }),
        accept_with: (column.verdict() == Verdict::Likely)
            .then(|| session.findings(column).accepting_flags()),
        layouts,
    })
}

fn layout(session: &mut Session<'_, '_>, column: &Column, group: &Group) -> Result<Layout, Error> {
    let mut ruled_out = Vec::new();
    for (order, witnesses) in group.ruled_out() {
        let (line, text) = session.table.cell_at(witnesses.first)?;
        ruled_out.push(RuledOut {
            order: order.name(),
            rows: witnesses.rows,
            first: Cell { line, text: lossy(&text) },
        });
    }
    let fits = |name: &&str| ruled_out.iter().all(|out| out.order != *name);
    Ok(Layout {
        rows: group.rows(),
        description: format!("rows {}", group.source.describe()),
        verdict: group.verdict.to_string(),
        order: group.order.map(Order::name),
        patterns: session.findings(column).patterns(group)?,
        fitting_orders: group.candidates.iter().map(Order::name).filter(fits).collect(),
        ruled_out,
        hints: group.hints.clone(),
    })
}

fn name(session: &Session<'_, '_>, column: usize) -> Option<String> {
    session.table.layout.name(column).map(lossy)
}

fn lossy(text: &[u8]) -> String {
    String::from_utf8_lossy(text).into_owned()
}
