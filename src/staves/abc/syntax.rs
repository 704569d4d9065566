//! The grammar of `grammar/abc.abnf`: one line of ABC, as located elements.
//!
//! It accepts chords, tuplets and more that the cipher cannot hold, so that they are refused by name.

use nom::branch::alt;
use nom::bytes::complete::{is_a, is_not, tag, tag_no_case, take_while};
use nom::character::complete::{char, digit1, one_of, satisfy, space0};
use nom::combinator::{consumed, eof, not, opt, recognize, rest, value, verify};
use nom::multi::{fold_many0, many0_count, many1_count};
use nom::sequence::{delimited, preceded};
use nom::{Input, Parser};

use crate::source::parse::{self, Fault, Located, Text, expect, number, parse_line, span_of};
use crate::source::{Line, Span};

/// What the grammar needed where it stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Expected {
    #[default]
    Element,
    /// The character that closes what opens at `start`.
    Closer { start: usize, closer: char },
    /// Something for the one-letter decoration just before to stand on.
    Decorated,
}

type Parsed<'a, O> = parse::Parsed<'a, O, Expected>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Element {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Sound(Sound),
    /// `Z`: whole bars of rest.
    SilentBars,
    Tie,
    /// `>` or `<`, which multiply the lengths of the notes before and after them.
    Broken {
        before: f64,
        after: f64,
    },
    Bar,
    Field(Field),
    /// `!name!`
    Decoration,
    /// A repeat sign that sends the player back, or a numbered ending.
    Repeat,
    Chord,
    Tuplet,
    Grace,
    Overlay,
    /// Spacing, slurs, chord symbols: what changes no pitch and no length.
    Ornament,
}

/// A note or a rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sound {
    pub pitch: Option<Written>,
    /// In unit note lengths.
    pub units: f64,
}

/// A pitch, on the stave or not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Written {
    /// Lines and spaces above middle C.
    pub steps: i64,
    pub is_altered: bool,
}

/// `K:C`, on its own line or in brackets. A `%%` directive is an `I:` field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub name: u8,
    pub value: Span,
}

/// `field-line = *WSP (field-name ":" / "%%") field-text [comment]`
pub fn field_line(line: Line<'_>) -> Option<Field> {
    // `A:|` is a note and a repeat sign.
    let named = (alt((letter, char('+'))), char(':'), not(one_of("|:"))).map(|(name, ..)| name);
    let name = preceded(space0, alt((named, value('I', tag("%%")))));
    parse_line(line, (name, take_while(|byte| byte != b'%')).map(field)).ok()
}

/// `music-line = *element ["\" *WSP] [comment]`. It ends after a fault.
pub fn elements(line: Line<'_>) -> impl Iterator<Item = Result<Element, Fault<Expected>>> {
    let mut left = Some(Text::new(line.text));
    std::iter::from_fn(move || {
        let input = left.take().filter(|&input| line_end(input).is_err())?;
        Some(
            nom::Finish::finish(element(input))
                .map_err(|fault| match fault.kind {
                    Expected::Element => Fault { at: input.at(), ..fault },
                    _ => fault,
                })
                .map(|(after, element)| {
                    left = Some(after);
                    element
                }),
        )
    })
}

fn line_end(input: Text<'_>) -> Parsed<'_, Text<'_>> {
    preceded(opt((one_of("\\!"), space0)), alt((eof, preceded(char('%'), rest)))).parse(input)
}

