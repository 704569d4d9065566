//! Picks the container for a file, by its content or as the user says.

use bstr::ByteSlice;

use super::columns::Columns;
use super::container::{CHUNK_BYTES, Chunk, Container, Malformed};
use super::csv::{Csv, skip_lines};
use super::head::Head;
use super::overrides::{Kind, Overrides};
use super::store::Store;
use crate::Error;
use crate::dates::infer::GivenFormat;
use crate::report::Code;

pub fn container(
    store: &Store,
    overrides: &Overrides<'_>,
    columns: &Columns,
) -> Result<Box<dyn Container>, Malformed> {
    let csv = || Ok(Box::new(Csv::open(store, overrides, columns)?) as _);
    let kind = overrides.file.kind();
    if store.origin.sheet.is_some() || matches!(kind, Some(Kind::Csv | Kind::Workbook)) {
        return csv();
    }
    let head =
        Head::read(store, skip_lines(store, overrides.file.skip.unwrap_or(0))?, CHUNK_BYTES)?;
    match kind {
        // An empty file gets the same error whatever its kind.
        _ if head.is_all && head.bytes.trim_ascii().is_empty() => csv(),
        #[cfg(feature = "json")]
        _ if kind.map_or_else(|| super::json::is_json(head.chunk()), |kind| kind == Kind::Json) => {
            Ok(Box::new(super::json::Json::open(store, head.chunk(), overrides.columns, columns)))
        }
        #[cfg(feature = "text")]
        None | Some(Kind::Text) => {
            use super::log::{Log, unflagged};
            let lines = head.whole_lines();
            if kind.is_none() && !unflagged::has_split_stamps(lines) {
                let table = Csv::open(store, overrides, columns);
                let is_named = |wanted: &String| {
                    let all = columns.in_order();
                    wanted.parse::<usize>().is_ok()
                        || all.iter().any(|(_, own)| super::csv::is_named(&own.name.name, wanted))
                };
                let is_sure = table.as_ref().is_ok_and(|table| table.is_surely_a_table)
                    || overrides.columns.iter().any(is_named);
                if is_sure
                    || on_markup(lines).is_some()
                    || !unflagged::has_stamps(lines, overrides.format)
                {
                    return Ok(Box::new(table?));
                }
            }
            Ok(Box::new(Log::open(store, &head, overrides, columns)?))
        }
        #[cfg(not(feature = "text"))]
        None => csv(),
        _ => Err(Error::new(Code::UsageArguments, "this build does not read that kind of file")
            .with_help("install unriddle with its default features")
            .into()),
    }
}

/// What a file that fails as CSV may be instead, and how to read that.
pub fn other_kind(store: &Store, format: Option<&GivenFormat>) -> Option<String> {
    let head = Head::read(store, 0, CHUNK_BYTES).ok()?;
    type Advice = fn(&Head, Option<&GivenFormat>) -> Option<String>;
    let each: [Advice; _] = [
        #[cfg(feature = "json")]
        |head, _| super::json::advice(head.chunk()),
        #[cfg(feature = "text")]
        |head, format| super::log::unflagged::advice(head.whole_lines(), format),
    ];
    let advice = each.into_iter().filter_map(|advice| advice(&head, format));
    on_markup(head.chunk()).or_else(|| advice.reduce(|first, second| format!("{first}\n{second}")))
}

/// Web sites offer such pages as `.xls` files, since spreadsheet programs open them.
fn on_markup(head: Chunk<'_>) -> Option<String> {
    let text = head.bytes.trim_ascii_start().to_ascii_lowercase();
    let has_table = ["<table", "<workbook"].iter().any(|tag| text.contains_str(tag));
    let cure = "open it in a spreadsheet program, and save it as xlsx or CSV";
    (text.starts_with(b"<") && has_table).then(|| format!("this is a table in HTML or XML: {cure}"))
}
