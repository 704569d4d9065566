//! A range of years.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A range of four-digit years, with both ends included. It is written as `1950..2049`.
///
/// ```
/// let years: unriddle::dates::infer::Years = "1950..2049".parse()?;
/// assert_eq!((years.first(), years.last()), (1950, 2049));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Years {
    pub(crate) first: i16,
    pub(crate) last: i16,
}

impl Years {
    /// The years that the puzzle allows.
    pub(crate) const PUZZLE: Self = Self { first: 1700, last: 2299 };

    pub(crate) const FOUR_DIGIT: Self = Self { first: 1000, last: 9999 };

    /// `None` unless both years have four digits and `first` is not after `last`.
    pub fn new(first: i16, last: i16) -> Option<Self> {
        let is_valid = first <= last && [first, last].iter().all(|&n| Self::FOUR_DIGIT.contains(n));
        is_valid.then_some(Self { first, last })
    }

    /// The earliest year.
    pub fn first(self) -> i16 {
        self.first
    }

    /// The latest year.
    pub fn last(self) -> i16 {
        self.last
    }

    /// The least range that holds both.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    #[inline(always)]
    pub(crate) fn contains(self, year: i16) -> bool {
        (self.first <= year) & (year <= self.last)
    }

    /// The years in this range whose last two digits are `ending`, earliest first.
    #[inline]
    pub(crate) fn ending_in(self, ending: i16) -> impl Iterator<Item = i16> {
        let earliest = self.first + (ending - self.first).rem_euclid(100);
        (earliest..self.last + 1).step_by(100)
    }

    /// The years in both ranges, which may be none.
    pub(crate) fn intersect(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }
}

impl fmt::Display for Years {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.first, self.last)
    }
}

impl FromStr for Years {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let year =
            |text: &str| text.trim().parse().ok().filter(|&year| Self::FOUR_DIGIT.contains(year));
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (year(first), year(last)) {
            (Some(first), Some(last)) if first <= last => Ok(Self { first, last }),
            (Some(first), Some(last)) => {
                Err(format!("write the earlier year first: {last}..{first}"))
            }
            _ => Err("write two four-digit years, as in 1950..2049".to_owned()),
        }
    }
}

impl From<Years> for String {
    fn from(years: Years) -> Self {
        years.to_string()
    }
}

impl TryFrom<String> for Years {
    type Error = String;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
