//! Says why a workbook cannot be read.

use std::fmt::Display;

use super::book::Outline;
use crate::report::{Code, grouped, shorten, size};
use crate::{Error, limits};

pub fn damaged(cause: impl Display) -> Error {
    let cause = shorten(cause.to_string());
    Error::new(Code::WorkbookDamaged, format!("the workbook is cut short or damaged ({cause})"))
        .with_help(
            "copy or download it again, or open it in a spreadsheet program and save it anew",
        )
        .at_start()
}

pub fn encrypted() -> Error {
    Error::new(Code::WorkbookEncrypted, "the file is encrypted")
        .with_help("open it with its password, and save a copy without one")
        .at_start()
}

/// Fails unless converted dates can be put back into the workbook.
pub fn check_writable(outline: &Outline) -> Result<(), Error> {
    let one_sheet = "write one sheet with -o NAME.csv";
    let error = if !outline.is_writable() {
        let text = format!("an {} workbook is read, but not written", outline.extension);
        Error::new(Code::WorkbookOverwrite, text)
            .with_help(format!("save it as xlsx first, or {one_sheet}"))
    } else if outline.is_signed {
        Error::new(Code::WorkbookSigned, "the workbook is signed, and a change would void that")
            .with_help(format!("remove the signature from a copy, or {one_sheet}"))
    } else {
        return Ok(());
    };
    Err(error.at_start())
}

/// `what` completes "this is".
pub fn unsupported(what: &str, help: &str) -> Error {
    Error::new(
        Code::WorkbookUnsupported,
        format!("this is {what}, not an xlsx, xls or ods workbook"),
    )
    .with_help(help)
    .at_start()
}

pub fn other_document() -> Error {
    unsupported(
        "an office document of another kind",
        "copy its table into a workbook or a CSV file",
    )
}

pub fn check_bytes(bytes: u64) -> Result<(), Error> {
    if bytes <= limits::WORKBOOK_BYTES {
        return Ok(());
    }
    let message = format!("the workbook unpacks to more than {}", size(limits::WORKBOOK_BYTES));
    Err(Error::new(Code::LimitWorkbook, message)
        .with_help("export the sheet as CSV, which may be of any size")
        .at_start())
}

pub fn larger_than_stated() -> Error {
    Error::new(Code::LimitWorkbook, "the workbook unpacks to more than the size that it states")
        .with_help("it may be damaged: copy or download it again")
        .at_start()
}

pub fn too_many_cells(last: &str) -> Error {
    let most = grouped(limits::WORKBOOK_CELLS);
    let text = format!("with {last}, the sheets have more than {most} cells, empty ones included");
    Error::new(Code::LimitWorkbook, text)
        .with_help("delete stray cells far from the table, or pick other sheets with --sheet")
        .at_start()
}

pub fn long_cell() -> Error {
    let text = format!("a cell has more than {} of text", size(limits::ROW_BYTES as u64));
    Error::new(Code::LimitWorkbook, text).with_help("shorten or delete it").at_start()
}
