//! What the caller knows about the dates.

use serde::{Deserialize, Serialize};

use super::{GivenFormat, Language, Order, Years};
use crate::dates::order::Orders;

/// What the caller knows about a column's dates. Whatever is not set is left to the rows.
///
/// ```
/// use unriddle::dates::infer::{Options, Order};
///
/// let mut options = Options::new(2026);
/// options.orders = vec![Order::Dmy];
/// options.years = Some("1950..2049".parse()?);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// The orders to consider. With none they are DMY, MDY and YMD. A cell that shows its own
    /// order, such as `2021-03-25`, is read so in any case.
    pub orders: Vec<Order>,
    /// Where two-digit years lie.
    pub years: Option<Years>,
    /// Without it, years that look like those of another calendar raise a doubt.
    pub calendar: Option<Calendar>,
    /// Whose meaning a month's name has, where languages differ.
    pub language: Option<Language>,
    /// How to read a spreadsheet's serial numbers. Without it they are invalid.
    pub serials: Option<Serials>,
    /// Whether serial numbers count days from 1904, as in some workbooks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub serials_from_1904: bool,
    /// Whether a cell in ISO 8601 is a workbook's real date, which [`Self::format`] is not for.
    #[doc(hidden)]
    #[serde(skip)]
    pub has_real_dates: bool,

    /// What to do if the series of dates suggests that days and months are swapped, in all rows or
    /// in some. Without it they are kept where one order or a format is given, and doubted otherwise.
    pub swaps: Option<Swaps>,
    /// The rows at which day and month change places, where two sources were joined. The orders are
    /// those of the first row. [`Parser::seek`](super::Parser::seek) must then be told each row.
    #[serde(default)]
    pub switches: Vec<u64>,
    /// The format of every cell, in place of the cell grammar.
    pub format: Option<GivenFormat>,
    /// Guesses place two-digit years by this. No proof depends on it.
    pub current_year: i16,
}

/// How years are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Calendar {
    /// Years are as written.
    Gregorian,
    /// Two-digit years, and years from 2300 to 2998, are 543 ahead, as in Thailand.
    Buddhist,
    /// Years of up to three digits are 1911 behind, as in Taiwan, and stand first.
    Minguo,
    /// One that cannot be converted. The column is left as it is.
    Other,
}

/// How to read a spreadsheet's serial numbers, which count days.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Serials {
    /// As the spreadsheet shows them.
    Plain,
    /// With day and month swapped back, where a spreadsheet in the wrong locale made them.
    Swapped,
}

/// What to do about cells whose day and month look swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Swaps {
    /// Leave the column undecided.
    Doubt,
    /// Read them as written, with a warning.
    Keep,
    /// Swap them back.
    Repair,
}

impl std::str::FromStr for Calendar {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "gregorian" => Ok(Self::Gregorian),
            "buddhist" => Ok(Self::Buddhist),
            "minguo" => Ok(Self::Minguo),
            "other" => Ok(Self::Other),
            _ => Err("write gregorian, buddhist, minguo or other"),
        }
    }
}

impl Options {
    /// Options that say nothing about the dates.
    pub fn new(current_year: i16) -> Self {
        Self {
            orders: Vec::new(),
            years: None,
            calendar: None,
            language: None,
            serials: None,
            serials_from_1904: false,
            has_real_dates: false,
            swaps: None,
            switches: Vec::new(),
            format: None,
            current_year,
        }
    }

    /// Whether the day of `2001-02-03` would be read as its month.
    #[doc(hidden)]
    pub fn misreads_iso(&self) -> bool {
        let misreads = |format: &GivenFormat| {
            format.read(b"2001-02-03").is_some_and(|value| value.date.day != 3)
        };
        self.format.as_ref().map_or(self.orders.contains(&Order::Ydm), misreads)
    }

    pub(super) fn order_set(&self) -> Orders {
        if self.orders.is_empty() { Orders::USUAL } else { self.orders.iter().copied().collect() }
    }

    pub(super) fn on_swaps(&self) -> Swaps {
        let is_explicit = self.order_set().len() == 1 || self.format.is_some();
        self.swaps.unwrap_or(if is_explicit { Swaps::Keep } else { Swaps::Doubt })
    }

    pub(super) fn this_year(&self) -> i16 {
        self.current_year.clamp(1900, 2900)
    }
}
