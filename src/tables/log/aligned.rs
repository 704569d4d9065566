//! The date columns of a table that spaces align.

use std::ops::Range;

use bstr::ByteSlice;

use super::place::{Place, field};
use super::stamp::{Certainty, Finder};
use super::times::lines;
use crate::tables::container::Chunk;

/// The search ends after this many lines, or after this many that have a date.
const MOST_LINES: usize = 1000;
const MOST_DATED_LINES: usize = 200;

/// A date in a line.
struct Placed {
    characters: Range<usize>,
    /// Whether it starts the line, follows two blanks, or stands beside another date.
    is_set_off: bool,
}

/// The header and the place of each column of dates. There are none unless a header or a second
/// column shows the text to be a table.
pub fn columns(head: Chunk<'_>, finder: Finder<'_>) -> Vec<(String, Place)> {
    let (mut all, mut above, mut dated) = (Vec::<Placed>::new(), Vec::new(), 0);
    for line in lines(head.bytes).take(MOST_LINES) {
        let bytes = &head.bytes[line.clone()];
        let found = dates(finder, bytes, &head.raw[line.clone()]);
        dated += usize::from(!found.is_empty());
        match dated {
            0 => above.push(line),
            MOST_DATED_LINES => break,
            _ => {}
        }
        let characters = |at: usize| bytes[..at].chars().count();
        all.extend(found.iter().map(|own| {
            Placed {
                characters: characters(own.start)..characters(own.end),
                is_set_off: own.start == 0
                    || bytes[..own.start].ends_with(b"  ")
                    || found
                        .iter()
                        .any(|other| other.end + 1 == own.start || own.end + 1 == other.start),
            }
        }));
    }
    all.sort_by_key(|date| date.characters.start);
    let shares_edge = |own: &&Placed| {
        let is_level = |other: &&Placed| {
            other.characters.start == own.characters.start
                || other.characters.end == own.characters.end
        };
        all.iter().filter(is_level).count() >= dated.min(2)
    };
    let (mut ranges, mut level) = (Vec::<(Range<usize>, bool)>::new(), 0);
    for Placed { characters, is_set_off } in all.iter().filter(shares_edge) {
        level += 1;
        match ranges.last_mut().filter(|(last, _)| characters.start < last.end) {
            Some((last, is_any)) => {
                (last.end, *is_any) = (last.end.max(characters.end), *is_any || *is_set_off)
            }
            None => ranges.push((characters.clone(), *is_set_off)),
        }
    }
    let names = names(head, &above, &ranges).filter(|_| 2 * level > all.len());
    if names.is_none() {
        ranges.retain(|(_, is_set_off)| *is_set_off);
        if ranges.len() < 2 || 5 * level < 4 * all.len() {
            return Vec::new();
        }
    }
    let names = names.into_iter().flatten().chain(std::iter::repeat(String::new()));
    names
        .zip(ranges)
        .map(|(name, (range, _))| (name, Place::Under(range.start, range.end)))
        .collect()
}

/// The header of each range, if the last line `above` the dates is a header with one for all.
fn names(
    head: Chunk<'_>,
    above: &[Range<usize>],
    ranges: &[(Range<usize>, bool)],
) -> Option<Vec<String>> {
    let is_rule = |line: &&Range<usize>| {
        head.bytes[(*line).clone()].iter().all(|byte| b"-=_+ ".contains(byte))
    };
    let header = above.iter().rev().find(|line| !is_rule(line))?;
    let text = head.encoding.decode_without_bom_handling(&head.raw[header.clone()]).0;
    (text.trim().contains("  ") || is_rule(&above.last()?)).then_some(())?;
    let name = |(range, _): &(Range<usize>, bool)| {
        let (mut start, mut words) = (0, Vec::new());
        for word in text.split(' ') {
            let end = start + word.chars().count();
            words.extend((start < range.end && range.start < end && start < end).then_some(word));
            start = end + 1;
        }
        Some(words.join(" ")).filter(|name| name.contains(char::is_alphabetic))
    };
    ranges.iter().map(name).collect()
}

/// The dates of a line that have blanks or its ends around them.
pub fn dates(finder: Finder<'_>, bytes: &[u8], raw: &[u8]) -> Vec<Range<usize>> {
    let is_blank = |at: usize| bytes.get(at).is_none_or(u8::is_ascii_whitespace);
    let mut all = Vec::<Range<usize>>::new();
    for at in (0..bytes.len().min(super::place::REACH))
        .filter(|&at| !is_blank(at) && is_blank(at.wrapping_sub(1)))
    {
        if all.last().is_some_and(|last| at < last.end) {
            continue;
        }
        let stamp = finder.at_start(&raw[at..at + field(&bytes[at..])]);
        let stamp = stamp
            .filter(|stamp| stamp.certainty > Certainty::Numbers && is_blank(at + stamp.length));
        all.extend(stamp.map(|stamp| at..at + stamp.length));
    }
    all
}
