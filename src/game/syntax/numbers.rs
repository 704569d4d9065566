//! A line of the batch format, to its located numbers.

use nom::bytes::complete::{take_while, take_while1};
use nom::combinator::eof;
use nom::multi::fold_many1;
use nom::sequence::{preceded, terminated};
use nom::{AsChar, Finish, Offset, Parser};

use crate::Error;
use crate::report::Code;
use crate::source::parse::Number;
use crate::source::{Character, Line};

/// `numbers = *WSP number *(1*WSP number) *WSP`, into a vector that a batch keeps between lines.
///
/// A located input counts line breaks at every step, which would double the time of a batch. So
/// the line is parsed as plain bytes, and each number is located by its offset.
#[inline]
pub fn numbers(line: Line<'_>, numbers: &mut Vec<Number>) -> Result<(), Error> {
    numbers.clear();
    let at = |part: &[u8]| line.text.offset(part);
    let spaces = || take_while::<_, _, nom::error::Error<_>>(u8::is_space);
    let number =
        take_while1(u8::is_dec_digit).map(|digits| Number::from_digits(digits, at(digits)));
    let all = fold_many1(terminated(number, spaces()), || (), |(), number| numbers.push(number));
    match terminated(preceded(spaces(), all), eof).parse(line.text).finish() {
        Ok(_) => Ok(()),
        Err(error) => Err(unexpected(line, at(error.input))),
    }
}

#[cold]
fn unexpected(line: Line<'_>, at: usize) -> Error {
    let found = Character::at(line, at);
    let help = found.cure().unwrap_or_else(|| match found.value {
        Some('-' | '+' | '.') => "write whole numbers from 2 to 20, with no sign".to_owned(),
        _ => "write numbers in digits, with only spaces between them, as in `2 3 5`".to_owned(),
    });
    Error::new(Code::GameUnexpectedCharacter, format!("unexpected {found} in a position"))
        .with_labels([line.label(found.span, "neither a digit nor a space")])
        .with_help(help)
}