/// `element = spacing / *shorthand mark`
fn element(input: Text<'_>) -> Parsed<'_, Element> {
    let located = |(text, kind)| Element { kind, span: span_of(text) };
    if let Ok(spacing) = consumed(spacing).map(located).parse(input) {
        return Ok(spacing);
    }
    let (input, shorthands) = many0_count(one_of(".~HLMOPSTuv")).parse(input)?;
    let missing = if shorthands > 0 { Expected::Decorated } else { Expected::Element };
    expect(consumed(mark).map(located), missing).parse(input)
}

/// `spacing = WSP / "`" / "$" / "y" *DIGIT`
fn spacing(input: Text<'_>) -> Parsed<'_, Kind> {
    value(Kind::Ornament, alt((is_a(" \t`$"), recognize((char('y'), opt(digit1)))))).parse(input)
}

fn mark(input: Text<'_>) -> Parsed<'_, Kind> {
    let tuplet = (char('('), digit1, many0_count((char(':'), opt(digit1))));
    let chord = (char('['), many1_count((sound, opt(is_a("- ")))), char(']'), length);
    alt((
        sound.map(Kind::Sound),
        value(Kind::SilentBars, (one_of("ZX"), opt(digit1))),
        value(Kind::Tie, char('-')),
        broken,
        bar,
        inline_field,
        value(Kind::Repeat, (char('['), ending)),
        value(Kind::Chord, chord),
        value(Kind::Tuplet, tuplet),
        value(Kind::Ornament, one_of("()")),
        value(Kind::Ornament, enclosed('"', "\"", '"')),
        value(Kind::Decoration, enclosed('!', "! \t|", '!')),
        value(Kind::Grace, enclosed('{', "}", '}')),
        value(Kind::Overlay, char('&')),
    ))
    .parse(input)
}

/// `sound = (pitch / "z" / "x") length`
fn sound(input: Text<'_>) -> Parsed<'_, Sound> {
    let pitch = alt((pitch.map(Some), value(None, one_of("zx"))));
    (pitch, length).map(|(pitch, units)| Sound { pitch, units }).parse(input)
}

/// `pitch = [accidental] note-name *("," / "'")`
fn pitch(input: Text<'_>) -> Parsed<'_, Written> {
    const NAMES: &str = "CDEFGABcdefgab";
    let accidental = alt((value(true, (is_a("^_"), length)), value(false, char('='))));
    let (input, (is_altered, name, octaves)) =
        (opt(accidental), one_of(NAMES), opt(is_a(",'"))).parse(input)?;
    let shifts = octaves.iter().flat_map(Input::iter_elements);
    let shift: i64 = shifts.map(|mark| if mark == b',' { -7 } else { 7 }).sum();
    let steps = NAMES.find(name).unwrap_or(0) as i64 + shift;
    Ok((input, Written { steps, is_altered: is_altered == Some(true) }))
}

/// `length = *DIGIT [1*"/" *DIGIT]`
fn length(input: Text<'_>) -> Parsed<'_, f64> {
    let whole = || opt(number.map(|number| number.value as f64));
    let divisor = (many1_count(char('/')), whole())
        .map(|(slashes, by)| by.unwrap_or(2.0) * ((slashes - 1) as f64).exp2());
    (whole(), opt(divisor)).map(|(times, by)| times.unwrap_or(1.0) / by.unwrap_or(1.0)).parse(input)
}

/// `broken = 1*">" / 1*"<"`
fn broken(input: Text<'_>) -> Parsed<'_, Kind> {
    let (input, signs) = alt((is_a(">"), is_a("<"))).parse(input)?;
    let short = (-(signs.len() as f64)).exp2();
    let before = if signs[0] == b'>' { 2.0 - short } else { short };
    Ok((input, Kind::Broken { before, after: 2.0 - before }))
}

/// `bar = ("[|" / "|" / ":|" / "::") *("|" / "]" / ":") [ending]`
fn bar(input: Text<'_>) -> Parsed<'_, Kind> {
    let signs = recognize((alt((tag("[|"), tag("|"), tag(":|"), tag("::"))), opt(is_a("|]:"))));
    let (input, (signs, ending)) = (signs, opt(ending)).parse(input)?;
    let goes_back = signs[0] == b':' || signs.windows(2).any(|pair| pair == b":|");
    Ok((input, if goes_back || ending.is_some() { Kind::Repeat } else { Kind::Bar }))
}

/// `ending = 1*DIGIT *(("," / "-") 1*DIGIT)`
fn ending(input: Text<'_>) -> Parsed<'_, usize> {
    preceded(digit1, many0_count((one_of(",-"), digit1))).parse(input)
}

/// `inline-field = "[" ALPHA ":" field-text "]"`
fn inline_field(input: Text<'_>) -> Parsed<'_, Kind> {
    let closer = expect(char(']'), Expected::Closer { start: input.at(), closer: ']' });
    let content = (delimited(char('['), letter, char(':')), take_while(|byte| byte != b']'));
    (content, closer).map(|(content, _)| Kind::Field(field(content))).parse(input)
}

/// `opener`, any text without the `excluded` characters, and `closer`.
fn enclosed(
    opener: char,
    excluded: &'static str,
    closer: char,
) -> impl Fn(Text<'_>) -> Parsed<'_, char> {
    move |input| {
        let closer = expect(char(closer), Expected::Closer { start: input.at(), closer });
        preceded((char(opener), opt(is_not(excluded))), closer).parse(input)
    }
}

fn letter(input: Text<'_>) -> Parsed<'_, char> {
    satisfy(|character| character.is_ascii_alphabetic()).parse(input)
}

fn field((name, text): (char, Text<'_>)) -> Field {
    let start = text.at() + text.len() - text.trim_ascii_start().len();
    Field { name: name as u8, value: Span::new(start, start + text.trim_ascii().len()) }
}

/// `unit = 1*DIGIT ["/" 1*DIGIT]`, the value of `L:`, in whole notes.
pub fn unit(value: &[u8]) -> Option<f64> {
    let fraction = (positive, opt(preceded(slash, positive)), eof);
    parse_line(Line::only(value), fraction.map(|(above, below, _)| above / below.unwrap_or(1.0)))
        .ok()
}

/// `meter = "none" / "C" ["|"] / beats "/" 1*DIGIT`, the value of `M:`: the whole notes in a bar.
pub fn meter(text: &[u8]) -> Option<Option<f64>> {
    let sum = || {
        let more = fold_many0(preceded(char('+'), positive), || 0.0, |sum, beats| sum + beats);
        (positive, more).map(|(first, more)| first + more)
    };
    let beats = alt((sum(), delimited(char('('), sum(), char(')'))));
    let meter = alt((
        value(None, alt((tag_no_case("none"), eof))),
        value(Some(1.0), (char('C'), opt(char('|')))),
        (beats, slash, positive).map(|(beats, (), unit)| Some(beats / unit)),
    ));
    parse_line(Line::only(text), (meter, eof).map(|(meter, _)| meter)).ok()
}

fn slash(input: Text<'_>) -> Parsed<'_, ()> {
    value((), (space0, char('/'), space0)).parse(input)
}

fn positive(input: Text<'_>) -> Parsed<'_, f64> {
    verify(number, |number| number.value > 0).map(|number| number.value as f64).parse(input)
}
