//! The grammar of `grammar/cell.abnf`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag_no_case, take_while, take_while_m_n, take_while1};
use nom::character::complete::{alpha1, char, one_of};
use nom::combinator::{consumed, eof, opt, verify};
use nom::sequence::{delimited, preceded, terminated};

use super::ast::{Cell, Clock, Form, Part, Word, Zone};
use super::words;
use crate::dates::syntax::SEPARATORS;
use crate::source::Line;
use crate::source::parse::{Fault, Located, Number, Text, number, parse_line, span_of};

/// A cell that does not parse is explained as a whole, so no fault has a kind.
type Parsed<'a, O> = crate::source::parse::Parsed<'a, O, ()>;

/// `cell = *SP (dated / serial / bare) *SP`
pub fn parse(text: &[u8]) -> Option<Cell> {
    let whole = |cell| terminated(cell, (spaces, eof));
    let forms = [dated, serial, bare].map(whole);
    parse_line(Line::only(text), preceded(spaces, alt(forms))).ok()
}

/// A text that is a `time` and nothing else.
pub fn parse_time(text: &[u8]) -> Option<Clock> {
    parse_line(Line::only(text), terminated(time, eof)).ok()
}

/// `dated = [weekday] (to-digit digit-end / to-word word-end)`
fn dated(input: Text<'_>) -> Parsed<'_, Cell> {
    let weekday = terminated(name(words::weekday), (opt(char('.')), opt(char(',')), spaces1));
    let (input, (weekday, (parts, separator))) =
        (opt(weekday), alt((numeric, named))).parse(input)?;
    let (input, clock) = match parts[2] {
        Part::Number(_) => digit_end(input)?,
        _ => preceded(opt(char('.')), opt(spaced_time)).parse(input)?,
    };
    Ok((input, Cell { weekday, form: Form::Parts { parts, separator }, clock }))
}

/// `numeric = number SEP number SEP number`
fn numeric(input: Text<'_>) -> Parsed<'_, ([Part; 3], u8)> {
    let separator = || alt((delimited(spaces, one_of(SEPARATORS), spaces), spaces1.map(|_| ' ')));
    let (input, (first, used, second)) = (number, separator(), number).parse(input)?;
    let (input, third) =
        preceded(verify(separator(), |&again| again == used), number).parse(input)?;
    Ok((input, ([first, second, third].map(Part::Number), used as u8)))
}

/// Three parts of which one is a month's name. Digits and letters need no gap between them.
fn named(input: Text<'_>) -> Parsed<'_, ([Part; 3], u8)> {
    let month = || name(words::month).map(Part::Month);
    let first = (month(), opt(gap), day, gap.map(Some), day);
    let second = (day, opt(gap), month(), opt(gap), day);
    let third = (day, gap.map(Some), day, opt(gap), month());
    let (input, (a, separator, b, _, c)) = alt((first, second, third)).parse(input)?;
    Ok((input, ([a, b, c], separator.unwrap_or(0))))
}

/// `day = number [ordinal]`
fn day(input: Text<'_>) -> Parsed<'_, Part> {
    let ordinal = (opt(char('-')), keyword(&["st", "nd", "rd", "th", "er", "o", "go"]));
    let (input, (number, ordinal)) = (number, opt(ordinal)).parse(input)?;
    Ok((input, if ordinal.is_some() { Part::Ordinal(number) } else { Part::Number(number) }))
}

/// `gap = 1*(SP / separator) [filler 1*SP]`, as its first character.
fn gap(input: Text<'_>) -> Parsed<'_, u8> {
    let filler = (keyword(&["of", "de", "del"]), spaces1);
    terminated(is_a(" -/\\.,").map(|gap: Text<'_>| gap[0]), opt(filler)).parse(input)
}

/// `digit-end = [suffix] [spaced-time] / "T" time`
fn digit_end(input: Text<'_>) -> Parsed<'_, Option<Clock>> {
    let polish_year = preceded((spaces, keyword(&["r", "roku"])), opt(char('.')));
    let suffix = alt((polish_year, opt(char('.'))));
    alt((after_t(time).map(Some), preceded(suffix, opt(spaced_time)))).parse(input)
}

/// `serial = number ("." / ",") fraction`
fn serial(input: Text<'_>) -> Parsed<'_, Cell> {
    let (input, (digits, fraction)) = (number, fraction.map(Some)).parse(input)?;
    Ok((input, Cell { weekday: None, form: Form::Digits { digits, fraction }, clock: None }))
}

/// `bare = number [spaced-time / "T" (time / 6DIGIT [zone])]`
fn bare(input: Text<'_>) -> Parsed<'_, Cell> {
    let two = || digits(2, 2);
    let basic = (two(), two(), two(), opt(zone)).map(|(hour, minute, second, zone)| Clock {
        hour,
        minute: Some(minute),
        second: Some(second),
        zone,
        ..Clock::default()
    });
    let clock = alt((spaced_time, after_t(alt((time, basic)))));
    let (input, (digits, clock)) = (number, opt(clock)).parse(input)?;
    Ok((input, Cell { weekday: None, form: Form::Digits { digits, fraction: None }, clock }))
}

fn after_t<'a>(
    time: impl Parser<Text<'a>, Output = Clock, Error = Fault<()>>,
) -> impl Parser<Text<'a>, Output = Clock, Error = Fault<()>> {
    preceded(one_of("Tt"), time).map(|clock| Clock { follows_t: true, ..clock })
}

/// `spaced-time = [","] 1*SP ["at" 1*SP] time`
fn spaced_time(input: Text<'_>) -> Parsed<'_, Clock> {
    preceded((opt(char(',')), spaces1, opt((keyword(&["at"]), spaces1))), time).parse(input)
}

/// `time = 1*2DIGIT (clock [*SP meridiem] / *SP meridiem) [zone]`
fn time(input: Text<'_>) -> Parsed<'_, Clock> {
    let sixtieths = || preceded(char(':'), digits(2, 2));
    let clock = opt((sixtieths(), opt((sixtieths(), opt(fraction)))));
    let all = (digits(1, 2), clock, opt(meridiem), opt(zone));
    let located = all.map(|(hour, clock, meridiem, zone)| {
        let (minute, seconds) = clock.unzip();
        let (second, fraction) = seconds.flatten().unzip();
        Clock {
            follows_t: false,
            hour,
            minute,
            second,
            fraction: fraction.flatten(),
            meridiem,
            zone,
        }
    });
    verify(located, |clock| clock.minute.is_some() || clock.meridiem.is_some()).parse(input)
}

fn fraction(input: Text<'_>) -> Parsed<'_, Number> {
    preceded(one_of(".,"), digits(1, 18)).parse(input)
}

fn meridiem(input: Text<'_>) -> Parsed<'_, Word> {
    let half = alt((one_of("aA").map(|_| 0), one_of("pP").map(|_| 12)));
    let whole = consumed(terminated(half, alt((tag_no_case("m"), tag_no_case(".m.")))));
    preceded(spaces, whole).map(|(text, value)| word_at(text, value)).parse(input)
}

/// `zone = *SP (("UTC" / "GMT") [offset] / "Z" / offset)`
fn zone(input: Text<'_>) -> Parsed<'_, (Zone, crate::source::Span)> {
    let two = || digits(2, 2).map(|number| number.value as u8);
    let offset = || {
        let all = (one_of("+-"), two(), opt(preceded(opt(char(':')), two())));
        all.map(|(sign, hours, minutes)| Zone::Offset { sign, hours, minutes })
    };
    let utc = preceded(alt((tag_no_case("UTC"), tag_no_case("GMT"))), opt(offset()));
    let zone = alt((
        utc.map(|offset| offset.unwrap_or(Zone::Utc)),
        one_of("Zz").map(|_| Zone::Utc),
        offset(),
    ));
    preceded(spaces, consumed(zone)).map(|(text, zone)| (zone, span_of(text))).parse(input)
}

fn digits<'a>(
    fewest: usize,
    most: usize,
) -> impl Parser<Text<'a>, Output = Number, Error = Fault<()>> {
    let digits = take_while_m_n(fewest, most, |byte: u8| byte.is_ascii_digit());
    digits.map(|digits: Text<'_>| Number::from_digits(&digits, digits.at()))
}

/// A whole word that `look_up` knows.
fn name<'a>(
    look_up: fn(&[u8]) -> Option<i8>,
) -> impl Parser<Text<'a>, Output = Word, Error = Fault<()>> {
    alpha1.map_opt(move |word: Text<'_>| Some(word_at(word, look_up(&word)?)))
}

fn word_at(text: Text<'_>, value: i8) -> Word {
    Word { value, is_capitalised: text[0].is_ascii_uppercase(), span: span_of(text) }
}

/// A whole word that is one of `words`.
fn keyword<'a>(words: &[&str]) -> impl Parser<Text<'a>, Output = Text<'a>, Error = Fault<()>> {
    verify(alpha1, |word: &Text<'_>| {
        words.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
    })
}

fn spaces(input: Text<'_>) -> Parsed<'_, Text<'_>> {
    take_while(|byte| byte == b' ').parse(input)
}

fn spaces1(input: Text<'_>) -> Parsed<'_, Text<'_>> {
    take_while1(|byte| byte == b' ').parse(input)
}
