//! Recognises a log, a chat export or an aligned table by its content.

use std::ops::Range;

use super::aligned;
use super::follower::Follower;
use super::place::Place;
use super::stamp::{Finder, Precision};
use super::style::Style;
use super::times::lines;
use super::times::partial_stamp;
use crate::dates::cell::Look;
use crate::dates::infer::GivenFormat;
use crate::report::shorten;
use crate::tables::container::Chunk;

/// Lines among which the first stamps are looked for, and how many of those decide.
const MOST_LINES: usize = 200;
const MOST_STAMPS: usize = 5;

const DELIMITERS: &[u8] = b",;\t|";

/// Whether a delimiter stands within the stamps, so that as CSV only half of each would be a cell.
pub fn has_split_stamps(head: Chunk<'_>) -> bool {
    let finder = Finder { encoding: head.encoding, format: None, edge: None };
    let mut split: Vec<Range<usize>> = Vec::new();
    for line in lines(head.bytes).take(MOST_LINES) {
        let bytes = &head.bytes[line.clone()];
        let stamp = may_split_time(bytes).then(|| finder.at_start(&head.raw[line.clone()]));
        let Some(stamp) = stamp.flatten().filter(|stamp| stamp.precision > Precision::Day) else {
            continue;
        };
        let (text, rest) = bytes.split_at(stamp.length);
        let message = rest.split(|byte| b",;\t".contains(byte)).next().unwrap_or_default();
        let words = message.split(u8::is_ascii_whitespace).filter(|word| has_letter(word)).count();
        let is_parted = matches!(stamp.follower, Follower::Separator(_));
        let has_fraction = text.iter().rev().take_while(|byte| byte.is_ascii_digit()).count() >= 3;
        // Other words may be a field, as in `14:30:05,123 Main St`. As CSV, a log loses nothing.
        let has_level = matches!(
            message.trim_ascii_start(),
            [b'[', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'A'..=b'Z', b'A'..=b'Z', ..]
        );
        let has_date_field = rest
            .split(|byte| DELIMITERS.contains(byte))
            .skip(1)
            .any(|field| Look::of(field.trim_ascii()) == Look::Date);
        let is_message = words > 0 && (is_parted || has_fraction && has_level && !has_date_field);
        if is_message && text.iter().any(|byte| DELIMITERS.contains(byte)) {
            split.push(line.start..line.start + stamp.length);
        } else if matches!(stamp.follower, Follower::Separator(',' | ';') | Follower::Joint(',')) {
            break;
        }
        if split.len() == MOST_STAMPS {
            break;
        }
    }
    split.first().is_some_and(|first| !has_header(head, first.start))
}

/// A cheap test, which nearly every row of a real table fails.
fn may_split_time(line: &[u8]) -> bool {
    let start = &line[..line.len().min(40)];
    memchr::memchr2_iter(b',', b';', start).any(|at| match &line[at + 1..] {
        [b'0'..=b'9', b':', ..] | [b'0'..=b'9', b'0'..=b'9', b':', ..] => line[at] == b';',
        [b' ' | 0x80..=0xFF, ..] => true,
        _ => matches!(line[..at], [.., b':' | b'.', _, _, b':' | b'.', _, _]),
    })
}

fn has_letter(text: &[u8]) -> bool {
    text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
}

/// Whether a line before `first` has no digit at its start, and as many fields as most rows after.
fn has_header(head: Chunk<'_>, first: usize) -> bool {
    let fields = |line: &[u8]| {
        let unquoted = line.split(|&byte| byte == b'"').step_by(2).flatten();
        unquoted.filter(|byte| b",;".contains(byte)).count() + 1
    };
    let (above, below) = head.bytes.split_at(first);
    let rows = lines(below).take(MOST_LINES).map(|line| &below[line]);
    let widths: Vec<_> = rows.filter(|row| row[0].is_ascii_digit()).map(fields).collect();
    lines(above).map(|line| &above[line]).filter(|line| !line[0].is_ascii_digit()).any(|line| {
        let width = fields(line);
        4 * widths.iter().filter(|&&own| own == width).count() >= 3 * widths.len()
    })
}

/// Whether a file that is no sure table has stamps in running text, or dates that spaces align.
pub fn has_stamps(head: Chunk<'_>, format: Option<&GivenFormat>) -> bool {
    let finder = Finder { encoding: head.encoding, format, edge: None };
    let Some(style) = Style::detect(head, finder, None) else {
        return partial_stamp(head).is_some();
    };
    // Prose and programs have a date here and there.
    let least = match (style.precision, &style.places[0]) {
        (Precision::Day, Place::Start(_)) => 0.2,
        (Precision::Day, _) => 0.6,
        _ => 0.03,
    };
    is_in_running_text(head, &style)
        && (style.share >= least || !aligned::columns(head, finder).is_empty())
}

/// Advice for a file that has no date column as CSV, but has stamps.
pub fn advice(head: Chunk<'_>, format: Option<&GivenFormat>) -> Option<String> {
    let finder = Finder { encoding: head.encoding, format, edge: None };
    let first = match Style::detect(head, finder, None) {
        Some(style) => is_in_running_text(head, &style).then_some(style.first)?,
        None => partial_stamp(head)?,
    };
    let stamp = shorten(&*head.encoding.decode_without_bom_handling(&head.raw[first]).0);
    Some(format!(
        "if this is a log or a chat export, with stamps such as `{stamp}`, say --input text"
    ))
}

/// Whether the first stamp is no field of its own.
fn is_in_running_text(head: Chunk<'_>, style: &Style) -> bool {
    let after = head.bytes.get(style.first.end);
    let before = head.bytes[..style.first.start].last();
    let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| b",;\t|\"\r\n".contains(byte));
    // Quotes alone do not make a cell, as `time="…"` shows.
    let has_key = matches!(head.bytes[..style.first.start], [.., last, b'=', b'"'] if last.is_ascii_alphanumeric());
    has_key || !is_edge(before) || !is_edge(after)
}
