//! What a file's name says about its kind.

use std::path::{Path, PathBuf};

use super::overrides::Kind;

const WORKBOOK: &str = "xlsx xlsm xlsb xltx xltm xls ods";

/// Formats that are never written, so their names would mislead.
const BINARY: &str =
    "parquet feather arrow avro orc sqlite db zip 7z bz tgz tar xz zst pdf docx numbers";

/// Whether a folder's file is to be read. Any text may be in a `.txt`, so there the kind must be `given`.
pub fn is_table(path: &Path, given: Option<Kind>) -> bool {
    let own = match given {
        None => "csv tsv tab psv json jsonl ndjson",
        Some(Kind::Csv) => "csv tsv tab psv txt dat",
        Some(Kind::Json) => "json jsonl ndjson",
        Some(Kind::Text) => "log txt",
        Some(Kind::Workbook) => "",
    };
    has_extension(path, own) || is_workbook(path) && given.is_none_or(|kind| kind != Kind::Text)
}

/// The kind of text that the name says, if it says one.
pub fn kind(path: &Path) -> Option<Kind> {
    [Kind::Csv, Kind::Json]
        .into_iter()
        .find(|&kind| is_table(path, None) && is_table(path, Some(kind)))
}

pub fn is_workbook(path: &Path) -> bool {
    has_extension(path, WORKBOOK)
}

/// The extension of a kind of workbook that can be written, if the name has one.
pub fn xlsx_extension(path: &Path) -> Option<&'static str> {
    ["xlsx", "xlsm", "xltx", "xltm"].into_iter().find(|own| has_extension(path, own))
}

pub fn is_binary(path: &Path) -> bool {
    has_extension(path, BINARY)
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

pub fn as_csv(path: &Path) -> PathBuf {
    match is_gzip(path) {
        true => path.with_extension("").with_extension("csv.gz"),
        false => path.with_extension("csv"),
    }
}

/// `.gz` may follow, and so may the number or the date that a rotated file gets.
fn has_extension(path: &Path, extensions: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    let name = name.trim_end_matches(|end: char| end.is_ascii_digit() || ".-_".contains(end));
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.split(' ').any(|one| one == own))
}
