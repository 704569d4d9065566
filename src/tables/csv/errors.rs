//! What can be wrong with the structure of delimited text.

use super::fields::BadQuote;
use crate::report::{Code, counted, grouped, shorten, size};
use crate::tables::container::Malformed;
use crate::tables::container::Pointer;
use crate::{Error, limits};

const CLOSE_IT: &str = "close it; a quote inside a quoted field is written twice, as `\"\"`";

fn byte(offset: u64, at: usize, message: &str) -> Pointer {
    Pointer::new(offset + at as u64, 0..1, message)
}

/// For a quote in the text that starts at `offset`.
pub fn bad_quote(quote: BadQuote, offset: u64) -> Malformed {
    let (message, marks) = match quote {
        BadQuote::Unclosed { open } => {
            ("a quoted field never closes", vec![byte(offset, open, "it opens here")])
        }
        BadQuote::Runaway { open, close } => (
            "a quoted field runs on into another row",
            vec![
                byte(offset, open, "it opens here"),
                byte(offset, close, "the next quote does not end a field"),
            ],
        ),
    };
    Malformed { error: Error::new(Code::TableUnclosedQuote, message).with_help(CLOSE_IT), marks }
}

pub fn long_field(offset: u64, open: usize) -> Malformed {
    let message =
        format!("a quoted field does not close within {}", size(limits::ROW_BYTES as u64));
    Malformed {
        error: Error::new(Code::LimitRow, message).with_help(CLOSE_IT),
        marks: vec![byte(offset, open, "it opens here")],
    }
}

pub fn too_many_columns(offset: u64, at: usize) -> Malformed {
    let message = format!("a row has more than {} fields", grouped(limits::TABLE_COLUMNS as u64));
    Malformed {
        error: Error::new(Code::LimitColumns, message)
            .with_help("check the delimiter, or name the date columns with --column"),
        marks: vec![byte(offset, at, "the first field too many")],
    }
}

pub fn empty(is_after_skip: bool) -> Error {
    let message = if is_after_skip { "--skip leaves no row to read" } else { "the input is empty" };
    Error::new(Code::InputEmpty, message)
        .with_help("give one date a line, or a CSV file")
        .at_start()
}

/// Each table is the line and the names of its header.
pub fn several_tables(tables: &[(u64, &[String])]) -> Error {
    const MOST_LISTED: usize = 20;
    let entry = |((line, names), number): (&(u64, &[String]), usize)| {
        format!("\n{number:>3}  line {line}: {}", shorten(names.join(", ")))
    };
    let list: String = tables.iter().zip(1..=MOST_LISTED).map(entry).collect();
    Error::new(Code::TableSeveral, format!("the file has {} tables", tables.len()))
        .with_help(format!("choose one with --table, by its number:{list}"))
        .at_start()
}

pub fn no_such_table(count: usize) -> Error {
    let text = format!("the file has only {}", counted(count as u64, "table"));
    Error::new(Code::TableNoSuchTable, text).with_help("--table counts them from 1").at_start()
}
