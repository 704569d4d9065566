//! The grammar of `grammar/list.abnf`: one line of a typed list of notes, as located items.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case};
use nom::character::complete::{char, digit1, one_of, space0, space1};
use nom::combinator::{consumed, eof, not, opt, peek, recognize, rest, value};
use nom::multi::{many_m_n, many0_count, many1_count};
use nom::sequence::{preceded, terminated};

use crate::source::parse::{self, Fault, Located, Number, Text, number, span_of};
use crate::source::{Line, Span};
use crate::staves::melody::Pitch;

type Parsed<'a, O> = parse::Parsed<'a, O, ()>;

/// Brackets and quotes are among them, so that a list can be pasted from a program.
pub const SEPARATORS: &str = " \t,;|-[]()'\"";

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub kind: Kind,
    pub value: Option<Value>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// `:4.` is the number 4 and one dot.
    Head(Number, usize),
    /// `:5/16` is that part of a whole note.
    Fraction(Number, Number),
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Named(Pitch, Naming),
    Midi(Number),
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    /// A letter from A to G. German has these too, but its B is B flat.
    Letter,
    /// A name that only German has, such as `H` or `Fis`.
    German,
    Syllable,
}

/// `list-line = heading / *separator *(word 1*separator) [word / comment]`
///
/// It ends after a fault, which is at the start of a word that is no item.
pub fn items(line: Line<'_>) -> impl Iterator<Item = Result<Item, Fault<()>>> {
    let mut left = Some(Text::new(line.text)).filter(|&text| heading(text).is_err());
    let mut is_in_run = false;
    std::iter::from_fn(move || {
        let (input, _) = many0_count(separator).parse(left.take()?).ok()?;
        if line_end(input).is_ok() {
            return None;
        }
        let word_end = || peek(alt((separator, eof)));
        let parsed = match is_in_run {
            true => run_note(input),
            false => terminated(item, word_end())
                .or(preceded(peek((many1_count(run_note), word_end())), run_note))
                .parse(input),
        };
        Some(match parsed {
            Ok((after, item)) => {
                (left, is_in_run) = (Some(after), word_end().parse(after).is_err());
                Ok(item)
            }
            Err(_) => Err(Fault { at: input.at(), kind: () }),
        })
    })
}

