//! The lines of a store, as in `grammar/store.abnf`.

use nom::Parser;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{char, space0};
use nom::combinator::{consumed, eof};
use nom::multi::many1;
use nom::sequence::{delimited, preceded};

use crate::Error;
use crate::report::{Code, Label, shorten};
use crate::source::parse::{Number, Text, number, parse_line, span_of};
use crate::source::{Character, Line, Span};

/// The first line.
pub const HEADER: &str = "unriddle-store 1";

/// A lost position.
#[derive(Debug)]
pub struct Record {
    pub numbers: Vec<Number>,
    /// The text that the checksum is of.
    pub summed: Span,
    pub checksum: u32,
}

pub fn header(line: Line<'_>) -> Result<(), Error> {
    match parse_line(line, delimited(tag("unriddle-store "), number::<()>, (space0, eof))) {
        Ok(version) if line.slice(version.span) == b"1" => Ok(()),
        Ok(Number { span, .. }) => {
            let message = format!("the store has version {}", shorten(line.slice(span)));
            Err(Error::new(Code::GameBadStore, message)
                .with_labels([line.label(span, "this program reads version 1")])
                .with_help("use the program that wrote it, or start another store"))
        }
        Err(_) => {
            Err(Error::new(Code::GameBadStore, "this file is no store, and is left as it is")
                .with_labels([line.label_all(format!("expected `{HEADER}`"))])
                .with_help("give --store a name of its own, such as sylver.store"))
        }
    }
}

/// `record = "lost" 1*(SP number) " #" 8HEXDIG *WSP`
pub fn record(line: Line<'_>) -> Result<Record, Error> {
    let position = consumed(preceded(tag("lost"), many1(preceded(char(' '), number::<()>))));
    let digits = take_while_m_n(8, 8, |byte: u8| byte.is_ascii_hexdigit());
    let checksum =
        digits.map_opt(|text: Text<'_>| u32::from_str_radix(str::from_utf8(&text).ok()?, 16).ok());
    let whole = (position, delimited(tag(" #"), checksum, (space0, eof)))
        .map(|((text, numbers), checksum)| Record { numbers, summed: span_of(text), checksum });
    parse_line(line, whole).map_err(|fault| {
        let expected = "expected `lost`, numbers, and a checksum after `#`";
        damaged(line.label(Character::at(line, fault.at).span, expected))
    })
}

/// The error for a store with a bad line.
pub fn damaged(label: Label<'_>) -> Error {
    Error::new(Code::GameBadStore, "the store is damaged, so none of it is used")
        .with_labels([label])
        .with_help("delete this line: each of the others has its own checksum, and stands alone")
}
