//! The grammar of `grammar/cell.abnf`: the time of day and its offset.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_while1};
use nom::character::complete::{alpha1, char, one_of};
use nom::combinator::{consumed, not, opt, recognize, success, verify};
use nom::multi::{count, many1_count};
use nom::sequence::{delimited, preceded, terminated};

use super::tokens::{Parsed, Stop, digits, filler, is_letter, spaces, spaces1};
use crate::dates::cell::ast::{Clock, Offset, Zone};
use crate::dates::cell::names;
use crate::source::Span;
use crate::source::parse::{Number, Text, span_of};

/// The abbreviations that the tz database uses today.
const KNOWN_ZONES: &str = "ACDT ACST ADT AEDT AEST AKDT AKST AST AWST BST CAT CDT CEST CET CST EAT EDT \
    EEST EET EST GMT HDT HKT HST IDT IST JST KST MDT MSK MST NDT NST NZDT NZST PDT PKT PST SAST SST \
    UTC WAT WEST WET WIB WIT WITA";

/// `joined-time = spaced-time / ";" time / ":" time`
///
/// After a colon it must have seconds, or `Feb 3 14:12:05` would be a day in 2014.
pub fn joined_time(input: Text<'_>) -> Parsed<'_, Clock> {
    let after_colon = preceded(char(':'), verify(time, |clock| clock.second.is_some()));
    alt((spaced_time, preceded(char(';'), time), after_colon)).parse(input)
}

/// `spaced-time = [","] 1*SP ["-" 1*SP / filler] time`
pub fn spaced_time(input: Text<'_>) -> Parsed<'_, Clock> {
    let word = alt(((char('-'), spaces1).map(drop), filler));
    preceded((opt(char(',')), spaces1, opt(word)), time).parse(input)
}

pub fn after_t<'a>(
    time: impl Parser<Text<'a>, Output = Clock, Error = Stop>,
) -> impl Parser<Text<'a>, Output = Clock, Error = Stop> {
    preceded(one_of("Tt"), time).map(|clock| Clock { follows_t: true, ..clock })
}

