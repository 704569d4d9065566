//! The text of one cell, to a located AST.

pub mod ast;
mod characters;
pub mod fault;
pub mod names;
mod syntax;

use self::ast::{Cell, Form};
pub use self::characters::{LONGEST, with_ascii_digits};
use self::fault::{Fault, FaultKind};
use crate::source::cleaned;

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
    Other,
}

impl Look {
    pub fn of(text: &[u8]) -> Self {
        if is_missing(text) {
            return Self::Missing;
        }
        let translated = with_ascii_digits(text);
        let text = translated.as_deref().unwrap_or(text);
        let runs = text.split(|byte| !byte.is_ascii_digit()).filter(|run| !run.is_empty());
        let (runs, digits) =
            runs.fold((0, 0), |(runs, digits), run| (runs + 1, digits + run.len()));
        let has_letters = text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        let starts_with_date = || {
            let opening = text.iter().take_while(|byte| b"='\"[".contains(byte)).count();
            runs >= 2 && parse_prefix(&text[opening..]).is_some()
        };
        let form = (digits >= 3).then(|| parse(text).ok()).flatten().map(|cell| cell.form);
        match form {
            Some(Form::Parts { .. }) => Self::Date,
            Some(Form::Month { .. }) => Self::Digits,
            Some(Form::Digits { digits, .. }) if (5..=8).contains(&digits.span.len()) => {
                Self::Digits
            }
            None if starts_with_date() => Self::NearDate,
            // `25 Mrach 2021` has letters, but is a mistyped date.
            None if has_letters && (digits < 4 || runs < 2) => Self::Word,
            _ => Self::Other,
        }
    }
}
