//! Finds a stamp in running text, with the cell grammar or with the user's format.

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

use super::follower::Follower;
use super::place::{REACH, visible_end};
use crate::dates::cell::ast::{Cell, Form, Part};
use crate::dates::cell::names::{Word, look_up_half};
use crate::dates::cell::{self, LONGEST, with_ascii_digits};
use crate::dates::infer::{GivenFormat, Spelling};
use crate::source::Span;

/// A smaller number in a log is a count or an id, and not a time since 1970.
const TIMESTAMP_DIGITS: usize = 9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    #[default]
    Day,
    Minute,
    Second,
}

/// How much the digits and marks of a stamp look like a date, whatever their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// `200 512 0`
    Numbers,
    /// `1.12.21`
    Doubtful,
    Clear,
}

/// The last part of a stamp that could as well begin the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Date,
    /// The `r.` of `25.03.2021 r.`
    Suffix,
    Time,
    /// The `,123` of `14:30:05,123`.
    Fraction,
    Meridiem,
    Zone,
}

#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub length: usize,
    pub precision: Precision,
    pub ending: Ending,
    pub ends_in_date: bool,
    /// Whether a word that the grammar does not know says which half of the day its time is in.
    pub has_unknown_half: bool,
    /// Whether its hour is from 1 to 12, and no word that the grammar knows says which half that is in.
    pub lacks_half: bool,
    /// The word after the time that gives its half of the day, if that is not `AM` or `PM`.
    pub foreign_half: Option<&'static Word>,
    /// Whether the word for its half of the day is `Am`, which also starts a German sentence.
    pub may_be_german: bool,
    /// Whether its hour is above 12, so that no such word can be meant.
    pub has_late_hour: bool,
    pub certainty: Certainty,
    pub follower: Follower,
}

/// How the stamps of a file end.
#[derive(Clone, Copy)]
pub struct Edge {
    pub ending: Ending,
    pub follower: Follower,
}

impl Edge {
    /// The last part that a stamp before `follower` may have. Any later one is the message's.
    pub fn allowed(self, follower: Follower) -> Ending {
        let is_closed = matches!(follower, Follower::Separator(_)) && follower == self.follower;
        if is_closed && self.ending >= Ending::Time { Ending::Zone } else { self.ending }
    }
}

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub encoding: &'static Encoding,
    pub format: Option<&'a GivenFormat>,
    /// Without it, it takes all that the grammar does, but for what may be a number.
    pub edge: Option<Edge>,
}

