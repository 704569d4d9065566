//! What the reader of each format gives.

use super::number_format::Shown;
use crate::Error;

pub trait Book {
    fn outline(&self) -> &Outline;

    /// Shows the cells of the `wanted` sheets to `visit`. Their indexes are in rising order.
    fn read(&mut self, wanted: &[usize], visit: Visit<'_>) -> Result<(), Error>;
}

/// Takes the index of a sheet, and a cell of it. Cells may come in any order.
pub type Visit<'a> = &'a mut dyn FnMut(usize, Cell<'_>) -> Result<(), Error>;

#[derive(Clone, Default)]
pub struct Outline {
    /// The one that a file of its kind has, such as `xlsm`.
    pub extension: &'static str,
    pub sheets: Vec<Sheet>,
    /// Whether it counts days from 1904.
    pub is_1904: bool,
    pub is_signed: bool,
    /// Whether it says that cells have changed since its formulas were calculated.
    pub is_stale: bool,
}

#[derive(Clone)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
}

/// A row and a column, from 0.
pub type Place = (u32, u32);

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub place: Place,
    /// How many rows have it. That is 1, but where ods repeats a whole row.
    pub rows: u32,
    pub content: Content<'a>,
    pub is_formula: bool,
    /// Whether its row or its column is hidden.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Content<'a> {
    Text(&'a str),
    Number(f64, Shown),
    Truth(bool),
    /// A real date that is stored in ISO 8601.
    Moment(&'a str),
    /// Also in ISO 8601.
    Duration(&'a str),
    /// A formula whose result is not stored.
    Uncalculated,
}

/// `B7`, for row 6 and column 1.
pub fn cell_name((row, column): Place) -> String {
    let mut name = (u64::from(row) + 1).to_string();
    for rest in std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1)) {
        name.insert(0, char::from(b'A' + (rest % 26) as u8));
    }
    name
}

impl Outline {
    /// Whether it is of a kind that dates can be put back into.
    pub fn is_writable(&self) -> bool {
        !matches!(self.extension, "xls" | "ods")
    }
}
