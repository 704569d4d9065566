//! The tokens of `grammar/json.abnf`. [`super::scan`] has the objects and arrays around them.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{cut, opt};
use nom::error::{ErrorKind, ParseError};
use nom::multi::many1_count;
use nom::sequence::{preceded, terminated};
use nom::{Finish, IResult, Parser};
use wide::u8x16;

const WORDS: [&str; 6] = ["null", "true", "false", "NaN", "Infinity", "-Infinity"];

#[derive(Clone, Copy)]
pub struct SyntaxFault {
    /// The chunk's length, if more bytes could mend it.
    pub at: usize,
    pub expected: Expected,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    Value,
    Key,
    Colon,
    CommaOrEnd,
    Blank,
    Digit,
    Escape,
    /// The end of the string that opens here.
    Quote(usize),
    LessNesting,
}

/// The bytes that were left when a parser stopped. A `Failure` is past a point of no return.
struct Left(usize);

type Parsed<'a, T> = IResult<&'a [u8], T, Left>;

impl ParseError<&[u8]> for Left {
    fn from_error_kind(input: &[u8], _: ErrorKind) -> Self {
        Self(input.len())
    }

    fn append(_: &[u8], _: ErrorKind, other: Self) -> Self {
        other
    }

    fn or(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
}

/// The closing quote of the string that opens at `open`, and whether it has no escape.
#[inline(always)]
pub fn string_end(bytes: &[u8], open: usize) -> Result<(usize, bool), SyntaxFault> {
    let rest = past_plain(&bytes[open + 1..]);
    match rest.first() {
        Some(b'"') => Ok((bytes.len() - rest.len(), true)),
        _ => match escapes(rest) {
            Ok((rest, ())) => Ok((bytes.len() - rest.len() - 1, false)),
            Err(stop) => Err(fault(bytes, stop, Expected::Quote(open), Expected::Escape)),
        },
    }
}

/// The end of the number or the word at `start`.
#[inline(always)]
pub fn bare_end(bytes: &[u8], start: usize) -> Result<usize, SyntaxFault> {
    let input = &bytes[start..];
    match number(input) {
        Ok((rest, ())) => Ok(bytes.len() - rest.len()),
        Err(nom::Err::Error(_)) => word_end(bytes, start),
        Err(stop) => Err(fault(bytes, stop, Expected::Value, Expected::Digit)),
    }
}

fn word_end(bytes: &[u8], start: usize) -> Result<usize, SyntaxFault> {
    let input = &bytes[start..];
    let word: Parsed<'_, _> = alt(WORDS.map(tag)).parse(input);
    word.finish().map(|(_, word)| start + word.len()).map_err(|_| {
        let is_cut = WORDS.iter().any(|word| word.as_bytes().starts_with(input));
        SyntaxFault { at: if is_cut { bytes.len() } else { start }, expected: Expected::Value }
    })
}

#[cold]
fn fault(
    bytes: &[u8],
    stop: nom::Err<Left>,
    on_error: Expected,
    on_failure: Expected,
) -> SyntaxFault {
    let (left, expected) = match stop {
        nom::Err::Error(Left(left)) => (left, on_error),
        nom::Err::Failure(Left(left)) => (left, on_failure),
        nom::Err::Incomplete(_) => (0, on_error),
    };
    SyntaxFault { at: bytes.len() - left, expected }
}

/// `1*("\" escape *plain) DQUOTE`, which is a string from its first escape on.
fn escapes(input: &[u8]) -> Parsed<'_, ()> {
    let hex = || take_while_m_n(1, 1, |byte: u8| byte.is_ascii_hexdigit());
    let escape = alt((one_of("\"\\/bfnrt"), terminated(char('u'), (hex(), hex(), hex(), hex()))));
    let plain = |input| Ok((past_plain(input), ()));
    (many1_count((char('\\'), cut(escape), plain)), char('"')).map(drop).parse(input)
}

/// `number = ["-"] ("0" / %x31-39 *DIGIT) ["." 1*DIGIT] ["e" ["+" / "-"] 1*DIGIT]`
#[inline(always)]
fn number(input: &[u8]) -> Parsed<'_, ()> {
    let digits = || take_while1(|byte: u8| byte.is_ascii_digit()).map(drop);
    let whole = preceded(opt(char('-')), alt((char('0').map(drop), digits())));
    let fraction = preceded(char('.'), cut(digits()));
    let sign = opt(alt((char('+'), char('-'))));
    let exponent = preceded(alt((char('e'), char('E'))), cut(preceded(sign, digits())));
    (whole, opt(fraction), opt(exponent)).map(drop).parse(input)
}

/// Whether a string cannot hold `byte` as it is.
pub fn is_special(byte: u8) -> bool {
    byte < b' ' || byte == b'"' || byte == b'\\'
}

/// What is left after `*plain`. Most bytes of a file pass here, so it takes sixteen at a time.
#[inline(always)]
fn past_plain(mut input: &[u8]) -> &[u8] {
    while let Some((&block, rest)) = input.split_first_chunk() {
        let block = u8x16::from_array(block);
        let is = |byte| block.simd_eq(u8x16::splat(byte));
        let is_control = block.min(u8x16::splat(0x1F)).simd_eq(block);
        match (is(b'"') | is(b'\\') | is_control).to_bitmask() {
            0 => input = rest,
            found => return &input[found.trailing_zeros() as usize..],
        }
    }
    &input[input.iter().take_while(|&&byte| !is_special(byte)).count()..]
}