impl Finder<'_> {
    /// The stamp at the start of `raw`, which is the rest of a line as the file has it.
    pub fn at_start(&self, raw: &[u8]) -> Option<Stamp> {
        let raw = &raw[..raw.len().min(LONGEST)];
        let decoded = match self.encoding == UTF_8 || raw.is_ascii() {
            true => Cow::Borrowed(raw),
            false => self.encoding.decode_without_bom_handling(raw).0.as_bytes().to_vec().into(),
        };
        let translated = with_ascii_digits(&decoded);
        let text = translated.as_deref().unwrap_or(&decoded);
        if text.iter().filter(|byte| byte.is_ascii_digit()).count() < 3 {
            return None;
        }
        let mut stamp = match self.format {
            Some(format) => in_format(text, format)?,
            None => self.in_grammar(text)?,
        };
        if translated.is_some() {
            let letters = text[..stamp.length].chars().count();
            stamp.length = decoded.char_indices().nth(letters).map_or(decoded.len(), |at| at.0);
        }
        if let Cow::Owned(decoded) = &decoded {
            stamp.length = self.encoding.encode(&decoded[..stamp.length].to_str_lossy()).0.len();
        }
        Some(stamp).filter(|stamp| stamp.length <= raw.len())
    }

    fn in_grammar(&self, text: &[u8]) -> Option<Stamp> {
        let whole = cell::parse_prefix(text)?;
        let rest = &text[whole.span.end()..];
        let follower = Follower::of(rest);
        let is_price = whole.clock.is_some_and(|clock| {
            clock.second.is_none() && text[clock.span.range()].contains(&b'.')
        });
        let allowed = match self.edge {
            Some(edge) => edge.allowed(follower),
            None if matches!(follower, Follower::Separator(mark) if mark != ',') => Ending::Zone,
            None if is_price && follower != Follower::Separator(',') => Ending::Suffix,
            None => sure_ending(&whole, text, follower),
        };
        // Without its `PM` a time would look like another, so the caller has to see that it is there.
        let is_kept = |part| part == Ending::Meridiem && meridiem_moves_hour(&whole, text);
        let extra = loose_parts(&whole, text).find(|&(part, _)| part > allowed && !is_kept(part));
        let cell = extra.and_then(|(_, start)| cell::parse_prefix(&text[..start])).unwrap_or(whole);
        let (length, clock) = (cell.span.end(), cell.clock);
        // `Mar 25 14:30:05` has no year, and `/2013/01/02/a` is a path.
        let is_cut = match text[length..] {
            [b'-', _, _, b':', ..] => false,
            [b':' | b'.' | b'-', next, ..] => next.is_ascii_digit(),
            [b'/', next, ..] => next.is_ascii_alphanumeric(),
            _ => false,
        };
        (clock.is_some() || !is_cut).then(|| Stamp {
            length,
            precision: clock.map_or(Precision::Day, |clock| match clock.second {
                Some(_) => Precision::Second,
                None => Precision::Minute,
            }),
            ending: loose_parts(&cell, text).last().map_or(Ending::Date, |(part, _)| part),
            ends_in_date: clock.is_none_or(|clock| clock.span.start() == 0),
            has_unknown_half: has_unknown_half(&whole, text),
            foreign_half: clock.and_then(|clock| {
                let span = clock.meridiem?.1;
                let word = &text[span.range()];
                let is_foreign = span.start() > clock.hour.span.start() && !is_english(word);
                is_foreign.then(|| look_up_half(word))?
            }),
            may_be_german: clock
                .and_then(|clock| clock.meridiem)
                .is_some_and(|(_, word)| &text[word.range()] == b"Am"),
            has_late_hour: clock.is_some_and(|clock| clock.hour.value > 12),
            lacks_half: whole.clock.is_some_and(|clock| {
                clock.meridiem.is_none() && (1..=12).contains(&clock.hour.value)
            }),
            certainty: certainty(if is_price { &cell } else { &whole }),
            follower: Follower::of(&text[length..]),
        })
    }

    /// The first stamp of a line, with its offset. `bytes` and `raw` are as a chunk has them.
    pub fn in_line(&self, bytes: &[u8], raw: &[u8]) -> Option<(usize, Stamp)> {
        let starts = (0..bytes.len().min(REACH)).filter(|&at| self.starts_word(bytes, at));
        let mut best: Option<(usize, Stamp)> = None;
        for at in starts {
            let is_past = best.is_some_and(|(start, stamp)| at >= start + stamp.length);
            if is_past && best.is_some_and(|(_, stamp)| stamp.certainty == Certainty::Clear) {
                break;
            }
            let rank = |stamp: Stamp| (stamp.certainty, stamp.precision);
            let is_better = |stamp: &Stamp| {
                stamp.certainty > Certainty::Numbers
                    && best.is_none_or(|(_, best)| rank(*stamp) > rank(best))
            };
            best = self.at_start(&raw[at..]).filter(is_better).map(|stamp| (at, stamp)).or(best);
        }
        best
    }

    fn starts_word(&self, line: &[u8], at: usize) -> bool {
        let is_letter = |letter: Option<char>| letter.is_some_and(char::is_alphanumeric);
        let (before, rest) = line.split_at(at);
        // A colour's code ends in a letter.
        let before = if before.ends_with(b"m") { visible_end(before) } else { before };
        if self.encoding != UTF_8 {
            let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
            return is_part(&rest[0]) && !before.last().is_some_and(is_part);
        }
        is_letter(rest.chars().next())
            && !is_letter(before.chars().next_back())
            && !matches!(before, [.., b'0'..=b'9', b'.' | b'/' | b'-'])
    }
}

/// The parts of `cell` after its date that could begin the message, each with its offset in `text`.
fn loose_parts(cell: &Cell, text: &[u8]) -> impl Iterator<Item = (Ending, usize)> {
    let date_end = match cell.form {
        Form::Parts { parts, .. } => parts[2].span().end(),
        _ => cell.span.end(),
    };
    let has_suffix = matches!(text[date_end..cell.span.end()], [b' ' | b'.', ..]);
    let time = cell.clock.map(|clock| clock.span.start()).filter(|&at| at >= date_end);
    let fraction = cell.clock.and_then(|clock| Some(clock.fraction?.span.start() - 1));
    let meridiem = cell.clock.and_then(|clock| Some(clock.meridiem?.1.start()));
    let zone = cell.clock.and_then(|clock| Some(clock.zone?.span.start()));
    let is_apart = |&at: &usize| at > time.unwrap_or(date_end) && text[at - 1] == b' ';
    // Before a time, what follows the date is the stamp's own.
    let has_suffix = has_suffix && time.is_none() && zone.is_none_or(|at| at < date_end);
    [
        (Ending::Suffix, has_suffix.then_some(date_end)),
        (Ending::Time, time),
        (Ending::Fraction, fraction.filter(|&at| at > date_end && text[at] == b',')),
        (Ending::Meridiem, meridiem.filter(is_apart)),
        (Ending::Zone, zone.filter(is_apart)),
    ]
    .into_iter()
    .filter_map(|(part, start)| Some((part, start?)))
}

