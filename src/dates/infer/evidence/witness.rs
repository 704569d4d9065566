//! The cells that findings point at.

use bstr::ByteSlice;

/// A longer text is cut, so that evidence stays small.
const MOST_CHARACTERS: usize = 200;

/// A cell that shows something. Witnesses sort by where they stand.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[non_exhaustive]
pub struct Witness {
    /// As [`Evidence::set_input`](super::Evidence::set_input) had it.
    pub input: u32,
    /// As it was pushed.
    pub row: u64,
    /// Its text, cut to 200 characters.
    pub text: String,
}

/// Some cells: how many, and the first.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Cells {
    /// How many.
    pub rows: u64,
    /// The earliest.
    pub first: Witness,
}

impl Cells {
    /// The cells of both.
    pub(crate) fn with(self, other: &Self) -> Self {
        Self { rows: self.rows + other.rows, first: self.first.min(other.first.clone()) }
    }
}

/// Cells with one text as they are pushed. Few become a [`Witness`], which allocates.
#[derive(Clone, Copy)]
pub struct PushedCells<'a> {
    pub input: u32,
    pub row: u64,
    pub text: &'a [u8],
    pub count: u64,
}

impl PushedCells<'_> {
    #[inline(always)]
    pub fn is_before(self, witness: &Witness) -> bool {
        (self.input, self.row) < (witness.input, witness.row)
    }

    #[cold]
    pub fn witness(self) -> Witness {
        let start = &self.text[..self.text.len().min(4 * MOST_CHARACTERS)];
        let mut text = start.to_str_lossy().into_owned();
        if text.len() > MOST_CHARACTERS {
            text = text.chars().take(MOST_CHARACTERS).collect();
        }
        Witness { input: self.input, row: self.row, text }
    }
}
