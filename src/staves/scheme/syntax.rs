//! The grammar of `grammar/scheme.abnf`: one line of a scheme, as located statements.

use bstr::ByteSlice;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{char, one_of, space0, space1};
use nom::combinator::{consumed, eof, opt, peek, recognize, rest, value};
use nom::multi::{many0, many1_count, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{Input, Parser};
use unicode_normalization::char::is_combining_mark;

use super::{Group, Meaning};
use crate::report::is_invisible;
use crate::source::parse::{self, Fault, Located, Text, expect, fail, number, parse_line, span_of};
use crate::source::{Line, Span};
use crate::staves::melody::Pitch;
use crate::staves::melody::pitch::{ACCIDENTALS, MODES};
use crate::staves::notation::list::syntax::{octave, pitch};

/// What the grammar needed where it stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Expected {
    #[default]
    Statement,
    /// The value of a statement, described with an example.
    Value(&'static str),
    Cell,
    End,
}

type Parsed<'a, O> = parse::Parsed<'a, O, Expected>;

/// A numerator and a denominator.
pub type Ratio = (u64, u64);

#[derive(Clone, Debug)]
pub enum Statement {
    /// The name of a built-in scheme, which the other statements change.
    BuiltIn,
    Version(u64),
    About(String),
    Notes(Vec<(Notes, Span)>),
    /// A note, and a mode from `MODES`.
    Tonic(Pitch, u8),
    Row(Vec<(Condition, Span)>, Vec<Option<char>>),
    IgnoresAccidentals(bool),
    RanksPitches(bool),
    RestIsSpace(bool),
    IsPlain(bool),
    Transpose(i64),
    Stretch(Ratio),
    Unit(Ratio),
    FirstBeat(u64),
    Base(u64),
    Group(Group),
    Spell(Meaning),
}

#[derive(Clone, Copy, Debug)]
pub enum Notes {
    One(Pitch),
    /// `C4..B5`: the white keys from one to the other.
    White(Pitch, Pitch),
    /// `chromatic C4..B5`: the black keys too.
    Chromatic(Pitch, Pitch),
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Length(Ratio),
    Beat(u64),
    Accidental(Option<i8>),
    Octave(i8),
}

/// `scheme-line = *WSP (comment / [statement] *(*WSP ";" *WSP [statement]) *WSP)`
pub fn statements(line: Line<'_>) -> Result<Vec<(Statement, Span)>, Fault<Expected>> {
    let located = consumed(statement).map(|(text, statement)| (statement, span_of(text)));
    let end = || peek(alt((eof, tag(";"))));
    let one = alt((
        value(None, end()),
        terminated(expect(located, Expected::Statement), (space0, expect(end(), Expected::End)))
            .map(Some),
    ));
    let all =
        separated_list1((char(';'), space0), one).map(|all| all.into_iter().flatten().collect());
    parse_line(line, preceded(space0, alt((value(Vec::new(), (char('#'), rest)), all))))
}

fn statement(input: Text<'_>) -> Parsed<'_, Statement> {
    use Statement as S;
    let letters = take_while1(|byte: u8| byte.is_ascii_lowercase());
    let dash = recognize((char('-'), opt(one_of("0123456789"))));
    let (after, keyword) = recognize(many1_count(alt((letters, dash)))).parse(input)?;
    let whole = || number.map(|number| number.value);
    let either = |yes, no| alt((value(true, tag(yes)), value(false, tag(no))));
    match *keyword {
        b"version" => valued(after, "the number 1", whole().map(S::Version)),
        b"about" => {
            let text = take_while1(|byte| byte != b';');
            let text = text.map(|text: Text<'_>| S::About(text.trim_ascii().to_str_lossy().into()));
            valued(after, "a line of text", text)
        }
        b"notes" => {
            let one = consumed(notes).map(|(text, notes)| (notes, span_of(text)));
            let what = "notes, as in `A B C`, `C4..B5` or `chromatic A..G#`";
            valued(after, what, separated_list1(space1, one).map(S::Notes))
        }
        b"tonic" => {
            let mode = opt(preceded(space1, word_of(&MODES)));
            let tonic = (pitch, mode).map(|(note, mode)| S::Tonic(note, mode.unwrap_or(0)));
            valued(after, "a note and a mode, as in `G` or `E minor`", tonic)
        }
        b"row" => row(after),
        b"accidentals" => valued(
            after,
            "`count` or `ignore`",
            either("ignore", "count").map(S::IgnoresAccidentals),
        ),
        b"pitches" => {
            valued(after, "`exact` or `ranked`", either("ranked", "exact").map(S::RanksPitches))
        }
        b"rest" => {
            valued(after, "`space` or `nothing`", either("space", "nothing").map(S::RestIsSpace))
        }
        b"notation" => valued(after, "`any` or `plain`", either("plain", "any").map(S::IsPlain)),
        b"transpose" => {
            let signed = (opt(one_of("+-")), whole()).map(|(sign, by)| {
                S::Transpose(
                    if sign == Some('-') { -1 } else { 1 } * i64::try_from(by).unwrap_or(i64::MAX),
                )
            });
            valued(after, "semitones, as in `2` or `-12`", signed)
        }
        b"stretch" => valued(after, "a factor, as in `2` or `1/2`", ratio.map(S::Stretch)),
        b"unit" => valued(after, "a length, as in `1/8`", ratio.map(S::Unit)),
        b"first-beat" => valued(after, "a number", whole().map(S::FirstBeat)),
        b"base" => valued(after, "a number", whole().map(S::Base)),
        b"group" => {
            let words = word_of(&[("rest", Group::Rest), ("shortest", Group::Shortest)]);
            let group = alt((whole().map(Group::Fixed), words));
            valued(after, "a number, `rest` or `shortest`", group.map(S::Group))
        }
        b"spell" => {
            let what = "`number`, `code`, `letter`, `bacon`, `old-bacon` or `morse`";
            valued(after, what, word_of(&Meaning::ALL).map(S::Spell))
        }
        _ => value(S::BuiltIn, peek((space0, alt((eof, tag(";")))))).parse(after),
    }
}

/// The spaces after a keyword, and its value, which is `what`.
fn valued<'a>(
    input: Text<'a>,
    what: &'static str,
    parser: impl Parser<Text<'a>, Output = Statement, Error = Fault<Expected>>,
) -> Parsed<'a, Statement> {
    preceded(expect(space1, Expected::Value(what)), expect(parser, Expected::Value(what)))
        .parse(input)
}

/// One of the words in `table`, as its value.
fn word_of<T: Copy>(table: &'static [(&'static str, T)]) -> impl Fn(Text<'_>) -> Parsed<'_, T> {
    move |input| {
        take_while(|byte: u8| byte.is_ascii_lowercase() || byte == b'-')
            .map_opt(|word: Text<'_>| table.iter().find(|entry| entry.0.as_bytes() == *word))
            .map(|entry| entry.1)
            .parse(input)
    }
}

/// `notes = ["chromatic" 1*WSP] pitch ".." pitch / pitch`
fn notes(input: Text<'_>) -> Parsed<'_, Notes> {
    let range = || (terminated(pitch, tag("..")), pitch);
    alt((
        preceded((tag("chromatic"), space1), range()).map(|(from, to)| Notes::Chromatic(from, to)),
        range().map(|(from, to)| Notes::White(from, to)),
        pitch.map(Notes::One),
    ))
    .parse(input)
}

/// `row = "row" *(1*WSP condition) *WSP ":" *(WSP / cell)`
fn row(input: Text<'_>) -> Parsed<'_, Statement> {
    let condition = alt((
        ratio.map(Condition::Length),
        preceded((tag("beat"), space1), number).map(|beat| Condition::Beat(beat.value)),
        preceded((tag("octave"), space1), octave).map(Condition::Octave),
        word_of(&ACCIDENTALS).map(Condition::Accidental),
    ));
    let located = consumed(condition).map(|(text, condition)| (condition, span_of(text)));
    let what = "`:`, or a condition such as `1/8`, `beat 2`, `sharp` or `octave 4`";
    let colon = delimited(space0, expect(char(':'), Expected::Value(what)), space0);
    (terminated(many0(preceded(space1, located)), colon), many0(terminated(cell, space0)))
        .map(|(conditions, cells)| Statement::Row(conditions, cells))
        .parse(input)
}

/// `cell = "_" / "\" ("_" / "\" / ";" / "s") / visible`
fn cell(input: Text<'_>) -> Parsed<'_, Option<char>> {
    let escaped = one_of("_\\;s").map(|escaped| Some(if escaped == 's' { ' ' } else { escaped }));
    let what = "`\\_`, `\\\\`, `\\;` or, for a space, `\\s`";
    let is_unfit = |c: char| c.is_whitespace() || is_invisible(c) || is_combining_mark(c);
    match bstr::decode_utf8(*input) {
        (None, 0) | (Some(';' | '_' | '\\'), _) => {
            let escape = preceded(char('\\'), expect(escaped, Expected::Value(what)));
            alt((value(None, char('_')), escape)).parse(input)
        }
        (Some(character), size) if !is_unfit(character) => {
            Ok((input.take_from(size), Some(character)))
        }
        _ => fail(input.at(), Expected::Cell),
    }
}

/// How a row writes `cell`.
pub fn written_cell(cell: Option<char>) -> String {
    match cell {
        None => "_".to_owned(),
        Some(' ') => "\\s".to_owned(),
        Some(special @ ('_' | '\\' | ';')) => format!("\\{special}"),
        Some(character) => character.to_string(),
    }
}

/// `ratio = 1*DIGIT ["/" 1*DIGIT]`
fn ratio(input: Text<'_>) -> Parsed<'_, Ratio> {
    (number, opt(preceded(char('/'), number)))
        .map(|(above, below)| (above.value, below.map_or(1, |below| below.value)))
        .parse(input)
}
