//! The nom plumbing that the grammars share.

use std::fmt;

use nom::character::complete::digit1;
use nom::error::{ErrorKind, ParseError};
use nom::{IResult, Parser};
use nom_locate::LocatedSpan;

use super::{Line, Span};

/// What is left of one line. Offsets count from the line's start; its number is kept outside.
pub type Text<'a> = LocatedSpan<&'a [u8]>;

/// The result of a production whose faults are of kind `K`.
pub type Parsed<'a, O, K> = IResult<Text<'a>, O, Fault<K>>;

/// Parser input that knows where it stands.
pub trait Located {
    fn at(&self) -> usize;
}

impl Located for Text<'_> {
    fn at(&self) -> usize {
        self.location_offset()
    }
}

/// A place and a kind. Each puzzle words its kinds elsewhere, and only when one is reported.
///
/// A plain mismatch has the default kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault<K> {
    pub at: usize,
    pub kind: K,
}

impl<I: Located, K: Default> ParseError<I> for Fault<K> {
    fn from_error_kind(input: I, _: ErrorKind) -> Self {
        Self { at: input.at(), kind: K::default() }
    }

    fn append(_: I, _: ErrorKind, inner: Self) -> Self {
        inner
    }
}

/// Stops the whole parse with a fault.
pub fn fail<T, K>(at: usize, kind: K) -> Result<T, nom::Err<Fault<K>>> {
    Err(nom::Err::Failure(Fault { at, kind }))
}

/// Commits to `parser`: where it does not match, the whole parse stops with `kind`.
pub fn expect<I: Located, O, K: Copy + Default>(
    mut parser: impl Parser<I, Output = O, Error = Fault<K>>,
    kind: K,
) -> impl Parser<I, Output = O, Error = Fault<K>> {
    move |input: I| {
        let at = input.at();
        match parser.parse(input) {
            Err(nom::Err::Error(_)) => fail(at, kind),
            result => result,
        }
    }
}

/// Drops nom's wrapping from the result of a whole parse.
pub fn finish<I, O, K>(result: IResult<I, O, Fault<K>>) -> Result<O, Fault<K>> {
    nom::Finish::finish(result).map(|(_, output)| output)
}

/// Runs `parser` from the start of `line`.
#[inline]
pub fn parse_line<'a, O, K>(
    line: Line<'a>,
    mut parser: impl Parser<Text<'a>, Output = O, Error = Fault<K>>,
) -> Result<O, Fault<K>> {
    finish(parser.parse(Text::new(line.text)))
}

/// Where `text` stands in its line.
pub fn span_of(text: Text<'_>) -> Span {
    Span::new(text.at(), text.at() + text.len())
}

/// Where a [`Number`] stops growing: beyond any real count, and safe to multiply by ten.
const LARGEST: u64 = u64::MAX / 16;

/// A run of decimal digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Number {
    /// Stops at [`LARGEST`], so a message quotes the span, not this.
    pub value: u64,
    pub span: Span,
}

impl Number {
    /// The number spelled by the ASCII `digits` that stand at offset `at`.
    #[inline]
    pub fn from_digits(digits: &[u8], at: usize) -> Self {
        let push = |value: u64, digit: &u8| (value * 10 + u64::from(digit - b'0')).min(LARGEST);
        Self { value: digits.iter().fold(0, push), span: Span::new(at, at + digits.len()) }
    }
}

/// With its leading zeros.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0width$}", self.value, width = self.span.len().min(LARGEST.ilog10() as usize))
    }
}

/// `number = 1*DIGIT`
#[inline]
pub fn number<K: Default>(input: Text<'_>) -> Parsed<'_, Number, K> {
    digit1.map(|digits: Text<'_>| Number::from_digits(&digits, digits.at())).parse(input)
}
