//! Learns from a file's first lines where its stamps stand, and what they are like.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::follower::Follower;
use super::place::Place;
use super::stamp::{Certainty, Edge, Ending, Finder, Precision, Stamp};
use super::times::has_time;
use super::times::lines;
use super::typo::Outline;
use crate::tables::container::Chunk;

/// The search ends after this many lines with a digit, or with a date.
const MOST_LINES: usize = 5000;
const MOST_DATED_LINES: usize = 200;

const MOST_OUTLINES: usize = 12;

/// A date with a time is this much likelier to be a stamp than one without.
const WEIGHT_OF_TIME: usize = 4;

/// What the stamps of a file have in common.
pub struct Style {
    /// Each describes every stamp of the first lines. A later line may fit only one.
    pub places: Vec<Place>,
    pub edge: Edge,
    pub precision: Precision,
    pub outlines: Vec<Outline>,
    /// The first stamp, in the head.
    pub first: Range<usize>,
    /// The part of the first lines with a digit that have a stamp.
    pub share: f64,
    /// Whether the stamps have times that stay as they are written.
    pub leaves_times: bool,
}

/// The first date of a line.
struct FirstDate {
    at: usize,
    places: Vec<Place>,
    stamp: Stamp,
    is_in_first_line: bool,
    follows_time: bool,
    /// Whether it is likelier a version or a file's name, as stack traces are full of.
    is_weak: bool,
}

impl FirstDate {
    fn weight(&self) -> usize {
        match self.stamp.precision {
            // All the weak ones together weigh less than one other.
            _ if self.is_weak => 1,
            Precision::Day => MOST_DATED_LINES + 1,
            _ => (MOST_DATED_LINES + 1) * WEIGHT_OF_TIME,
        }
    }
}

impl Style {
    /// `None` if the lines of `head` have no stamps. Without a `place`, it is the commonest.
    pub fn detect(head: Chunk<'_>, finder: Finder<'_>, place: Option<&Place>) -> Option<Self> {
        let (first_dates, lines) = first_dates(head, finder, place);
        let (places, mut found) = match place {
            Some(place) => {
                first_dates.first().map(|_| (vec![place.clone()], first_dates.iter().collect()))
            }
            None => commonest_place(&first_dates, lines),
        }?;
        if finder.edge.is_none()
            && let Some(ending) = earlier_ending(head, &found)
        {
            let edge = Some(Edge { ending, follower: Follower::Other });
            let style = Self::detect(head, Finder { edge, ..finder }, place)?;
            return Some(Self { leaves_times: ending == Ending::Suffix, ..style });
        }
        let has_time = commonest(&found, |stamp| stamp.precision > Precision::Day);
        found.retain(|one| (one.stamp.precision > Precision::Day) == has_time);
        let follower = commonest(&found, |stamp| stamp.follower);
        found.retain(|one| one.stamp.follower.fits(follower));
        let extent = |one: &FirstDate| one.at..one.at + one.stamp.length;
        let mut outlines = Vec::new();
        for outline in found.iter().map(|one| Outline::of(&head.bytes[extent(one)])) {
            if outlines.len() < MOST_OUTLINES && !outlines.contains(&outline) {
                outlines.push(outline);
            }
        }
        Some(Self {
            places,
            edge: Edge { ending: commonest(&found, |stamp| stamp.ending), follower },
            precision: commonest(&found, |stamp| stamp.precision),
            outlines,
            first: extent(found[0]),
            share: found.len() as f64 / lines as f64,
            leaves_times: false,
        })
    }
}

