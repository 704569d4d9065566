//! Every reading of an ambiguous date. [`infer`] proves the layout of a whole column.
//!
//! ```
//! let readings = unriddle::dates::readings("2001-11-03")?;
//! let dates: Vec<String> = readings.iter().map(|reading| reading.date().to_string()).collect();
//! assert_eq!(dates, ["2001-03-11", "2001-11-03"]);
//! assert_eq!(readings[1].days(), -1);
//! # Ok::<(), unriddle::Error>(())
//! ```

pub(crate) mod ast;
mod batch;
pub(crate) mod cell;
#[doc(hidden)]
pub mod day_number;
mod errors;
#[doc(hidden)]
pub mod explain;
pub mod infer;
pub mod notes;
pub(crate) mod order;
pub(crate) mod reading;
pub(crate) mod syntax;
pub(crate) mod years;

use std::io::Read;

#[doc(hidden)]
pub use cell::{Look, ast::Pieces, unread_clock};
pub use reading::Reading;

use crate::Error;
use crate::source::Line;
use crate::source::batch::Batch;

/// Every distinct reading of `date`, earliest first. A well-formed date may have none.
///
/// # Errors
///
/// Unless `date` is 3 to 8 digits in three parts, with the same separator twice or none.
pub fn readings(date: &str) -> Result<Vec<Reading>, Error> {
    Ok(reading::distinct(&splits(Line::only(date.as_bytes()))?))
}

/// Reads a count and then one date a line, and yields the [`readings`] of each.
///
/// It goes on after a malformed line, so one pass finds every error.
///
/// # Errors
///
/// An item is an error for a malformed line, a wrong count, or a failure to read.
///
/// ```
/// let mut dates = unriddle::dates::decode("2\n2001-11-03\n01-02/03\n".as_bytes());
/// assert_eq!(dates.next().unwrap()?.len(), 2);
/// assert_eq!(dates.next().unwrap().unwrap_err().line(), Some(3));
/// # Ok::<(), unriddle::Error>(())
/// ```
pub fn decode<'r>(reader: impl Read + 'r) -> impl Iterator<Item = Result<Vec<Reading>, Error>> {
    open_batch(reader)
}

/// As [`decode`], for a caller who has threads.
#[doc(hidden)]
pub fn open_batch<'r>(reader: impl Read + 'r) -> Batch<'r, batch::Dates> {
    Batch::open(reader, batch::Dates::default())
}

/// Every split of the date on `line`.
pub(crate) fn splits(line: Line<'_>) -> Result<Vec<ast::Split>, Error> {
    let mut splits = Vec::new();
    syntax::parse_into(line, &mut splits).map_err(|fault| errors::from_fault(line, fault))?;
    Ok(splits)
}
