//! How a cell is written. Cells of one format prove nothing about another's.

use serde::{Deserialize, Serialize};

use crate::dates::order::{Order, Orders};

/// Cells that are written alike, and so are taken to share an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CellFormat {
    /// What the parts are, and what stands between them.
    pub spelling: Spelling,
    /// The order of cells that show it by themselves, such as `2018-06-07`.
    pub evident_order: Option<Order>,
}

/// What the parts of a date are, and what stands between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Spelling {
    /// Three numbers, with this between them.
    Separated(char),
    /// A month's name and two numbers.
    Named {
        /// Which part the name is, from 0.
        at: u8,
        /// What follows the first part.
        separator: Option<char>,
    },
    /// Six to eight digits.
    Bare,
    /// Five digits, which lost a zero or are a serial number. Findings have them as `Bare`.
    #[doc(hidden)]
    FiveDigits,
    /// A spreadsheet's serial number.
    Serial,
    /// A month and a year.
    Month,
    /// The strftime pattern that the options give.
    Pattern,
    /// A count of seconds or milliseconds, as the options say.
    Timestamp,
    /// .NET's `/Date(…)/`.
    DotNet,
}

impl CellFormat {
    /// Four high bits, never all 0, that tell the usual formats apart.
    pub(crate) fn number(self) -> u32 {
        let kind =
            if let Spelling::Separated(gap) = self.spelling { u32::from(gap) % 6 } else { 6 };
        (2 * kind + u32::from(self.evident_order.is_some()) + 1) << 28
    }

    /// The format of cells that have only one reading. It is filed under YMD.
    pub(crate) fn fixed(spelling: Spelling) -> Self {
        Self { spelling, evident_order: Some(Order::Ymd) }
    }

    /// The orders that these cells may be in, when the options allow `allowed`.
    pub(crate) fn candidates(self, allowed: Orders) -> Orders {
        match (self.evident_order, self.spelling) {
            (Some(order), _) => Orders::only(order),
            (None, Spelling::Named { at, .. }) => {
                // The given orders are for the numeric rows. Where none applies, the usual ones do.
                let possible = |orders: Orders| {
                    orders.filter(|order| order.day_month_year([0, 1, 2])[1] == at)
                };
                let choices = [allowed, Orders::USUAL, Orders::ALL].map(possible);
                choices.into_iter().find(|orders| !orders.is_empty()).unwrap_or_default()
            }
            (None, _) => allowed,
        }
    }

    pub(crate) fn is_named(self) -> bool {
        matches!(self.spelling, Spelling::Named { .. })
    }

    /// Whether only other rows can tell its day from its month.
    pub(crate) fn is_numeric(self) -> bool {
        self.evident_order.is_none() && !self.is_named()
    }

    pub(crate) fn is_iso(self) -> bool {
        self == Self::fixed(Spelling::Separated('-'))
    }

    /// Whether any identifier or amount could be written so.
    pub(crate) fn is_number(self) -> bool {
        use Spelling::{Bare, FiveDigits, Serial, Timestamp};
        matches!(self.spelling, Bare | FiveDigits | Serial | Timestamp)
    }
}
