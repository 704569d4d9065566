//! Picks the sheet to read.

use std::io::{Read, Seek};

use calamine::{Sheet, SheetVisible};

use super::reader::Workbook;
use crate::Error;
use crate::report::{Code, shorten};

/// Sheets that a message lists at most.
const SHEETS_LISTED: usize = 20;

/// The sheet that is `wanted`, or else the only visible one with cells.
pub fn choose(
    workbook: &mut Workbook<impl Read + Seek>,
    wanted: Option<&str>,
) -> Result<Sheet, Error> {
    let sheets = workbook.sheets();
    let all = || 0..sheets.len();
    let candidates: Vec<usize> = match wanted {
        Some(wanted) => vec![find(&sheets, wanted).ok_or_else(|| {
            let message = format!("the workbook has no sheet `{}`", shorten(wanted));
            Error::new(Code::WorkbookNoSuchSheet, message)
                .with_help(menu(&sheets, all()))
                .at_start()
        })?],
        None => all().filter(|&index| sheets[index].visible == SheetVisible::Visible).collect(),
    };
    let mut filled = Vec::new();
    for &index in &candidates {
        if workbook.has_cells(&sheets[index])? {
            filled.push(index);
        }
    }
    let error = match (&filled[..], &candidates[..]) {
        (&[only], _) => return Ok(sheets[only].clone()),
        ([], &[only]) => {
            let message = format!("the sheet `{}` is empty", shorten(&sheets[only].name));
            Error::new(Code::WorkbookEmpty, message)
        }
        ([], _) => Error::new(Code::WorkbookEmpty, "no visible sheet has any cells"),
        _ => {
            let message = format!("the workbook has {} sheets with cells", filled.len());
            let error = Error::new(Code::WorkbookSeveralSheets, message);
            return Err(error.with_help(menu(&sheets, filled.into_iter())).at_start());
        }
    };
    let mut others = all().filter(|index| candidates.binary_search(index).is_err()).peekable();
    Err(if others.peek().is_some() { error.with_help(menu(&sheets, others)) } else { error }
        .at_start())
}

/// A name goes before a number, as sheets are often named `2021` or `3`.
fn find(sheets: &[Sheet], wanted: &str) -> Option<usize> {
    // Spreadsheet programs ignore case in these names, and a tab does not show a trailing space.
    let loose = |name: &str| name.trim().to_lowercase();
    let number = || wanted.parse::<usize>().ok()?.checked_sub(1);
    (sheets.iter().position(|sheet| sheet.name == wanted))
        .or_else(|| sheets.iter().position(|sheet| loose(&sheet.name) == loose(wanted)))
        .or_else(|| number().filter(|&index| index < sheets.len()))
}

fn menu(sheets: &[Sheet], mut indices: impl Iterator<Item = usize>) -> String {
    let mut text = "choose one with --sheet, by its name or number:".to_owned();
    for index in indices.by_ref().take(SHEETS_LISTED) {
        let sheet = &sheets[index];
        let note = if sheet.visible == SheetVisible::Visible { "" } else { " (hidden)" };
        text += &format!("\n{:>3}  {}{note}", index + 1, shorten(&sheet.name));
    }
    match indices.count() {
        0 => text,
        more => format!("{text}\n     and {more} more"),
    }
}
