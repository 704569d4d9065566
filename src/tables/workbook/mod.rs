//! One sheet of an xlsx, xls or ods workbook as CSV.
//!
//! calamine reads the cells. It allocates whatever a file asks for, and a failed allocation cannot
//! be caught, so [`zipped`] and [`xls`] measure the file first.

mod choice;
mod errors;
mod grid;
mod number_format;
mod ods;
mod outline;
mod reader;
#[cfg(test)]
mod tests;
mod value;
mod xls;
mod zipped;

use std::io::{BufReader, Read, Seek, Write};

use self::reader::Workbook;
use super::store::SheetFacts;
use crate::Error;

/// Writes one sheet as CSV (RFC 4180, in UTF-8).
///
/// Record n and field m are the sheet's row n and column m. Dates and times are in ISO 8601.
/// `sheet` is a name, or else a number from 1. Without it, the one visible sheet with cells is read.
///
/// # Errors
///
/// If the file is no workbook, is encrypted, damaged or past a limit, or if no one sheet with cells
/// is chosen; nothing has been written then. Also if `out` fails.
pub fn write_csv(
    file: impl Read + Seek,
    sheet: Option<&str>,
    out: &mut impl Write,
) -> Result<SheetFacts, Error> {
    let (grid, facts) = catch_panic(|| {
        let mut workbook = Workbook::open(BufReader::new(file))?;
        let sheet = choice::choose(&mut workbook, sheet)?;
        workbook.read(&sheet)
    })?;
    grid.write(out).map_err(Error::writing)?;
    Ok(facts)
}

/// calamine panics on some damaged files.
fn catch_panic<T>(read: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    crate::panics::catch(read).unwrap_or_else(|| Err(errors::damaged("a record is malformed")))
}
