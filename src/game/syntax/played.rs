//! The numbers played so far, bare or as the literature writes a position: `{9, 10, 12}`.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{anychar, char, one_of, space0, space1};
use nom::combinator::{eof, not, opt, rest};
use nom::multi::{many0, many0_count};
use nom::sequence::{delimited, preceded, terminated};

use crate::Error;
use crate::report::Code;
use crate::source::parse::{Fault, Located, Number, Parsed, Text, expect, number, parse_line};
use crate::source::{Character, Line, Span};

const FORMS: &str = "write the numbers as `9 10 12` or as `{9, 10, 12}`";

const BRACKETS: [(char, char); 5] = [('{', '}'), ('[', ']'), ('(', ')'), ('<', '>'), ('"', '"')];

/// What the grammar needed where it stopped.
#[derive(Clone, Copy, Default)]
enum Expected {
    #[default]
    End,
    /// A number after the comma at this offset.
    Number { comma: usize },
    /// The bracket `close`, to match the one at this offset.
    Bracket { open: usize, close: char },
}

pub fn played(line: Line<'_>) -> Result<Vec<Number>, Error> {
    parse_line(line, terminated(position, (padding, eof))).map_err(|fault| to_error(line, fault))
}

/// `listed = played ["#" *CHAR]`, a line of a file. It gives `None` for a comment alone.
pub fn listed(line: Line<'_>) -> Result<Option<Vec<Number>>, Error> {
    let any = alt((line_end.map(|()| None), terminated(position, (padding, line_end)).map(Some)));
    parse_line(line, any).map_err(|fault| to_error(line, fault))
}

fn padding(input: Text<'_>) -> Parsed<'_, usize, Expected> {
    many0_count(one_of(",; \t")).parse(input)
}

fn line_end(input: Text<'_>) -> Parsed<'_, (), Expected> {
    (padding, opt((char('#'), rest)), eof).map(drop).parse(input)
}

/// A list, bare or in brackets.
fn position(input: Text<'_>) -> Parsed<'_, Vec<Number>, Expected> {
    let (input, _) = space0(input)?;
    let open = input.at();
    let closing =
        |first| BRACKETS.into_iter().find_map(|(open, close)| (open == first).then_some(close));
    let enclosed = anychar.map_opt(closing).flat_map(|close| {
        let end = expect(char(close), Expected::Bracket { open, close });
        delimited(space0, opt(list), (space0, end))
    });
    alt((enclosed, opt(list))).map(Option::unwrap_or_default).parse(input)
}

/// `list = number *(separator number)`
fn list(input: Text<'_>) -> Parsed<'_, Vec<Number>, Expected> {
    let (input, (first, mut others)) =
        (number, many0(alt((after_comma, preceded(space1, number))))).parse(input)?;
    others.insert(0, first);
    Ok((input, others))
}

fn after_comma(input: Text<'_>) -> Parsed<'_, Number, Expected> {
    let (input, _) = space0(input)?;
    let comma = input.at();
    preceded((not(line_end), one_of(",;"), space0), expect(number, Expected::Number { comma }))
        .parse(input)
}

fn to_error(line: Line<'_>, fault: Fault<Expected>) -> Error {
    let found = Character::at(line, fault.at);
    let (expected, counterpart) = match fault.kind {
        Expected::End => ("expected a number, or nothing more".to_owned(), None),
        Expected::Number { comma } => {
            ("expected a number".to_owned(), Some((comma, "after this comma")))
        }
        Expected::Bracket { open, close } => {
            (format!("expected a number or `{close}`"), Some((open, "the set opens here")))
        }
    };
    let counterpart = counterpart.map(|(at, remark)| line.label(Span::byte(at), remark));
    Error::new(Code::GameBadPosition, format!("unexpected {found} in the list of numbers"))
        .with_labels([line.label(found.span, expected)].into_iter().chain(counterpart))
        .with_help(found.cure().unwrap_or_else(|| FORMS.to_owned()))
}
