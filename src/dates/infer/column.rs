//! One column as a survey takes it.

use super::Evidence;

/// One column of a [`Survey`](super::Survey).
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub(super) evidence: &'a Evidence,
    pub(super) name: &'a str,
    pub(super) is_chosen: bool,
    pub(super) is_in_spreadsheet: bool,
}

impl<'a> Column<'a> {
    /// A column without a name, which is taken for dates only if its cells say so.
    pub fn new(evidence: &'a Evidence) -> Self {
        Self { evidence, name: "", is_chosen: false, is_in_spreadsheet: false }
    }

    /// Gives it its header, which can state an order, or say that it holds no dates.
    #[must_use]
    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// A chosen column is taken for dates whatever it looks like, and has its bare digits and its
    /// months without days read too.
    #[must_use]
    pub fn chosen(self, is_chosen: bool) -> Self {
        Self { is_chosen, ..self }
    }

    /// Says that its cells in ISO 8601 are a spreadsheet's real dates, and the others text. If the
    /// two part at day 12, days and months look swapped however few the rows are.
    #[must_use]
    pub fn in_spreadsheet(self, is_in_spreadsheet: bool) -> Self {
        Self { is_in_spreadsheet, ..self }
    }
}
