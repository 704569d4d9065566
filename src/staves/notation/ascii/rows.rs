//! The row grammar of `grammar/staves.abnf`: which characters a row may hold.

use nom::bytes::complete::{is_a, tag};
use nom::combinator::{eof, opt};
use nom::{Parser, branch::alt};

use super::errors;
use super::frame::Frame;
use super::geometry::{LINE_ROWS, ROWS};
use crate::Error;
use crate::source::Line;
use crate::source::parse::{Fault, parse_line};

const MARKS: &str = "-o|\\.";
const MARKS_AND_SPACE: &str = "-o|\\. ";

/// Checks every row, after which each byte of the stave is one column.
pub fn check(frame: &Frame) -> Result<(), Error> {
    let indent = shared_indent(frame);
    for row in 0..ROWS {
        let line = frame.row(row);
        let lexed = match LINE_ROWS.contains(&row) {
            true => staff_line(line, indent.1),
            false => space_row(line, indent.1),
        };
        lexed.map_err(|fault| errors::in_row(frame, row, fault.at, indent.0))?;
    }
    Ok(())
}

/// A line that has the indent which most of the five have, and that indent.
fn shared_indent(frame: &Frame) -> (Line<'_>, &[u8]) {
    let mut indents = LINE_ROWS.map(|row| {
        let line = frame.row(row);
        (line, &line.text[..line.content().start()])
    });
    indents.sort_by_key(|(_, indent)| indent.len());
    indents[2]
}

/// `staff-line = indent 1*mark`
fn staff_line(line: Line<'_>, indent: &[u8]) -> Result<(), Fault<()>> {
    parse_line(line, (tag(indent), is_a(MARKS), eof).map(|_| ()))
}

/// `space-row = [indent *(mark / SP)]`
fn space_row(line: Line<'_>, indent: &[u8]) -> Result<(), Fault<()>> {
    parse_line(line, (alt((eof, tag(indent))), opt(is_a(MARKS_AND_SPACE)), eof).map(|_| ()))
}
