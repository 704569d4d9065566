//! One scheme to try, and its text.

use crate::staves::melody::Pitch;
use crate::staves::scheme::Conditions;
use crate::staves::scheme::syntax::written_cell;

/// The price of a scheme that ignores the rests of a melody, or its sharps and flats.
pub const IGNORED_RESTS: f64 = 2.0;

pub const IGNORED_ACCIDENTALS: f64 = 2.0;

/// Where the table of a scheme comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// A key of the default cipher.
    Key,
    BuiltIn(&'static str),
    /// An alphabet in order.
    Alphabet,
    /// Digits in order, and the built-in scheme that is most like them.
    Digits(&'static str),
    /// A search of all tables.
    Substitution,
}

impl Family {
    pub fn name(self) -> &'static str {
        match self {
            Self::BuiltIn(name) | Self::Digits(name) => name,
            Self::Key => "unriddle",
            Self::Alphabet => "alphabet",
            Self::Substitution => "substitution",
        }
    }

    /// Whether it is one of dCode's eight alphabets, which differ in where they have digits.
    pub fn is_dcode(self) -> bool {
        self.name().starts_with("dcode")
    }

    pub fn is_built_in(self) -> bool {
        matches!(self, Self::BuiltIn(_))
    }
}

/// One scheme to try.
#[derive(Clone)]
pub struct Trial {
    pub family: Family,
    pub text: String,
    /// In nats: how unlikely it is before any note is read.
    pub price: f64,
}

impl Trial {
    pub fn with(&self, statement: &str, price: f64) -> Self {
        let text = format!("{}; {statement}", self.text);
        Self { family: self.family, text, price: self.price + price }
    }
}

/// The statements of a table with these columns and rows.
pub fn table(
    notes: &[Pitch],
    rows: impl IntoIterator<Item = (Conditions, Vec<Option<char>>)>,
) -> String {
    let mut text = format!("notes {}", listed(notes));
    for (when, cells) in rows {
        let gap = if when == Conditions::default() { "" } else { " " };
        text += &format!(
            "; row{gap}{when}: {}",
            String::from_iter(cells.into_iter().map(written_cell))
        );
    }
    text
}

/// `notes` as a range, where they make one.
pub fn listed(notes: &[Pitch]) -> String {
    let rises_by_one = |key: fn(Pitch) -> i32, in_octave: i32| {
        notes.windows(2).all(|pair| {
            let step = key(pair[1]) - key(pair[0]);
            step == 1 || pair[0].octave.is_none() && step == 1 - in_octave
        })
    };
    let is_white = notes.iter().all(|note| note.alteration == 0);
    match notes {
        [first, _, .., last] if is_white && rises_by_one(Pitch::steps, 7) => {
            format!("{first}..{last}")
        }
        [first, _, .., last] if rises_by_one(Pitch::number, 12) => {
            format!("chromatic {first}..{last}")
        }
        _ => notes.iter().map(Pitch::to_string).collect::<Vec<_>>().join(" "),
    }
}
