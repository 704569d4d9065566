//! The six orders of day, month and year.

use std::fmt;
use std::str::FromStr;

/// An order of day, month and year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Order {
    Dmy,
    Mdy,
    Ymd,
    Dym,
    Myd,
    Ydm,
}

impl Order {
    /// The common ones first.
    pub const ALL: [Self; 6] = [Self::Dmy, Self::Mdy, Self::Ymd, Self::Dym, Self::Myd, Self::Ydm];

    /// As `--order` takes it.
    pub fn name(self) -> &'static str {
        ["dmy", "mdy", "ymd", "dym", "myd", "ydm"][self as usize]
    }

    /// Puts `parts`, written in this order, in the order day, month, year.
    #[inline]
    pub fn day_month_year<T>(self, [a, b, c]: [T; 3]) -> [T; 3] {
        match self {
            Self::Dmy => [a, b, c],
            Self::Mdy => [b, a, c],
            Self::Ymd => [c, b, a],
            Self::Dym => [a, c, b],
            Self::Myd => [c, a, b],
            Self::Ydm => [b, c, a],
        }
    }
}

/// In capitals, as prose has it.
impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name().to_ascii_uppercase())
    }
}

impl FromStr for Order {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |order: &Self| order.name().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or("write dmy, mdy, ymd, dym, myd or ydm")
    }
}

/// A set of orders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orders {
    bits: u8,
}

impl Orders {
    pub const ALL: Self = Self { bits: 0b11_1111 };

    /// DMY, MDY and YMD.
    pub const USUAL: Self = Self { bits: 0b111 };

    pub fn contains(self, order: Order) -> bool {
        self.bits >> order as u8 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Order> + Clone {
        Order::ALL.into_iter().filter(move |&order| self.contains(order))
    }

    pub fn filter(self, keep: impl Fn(Order) -> bool) -> Self {
        self.iter().filter(|&order| keep(order)).collect()
    }
}

impl FromIterator<Order> for Orders {
    fn from_iter<I: IntoIterator<Item = Order>>(orders: I) -> Self {
        Self { bits: orders.into_iter().fold(0, |bits, order| bits | 1 << order as u8) }
    }
}