/// `time = (half *SP hour clock / hour (clock [clock-half] / meridiem)) [zone]`
pub fn time(input: Text<'_>) -> Parsed<'_, Clock> {
    let half = terminated(half_word, spaces).map(Some);
    let hour = || digits(1, 2);
    let forms = alt((
        (half, hour(), clock).map(|(meridiem, hour, clock)| (hour, clock, meridiem)),
        (hour(), clock, opt(alt((meridiem, half_letter)))),
        (hour(), success([None; 3]), meridiem.map(Some)),
    ));
    let all = consumed((forms, opt(zone)));
    all.map(|(text, ((hour, [minute, second, fraction], meridiem), zone))| Clock {
        span: span_of(text),
        follows_t: false,
        hour,
        minute,
        second,
        fraction,
        meridiem,
        zone,
        zone_name: None,
    })
    .parse(input)
}

/// What follows the hour: the minute, the second and its fraction.
fn clock(input: Text<'_>) -> Parsed<'_, [Option<Number>; 3]> {
    let with = |separator| {
        let two = move || preceded(char(separator), digits(2, 2));
        (two(), opt((two(), opt(fraction)))).map(|(minute, seconds)| {
            let (second, fraction) = seconds.unzip();
            [Some(minute), second, fraction.flatten()]
        })
    };
    let marked = |marks: [&'static str; 2]| delimited(spaces, digits(1, 2), alt(marks.map(tag)));
    let east_asian = preceded(
        alt(["時", "时", "시"].map(tag)),
        (marked(["分", "분"]), opt(marked(["秒", "초"]))),
    );
    let short = || preceded(char(':'), digits(1, 2));
    let with_colons = (short(), short(), opt(alt((fraction, preceded(char(':'), digits(3, 9))))));
    let with_colons =
        with_colons.map(|(minute, second, fraction)| [Some(minute), Some(second), fraction]);
    let french = preceded((spaces, char('h'), spaces), digits(2, 2))
        .map(|minute| [Some(minute), None, None]);
    alt((
        with_colons,
        with(':'),
        with('.'),
        french,
        east_asian.map(|(minute, second)| [Some(minute), second, None]),
    ))
    .parse(input)
}

/// `basic-time = (4DIGIT / 6DIGIT) [zone]`
pub fn basic_time(input: Text<'_>) -> Parsed<'_, Clock> {
    let two = || digits(2, 2);
    let all = consumed((two(), two().map(Some), opt(two()), opt(zone)));
    all.map(|(text, (hour, minute, second, zone))| Clock {
        span: span_of(text),
        hour,
        minute,
        second,
        zone,
        ..Clock::default()
    })
    .parse(input)
}

pub fn fraction(input: Text<'_>) -> Parsed<'_, Number> {
    preceded(one_of(".,"), digits(1, 18)).parse(input)
}

/// `meridiem = *SP ("a" / "p") ("m" / "." *SP "m" ["."])`
fn meridiem(input: Text<'_>) -> Parsed<'_, (u8, Span)> {
    let half = alt((one_of("aA").map(|_| 0), one_of("pP").map(|_| 12)));
    let m = || terminated(one_of("mM"), not(verify(alpha1, |word: &Text<'_>| !is_zone_name(word))));
    let rest = alt((m(), delimited((char('.'), spaces), m(), opt(char('.')))));
    let whole = consumed(terminated(half, rest));
    preceded(spaces, alt((whole.map(|(text, hours)| (hours, span_of(text))), half_word)))
        .parse(input)
}

/// `half-letter = %x61 / %x70`, as in a weather station's `2:30p`.
fn half_letter(input: Text<'_>) -> Parsed<'_, (u8, Span)> {
    let letter = consumed(alt((char('a').map(|_| 0), char('p').map(|_| 12))));
    let more = take_while1::<_, Text<'_>, Stop>(|byte| is_letter(byte) || byte.is_ascii_digit());
    let alone = terminated(letter, not(more));
    // Without it, this alternative says nothing of what the writer meant.
    alone
        .map(|(text, hours)| (hours, span_of(text)))
        .parse(input)
        .map_err(|_| nom::Err::Error(Stop::default()))
}

/// A word for a half of the day, in any language but English, and the hours that it adds. It may
/// have dots and spaces inside, as `π.μ.` has.
fn half_word(input: Text<'_>) -> Parsed<'_, (u8, Span)> {
    let letters = || take_while1::<_, Text<'_>, Stop>(is_letter);
    let of_parts = |more: usize| {
        let parts =
            recognize((letters(), count((alt((tag(". "), tag("."), tag(" "))), letters()), more)));
        let known = parts.map_opt(|text: Text<'_>| names::look_up_half(&text)?.meridiem);
        consumed(terminated(known, opt(char('.')))).map(|(text, hours)| (hours, span_of(text)))
    };
    // With no such word here, this alternative says nothing of what the writer meant.
    alt([2, 1, 0].map(of_parts)).parse(input).map_err(|_| nom::Err::Error(Stop::default()))
}

/// `zone-abbreviation = 2*4UPPER "T" / "MSK" / "WIB" / "WITA"`, with the spaces before it.
pub fn zone_abbreviation(input: Text<'_>) -> Parsed<'_, Span> {
    let is_name = |name: &Text<'_>| {
        let is_usual = (3..=5).contains(&name.len()) && name.ends_with(b"T");
        name.iter().all(u8::is_ascii_uppercase) && is_usual
            || [&b"MSK"[..], b"WIB", b"WITA"].contains(&&name[..])
    };
    recognize((spaces1, verify(alpha1, is_name))).map(span_of).parse(input)
}

/// What may follow the whole stamp of a cell. It gives the name of a zone, unless that only
/// repeats the offset that the cell `has_offset`.
pub fn zone_tail<'a>(
    has_offset: bool,
) -> impl Parser<Text<'a>, Output = Option<Span>, Error = Stop> {
    let place = || take_while1(|byte: u8| byte.is_ascii_alphabetic() || b"_-".contains(&byte));
    let region = move || (alpha1, many1_count((char('/'), place())));
    let region = recognize(alt((
        (spaces, char('['), region(), char(']')).map(drop),
        (spaces1, region()).map(drop),
    )));
    // What is dropped must surely be a zone.
    let known = || {
        verify(alpha1, |name: &Text<'_>| {
            KNOWN_ZONES.split(' ').any(|known| known.as_bytes() == &name[..])
        })
    };
    let repeat =
        preceded(spaces1, alt((known(), delimited(char('('), known(), char(')'))))).map(drop);
    alt((
        region.map(|name| Some(span_of(name))),
        verify(repeat, move |()| has_offset).map(|()| None),
        zone_abbreviation.map(Some),
    ))
}

fn is_zone_name(word: &[u8]) -> bool {
    [&b"z"[..], b"utc", b"gmt"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// `zone = *SP (("UTC" / "GMT") [(offset / short-offset) [zone-name]] / "Z" / offset)`
pub fn zone(input: Text<'_>) -> Parsed<'_, Zone> {
    let two = || digits(2, 2);
    let sign = || one_of("+-").map(|sign| sign == '-');
    let offset = || (sign(), two(), opt(preceded(opt(char(':')), two())));
    let short = (sign(), digits(1, 1), opt(preceded(char(':'), two())));
    // JavaScript adds the zone's name, which says no more than the offset.
    let zone_name = (spaces1, char('('), is_not(")"), char(')'));
    let utc = alt((tag_no_case("UTC"), tag_no_case("GMT"), tag_no_case("UT")));
    let zone = alt((
        preceded(utc, opt(terminated(alt((offset(), short)), opt(zone_name)))),
        one_of("Zz").map(|_| None),
        offset().map(Some),
    ));
    let located = consumed(terminated(zone, not(alpha1))).map(|(text, offset)| Zone {
        span: span_of(text),
        offset: offset.map(|(is_negative, hours, minutes)| Offset { is_negative, hours, minutes }),
    });
    preceded(spaces, located).parse(input)
}
