//! Faults of a stave's lines and rows.

use crate::Error;
use crate::report::Code;
use crate::source::{Character, Line, LineBuf, Span};
use crate::staves::notation::ascii::columns::Grid;
use crate::staves::notation::ascii::frame::Frame;

const FIVE_LINES: &str =
    "a stave is five lines of `-` with one row, which may be empty, between each two";

fn lines(rows: &[LineBuf]) -> impl Iterator<Item = Line<'_>> {
    rows.iter().map(LineBuf::as_line)
}

pub fn stray_text(line: Line<'_>) -> Error {
    Error::new(Code::StavesStrayText, "text stands where a stave should start")
        .with_labels([line.label_all("not part of a stave")])
        .with_help(
            "delete it: only the count, on the first line, may stand outside the staves\n\
             if it is ABC, delete the count instead",
        )
}

pub fn stray_marks(rows: &[LineBuf]) -> Error {
    Error::new(Code::StavesOutsideStave, "these marks belong to no stave")
        .with_labels_among(
            lines(rows),
            [rows[0].as_line().label_all("no top line within two rows below")],
        )
        .with_help(format!(
            "{FIVE_LINES}\nheads stand from its bottom line (E4) to its top line (F5)"
        ))
}

pub fn sixth_line(rows: &[LineBuf]) -> Error {
    let sixth = lines(rows).last().map(|line| line.label_all("a sixth line"));
    Error::new(Code::StavesLineCount, "this stave has more than five lines")
        .with_labels_among(lines(rows), sixth)
        .with_help(FIVE_LINES)
}

/// Line `ordinal` of five is not on the row with index `expected`, though `found` lines are near.
pub fn missing_line(rows: &[LineBuf], expected: usize, ordinal: usize, found: usize) -> Error {
    let (message, advice) = match found {
        5 => (
            "the five lines of this stave are not two rows apart".to_owned(),
            "look for a row that was added, or an empty one that was dropped",
        ),
        _ => (
            format!("this stave has only {found} of its five lines"),
            "draw the missing line; if the file was cut short, copy it again",
        ),
    };
    let label = match lines(rows).nth(expected) {
        Some(row) => Some(row.label_all(format!("line {ordinal} of 5 belongs on this row"))),
        None => lines(rows).last().map(|row| row.label_all("the stave ends too soon, on this row")),
    };
    Error::new(Code::StavesLineCount, message)
        .with_labels_among(lines(rows), label)
        .with_help(format!("{FIVE_LINES}\n{advice}"))
}

pub fn short_line(frame: &Frame, row: usize, last_column: usize) -> Error {
    let line = frame.row(row);
    let cells = Grid::new(frame).cells(last_column);
    let last_mark = cells.iter().position(|&cell| cell != b' ').map(|row| frame.row(row));
    let labels = [line.label(Span::byte(line.text.len()), "the line stops here")]
        .into_iter()
        .chain(last_mark.map(|line| line.label(Span::byte(last_column), "the last mark")));
    Error::new(Code::StavesShortLine, "a line ends before the stave's last mark")
        .with_labels_among(frame.lines(), labels)
        .with_help("continue it with `-`, and check that it has lost no part of a note")
}

/// The row grammar stopped at offset `at` of `row`. `model` is a line with the stave's indent.
pub fn in_row(frame: &Frame, row: usize, at: usize, model: Line<'_>) -> Error {
    let line = frame.row(row);
    let indent = model.content().start();
    let is_in_indent = at <= indent && line.text.get(..indent) != model.text.get(..indent)
        || at == indent && line.text.get(at) == Some(&b' ');
    let tab =
        line.text.iter().position(|&byte| byte == b'\t').filter(|_| !model.text.contains(&b'\t'));
    let found = Character::at(line, if is_in_indent { tab.unwrap_or(at) } else { at });
    let (error, labels) = match found.value {
        Some('\t') if !is_in_indent || tab.is_some() => (
            Error::new(Code::StavesTab, "a tab inside a stave has no known width")
                .with_help("replace it with spaces, until the notes line up"),
            vec![line.label(found.span, "a tab")],
        ),
        _ if is_in_indent => (
            Error::new(
                Code::StavesUnevenIndent,
                "this row is not indented like the rest of its stave",
            )
            .with_help(
                "start all five lines in one column, and keep every mark to the right of it",
            ),
            vec![
                line.label(
                    Span::byte(line.content().start().min(indent)),
                    "the indent differs here",
                ),
                model.label(Span::byte(indent), "the stave starts here"),
            ],
        ),
        Some(' ') => (
            Error::new(Code::StavesBrokenLine, "a line of the stave has a hole")
                .with_help("write `-` wherever no note crosses a line"),
            vec![line.label(found.span, "a space on a line")],
        ),
        _ => (
            Error::new(Code::StavesUnexpectedCharacter, format!("unexpected {found} in a stave"))
                .with_help(found.cure().unwrap_or_else(|| advice(found).to_owned())),
            vec![line.label(found.span, "not a mark of a stave")],
        ),
    };
    error.with_labels_among(frame.lines(), labels)
}

fn advice(found: Character) -> &'static str {
    match found.value {
        Some('O' | '0' | '*' | '@') => "a head is the small letter `o`",
        Some('l' | 'I' | '1' | '!') => "a stem is drawn with `|`",
        Some('/') => "a flag is a backslash, `\\`",
        Some('_' | '=') => "lines and rests are drawn with `-`",
        Some(',') => "a dot is `.`",
        _ => "a stave is drawn with `-`, `o`, `|`, `\\`, `.` and spaces",
    }
}