/// Where all stamps must end, if the lines do not bear out all that the grammar took.
fn earlier_ending(head: Chunk<'_>, found: &[&FirstDate]) -> Option<Ending> {
    let rest = |one: &FirstDate| &head.bytes[one.at + one.stamp.length..];
    let has_halves =
        2 * found.iter().filter(|one| one.stamp.foreign_half.is_some()).count() >= found.len();
    if has_halves && found.iter().any(|one| one.stamp.has_late_hour) {
        return Some(Ending::Fraction);
    }
    // `6:02 da tarde` must not become six in the morning, so such a file keeps its times.
    let unknown = found.iter().filter(|one| one.stamp.has_unknown_half).count();
    // `14:30:06:47` may have milliseconds, and a `PM` after them.
    let is_cut = |one: &&FirstDate| {
        matches!(rest(one), [b':', b'0'..=b'9', ..]) && one.stamp.precision == Precision::Second
    };
    // A `Pm`, an hour above 12 or a mark after the word would show what `Am` is.
    let is_unsure = |one: &&FirstDate| {
        let Stamp { may_be_german, has_late_hour, follower, .. } = one.stamp;
        may_be_german && !has_late_hour && !matches!(follower, Follower::Separator(_))
    };
    if has_halves && !are_sure_halves(found)
        || found.iter().all(is_unsure)
        || 10 * unknown >= found.len()
        || have_two_marks(found, rest)
        || have_halves_further_on(found, rest)
        || found.iter().any(is_cut)
    {
        return Some(Ending::Suffix);
    }
    // A number after the time is an offset or a fraction only if every line bears that out.
    let ending = commonest(found, |stamp| stamp.ending);
    let is_refuting = |one: &&FirstDate| match (ending, rest(one)) {
        (Ending::Zone, [b' ', b'+' | b'-', digit, ..]) | (Ending::Fraction, [b',', digit, ..]) => {
            digit.is_ascii_digit()
        }
        _ => false,
    };
    found.iter().copied().find(is_refuting).map(|one| one.stamp.ending)
}

/// `de` is the morning in Hungarian, but also starts `de la tarde`, and `FM` may start a message. So
/// both halves must show, in one language, and a word in ASCII must be set off from what follows.
fn are_sure_halves(found: &[&FirstDate]) -> bool {
    let words = || found.iter().filter_map(|one| one.stamp.foreign_half);
    let is_set_off = |one: &&FirstDate| {
        matches!(one.stamp.follower, Follower::Separator(_))
            || one.stamp.foreign_half.is_none_or(|word| !word.text.is_ascii())
    };
    words().map(|word| word.meridiem).min() != words().map(|word| word.meridiem).max()
        && words().fold(!0, |all, word| all & word.half_languages) != 0
        && found.iter().all(is_set_off)
}

/// Whether most times lack their half of the day, and `AM` or `PM` follows soon: `2:00 - 3:00 PM`.
fn have_halves_further_on<'a>(found: &[&FirstDate], rest: impl Fn(&FirstDate) -> &'a [u8]) -> bool {
    const MOST_WORDS: usize = 3;
    let has_half = |one: &&&FirstDate| {
        let line = rest(one).split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let words = line.split(|byte| !byte.is_ascii_alphanumeric() && !b".:".contains(byte));
        let mut words = words.filter(|word| !word.is_empty()).take(MOST_WORDS);
        one.stamp.lacks_half
            && words.any(|word| {
                let letters = word
                    .iter()
                    .filter(|byte| byte.is_ascii_alphabetic())
                    .map(u8::to_ascii_lowercase);
                matches!(&Vec::from_iter(letters)[..], b"am" | b"pm")
            })
    };
    !found.iter().any(|one| one.stamp.has_late_hour)
        && 2 * found.iter().filter(has_half).count() > found.len()
}

/// Whether no hour is above 12, and one of two short words that are not English follows each time.
/// Those are then likely to mark the halves of the day.
fn have_two_marks<'a>(found: &[&FirstDate], rest: impl Fn(&FirstDate) -> &'a [u8]) -> bool {
    let word = |one: &&FirstDate| {
        let word = rest(one).trim_ascii_start().split(u8::is_ascii_whitespace).next()?;
        let is_mark = word.len() <= 24
            && (!word.is_ascii()
                || word[..word.len().saturating_sub(1)].contains(&b'.') && word.len() <= 6
                || matches!(word, [b'A'..=b'Z', b'A'..=b'Z']));
        (one.stamp.lacks_half && is_mark).then_some(word)
    };
    found.iter().map(word).collect::<Option<BTreeSet<_>>>().is_some_and(|words| words.len() == 2)
}

