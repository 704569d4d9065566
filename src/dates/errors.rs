//! Turns the faults of the date grammar into errors.

use super::syntax::{Expected, FEWEST_DIGITS, MOST_DIGITS, SEPARATORS};
use crate::Error;
use crate::report::{Code, counted, shorten};
use crate::source::parse::Fault;
use crate::source::{Character, Line, Span};

const THREE_PARTS: &str = "a date has three parts, as in `01-02-03` or `010203`";

#[cold]
pub fn from_fault(line: Line<'_>, fault: Fault<Expected>) -> Error {
    let found = Character::at(line, fault.at);
    let is_separator = found.value.is_some_and(|c| SEPARATORS.contains(c));
    let is_end = fault.at >= line.content().end();
    match fault.kind {
        Expected::Length { date, digits } => length(line, date, digits),
        Expected::Part if is_separator || is_end => missing_part(line, found),
        Expected::SameSeparator { first } if is_separator => mixed(line, first, found),
        Expected::SameSeparator { first } if is_end => two_parts(line, first, found),
        Expected::End if is_separator => extra_part(line, fault.at),
        Expected::End if is_after_whole_date(line, found) => trailing_text(line, fault.at),
        _ => unexpected(line, found),
    }
}

/// Whether a space ends what is a date by itself, and does not stand for a separator.
fn is_after_whole_date(line: Line<'_>, found: Character) -> bool {
    let before = &line.text[line.content().start()..found.span.start()];
    let is_whole = before.len() > 4 || !before.iter().all(u8::is_ascii_digit);
    matches!(found.value, Some(' ' | '\t')) && is_whole
}

fn length(line: Line<'_>, date: Span, digits: usize) -> Error {
    let (code, help) = match digits {
        ..FEWEST_DIGITS => {
            (Code::DatesTooShort, "write at least one digit each for day, month and year")
        }
        _ => (
            Code::DatesTooLong,
            "write at most 2 digits for the day, 2 for the month and 4 for the year",
        ),
    };
    Error::new(code, format!("a date has {FEWEST_DIGITS} to {MOST_DIGITS} digits"))
        .with_labels([line.label(date, counted(digits as u64, "digit"))])
        .with_help(help)
}

fn missing_part(line: Line<'_>, found: Character) -> Error {
    Error::new(Code::DatesMissingPart, "a part of the date is missing")
        .with_labels([line.label(found.span, "digits belong here")])
        .with_help(THREE_PARTS)
}

fn two_parts(line: Line<'_>, first: usize, end: Character) -> Error {
    let separator = char::from(line.text[first]);
    Error::new(Code::DatesMissingPart, "the date has only two parts")
        .with_labels([
            line.label(end.span, format!("expected a second `{separator}` and a third part")),
            line.label(Span::byte(first), "the only separator"),
        ])
        .with_help(THREE_PARTS)
}

fn mixed(line: Line<'_>, first: usize, second: Character) -> Error {
    let separator = line.text[first];
    let mut mended = line.text.to_vec();
    mended[second.span.start()] = separator;
    Error::new(Code::DatesMixedSeparators, "the two separators differ")
        .with_labels([
            line.label(second.span, format!("expected `{}` again", char::from(separator))),
            line.label(Span::byte(first), "the first separator"),
        ])
        .with_help(format!("use the same one twice: `{}`", shorten(mended.trim_ascii())))
}

fn extra_part(line: Line<'_>, at: usize) -> Error {
    let content = line.content();
    Error::new(Code::DatesExtraPart, "the date goes on after its third part")
        .with_labels([line.label(Span::new(at, content.end()), "a third separator starts this")])
        .with_help(format!(
            "end the date before it: `{}`",
            shorten(&line.text[content.start()..at])
        ))
}

fn trailing_text(line: Line<'_>, at: usize) -> Error {
    let rest = line.text[at..].trim_ascii();
    let end = line.content().end();
    let help = match rest.contains(&b':') {
        true => "delete the time of day: a line holds one date and nothing else",
        false => "a line holds one date and nothing else: delete this, or give it its own line",
    };
    Error::new(Code::DatesTrailingText, "more text follows the date")
        .with_labels([line.label(Span::new(end - rest.len(), end), "not part of the date")])
        .with_help(help)
}

fn unexpected(line: Line<'_>, found: Character) -> Error {
    let help = found.cure().unwrap_or_else(|| {
        match found.value {
            Some(' ' | '\t') => {
                "leave the space out, or put one of `-` `/` `\\` `.` `,` in its place"
            }
            Some('"' | '\'') => "write the date without quotes",
            Some(letter) if letter.is_alphabetic() => {
                "write day, month and year in digits, as in `01-02-03`"
            }
            _ => "a date is digits, with one of `-` `/` `\\` `.` `,` twice or with no separator",
        }
        .to_owned()
    });
    Error::new(Code::DatesUnexpectedCharacter, format!("unexpected {found} in a date"))
        .with_labels([line.label(found.span, "neither a digit nor a separator")])
        .with_help(help)
}
