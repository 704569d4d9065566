//! What an xlsx sheet says about its cells that calamine leaves out: which are hidden, and which
//! are formulas that were never calculated.

use std::io::{BufReader, Read, Seek};
use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::errors::damaged;
use crate::Error;

/// Rows and columns count from 0.
#[derive(Default)]
pub struct Outline {
    hidden_rows: HashSet<u32>,
    hidden_columns: Vec<RangeInclusive<u32>>,
    /// The formulas without a result, by their place in the order of the sheet's cells.
    pub bare_formulas: HashSet<u64>,
}

impl Outline {
    pub fn hides(&self, (row, column): (u32, u32)) -> bool {
        self.hidden_rows.contains(&row)
            || self.hidden_columns.iter().any(|all| all.contains(&column))
    }
}

/// The outline of each sheet, by its name.
pub fn read(archive: &mut ZipArchive<impl Read + Seek>) -> Result<HashMap<String, Outline>, Error> {
    let (mut parts, mut sheets, mut is_stale) = (HashMap::default(), Vec::new(), false);
    scan(archive, "xl/_rels/workbook.xml.rels", |event| {
        if let Event::Start(tag) = event {
            parts.extend(attribute(tag, "Id").zip(attribute(tag, "Target")));
        }
    })?;
    scan(archive, "xl/workbook.xml", |event| match event {
        Event::Start(tag) if tag.local_name().as_ref() == "sheet" => {
            sheets.extend(attribute(tag, "name").zip(attribute(tag, "id")));
        }
        Event::Start(tag) => is_stale |= is_set(tag, "fullCalcOnLoad"),
        _ => {}
    })?;
    let outline = |(name, id): (String, String)| {
        let target = parts.get(&id).map_or("", String::as_str);
        let part = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
        Ok((name, of_sheet(archive, &part, is_stale)?))
    };
    sheets.into_iter().map(outline).collect()
}

/// A writer that cannot calculate stores 0 for each formula, and marks the workbook as `is_stale`.
fn of_sheet(
    archive: &mut ZipArchive<impl Read + Seek>,
    part: &str,
    is_stale: bool,
) -> Result<Outline, Error> {
    let number =
        |tag: &BytesStart<'_>, name| attribute(tag, name)?.parse::<u32>().ok()?.checked_sub(1);
    let (mut outline, mut next_row, mut cells) = (Outline::default(), 0_u32, 0);
    let (mut is_bare, mut is_in_value, mut zeros, mut has_results) =
        (false, false, Vec::new(), false);
    scan(archive, part, |event| match event {
        Event::Start(tag) => match tag.local_name().as_ref() {
            "col" if is_set(tag, "hidden") => {
                outline
                    .hidden_columns
                    .extend(number(tag, "min").zip(number(tag, "max")).map(|(a, b)| a..=b));
            }
            "row" => {
                let row = number(tag, "r").unwrap_or(next_row);
                outline.hidden_rows.extend(is_set(tag, "hidden").then_some(row));
                next_row = row.saturating_add(1);
            }
            "f" => is_bare = true,
            name => is_in_value = name == "v" || name == "t",
        },
        Event::Text(text) if is_in_value && std::mem::take(&mut is_bare) => match &**text {
            "0" => zeros.push(cells),
            _ => has_results = true,
        },
        Event::End(tag) => {
            is_in_value = false;
            if tag.local_name().as_ref() == "c" {
                outline.bare_formulas.extend(std::mem::take(&mut is_bare).then_some(cells));
                cells += 1;
            }
        }
        _ => {}
    })?;
    if is_stale && !has_results {
        outline.bare_formulas.extend(zeros);
    }
    Ok(outline)
}

/// Shows each event of a part to `visit`. A part that is missing has none; calamine reports it.
fn scan(
    archive: &mut ZipArchive<impl Read + Seek>,
    part: &str,
    mut visit: impl FnMut(&Event<'_>),
) -> Result<(), Error> {
    let name = archive.file_names().flatten().find(|name| name.eq_ignore_ascii_case(part));
    let Some(name) = name.map(|name| name.to_string()) else { return Ok(()) };
    let file = archive.by_name(&name).map_err(damaged)?;
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(file)), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            event => visit(&event),
        }
        buffer.clear();
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|one| one.key.local_name().as_ref() == name)?;
    quick_xml::escape::unescape(&found.value).ok().map(String::from)
}

fn is_set(tag: &BytesStart<'_>, name: &str) -> bool {
    attribute(tag, name).is_some_and(|value| value == "1" || value == "true")
}
