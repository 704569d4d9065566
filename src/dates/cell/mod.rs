//! The text of one cell of a table, to a located AST.

pub mod ast;
pub mod pattern;
mod syntax;
mod time;
mod words;

use std::borrow::Cow;

use encoding_rs::{Encoding, ISO_8859_2, WINDOWS_1250, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use self::ast::{Cell, Clock, Form};
pub use self::time::Time;
use crate::source::{Character, cleaned};

/// No date is longer, so longer text is not even parsed.
const LONGEST: usize = 80;

/// A file does not say which code page it is in. These cover the five languages of month names.
const CODE_PAGES: [&Encoding; 3] = [WINDOWS_1252, WINDOWS_1250, ISO_8859_2];

/// The last is the end-of-file mark that old Windows programs append.
const MISSING: [&str; 19] = [
    "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "(null)", "nil", "none", "\\n", "?",
    "brak", "k.a.", "\u{2013}", "\u{2014}", "(blank)", "\u{1A}",
];

/// The date in `text`, if the grammar accepts it. Its spans are into the plain form of the text.
#[inline]
pub fn parse(text: &[u8]) -> Option<Cell> {
    parse_plain(text).map(|(cell, _)| cell)
}

#[inline]
fn parse_plain(text: &[u8]) -> Option<(Cell, Cow<'_, [u8]>)> {
    if text.len() > LONGEST {
        return None;
    }
    if text.is_ascii() {
        return Some((syntax::parse(text)?, text.into()));
    }
    let mut plain_forms = decodings(text).map(|decoded| plain(&decoded).into_bytes());
    plain_forms.find_map(|plain| Some((syntax::parse(&plain)?, plain.into())))
}

/// Whether a date stands at the start of `text`, or just within a bracket or a spreadsheet's quote.
pub fn starts_with_date(text: &[u8]) -> bool {
    let text = &text[text.iter().take_while(|byte| b"='\"[".contains(byte)).count()..];
    let ends = (0..text.len().min(LONGEST)).filter(|&end| b" T:\"]".contains(&text[end]));
    let mut starts = ends.take(4).chain([text.len()]).filter_map(|end| parse(&text[..end]));
    text.first().is_some_and(u8::is_ascii_digit)
        && starts.any(|cell| matches!(cell.form, Form::Parts { .. }))
}

/// Where the time of day at the end of `text` starts, and that time.
///
/// A colon stands only in a time, so what comes before it reads the same whatever the time is.
pub fn split_off_time(text: &[u8]) -> Option<(usize, Clock)> {
    let colon = text.iter().position(|&byte| byte == b':').filter(|_| text.len() <= LONGEST)?;
    let before = text[..colon].iter().rposition(|byte| !byte.is_ascii_digit())?;
    let start = matches!(text[before], b' ' | b'T').then_some(before + 1)?;
    let clock = Clock { follows_t: text[before] == b'T', ..syntax::parse_time(&text[start..])? };
    // Midnight as `24:00` changes the day, so it is not independent of the date.
    (clock.hour.value != 24).then_some((start, clock))
}

/// `text` as UTF-8 if it is that, or else in each legacy code page.
pub fn decodings(text: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    let utf8 = str::from_utf8(text).ok().map(Cow::from);
    let code_pages = if utf8.is_some() { &[][..] } else { &CODE_PAGES };
    utf8.into_iter().chain(code_pages.iter().map(|page| page.decode_without_bom_handling(text).0))
}

/// Drops accents and direction marks, and makes typographic spaces and dashes plain.
fn plain(text: &str) -> String {
    let simplify = |character| match character {
        '\u{200B}' | '\u{200E}' | '\u{200F}' => None,
        'º' | '°' => Some('o'),
        _ if is_combining_mark(character) => None,
        _ if character.is_whitespace() => Some(' '),
        _ => Character::lookalike_of(character).or(Some(character)),
    };
    text.nfd().filter_map(simplify).collect()
}

/// Whether `text` says that there is no value: a word such as `NA`, or only zeros and punctuation.
pub fn is_missing(text: &[u8]) -> bool {
    text.iter().all(|byte| b"0-/.: T".contains(byte)) && text != b"T"
        || MISSING.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text))
        || text[0] >= 0x80 && cleaned(text).trim_ascii().is_empty()
}
