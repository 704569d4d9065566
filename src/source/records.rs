//! What a puzzle must do for its input to be read as a batch.

use super::{Line, LineBuf, Lines};
use crate::Error;

/// One puzzle's way to read the records of a batch.
pub trait Records {
    type Record;

    /// What a record is called, in the singular.
    const NOUN: &str;
    /// Help for an empty input.
    const EXAMPLE: &str;
    const COUNT_IS_OPTIONAL: bool = false;

    /// Whether a first line that is no count is the start of a record.
    fn starts_record(&mut self, line: Line<'_>) -> bool;

    /// Whether a record that has this line, without its padding, surely ends with it.
    fn ends_record(_line: &[u8]) -> bool {
        false
    }

    /// Reads the next record. An `Err` ends the batch, unlike a malformed record.
    ///
    /// Where `start` is given, it is set to the record's first line.
    fn read(
        &mut self,
        lines: &mut Lines<'_>,
        start: Option<&mut LineBuf>,
    ) -> Result<Step<Self::Record>, Error>;
}

/// What [`Records::read`] found.
pub enum Step<T> {
    /// One record, well formed or not.
    Record(Result<T, Error>),
    /// Malformed input that may be no record or several, so the count can no longer be checked.
    Unframed(Error),
    End,
}