/// The last part of `cell` that surely belongs to the stamp. `,21` may be the next field, and ` -12` a reading.
fn sure_ending(cell: &Cell, text: &[u8], follower: Follower) -> Ending {
    let last = loose_parts(cell, text).last();
    match last.map(|(part, start)| (part, &text[start..cell.span.end()])) {
        Some((Ending::Zone, [b'+' | b'-', _, _])) => Ending::Meridiem,
        Some((Ending::Fraction, [_, digits @ ..]))
            if digits.len() % 3 != 0 || matches!(follower, Follower::Joint(',' | '.')) =>
        {
            Ending::Time
        }
        _ => Ending::Zone,
    }
}

/// Only for `AM` and `PM`, as other languages' words are also ordinary ones.
fn meridiem_moves_hour(cell: &Cell, text: &[u8]) -> bool {
    let Some((hour, (half, span))) =
        cell.clock.and_then(|clock| Some((clock.hour.value, clock.meridiem?)))
    else {
        return false;
    };
    is_english(&text[span.range()]) && matches!((hour, half), (1..=11, 12) | (12, 0))
}

fn is_english(half: &[u8]) -> bool {
    let letters = half.iter().filter(|byte| !b". ".contains(byte)).map(u8::to_ascii_lowercase);
    matches!(&Vec::from_iter(letters)[..], b"am" | b"pm" | b"a" | b"p")
}

/// Whether `text` goes on as in `晚上8:02` or `6:02 da tarde - `.
fn has_unknown_half(cell: &Cell, text: &[u8]) -> bool {
    let Some(clock) = cell.clock else {
        let rest = text[cell.span.end()..].trim_start_with(|mark| ", ".contains(mark));
        let word = cell::unread_clock(rest).and_then(|clock| clock.before);
        return word.is_some_and(|word| !rest[word.range()].iter().any(u8::is_ascii));
    };
    let rest = &text[clock.span.start()..];
    let is_part_of_day = |words: Span| {
        !rest[words.range()].iter().any(u8::is_ascii_uppercase)
            && matches!(rest[words.end()..].trim_ascii_start(), [b'-' | b']', ..])
    };
    // The level in `09:00:01 info - ` is no part of the day.
    let is_like_chat = clock.hour.span.len() == 1 || clock.second.is_none();
    clock.meridiem.is_none()
        && clock.hour.value <= 12
        && is_like_chat
        && cell::unread_clock(rest).and_then(|clock| clock.after).is_some_and(is_part_of_day)
}

/// The shortest start of `text` that `format` reads and that ends a word.
fn in_format(text: &[u8], format: &GivenFormat) -> Option<Stamp> {
    let fewest = if format.spelling() == Spelling::Timestamp { TIMESTAMP_DIGITS } else { 1 };
    let ends_word = |end: &usize| match text[*end..] {
        [b'.', next, ..] if next.is_ascii_digit() => false,
        [next, ..] => next.is_ascii() && !next.is_ascii_alphanumeric(),
        [] => true,
    };
    let mut ends = (fewest..=text.len()).filter(ends_word);
    let length = ends.find(|&end| format.read(&text[..end]).is_some())?;
    Some(Stamp {
        length,
        precision: Precision::Second,
        ending: Ending::Date,
        ends_in_date: false,
        has_unknown_half: false,
        lacks_half: false,
        foreign_half: None,
        may_be_german: false,
        has_late_hour: false,
        certainty: Certainty::Clear,
        follower: Follower::of(&text[length..]),
    })
}

fn certainty(cell: &Cell) -> Certainty {
    let Form::Parts { parts, separator } = cell.form else { return Certainty::Numbers };
    let widths = parts.map(|part| if let Part::Month(_) = part { 2 } else { part.span().len() });
    let has_long_year = matches!(widths, [4, ..=2, ..=2] | [..=2, ..=2, 4]);
    let is_spaced = matches!(separator, Some(' ' | ','));
    let name = cell.month_name().filter(|name| !name.word.is_roman);
    match (has_long_year || matches!(widths, [..=2, ..=2, 2]), cell.clock) {
        (false, _) => Certainty::Numbers,
        (true, Some(_)) => Certainty::Clear,
        _ if is_spaced && name.is_none() => Certainty::Numbers,
        _ if has_long_year || matches!(separator, Some('/' | '-')) => Certainty::Clear,
        _ => Certainty::Doubtful,
    }
}
