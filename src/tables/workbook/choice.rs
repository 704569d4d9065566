//! Picks the sheets to read.

use super::book::{Outline, Sheet};
use crate::Error;
use crate::report::{Code, shorten};
use crate::tables::store::Purpose;

/// Sheets that a message lists at most.
const SHEETS_LISTED: usize = 20;

/// Those that are `wanted`, in the workbook's order, or else all that serve `purpose`.
pub fn candidates(
    sheets: &[Sheet],
    wanted: &[String],
    purpose: Purpose,
) -> Result<Vec<usize>, Error> {
    if wanted.is_empty() {
        let is_taken = |&index: &usize| !purpose.is_export() || !sheets[index].is_hidden;
        return Ok((0..sheets.len()).filter(is_taken).collect());
    }
    let index = |wanted: &String| {
        find(sheets, wanted).ok_or_else(|| {
            let message = format!("the workbook has no sheet `{}`", shorten(wanted));
            let error = Error::new(Code::WorkbookNoSuchSheet, message);
            error.with_help(menu(sheets, 0..sheets.len())).at_start()
        })
    };
    let mut all = wanted.iter().map(index).collect::<Result<Vec<_>, _>>()?;
    all.sort_unstable();
    all.dedup();
    Ok(all)
}

/// Fails if none of the `candidates` is `filled`, or more than one for a CSV file.
pub fn check_filled(
    outline: &Outline,
    candidates: &[usize],
    filled: &[usize],
    purpose: Purpose,
) -> Result<(), Error> {
    let sheets = &outline.sheets;
    let message = match (filled, candidates) {
        ([], &[only]) => format!("the sheet `{}` is empty", shorten(&sheets[only].name)),
        ([], _) => "no visible sheet has any cells".to_owned(),
        ([_, _, ..], _) if purpose.is_export() => {
            let mut help = menu(sheets, filled.iter().copied());
            if purpose == Purpose::Export && outline.is_writable() {
                help += &format!("\nor convert them all with -o NAME.{}", outline.extension);
            }
            let message = format!("the workbook has {} sheets with cells", filled.len());
            return Err(Error::new(Code::WorkbookSeveralSheets, message)
                .with_help(help)
                .at_start());
        }
        _ => return Ok(()),
    };
    let error = Error::new(Code::WorkbookEmpty, message).at_start();
    let others = (0..sheets.len()).filter(|index| candidates.binary_search(index).is_err());
    Err(if candidates.len() < sheets.len() { error.with_help(menu(sheets, others)) } else { error })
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
        let note = if sheet.is_hidden { " (hidden)" } else { "" };
        text += &format!("\n{:>3}  {}{note}", index + 1, shorten(&sheet.name));
    }
    match indices.count() {
        0 => text,
        more => format!("{text}\n     and {more} more"),
    }
}
