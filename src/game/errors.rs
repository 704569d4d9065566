//! The errors about a position.

use super::candidates::Tried;
use super::history::History;
use super::listing::Flaw;
use super::search::Forecast;
use super::wording;
use crate::Error;
use crate::report::{Class, Code, counted, shorten};
use crate::source::Line;
use crate::source::parse::Number;

pub fn missing_numbers(line: Line<'_>, size: Number) -> Error {
    Error::new(Code::GameMissingNumbers, "the input ends before this position's numbers")
        .with_labels([line.label(size.span, "the size of the last position")])
        .with_help("add a line with the available numbers: the file may be cut short")
}

#[cold]
pub fn size_mismatch(
    (size_line, size): (Line<'_>, Number),
    line: Line<'_>,
    numbers: &[Number],
) -> Error {
    let written = shorten(size_line.slice(size.span));
    let found = counted(numbers.len() as u64, "number");
    let all = numbers[0].span.through(numbers[numbers.len() - 1].span);
    let (span, remark) = match usize::try_from(size.value).ok().and_then(|size| numbers.get(size)) {
        Some(first_extra) => (first_extra.span.through(all), "beyond the size".to_owned()),
        None => (all, format!("only {found}")),
    };
    let mut help = format!(
        "change the size to {}, or put exactly that many numbers on one line",
        numbers.len()
    );
    if size_line.number == line.number {
        help += "\nif this whole line is the list, its size is missing from the line above";
    }
    Error::new(
        Code::GameSizeMismatch,
        format!("the size is {written}, but the position lists {found}"),
    )
    .with_labels([line.label(span, remark), size_line.label(size.span, "the size")])
    .with_help(help)
}

#[cold]
pub fn flawed(line: Line<'_>, flaw: Flaw) -> Error {
    match flaw {
        Flaw::OutOfRange { number, bound } => {
            let written = shorten(line.slice(number.span));
            Error::new(Code::GameOutOfRange, format!("{written} is outside 2..{bound}"))
                .with_labels([line.label(number.span, "never available")])
                .with_help(format!("list only numbers from 2 to {bound}"))
        }
        Flaw::Repeat { again, first } => {
            Error::new(Code::GameRepeat, format!("{} is listed twice", again.value))
                .with_labels([
                    line.label(again.span, "listed again"),
                    line.label(first.span, "first listed here"),
                ])
                .with_help("list each available number once")
        }
        Flaw::Unreachable { sum, part } => unreachable_position(line, sum, part.into()),
    }
}

fn unreachable_position(line: Line<'_>, sum: Number, part: u64) -> Error {
    let (total, other) = (sum.value, sum.value - part);
    let (taken, either) = match part == other {
        true => (format!("{part} is"), part.to_string()),
        false => (format!("{part} and {other} are"), format!("{part} or {other}")),
    };
    let message = format!("{total} is listed, but {taken} taken and {total} = {part} + {other}");
    Error::new(Code::GameUnreachable, message)
        .with_labels([line.label(sum.span, "cannot be available")])
        .with_help(format!(
            "a number that is not listed counts as taken: remove {total}, or list {either} too"
        ))
}

/// No candidate within the effort wins.
pub fn undecided(history: &History, tried: &Tried) -> Error {
    let message = format!("who wins is not decided; {}", wording::refuted(history, tried));
    let effort = Forecast { work: tried.needed_effort, bytes: 0 }.time();
    let help = match tried.next.zip(effort) {
        Some((next, effort)) => format!(
            "next is {}\ngo on with --effort {}s or more, and keep the work with --store",
            wording::candidate(next),
            effort.as_secs() + 1
        ),
        None => "no other move leads to gcd 1 or 2 and is small enough to search: add a move, and \
                 ask about the position after it"
            .to_owned(),
    };
    Error::new(Code::GameUndecided, message).with_class(Class::Undecided).with_help(help)
}
