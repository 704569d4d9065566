//! The report of `dates infer` for scripts. `docs/columns.md` lists its fields.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::Error;
use crate::cli::dates::tables::flags;
use crate::dates::infer::{DamageKind, Doubt, Group, Order, PatternLimit, Verdict, Witness};
use crate::dates::notes::{invalid_reason, phrases};
use crate::tables::judgement::JudgedColumn;
use crate::tables::outcome::Outcome;
use crate::tables::overrides::Kind;
use crate::tables::wording::Wording;

/// For files that are judged apart.
#[derive(Serialize)]
pub struct Entries<'a> {
    pub files: Vec<Entry<'a>>,
}

#[derive(Serialize)]
pub struct Entry<'a> {
    file: &'a str,
    /// The code of the error that left the file without a report.
    error: Option<&'static str>,
    report: Option<&'a Report>,
}

#[derive(Serialize)]
pub struct Report {
    rows: u64,
    input: Kind,
    encoding: &'static str,
    sheet: Option<String>,
    delimiter: Option<char>,
    header_line: Option<u64>,
    /// Each a [`ColumnReport`]. As text, a very wide table takes a third of the memory.
    columns: Vec<Box<RawValue>>,
    passed_over: Vec<PassedOver>,
}

#[derive(Serialize)]
struct ColumnReport<'a> {
    /// Only where several sheets are judged apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<String>,
    number: Option<usize>,
    name: Option<String>,
    verdict: &'static str,
    /// Of the commonest layout.
    order: Option<Order>,
    pattern: Option<&'a String>,
    pattern_limits: &'a [PatternLimit],
    range: Option<Range>,
    dates: u64,
    missing: u64,
    invalid: u64,
    first_invalid: Option<InvalidCell>,
    doubts: Vec<&'static str>,
    accept_with: Option<String>,
    layouts: Vec<FormatJson<'a>>,
}

#[derive(Serialize)]
struct FormatJson<'a> {
    rows: u64,
    description: String,
    verdict: &'static str,
    order: Option<Order>,
    patterns: &'a [String],
    fitting_orders: &'a [Order],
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
    order: Order,
    rows: u64,
    first: CellJson,
}

#[derive(Serialize)]
struct CellJson {
    /// Only where several files are judged together.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    line: u64,
    text: String,
}

#[derive(Serialize)]
struct InvalidCell {
    #[serde(flatten)]
    cell: CellJson,
    reason: String,
}

#[derive(Serialize)]
struct PassedOver {
    /// Only where several sheets are judged apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<String>,
    number: Option<usize>,
    name: Option<String>,
    reason: &'static str,
    sample: Option<String>,
}

impl<'a> Entry<'a> {
    pub fn new(outcome: &'a Outcome<'_>, report: Option<&'a Report>) -> Self {
        let error = outcome.failure().filter(|_| report.is_none()).map(|why| why.code.text());
        Self { file: &outcome.sources[0].name, error, report }
    }
}

pub fn report(wording: &Wording<'_>) -> Result<Report, Error> {
    let judgement = wording.judgement;
    let column = |(index, column)| {
        let report = column_report(wording, index, column)?;
        Ok(to_raw_value(&report).expect("strings and numbers always serialise"))
    };
    let passed_over = wording.mentioned().map(|index| {
        let column = &judgement.columns[index];
        PassedOver {
            sheet: column.sheet.clone(),
            number: column.name.number,
            name: name(column),
            reason: wording.subjects.skip_reason(index).0,
            sample: column
                .inference
                .skipped
                .as_ref()
                .and_then(|why| Some(why.sample.clone()?.text)),
        }
    });
    let files = judgement.reported_files();
    let (table, structure) = (&files[0].table, &files[0].structure);
    Ok(Report {
        rows: files.iter().map(|file| file.rows).sum(),
        input: structure.kind,
        encoding: table.store.file_encoding().name(),
        sheet: table.store.origin.sheet.as_ref().map(|sheet| sheet.name.clone()),
        delimiter: structure.delimiter.map(char::from),
        header_line: structure.header.map(|offset| table.line(offset)).transpose()?,
        columns: judgement.date_columns().map(column).collect::<Result<_, Error>>()?,
        passed_over: passed_over.collect(),
    })
}

fn column_report<'a>(
    wording: &Wording<'_>,
    index: usize,
    column: &'a JudgedColumn,
) -> Result<ColumnReport<'a>, Error> {
    let (inference, commonest) = (&column.inference, column.inference.groups.first());
    let first_invalid = inference.invalid.first().map(|cells| {
        let (witness, fault) = &cells.first[0];
        let reason = invalid_reason(&witness.text, fault, &inference.options);
        cell(wording, witness).map(|cell| InvalidCell { cell, reason })
    });
    let doubt = |doubt: &Doubt| match doubt {
        Doubt::Damaged(damage) => match damage.kind {
            DamageKind::Slips(_) => "weak_proof",
            DamageKind::OtherOrder(_) | DamageKind::Mixed(_) => "other_order",
            DamageKind::Joined => "joined",
            _ => "swapped_days",
        },
        Doubt::OddRow(..) => "weak_proof",
        Doubt::Contradicted(_) => "neighbour",
        Doubt::HeaderOrder(..) => "header_order",
        Doubt::BuddhistYears(_) | Doubt::MinguoYears(_) | Doubt::OtherCalendar(..) => "calendar",
        Doubt::OtherPattern(..) => "other_pattern",
        Doubt::Language(..) => "language",
    };
    let layouts = inference.groups.iter().map(|group| layout(wording, group));
    Ok(ColumnReport {
        sheet: column.sheet.clone(),
        number: column.name.number,
        name: name(column),
        verdict: inference.verdict.name(),
        order: commonest.and_then(|group| group.order),
        pattern: commonest.and_then(|group| group.patterns.first()),
        pattern_limits: &inference.pattern_limits,
        range: inference
            .range
            .map(|(first, last)| Range { first: first.to_string(), last: last.to_string() }),
        dates: inference.dates,
        missing: column.missing(),
        invalid: inference.invalid_count(),
        first_invalid: first_invalid.transpose()?,
        doubts: inference.doubts.iter().map(doubt).collect(),
        accept_with: (inference.verdict == Verdict::Likely)
            .then(|| flags(&wording.subjects.accepting(index))),
        layouts: layouts.collect::<Result<_, _>>()?,
    })
}

fn layout<'a>(wording: &Wording<'_>, group: &'a Group) -> Result<FormatJson<'a>, Error> {
    let ruled_out = group.ruled_out.iter().map(|(order, cells)| {
        Ok(RuledOut { order: *order, rows: cells.rows, first: cell(wording, &cells.first)? })
    });
    Ok(FormatJson {
        rows: group.rows,
        description: format!("rows {}", phrases::format(group.format)),
        verdict: group.verdict.name(),
        order: group.order,
        patterns: &group.patterns,
        fitting_orders: &group.fitting,
        ruled_out: ruled_out.collect::<Result<_, Error>>()?,
        hints: wording.subjects.hints(group),
    })
}

fn cell(wording: &Wording<'_>, witness: &Witness) -> Result<CellJson, Error> {
    let judgement = wording.judgement;
    let file = judgement.is_pooled().then(|| judgement.file_of(witness).name());
    Ok(CellJson { file, line: wording.line(witness)?, text: witness.text.clone() })
}

fn name(column: &JudgedColumn) -> Option<String> {
    Some(column.name.name.clone()).filter(|name| !name.is_empty())
}