/// The dates of the first lines, and how many lines were searched.
fn first_dates(
    head: Chunk<'_>,
    finder: Finder<'_>,
    place: Option<&Place>,
) -> (Vec<FirstDate>, usize) {
    let has_digit = |line: &Range<usize>| {
        head.bytes[line.clone()].iter().any(|byte| byte.is_ascii_digit() || !byte.is_ascii())
    };
    let (mut first_dates, mut count, mut weak) = (Vec::new(), 0, 0);
    for line in lines(head.bytes).filter(has_digit).take(MOST_LINES) {
        count += 1;
        let bytes = &head.bytes[line.clone()];
        let raw = &head.raw[line.clone()];
        let found = match place {
            Some(place) => place.in_line(bytes).and_then(|at| {
                Some((at, finder.at_start(&raw[at..at + place.reach(&bytes[at..])])?))
            }),
            None => finder.in_line(bytes, raw),
        };
        let Some((at, stamp)) = found else { continue };
        let places = Place::all_of(bytes, at);
        let is_weak = stamp.precision == Precision::Day
            && !matches!(places[..], [Place::Start(_), ..])
            && (stamp.certainty < Certainty::Clear || bytes[0].is_ascii_whitespace());
        if is_weak && weak == MOST_DATED_LINES {
            continue;
        }
        weak += usize::from(is_weak);
        let (is_in_first_line, follows_time) = (count == 1, has_time(&bytes[..at]));
        let at = line.start + at;
        first_dates.push(FirstDate { at, places, stamp, is_in_first_line, follows_time, is_weak });
        if first_dates.len() - weak == MOST_DATED_LINES {
            break;
        }
    }
    (first_dates, count)
}

/// Each description of the place that weighs most, and the first_dates there.
fn commonest_place(
    first_dates: &[FirstDate],
    lines: usize,
) -> Option<(Vec<Place>, Vec<&FirstDate>)> {
    let mut by_place = BTreeMap::<&Place, Vec<&FirstDate>>::new();
    for one in first_dates {
        one.places.iter().for_each(|place| by_place.entry(place).or_default().push(one));
    }
    // A lone date within a line is in a message, and so are a few after stamps without a year.
    by_place.retain(|place, found| {
        (found.len() > 1 || found[0].is_in_first_line || matches!(place, Place::Start(_)))
            && (2 * found.len() > lines || !found.iter().all(|one| one.follows_time))
    });
    let weight = |found: &[&FirstDate]| found.iter().map(|one| one.weight()).sum::<usize>();
    let best = by_place.values().min_by_key(|found| (Reverse(weight(found)), found[0].at))?;
    let is_best = |found: &[&FirstDate]| found.iter().map(|a| a.at).eq(best.iter().map(|b| b.at));
    let places = by_place.iter().filter(|(_, found)| is_best(found));
    let mut places: Vec<_> = places.map(|(&place, _)| place.clone()).collect();
    // Where the stamps start their lines, a date after a word is in a message.
    places.truncate(if matches!(places[0], Place::Start(_)) { 1 } else { places.len() });
    Some((places, best.clone()))
}

/// The value that most of `found`, which is not empty, have. Of equals it is the first.
fn commonest<T: PartialEq>(found: &[&FirstDate], value: impl Fn(&Stamp) -> T) -> T {
    let weight = |own: &T| {
        found.iter().filter(|one| value(&one.stamp) == *own).map(|one| one.weight()).sum::<usize>()
    };
    let values = found.iter().map(|one| value(&one.stamp));
    values.min_by_key(|own| Reverse(weight(own))).expect("a place has a stamp")
}
