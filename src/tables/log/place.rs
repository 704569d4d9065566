//! Where in its line a stamp starts: the rule `lead` of `grammar/log.abnf`.

use std::ops::Range;

use bstr::ByteSlice;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while, take_while1};
use nom::character::complete::{char, satisfy};
use nom::combinator::{opt, peek};
use nom::multi::{fold_many_m_n, many0_count};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use crate::dates::cell::LONGEST;

type Parsed<'a> = IResult<&'a [u8], (), ()>;

/// A stamp is looked for this far into a line.
pub const REACH: usize = 512;

/// In rising order of how much they assume about a line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// After these marks, or none, at the start of the line.
    Start(Vec<u8>),
    /// After a cue such as `[` or `time=`, when it has stood in the line this often before.
    After(Vec<u8>, usize),
    /// After this many words.
    Words(usize),
    /// After this many characters, of which the last is a space.
    Column(usize),
    /// At the first word that reaches into these characters: a column of an aligned table.
    Under(usize, usize),
}

impl Place {
    /// Where a stamp would start in `line`.
    #[inline]
    pub fn in_line(&self, line: &[u8]) -> Option<usize> {
        let line = &line[..line.len().min(REACH)];
        let (rest, ()) = match self {
            Self::Start(marks) => at_start(line, marks),
            Self::After(cue, earlier) => after_cue(line, cue, *earlier),
            Self::Words(count) => after_words(line, *count),
            Self::Column(count) => in_column(line, *count),
            Self::Under(start, end) => return under(line, *start..*end),
        }
        .ok()?;
        Some(line.len() - rest.len())
    }

    /// How far into `rest`, which starts here, a stamp may reach.
    #[inline]
    pub fn reach(&self, rest: &[u8]) -> usize {
        if let Self::Under(..) = self { field(rest) } else { rest.len() }
    }

    /// Whether both are columns of an aligned table that share a character.
    pub fn overlaps(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Under(a, b), Self::Under(c, d)) if a < d && c < b)
    }

    /// Each way to describe the offset `at` of `line`.
    pub fn all_of(line: &[u8], at: usize) -> Vec<Self> {
        let before = visible_end(&line[..at]);
        let marks = visible_start(before);
        let start = Self::Start(marks.trim_ascii_start().to_vec());
        let is_mark = |byte: &u8| byte.is_ascii_punctuation() || *byte == b' ';
        // Such a line says nothing for the brackets that other lines have in their middle.
        if marks.iter().all(is_mark) && start.in_line(line) == Some(at) {
            // The `-` of `- 25/03/2021` may stand for a field that other lines fill with a word.
            let words = (marks.ends_with(b" ") && !marks.starts_with(b" ")).then(|| words(before));
            let words = words.filter(|words| words.in_line(line) == Some(at));
            return [start].into_iter().chain(words).collect();
        }
        let opening = before.trim_ascii_end();
        let stem = opening.len() - opening.iter().rev().take_while(|b| is_mark(b)).count();
        let word = opening[..stem].iter().rev().take_while(|b| b.is_ascii_alphabetic()).count();
        let after = |from: usize| {
            let text = opening.get(from..).filter(|_| stem < opening.len())?;
            let count = (0..opening.len()).filter(|&end| opening[..end].ends_with(text)).count();
            Some(Self::After(text.to_vec(), count))
        };
        let last = |count| opening.len().saturating_sub(count).max(stem);
        let mut all: Vec<_> =
            [last(1), last(2), stem - word].into_iter().filter_map(after).collect();
        all.push(words(before));
        all.extend(before.ends_with(b"  ").then(|| Self::Column(before.chars().count())));
        all.dedup();
        all.retain(|place| place.in_line(line) == Some(at));
        all
    }
}

fn words(before: &[u8]) -> Place {
    Place::Words(before.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).count())
}

/// `at-start = *invisible marks *invisible [SP]`, where the space pads a day of one digit.
#[inline]
fn at_start<'a>(line: &'a [u8], marks: &[u8]) -> Parsed<'a> {
    let one_digit = (satisfy(|c| matches!(c, '1'..='9')), satisfy(|c| !c.is_ascii_digit()));
    let padding = terminated(char(' '), peek(one_digit));
    (invisible, tag(marks), invisible, opt(padding)).map(drop).parse(line)
}

