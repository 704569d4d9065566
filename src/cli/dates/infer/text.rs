//! The report of `dates infer` for people.

use std::io::Write;

use crate::Error;
use crate::cli::dates::columns::Session;
use crate::cli::output::Output;
use crate::cli::reporter::style_of;
use crate::dates::column::invalid;
use crate::dates::column::source::Kind;
use crate::dates::column::verdict::{Column, Group, Verdict};
use crate::dates::table::Place;
use crate::report::{Class, counted, grouped, joined, render};

/// Columns that get excerpts. In a wider table the rest get only their summaries.
const COLUMNS_IN_FULL: usize = 50;

pub fn write(
    mut out: Output,
    session: &mut Session<'_, '_>,
    first_invalid: &[Option<Place>],
) -> Result<(), Error> {
    let survey = session.survey;
    let style = style_of(&std::io::stdout());
    let header = session
        .table
        .header_line()?
        .map_or("no header".to_owned(), |line| format!("header on line {line}"));
    let mut text =
        format!("{} of {}, {header}\n", counted(survey.rows, "row"), session.table.layout.shape());
    for (index, (column, &invalid)) in survey.columns.iter().zip(first_invalid).enumerate() {
        text += &summary(session, column)?;
        if index < COLUMNS_IN_FULL {
            for excerpt in excerpts(session, column, invalid)? {
                text += &format!("\n{}", render::remark(&session.in_file(excerpt), style));
            }
        }
        out.write_all(std::mem::take(&mut text).as_bytes()).map_err(|cause| out.failed(cause))?;
    }
    out.write_with(|out| {
        survey
            .passed_over
            .iter()
            .try_for_each(|column| writeln!(out, "\n{}", column.advice(&session.table.layout)))
    })
}

fn summary(session: &mut Session<'_, '_>, column: &Column) -> Result<String, Error> {
    let mut text =
        format!("\n{}: {}\n", session.table.layout.describe(column.index), column.verdict());
    for group in &column.groups {
        text += &format!("  layout  {}\n", layout(session, column, group)?);
    }
    if let Some((first, last)) = column.range() {
        text += &format!("  range   {first} to {last}\n");
    }
    let (missing, invalid) = (grouped(column.missing), grouped(column.invalid));
    Ok(text
        + &format!(
            "  cells   {}, {missing} missing, {invalid} invalid\n",
            counted(column.dates(), "date")
        ))
}

fn layout(session: &mut Session<'_, '_>, column: &Column, group: &Group) -> Result<String, Error> {
    let patterns = session.findings(column).patterns(group)?;
    let mut text = match group.order {
        _ if group.source.kind == Kind::Serial => "serial numbers".to_owned(),
        Some(order) if patterns.is_empty() => format!("{order}, with no strftime pattern"),
        Some(order) => format!("{order}, {}", patterns.join("  or  ")),
        None if group.contenders.is_empty() => "no order fits every row".to_owned(),
        None => joined(group.contenders.iter().map(|contender| contender.order), "or"),
    };
    if column.groups.len() > 1 {
        text += &format!(
            "  ({} {}: {})",
            counted(group.rows(), "row"),
            group.source.describe(),
            group.verdict
        );
    } else if group.verdict != Verdict::Proved && group.is_order_proved() {
        text += "  (the order is proved, the century is not)";
    }
    Ok(text)
}

/// The rows that rule out each rival order, what is still open, and the first invalid cell.
fn excerpts(
    session: &mut Session<'_, '_>,
    column: &Column,
    invalid: Option<Place>,
) -> Result<Vec<Error>, Error> {
    let mut excerpts = Vec::new();
    for group in &column.groups {
        for (order, witnesses) in group.ruled_out().filter(|_| group.verdict != Verdict::Conflict) {
            let of = format!("{} of {}", grouped(witnesses.rows), counted(group.rows(), "row"));
            let remark = Error::new("dates::proved", format!("{order} is ruled out by {of}"))
                .with_class(Class::Remark);
            excerpts.push(
                session
                    .table
                    .point_at(remark, vec![(witnesses.first, format!("no date as {order}"))]),
            );
        }
        if group.verdict != Verdict::Proved {
            excerpts.push(session.findings(column).refusal(group)?.with_class(Class::Warning));
        }
    }
    if let Some(place) = invalid {
        excerpts.push(
            invalid::error(&mut session.table, column, place, false)?.with_class(Class::Warning),
        );
    }
    Ok(excerpts)
}