/// `run-note = capital [accidental] [DIGIT]`, one of several names with nothing between them.
fn run_note(input: Text<'_>) -> Parsed<'_, Item> {
    let digit = opt(preceded(not(char('-')), octave));
    consumed((one_of("ABCDEFG").map(Pitch::name_of), opt(accidental), digit))
        .map(|(text, (name, accidental, octave))| {
            let pitch = Pitch { name, alteration: accidental.unwrap_or(0), accidental, octave };
            Item { kind: Kind::Named(pitch, Naming::Letter), value: None, span: span_of(text) }
        })
        .parse(input)
}

/// `heading = *WSP 1*"#" [WSP *any]`. Anywhere else, `#` may be a sharp in the wrong place.
fn heading(input: Text<'_>) -> Parsed<'_, Text<'_>> {
    preceded((space0, is_a("#")), alt((eof, space1))).parse(input)
}

fn separator(input: Text<'_>) -> Parsed<'_, Text<'_>> {
    alt((is_a(SEPARATORS), tag("–"), tag("—"))).parse(input)
}

/// `comment = "%" *any`
fn line_end(input: Text<'_>) -> Parsed<'_, Text<'_>> {
    alt((eof, preceded(char('%'), rest))).parse(input)
}

/// `item = (rest / note / 1*DIGIT) [":" 1*DIGIT ("/" 1*DIGIT / *2".")]`
fn item(input: Text<'_>) -> Parsed<'_, Item> {
    let kind = alt((
        value(Kind::Rest, tag_no_case("rest")),
        note,
        value(Kind::Rest, one_of("rRz_/")),
        number.map(Kind::Midi),
    ));
    let dots = many_m_n(0, 2, char('.')).map(|dots| dots.len());
    let length = alt((
        (number, char('/'), number).map(|(above, _, below)| Value::Fraction(above, below)),
        (number, dots).map(|(parts, dots)| Value::Head(parts, dots)),
    ));
    consumed((kind, opt(preceded(char(':'), length))))
        .map(|(text, (kind, value))| Item { kind, value, span: span_of(text) })
        .parse(input)
}

/// `note = (syllable [accidental] / german / letter [accidental]) [octave]`
fn note(input: Text<'_>) -> Parsed<'_, Kind> {
    let h = (value(6, one_of("Hh")), opt(accidental));
    let named = alt((
        (syllable, opt(accidental)).map(|name| (name, Naming::Syllable)),
        alt((german.map(|(name, by)| (name, Some(by))), h)).map(|name| (name, Naming::German)),
        (letter, opt(accidental)).map(|name| (name, Naming::Letter)),
    ));
    let (input, (((name, accidental), naming), octave)) = (named, opt(octave)).parse(input)?;
    let pitch = Pitch { name, alteration: accidental.unwrap_or(0), accidental, octave };
    Ok((input, Kind::Named(pitch, naming)))
}

fn letter<K: Default>(input: Text<'_>) -> parse::Parsed<'_, u8, K> {
    one_of("ABCDEFGabcdefg").map(Pitch::name_of).parse(input)
}

/// `pitch = letter [accidental] [octave]`, which scheme files have too.
pub fn pitch<K: Default>(input: Text<'_>) -> parse::Parsed<'_, Pitch, K> {
    (letter, opt(accidental), opt(octave))
        .map(|(name, accidental, octave)| Pitch {
            name,
            alteration: accidental.unwrap_or(0),
            accidental,
            octave,
        })
        .parse(input)
}

/// Do is always C.
fn syllable(input: Text<'_>) -> Parsed<'_, u8> {
    let either = |first, second| alt((tag_no_case(first), tag_no_case(second)));
    alt((
        value(0, either("do", "ut")),
        value(1, either("re", "ré")),
        value(2, tag_no_case("mi")),
        value(3, tag_no_case("fa")),
        value(4, either("sol", "so")),
        value(5, tag_no_case("la")),
        value(6, either("si", "ti")),
    ))
    .parse(input)
}

/// `german = (letter / "H") ("isis" / "is" / "eses" / "es") / ("As" / "Es") ["es"] / "S"`
fn german(input: Text<'_>) -> Parsed<'_, (u8, i8)> {
    let ending = alt((
        value(2, tag_no_case("isis")),
        value(1, tag_no_case("is")),
        value(-2, tag_no_case("eses")),
        value(-1, tag_no_case("es")),
    ));
    let short = alt((value(5, tag_no_case("as")), value(2, tag_no_case("es"))));
    alt((
        (alt((letter, value(6, one_of("Hh")))), ending),
        (short, opt(tag_no_case("es")).map(|again| if again.is_some() { -2 } else { -1 })),
        value((2, -1), one_of("Ss")),
    ))
    .parse(input)
}

/// `accidental = 1*2sharp / "x" / 1*2flat / natural`
fn accidental<K: Default>(input: Text<'_>) -> parse::Parsed<'_, i8, K> {
    let times =
        |plain, sign| many_m_n(1, 2, alt((tag(plain), tag(sign)))).map(|all| all.len() as i8);
    alt((
        times("#", "♯"),
        value(2, char('x')),
        times("b", "♭").map(|flats| -flats),
        value(0, alt((tag("n"), tag("♮")))),
    ))
    .parse(input)
}

/// `octave = DIGIT / "-1"`
pub fn octave<K: Default>(input: Text<'_>) -> parse::Parsed<'_, i8, K> {
    let digit = recognize(one_of("0123456789")).map(|digit: Text<'_>| (digit[0] - b'0') as i8);
    alt((digit, value(-1, (tag("-1"), not(digit1))))).parse(input)
}
