//! What the cell grammar yields. Nothing here is known to be a real date yet.

use crate::source::Span;
use crate::source::parse::Number;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// From 1 for Monday.
    pub weekday: Option<Word>,
    pub form: Form,
    pub clock: Option<Clock>,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// `separator` is the one after the first part, or 0 as in `25MAR2021`.
    Parts { parts: [Part; 3], separator: u8 },
    /// A run of digits: a date without separators, or a spreadsheet's serial number.
    Digits { digits: Number, fraction: Option<Number> },
}

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Number(Number),
    /// A number with a suffix such as `rd`, which can only be a day.
    Ordinal(Number),
    Month(Word),
}

/// A name, and the number that it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub value: i8,
    pub is_capitalised: bool,
    pub span: Span,
}

/// A time of day as it was written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// Whether a `T` stands before it, as in ISO 8601.
    pub follows_t: bool,
    pub hour: Number,
    pub minute: Option<Number>,
    pub second: Option<Number>,
    pub fraction: Option<Number>,
    /// The hours that it adds: 0 or 12.
    pub meridiem: Option<Word>,
    pub zone: Option<(Zone, Span)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Utc,
    /// `sign` is `+` or `-`.
    Offset {
        sign: char,
        hours: u8,
        minutes: Option<u8>,
    },
}

impl Clock {
    /// Which fields it has, as bits, with the zone lowest. It is never 0.
    pub fn shape(&self) -> u8 {
        let numbers = [self.minute, self.second, self.fraction].map(|field| field.is_some());
        let fields = numbers.into_iter().chain([self.meridiem.is_some(), self.zone.is_some()]);
        fields.fold(1, |bits, is_there| bits << 1 | u8::from(is_there))
    }
}
