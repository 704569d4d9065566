//! Warnings for what is proved by the rules, but suggests that the file is not what it seems.

use super::survey::Survey;
use super::verdict::{Column, Group};
use crate::Error;
use crate::dates::table::Table;
use crate::report::{Class, counted};

/// At most `most` of them.
pub fn cautions(table: &mut Table<'_>, survey: &Survey, most: usize) -> Result<Vec<Error>, Error> {
    let mut cautions = Vec::new();
    if let Some(place) = table.layout.date_in_title {
        let caution = Error::new(
            "table::date_in_title",
            "dates above the header are left as they are",
        )
        .with_help(
            "if their rows are data, say --no-header, or --skip with the number of title lines",
        );
        cautions.push(table.point_at(caution, vec![(place, "taken for part of a title")]));
    }
    if let Some(place) = survey.rows_in_a_field {
        let caution = Error::new(
            "table::rows_in_field",
            "a quoted field holds what looks like whole rows",
        )
        .with_help(
            "their dates are left as they are; if the quote is a stray one, delete or double it",
        );
        cautions.push(table.point_at(caution, vec![(place, "the field starts here")]));
    }
    for column in &survey.columns {
        if cautions.len() >= most {
            break;
        }
        cautions.extend(outside_years(table, column));
        for group in column.groups.iter().filter(|group| group.is_order_proved()) {
            cautions.extend(near_misses(table, column, group));
            cautions.extend(odd_witness(table, column, group)?);
        }
    }
    Ok(cautions.into_iter().map(|caution| caution.with_class(Class::Warning)).collect())
}

fn outside_years(table: &Table<'_>, column: &Column) -> Option<Error> {
    let year = column.year_outside_the_given()?;
    let message =
        format!("{} has the year {year}, outside --years", table.layout.describe(column.index));
    let help = "four-digit years are kept as they are; check that the range is right for the two-digit ones";
    Some(Error::new("dates::outside_years", message).with_help(help).at_start())
}

/// Nearly every `DD/MM/YY` is a date as YMD too, so one slip such as `31/04/21` would prove YMD.
fn near_misses(table: &mut Table<'_>, column: &Column, group: &Group) -> Option<Error> {
    let (rival, witnesses) = group.ruled_out().find(|&(rival, against)| {
        let near = group.witnesses(|tally| tally.signature.nearly.contains(rival));
        near.is_some_and(|near| near.rows == against.rows) && against.rows * 2 < group.rows()
    })?;
    let message = format!(
        "{rival} is ruled out for {} by only {}, which a typo would explain",
        table.layout.describe(column.index),
        counted(witnesses.rows, "row"),
    );
    let caution = Error::new("dates::weak_proof", message).with_help(format!(
        "if the column is {rival}, correct the day and say --order {}",
        rival.name()
    ));
    Some(table.point_at(
        caution,
        vec![(witnesses.first, format!("as {rival}, just past the end of its month"))],
    ))
}

/// A title or a footer may carry a date from another source.
fn odd_witness(
    table: &mut Table<'_>,
    column: &Column,
    group: &Group,
) -> Result<Option<Error>, Error> {
    let lone = group.ruled_out().find(|(_, against)| against.rows == 1 && group.rows() > 1);
    let Some((rival, witnesses)) = lone else { return Ok(None) };
    if !table.is_in_short_row(witnesses.first, column.index)? {
        return Ok(None);
    }
    let message = format!(
        "{rival} is ruled out for {} by only one row, which is short",
        table.layout.describe(column.index)
    );
    let caution = Error::new("dates::weak_proof", message)
        .with_help("if this is a title or a footer, it proves nothing about the data: delete it");
    Ok(Some(
        table.point_at(
            caution,
            vec![(witnesses.first, "in a row with fewer fields than the others")],
        ),
    ))
}
