//! The six orders of day, month and year.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// An order of day, month and year. It parses from its [`name`](Self::name).
///
/// ```
/// use unriddle::dates::infer::Order;
///
/// assert_eq!("dmy".parse(), Ok(Order::Dmy));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Day, month, year.
    Dmy,
    /// Month, day, year.
    Mdy,
    /// Year, month, day.
    Ymd,
    /// Day, year, month.
    Dym,
    /// Month, year, day.
    Myd,
    /// Year, day, month.
    Ydm,
}

impl Order {
    /// The common ones first.
    pub const ALL: [Self; 6] = [Self::Dmy, Self::Mdy, Self::Ymd, Self::Dym, Self::Myd, Self::Ydm];

    /// In lower case: `dmy`.
    pub fn name(self) -> &'static str {
        ["dmy", "mdy", "ymd", "dym", "myd", "ydm"][self as usize]
    }

    /// With day and month exchanged.
    pub(crate) fn swapped(self) -> Self {
        [Self::Mdy, Self::Dmy, Self::Ydm, Self::Myd, Self::Dym, Self::Ymd][self as usize]
    }

    /// Puts `parts`, written in this order, in the order day, month, year.
    #[inline]
    pub(crate) fn day_month_year<T>(self, [a, b, c]: [T; 3]) -> [T; 3] {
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Orders(pub u8);

impl Orders {
    pub const ALL: Self = Self(0b11_1111);

    /// DMY, MDY and YMD.
    pub const USUAL: Self = Self(0b111);

    pub fn only(order: Order) -> Self {
        Self(1 << order as u8)
    }

    pub fn contains(self, order: Order) -> bool {
        self.0 >> order as u8 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Order> + Clone {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let order = Order::ALL.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(*order)
        })
    }

    pub fn filter(self, keep: impl Fn(Order) -> bool) -> Self {
        self.iter().filter(|&order| keep(order)).collect()
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Order> for Orders {
    fn from_iter<I: IntoIterator<Item = Order>>(orders: I) -> Self {
        orders.into_iter().map(Self::only).fold(Self::default(), Self::or)
    }
}
