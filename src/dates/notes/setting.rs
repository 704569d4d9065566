//! What a user can say to settle a finding.

use std::fmt;

use crate::dates::infer::{Order, Witness, Years};

/// One flag of the program, or one keyword in Python. It prints as `order=dmy`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// Which one.
    pub name: SettingName,
    /// What it is set to.
    pub value: SettingValue,
    /// The column that it is for, as the user would name it. `None` is every column.
    pub column: Option<String>,
}

/// The settings that a note can offer, named as the program's flags are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the manual describes each flag")]
pub enum SettingName {
    Calendar,
    Column,
    Delimiter,
    Encoding,
    From,
    Guess,
    HeaderDates,
    Input,
    Invalid,
    Language,
    NoHeader,
    Order,
    Serials,
    Skip,
    SwitchAt,
    To,
    Unswap,
    Years,
}

/// The value of a [`Setting`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SettingValue {
    /// The setting is a switch, or is only named.
    None,
    /// Such as `dmy` or `buddhist`.
    Word(String),
    /// Where two-digit years lie.
    Years(Years),
    /// A column, as the user would name it.
    Column(String),
    /// The rows of these cells.
    Rows(Vec<Witness>),
}

impl SettingName {
    pub(crate) fn is(self, word: impl ToString) -> Setting {
        self.with(SettingValue::Word(word.to_string()))
    }

    pub(crate) fn with(self, value: SettingValue) -> Setting {
        Setting { name: self, value, column: None }
    }
}

impl From<SettingName> for Setting {
    fn from(name: SettingName) -> Self {
        name.with(SettingValue::None)
    }
}

impl From<Order> for Setting {
    fn from(order: Order) -> Self {
        SettingName::Order.is(order.name())
    }
}

impl From<Years> for Setting {
    fn from(years: Years) -> Self {
        SettingName::Years.with(SettingValue::Years(years))
    }
}

impl fmt::Display for SettingName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Word(word) | Self::Column(word) => f.write_str(word),
            Self::Years(years) => years.fmt(f),
            Self::Rows(cells) => f.write_str(
                &Vec::from_iter(cells.iter().map(|cell| cell.row.to_string())).join(","),
            ),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            SettingValue::None => self.name.fmt(f),
            value => write!(f, "{}={value}", self.name),
        }
    }
}
