//! Says why a workbook cannot be read.

use std::fmt::Display;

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

/// `what` completes "this is".
pub fn misread(what: &str) -> Error {
    Error::new(Code::WorkbookUnsupported, format!("an ods file with {what} cannot be read exactly"))
        .with_help("save it as xlsx")
        .at_start()
}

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

/// `subject` is what has the cells.
pub fn too_many_cells(subject: &str) -> Error {
    let most = grouped(limits::WORKBOOK_CELLS);
    Error::new(
        Code::LimitWorkbook,
        format!("{subject} more than {most} cells, empty ones included"),
    )
    .with_help("delete stray cells far from the table, or export the sheet as CSV")
    .at_start()
}
