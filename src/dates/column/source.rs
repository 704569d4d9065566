//! Where a cell seems to come from. Rows from one source prove nothing about another's.

use crate::dates::order::{Order, Orders};

/// Cells that are written alike, and so are taken to share an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    pub kind: Kind,
    /// The order of cells that speak for themselves, such as `2018-06-07`.
    pub evident: Option<Order>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Three numbers, with this between them.
    Separated(u8),
    /// A month's name as part number `at`, with `separator` after the first part.
    Named {
        at: u8,
        separator: u8,
    },
    Bare,
    /// Bare digits that lost a zero, unless the rest of the column says they are serial numbers.
    FiveDigits,
    Serial,
}

impl Source {
    /// The orders that these cells may be in, when the user allows `allowed`.
    pub fn candidates(self, allowed: Orders) -> Orders {
        match (self.evident, self.kind) {
            (Some(order), _) => Orders::from_iter([order]),
            (None, Kind::Named { at, .. }) => {
                // `--order` is for the numeric rows. Where it cannot apply, the usual orders do.
                let possible = |orders: Orders| {
                    orders.filter(|order| order.day_month_year([0, 1, 2])[1] == at)
                };
                let choices = [allowed, Orders::USUAL, Orders::ALL].map(possible);
                choices.into_iter().find(|orders| !orders.is_empty()).unwrap_or_default()
            }
            (None, _) => allowed,
        }
    }

    /// How these cells are written, to follow "rows".
    pub fn describe(self) -> String {
        let is_year_first = matches!(self.evident, Some(Order::Ymd | Order::Ydm));
        let kind = match self.kind {
            Kind::Serial => return "with serial numbers".to_owned(),
            Kind::Separated(b' ') => "spaces".to_owned(),
            Kind::Separated(separator) => format!("`{}`", char::from(separator)),
            Kind::Named { at, separator } => {
                let place = ["first", "second", "last"][usize::from(at)];
                let separator = separator
                    .is_ascii_punctuation()
                    .then(|| format!(" and `{}`", char::from(separator)));
                format!("the month's name {place}{}", separator.unwrap_or_default())
            }
            Kind::Bare | Kind::FiveDigits => "bare digits".to_owned(),
        };
        format!("with {kind}{}", if is_year_first { " and the year first" } else { "" })
    }
}
