//! Words what is wrong with a table's structure.

use super::chunks::Stop;
use super::fields::BadQuote;
use super::{Place, Table};
use crate::report::{grouped, size};
use crate::{Error, limits};

const CLOSE_IT: &str = "close it; a quote inside a quoted field is written twice, as `\"\"`";

pub fn word(table: &mut Table<'_>, stop: Stop) -> Error {
    let row_limit = size(limits::ROW_BYTES as u64);
    let byte = |offset: u64, at: usize| Place { offset: offset + at as u64, length: 1 };
    let (error, remarks) = match stop {
        Stop::Failed(error) => return error,
        Stop::Quote { quote: BadQuote::Unclosed { open }, offset } => (
            Error::new("table::unclosed_quote", "a quoted field never closes").with_help(CLOSE_IT),
            vec![(byte(offset, open), "it opens here")],
        ),
        Stop::Quote { quote: BadQuote::Runaway { open, close }, offset } => (
            Error::new("table::unclosed_quote", "a quoted field runs on into another row")
                .with_help(CLOSE_IT),
            vec![
                (byte(offset, open), "it opens here"),
                (byte(offset, close), "the next quote does not end a field"),
            ],
        ),
        Stop::LongRow { open_quote: Some(open), .. } => (
            Error::limit("limit::row", format!("a quoted field does not close within {row_limit}"))
                .with_help(CLOSE_IT),
            vec![(open, "it opens here")],
        ),
        Stop::LongRow { start, open_quote: None } => (
            Error::limit("limit::row", format!("a row is longer than {row_limit}")).with_help(
                "check that this is the file you meant, and that it kept its line breaks",
            ),
            vec![(start, "it starts here")],
        ),
        Stop::TooManyColumns(place) => (
            Error::limit(
                "limit::columns",
                format!("a row has more than {} fields", grouped(limits::TABLE_COLUMNS as u64)),
            )
            .with_help("check the delimiter, or name the date columns with --column"),
            vec![(place, "the first field too many")],
        ),
    };
    table.point_at(error, remarks)
}

impl Table<'_> {
    /// Makes `error` show these places with their remarks. The first is the fault itself.
    pub fn point_at(&mut self, error: Error, remarks: Vec<(Place, impl AsRef<str>)>) -> Error {
        let lines: Result<Vec<_>, _> =
            remarks.iter().map(|&(place, _)| self.line_at(place)).collect();
        match lines {
            Ok(lines) => {
                let labels = lines.iter().zip(&remarks);
                error.with_labels(labels.map(|((line, span), (_, remark))| {
                    line.as_line().label(*span, remark.as_ref())
                }))
            }
            Err(unreadable) => unreadable,
        }
    }
}