/// `after-cue = *any cue *blank *invisible`, where the cue stands `earlier` times in `*any`.
#[inline]
fn after_cue<'a>(line: &'a [u8], cue: &[u8], earlier: usize) -> Parsed<'a> {
    // nom's `take_until` looks for the first byte, which is often a space. The last is a mark.
    let past_cue = |line: &'a [u8]| {
        let ends = cue.last().into_iter().flat_map(|&last| memchr::memchr_iter(last, line));
        let mut ends = ends.map(|at| at + 1).filter(|&end| line[..end].ends_with(cue));
        ends.nth(earlier).map(|end| (&line[end..], ())).ok_or(nom::Err::Error(()))
    };
    (past_cue, take_while(is_blank), invisible).map(drop).parse(line)
}

/// `after-words = *blank *(word 1*blank) *invisible`
#[inline]
fn after_words(line: &[u8], count: usize) -> Parsed<'_> {
    let word = (take_till1(is_blank), take_while1(is_blank));
    let words = fold_many_m_n(count, count, word, || (), |(), _| ());
    (take_while(is_blank), words, invisible).map(drop).parse(line)
}

/// `in-column = *any SP`, with `count` characters in all.
fn in_column(line: &[u8], count: usize) -> Parsed<'_> {
    let at =
        line.char_indices().nth(count).map(|(at, ..)| at).filter(|&at| line[..at].ends_with(b" "));
    at.map(|at| (&line[at..], ())).ok_or(nom::Err::Error(()))
}

fn under(line: &[u8], characters: Range<usize>) -> Option<usize> {
    let mut own = line.char_indices().take(characters.end).skip(characters.start);
    let (at, ..) = own.find(|&(at, ..)| !is_blank(line[at]))?;
    Some(line[..at].iter().rposition(|&byte| is_blank(byte)).map_or(0, |blank| blank + 1))
}

/// The length of the field at the start of `text`, in an aligned table. Two spaces end it, but for
/// those of `Apr  3` and of `2:30  PM`.
pub fn field(text: &[u8]) -> usize {
    let first_digit = text.iter().take(LONGEST).position(u8::is_ascii_digit).unwrap_or(0);
    let is_before_half = |gap: usize| {
        let word = text[gap..].trim_ascii_start().split(|&byte| is_blank(byte)).next();
        word.is_some_and(|word| {
            word.eq_ignore_ascii_case(b"am") || word.eq_ignore_ascii_case(b"pm")
        })
    };
    let mut gaps = text[first_digit..].find_iter("  ").map(|gap| first_digit + gap);
    gaps.find(|&gap| !is_before_half(gap)).unwrap_or(text.len())
}

fn is_blank(byte: u8) -> bool {
    byte.is_ascii_whitespace()
}

/// Direction marks, which chat programs put around stamps, and the byte-order mark of joined files.
const DIRECTION_MARKS: [&str; 6] =
    ["\u{200E}", "\u{200F}", "\u{202A}", "\u{202B}", "\u{202C}", "\u{FEFF}"];

/// `*invisible`
#[inline]
fn invisible(input: &[u8]) -> Parsed<'_> {
    if matches!(input.first(), Some(b' '..=b'~')) {
        return Ok((input, ()));
    }
    let colour = (tag("\x1B["), take_while(|b: u8| b.is_ascii_digit() || b == b';'), char('m'));
    let mark = alt(DIRECTION_MARKS.map(tag));
    many0_count(alt((colour.map(drop), mark.map(drop)))).map(drop).parse(input)
}

fn visible_start(text: &[u8]) -> &[u8] {
    invisible(text).map_or(text, |(rest, ())| rest)
}

/// `text` without what is invisible at its end.
pub fn visible_end(text: &[u8]) -> &[u8] {
    let starts = text.iter().enumerate().filter(|(_, byte)| matches!(byte, 0x1B | 0xE2 | 0xEF));
    let end = starts.map(|(at, _)| at).find(|&at| visible_start(&text[at..]).is_empty());
    &text[..end.unwrap_or(text.len())]
}
