//! The grammar of `grammar/cell.abnf`: what stays as it is written around the dates of a cell.

use bstr::ByteSlice;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{consumed, eof, not, opt, recognize, verify};
use nom::multi::fold_many_m_n;
use nom::sequence::{preceded, terminated};

use super::DATES;
use super::time::fraction;
use super::tokens::{Parsed, digits, is_letter, name, spaces, spaces1};
use crate::dates::cell::ast::{Cell, Form, Pieces, UnreadClock};
use crate::dates::cell::characters::count_numbers;
use crate::source::Span;
use crate::source::parse::{Located, Text, span_of};

/// The longest word that leads or links two dates has so many bytes: `between`, or `между`.
const LONGEST_LINK_WORD: usize = 10;

/// `pieces = period / stamp [","] 1*SP unread-clock`
pub fn pieces(text: &[u8]) -> Option<Pieces> {
    let lead = opt((link_word, spaces1)).parse(Text::new(text)).map_or(0, |(rest, _)| rest.at());
    // Trying each end takes long, so a text that starts with no date is spared that.
    let has_date = |at: usize| DATES.iter().any(|form| form(Text::new(&text[at..])).is_ok());
    let period = has_date(lead).then(|| period(text, lead)).flatten();
    period.or_else(|| has_date(0).then(|| date_alone(text))?)
}

/// `period = [link-word 1*SP] stamp link stamp [")"]`
///
/// A stamp may run on into the next, as `- 03.04.20` is a time. So each end is tried, the last first.
fn period(text: &[u8], start: usize) -> Option<Pieces> {
    let end = text.strip_suffix(b")").unwrap_or(text).len();
    let may_end = |&at: &usize| text[at - 1] != b' ' && !text[at].is_ascii_alphanumeric();
    (start + 1..end).rev().filter(may_end).find_map(|at| {
        let first = Span::new(start, at);
        (count_numbers(&text[at..end]) >= 2).then_some(())?;
        let from = stamp(text, first)?;
        let (rest, ()) = link(Text::new(&text[at..end])).ok()?;
        let second = Span::new(at + rest.at(), end);
        let to = stamp(text, second)?;
        let has_word = start > 0 || text[at..second.start()].chars().any(char::is_alphabetic);
        let is_unsure = may_lack_half(&from, &to, has_word) || may_lack_half(&to, &from, has_word);
        (!is_unsure).then_some(Pieces::Period([first, second]))
    })
}

/// Whether the half of the day of `own` may be that of `other`, or be given by a word, as in
/// `6:00 evening`. A plain clock in `other` rules that out, as it would need such a word too.
fn may_lack_half(own: &Cell, other: &Cell, has_word: bool) -> bool {
    own.clock.is_some_and(|clock| clock.meridiem.is_none() && clock.hour.value <= 12)
        && other.clock.map_or(has_word, |clock| clock.meridiem.is_some())
}

/// The date before a clock that is not understood in full.
fn date_alone(text: &[u8]) -> Option<Pieces> {
    let is_tail = |&at: &usize| {
        let mut tail = (opt(char(',')), spaces1, unread_clock, eof);
        tail.parse(Text::new(&text[at..])).is_ok()
    };
    let ends = (1..text.len()).filter(|&at| b", ".contains(&text[at]));
    let mut dates = ends.filter(is_tail).map(|end| Span::new(0, end));
    dates.find(|&date| stamp(text, date).is_some_and(|cell| cell.clock.is_none())).map(Pieces::Date)
}

/// The date of three parts that fills `span`.
fn stamp(text: &[u8], span: Span) -> Option<Cell> {
    let text = Some(&text[span.range()]).filter(|own| count_numbers(own) >= 2)?;
    let cell = super::parse(text).ok()?;
    (matches!(cell.form, Form::Parts { .. }) && cell.span.len() == text.len()).then_some(cell)
}

/// `link = 1*6(1*SP / mark / link-word)`
fn link(input: Text<'_>) -> Parsed<'_, ()> {
    let part = alt((spaces1.map(drop), one_of("-~/.,;>(").map(drop), link_word));
    fold_many_m_n(1, 6, part, || (), |(), ()| ()).parse(input)
}

/// Any short word but a month. A weekday stays too, as `to` is also the Finnish Thursday.
fn link_word(input: Text<'_>) -> Parsed<'_, ()> {
    let month = name(|word| !word.months.is_empty() && !word.is_roman);
    let word = verify(take_while1(is_letter), |word: &Text<'_>| word.len() <= LONGEST_LINK_WORD);
    (not(month), word).map(drop).parse(input)
}

/// `unread-clock = [words *SP] loose-clock [*SP words] [*SP "-" *SP (loose-clock / 1*2DIGIT) [*SP words]]`
pub fn unread_clock(input: Text<'_>) -> Parsed<'_, UnreadClock> {
    let after = || opt(preceded(spaces, words));
    let until =
        opt((spaces, char('-'), spaces, alt((loose_clock, digits(1, 2).map(drop))), after()));
    let all = (opt(terminated(words, spaces)), loose_clock, after(), until);
    all.map(|(before, (), after, _)| UnreadClock { before, after }).parse(input)
}

/// `loose-clock = 1*2DIGIT (1*2((":" / ".") 2DIGIT) [fraction] / *SP ("am" / "pm"))`
fn loose_clock(input: Text<'_>) -> Parsed<'_, ()> {
    let parts = fold_many_m_n(1, 2, (one_of(":."), digits(2, 2)), || (), |(), _| ());
    let half = (spaces, alt(["am", "pm"].map(tag_no_case)));
    (digits(1, 2), alt(((parts, opt(fraction)).map(drop), half.map(drop)))).map(drop).parse(input)
}

/// `words = word *2(SP word)`, `word = letter *(letter / "." / "'")`
fn words(input: Text<'_>) -> Parsed<'_, Span> {
    let word = || {
        let letters = take_while(|byte| is_letter(byte) || b".'".contains(&byte));
        verify(recognize(letters), |word: &Text<'_>| word.first().copied().is_some_and(is_letter))
    };
    let more = fold_many_m_n(0, 2, (char(' '), word()), || (), |(), _| ());
    consumed((word(), more)).map(|(text, _)| span_of(text)).parse(input)
}
