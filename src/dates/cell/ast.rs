//! What the cell grammar yields. Nothing here is known to be a real date yet.

use super::names::Word;
use crate::source::Span;
use crate::source::parse::Number;

#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// The date and its time, without padding or a spreadsheet's `="…"`.
    pub span: Span,
    pub weekday: Option<Name>,
    pub form: Form,
    pub clock: Option<Clock>,
    /// The name of a zone that says more than the offset, if there is one. It is never interpreted.
    pub zone_name: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// `separator` is the one after the first part. There is none in `25MAR2021`.
    Parts { parts: [Part; 3], separator: Option<char> },
    /// A month of a year, with no day.
    Month { month: Part, year: Number },
    /// A run of digits: a date without separators, or a spreadsheet's serial number.
    Digits { digits: Number, fraction: Option<Number> },
    /// `/Date(1616682600000+0100)/`. Both spans have their signs.
    DotNet { milliseconds: Span, offset: Option<Span> },
}

/// The dates of a text that is more than one date. All around them stays as it is written.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Pieces {
    Period([Span; 2]),
    /// A date before an [`UnreadClock`].
    Date(Span),
}

/// A clock with unknown words, which may say which half of the day it is in.
#[derive(Clone, Copy, Debug)]
pub struct UnreadClock {
    pub before: Option<Span>,
    pub after: Option<Span>,
}

/// Why a text that a person would take for a date is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearMiss {
    /// It has a date, and more.
    MoreText,
    Mistyped,
    UnknownMonth,
    NoYear,
}

#[derive(Clone, Copy, Debug)]
pub enum Part {
    Number(Number),
    /// A number with a suffix such as `rd`, which can only be a day.
    Ordinal(Number),
    /// A number marked as the year, as in `'21`.
    Year(Number),
    Month(Name),
    /// A year of an era: the year before the era's first, and a number unless it is that first.
    Era(i16, Option<Number>, Span),
}

/// A word from the table of names, and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub word: &'static Word,
    pub span: Span,
}

/// A time of day as it was written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    pub span: Span,
    /// Whether a `T` stands before it, as in ISO 8601.
    pub follows_t: bool,
    pub hour: Number,
    pub minute: Option<Number>,
    pub second: Option<Number>,
    pub fraction: Option<Number>,
    /// The hours that it adds: 0 or 12.
    pub meridiem: Option<(u8, Span)>,
    pub zone: Option<Zone>,
    /// The name of a zone right after it, in the middle of a stamp.
    pub zone_name: Option<Span>,
}

/// UTC, or an offset from it.
#[derive(Clone, Copy, Debug)]
pub struct Zone {
    pub span: Span,
    pub offset: Option<Offset>,
}

#[derive(Clone, Copy, Debug)]
pub struct Offset {
    pub is_negative: bool,
    pub hours: Number,
    pub minutes: Option<Number>,
}

impl Part {
    pub fn span(self) -> Span {
        match self {
            Self::Number(number) | Self::Ordinal(number) | Self::Year(number) => number.span,
            Self::Month(name) => name.span,
            Self::Era(.., span) => span,
        }
    }
}

impl Pieces {
    pub fn spans(&self) -> &[Span] {
        match self {
            Self::Period(both) => both,
            Self::Date(date) => std::slice::from_ref(date),
        }
    }

    pub fn map(self, change: impl Fn(Span) -> Span) -> Self {
        match self {
            Self::Period(both) => Self::Period(both.map(change)),
            Self::Date(date) => Self::Date(change(date)),
        }
    }
}

impl Clock {
    /// Whether its offset is likelier the end of a range: `09:00-10:00`, `9am-11`.
    pub fn is_range(&self, text: &[u8]) -> bool {
        let Some(Zone { span, offset: Some(offset) }) = self.zone else { return false };
        let is_like_time = match offset.minutes {
            Some(minutes) => minutes.span.start() > offset.hours.span.end(),
            None => self.minute.is_none() || text[span.start() - 1] != b' ',
        };
        let is_bare = !text[span.start()].is_ascii_alphabetic();
        offset.is_negative && is_bare && is_like_time && self.second.is_none() && !self.follows_t
    }
}

impl Cell {
    /// The name of its month, if it has one.
    pub fn month_name(&self) -> Option<Name> {
        let parts = match &self.form {
            Form::Parts { parts, .. } => &parts[..],
            Form::Month { month, .. } => std::slice::from_ref(month),
            Form::Digits { .. } | Form::DotNet { .. } => &[],
        };
        parts.iter().find_map(|part| if let Part::Month(name) = part { Some(*name) } else { None })
    }
}
