//! What is cracked, and one reading of it.

use super::trials::Family;
use crate::staves::Score;
use crate::staves::language::Language;
use crate::staves::language::text::TextKind;
use crate::staves::melody::Symbol;
use crate::staves::scheme::Scheme;

/// One way to take the input: as ABC or as a list, or one of its tracks.
pub struct Take<'a> {
    pub score: &'a Score,
    /// Whether the default cipher can hold every message.
    pub is_plain: bool,
    /// In nats: how unlikely it is that the input is meant this way.
    pub price: f64,
    /// Whether it is a long shot: no table is searched for, and only language counts as a reading.
    pub is_sideline: bool,
}

/// One reading of all the messages, under one scheme.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proposal {
    /// The scheme that gives it.
    pub scheme: Scheme,
    /// The text of that scheme. A [key](Scheme::key) of the default cipher has none.
    pub text: Option<String>,
    /// Whether its table follows a rule, and was not searched for.
    pub is_regular: bool,
    /// The language that it reads best in.
    pub language: Language,
    /// The natural logarithm of the odds of this reading against notes that mean nothing.
    pub score: f64,
    /// An index into the takes.
    pub(crate) take: usize,
    pub(crate) family: Family,
    #[doc(hidden)]
    pub kind: TextKind,
    /// The score before any price is paid, and the letters that it was gained on.
    pub(crate) gain: f64,
    pub(crate) length: usize,
    /// The start of the messages, on one line.
    pub(crate) excerpt: String,
}

impl Proposal {
    /// The name of a built-in scheme, `alphabet` or `substitution`.
    pub fn family(&self) -> &'static str {
        self.family.name()
    }

    /// The message of `symbols`. Of several readings, it is the best.
    pub(crate) fn read(&self, symbols: &[Symbol]) -> String {
        let message = self.scheme.message(symbols);
        message.map(|message| message.best(&[self.language])).unwrap_or_default()
    }

    /// Equal for readings that differ only in their case and their spaces.
    pub(crate) fn letters(&self) -> String {
        self.excerpt.to_ascii_uppercase().replace(' ', "")
    }
}
