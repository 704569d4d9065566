//! The text of one cell, to a located AST.

pub mod ast;
mod characters;
pub mod fault;
pub mod names;
pub mod syntax;

use self::ast::{Cell, Form, NearMiss, Pieces, UnreadClock};
use self::characters::count_numbers;
pub use self::characters::{LONGEST, with_ascii_digits};
use self::fault::{Fault, FaultKind};
use crate::source::cleaned;
use crate::source::parse::Text;

/// The last is the end-of-file mark that old Windows programs append.
const MISSING: [&str; 19] = [
    "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "(null)", "nil", "none", "\\n", "?",
    "brak", "k.a.", "\u{2013}", "\u{2014}", "(blank)", "\u{1A}",
];

/// The date that `text` is. Digits of other scripts must have been through [`with_ascii_digits`].
///
/// The grammar never looks at the value of a digit. So two texts that differ only in their digits
/// give the same AST but for its values, or else the same fault.
pub fn parse(text: &[u8]) -> Result<Cell, Fault> {
    if text.len() > LONGEST || !text.iter().any(u8::is_ascii_digit) {
        return Err(Fault::new(FaultKind::NoDate, 0..text.len()));
    }
    let plain = characters::plain(text);
    syntax::parse(&plain).map_err(|stop| Fault::of_syntax(&plain, stop))
}

/// The longest date of three parts at the start of running `text`, with its time.
pub fn parse_prefix(text: &[u8]) -> Option<Cell> {
    syntax::parse_prefix(&characters::plain(&text[..text.len().min(LONGEST)]))
}

/// The dates in `text`, if it is a period, or has a clock that is not understood. `whole` is what
/// [`parse`] has made of it.
pub fn pieces(text: &[u8], whole: Option<&Cell>) -> Option<Pieces> {
    // A date with a clock has at least three numbers. Other cells seldom have.
    if text.len() > LONGEST || count_numbers(text) < 3 {
        return None;
    }
    let plain = characters::plain(text);
    let Some(Cell { clock, .. }) = whole else { return syntax::pieces(&plain) };
    let clock = (*clock)?;
    let (before, time) = (&plain[..clock.span.start()], &plain[clock.span.range()]);
    // The second date of `01.02.21 - 03.04.21` is also a time.
    let is_like_date = before.ends_with(b"- ") && before.contains(&b'.') && !time.contains(&b':');
    (clock.is_range(&plain) || is_like_date && clock.second.is_some())
        .then(|| syntax::pieces(&plain))?
}

/// The clock at the start of `text`, with the words around it, whatever they mean.
pub fn unread_clock(text: &[u8]) -> Option<UnreadClock> {
    syntax::unread_clock(Text::new(&characters::plain(text))).ok().map(|(_, clock)| clock)
}

/// Why `text`, which is not read as a date, looks like one. `None` if it does not.
pub fn near_miss(text: &[u8]) -> Option<NearMiss> {
    if text.len() > LONGEST || !text.iter().any(u8::is_ascii_digit) {
        return None;
    }
    let opening = text.iter().take_while(|byte| b"='\"[".contains(byte)).count();
    match parse_prefix(&text[opening..])
        .map(|cell| (cell.clock, &text[opening + cell.span.end()..]))
    {
        Some((_, [])) => Some(NearMiss::Mistyped),
        // The third part of `Mar 25 14:30` is an hour.
        Some((None, [b':', b'0'..=b'9', ..]))
            if syntax::near_miss(text) == Some(NearMiss::NoYear) =>
        {
            Some(NearMiss::NoYear)
        }
        Some(_) => Some(NearMiss::MoreText),
        None if pieces(text, None).is_some() => Some(NearMiss::MoreText),
        None => syntax::near_miss(&characters::plain(text)),
    }
}

/// Whether `text` says that there is no value: a word such as `NA`, or only zeros and punctuation.
pub fn is_missing(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    text.iter().all(|byte| b"0-/.: T=\"'".contains(byte)) && text != b"T"
        || !text[0].is_ascii_digit()
            && text.len() <= 16
            && (MISSING.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(text))
                || text[0] >= 0x80 && cleaned(text).trim_ascii().is_empty())
}

/// What a cell looks like, whatever column it is in. A table's layout is found by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Look {
    Missing,
    /// Three parts, which may or may not make a date.
    Date,
    /// A date and then something unknown, as in `2021-03-25 14:30 CET`.
    NearDate,
    /// As many digits as a bare date or a serial number has, or a month with its year.
    Digits,
    /// Text that could be a column's name.
    Word,
    /// An amount or a count.
    Number,
    Other,
}

impl Look {
    pub fn of(text: &[u8]) -> Self {
        if is_missing(text) {
            return Self::Missing;
        }
        let translated = with_ascii_digits(text);
        let text = translated.as_deref().unwrap_or(text);
        let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        let has_letters = text.iter().any(is_letter);
        match (digits >= 3).then(|| parse(text).ok()).flatten().map(|cell| cell.form) {
            Some(Form::Parts { .. } | Form::DotNet { .. }) => Self::Date,
            Some(Form::Month { .. }) => Self::Digits,
            Some(Form::Digits { digits, .. }) if (5..=8).contains(&digits.span.len()) => {
                Self::Digits
            }
            _ if digits > 0 && text.iter().all(|byte| b"0123456789+-.,%".contains(byte)) => {
                Self::Number
            }
            _ if digits < 3 => {
                if has_letters {
                    Self::Word
                } else {
                    Self::Other
                }
            }
            _ => {
                // A name may have digits and colons after its first word: `Time, GMT+02:00`.
                let mut words = text.split(|byte| b" ,(".contains(byte));
                let is_name = words.next().is_some_and(|word| {
                    word.first().is_some_and(is_letter) && !word.iter().any(u8::is_ascii_digit)
                });
                match near_miss(text) {
                    Some(NearMiss::MoreText) => Self::NearDate,
                    _ if has_letters && (digits < 4 || count_numbers(text) < 2) => Self::Word,
                    None if is_name && words.all(|word| near_miss(word).is_none()) => Self::Word,
                    _ => Self::Other,
                }
            }
        }
    }
}
