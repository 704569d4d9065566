//! Reads the sheets of an xlsx, xls or ods workbook as CSV, and puts converted dates back into xlsx.

mod archive;
mod book;
mod choice;
mod edits;
mod errors;
mod grid;
mod number_format;
mod ods;
#[cfg(test)]
mod tests;
mod value;
mod xls;
pub mod xlsx;
mod xml;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::archive::Archive;
use self::book::Book;
use self::grid::{Grid, Totals};
use super::store::bytes::Bytes;
use super::store::{COMPOUND_FILE_START, Purpose, SheetFacts, is_workbook};
use crate::Error;
use crate::source::encoding;

/// The sheets with cells, each as CSV in UTF-8. Record n and field m are the sheet's row n and
/// column m, and dates and times are in ISO 8601.
///
/// Each of `wanted` is a name, or else a number from 1. Without any, `purpose` picks the sheets.
pub fn read(
    file: &Bytes,
    wanted: &[String],
    purpose: Purpose,
) -> Result<Vec<(Bytes, SheetFacts)>, Error> {
    let mut book = open(file)?;
    let outline = book.outline().clone();
    if purpose == Purpose::Edit {
        errors::check_writable(&outline)?;
    }
    let candidates = choice::candidates(&outline.sheets, wanted, purpose)?;
    let all_names: Arc<[String]> = outline.sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let facts = |sheet: usize| SheetFacts {
        name: all_names[sheet].clone(),
        index: sheet,
        all_names: all_names.clone(),
        extension: outline.extension,
        is_1904: outline.is_1904,
        is_stale: outline.is_stale,
        ..SheetFacts::default()
    };
    let (mut grids, mut totals) = (BTreeMap::new(), Totals::default());
    book.read(&candidates, &mut |sheet, cell| {
        grids
            .entry(sheet)
            .or_insert_with(|| Grid::new(facts(sheet), purpose))
            .push(cell, &mut totals)
    })?;
    grids.retain(|_, grid| !grid.is_empty());
    let filled = Vec::from_iter(grids.keys().copied());
    choice::check_filled(&outline, &candidates, &filled, purpose)?;
    grids.into_values().map(Grid::into_csv).collect()
}

fn open(file: &Bytes) -> Result<Box<dyn Book + '_>, Error> {
    let head = encoding::read_head(&mut file.reader()).map_err(Error::reading)?;
    if head.starts_with(COMPOUND_FILE_START) {
        return Ok(Box::new(xls::Xls::open(file)?));
    }
    if !is_workbook(&head) {
        return Err(errors::unsupported("another kind of file", "leave out --input"));
    }
    let mut archive = Archive::open(file)?;
    let is_ods = archive.has("mimetype") && archive.has(ods::MANIFEST);
    if !is_ods && !archive.has(xlsx::package::CONTENT_TYPES) {
        return Err(errors::unsupported("a zip archive", "unpack it, and name a file from it"));
    }
    archive.check_parts()?;
    Ok(match is_ods {
        true => Box::new(ods::Ods::open(archive)?),
        false => Box::new(xlsx::package::Package::open(archive)?),
    })
}
