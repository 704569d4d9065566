//! The count that heads a batch: its grammar, and what can be wrong with it.

use bstr::ByteSlice;
use nom::character::complete::space0;
use nom::combinator::eof;
use nom::sequence::delimited;

use super::parse::{Fault, Number, number, parse_line};
use super::{Character, Line, LineBuf};
use crate::Error;
use crate::report::{Code, counted, shorten};

/// A count, with its line kept for the error that it may cause at the end of the input.
pub struct Count {
    number: Number,
    line: LineBuf,
}

impl Count {
    /// `count = *WSP 1*DIGIT`
    pub fn parse(line: Line<'_>) -> Result<Self, Fault<()>> {
        let number = parse_line(line, delimited(space0, number, eof))?;
        Ok(Self { number, line: line.into() })
    }

    pub fn value(&self) -> u64 {
        self.number.value
    }

    /// The error for `found` records, of which the first unpromised one starts at `first_extra`.
    pub fn mismatch(&self, noun: &str, found: u64, first_extra: Option<Line<'_>>) -> Error {
        let line = self.line.as_line();
        let written = shorten(line.slice(self.number.span));
        let has = counted(found, noun);
        let error = Error::new(
            Code::InputCountMismatch,
            format!("the count is {written}, but the input has {has}"),
        );
        let count = line.label(self.number.span, "the count");
        match first_extra {
            Some(extra) => error
                .with_labels([
                    extra.label_all(format!("{noun} {} starts here", self.value() + 1)),
                    count,
                ])
                .with_help(format!(
                    "change the count to {found}, or delete the input from here on"
                )),
            None => error.with_labels([count]).with_help(format!(
                "change the count to {found}, or add what is missing: the file may be cut short\n\
                 if this line is not meant as a count, put one on a line above it"
            )),
        }
    }
}

/// Whether a line that is no count reads as words, and not as a slip in a number.
pub fn is_title(line: Line<'_>) -> bool {
    let letters = line.text.chars().filter(|c| c.is_alphabetic()).count();
    let digits = line.text.iter().filter(|byte| byte.is_ascii_digit()).count();
    letters >= 2 || digits == 0
}

pub fn empty_input(example: &str) -> Error {
    Error::new(Code::InputEmpty, "the input is empty").with_help(example).at_start()
}

pub fn title(line: Line<'_>, count: Option<&Count>, noun: &str) -> Error {
    let message = match count {
        Some(_) => "a title or other text stands above the count",
        None => "the input starts with a title or other text, not with a count",
    };
    let count = count.map(|count| count.line.as_line().label(count.number.span, "the count"));
    Error::new(Code::InputTitle, message)
        .with_labels([line.label_all("not a count")].into_iter().chain(count))
        .with_help(format!(
            "delete the text, so that the first line is the number of {noun}s alone"
        ))
}

pub fn missing(line: Line<'_>, noun: &str) -> Error {
    Error::new(Code::InputMissingCount, "the count is missing")
        .with_labels([line.label_all(format!("this is already a {noun}"))])
        .with_help(format!("add a line above it with the number of {noun}s"))
}

pub fn malformed(line: Line<'_>, fault: Fault<()>, noun: &str) -> Error {
    let found = Character::at(line, fault.at);
    let help = || format!("the first line is the number of {noun}s, in digits alone");
    Error::new(Code::InputBadCount, format!("unexpected {found} in the count"))
        .with_labels([line.label(found.span, "not a digit")])
        .with_help(found.cure().unwrap_or_else(help))
}
