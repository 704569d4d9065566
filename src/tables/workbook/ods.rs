//! Reads the spreadsheets of OpenDocument.

use std::ops::Range;

use foldhash::HashSet;
use quick_xml::events::{BytesStart, Event};

use super::archive::Archive;
use super::book::{Book, Cell, Content, Outline, Sheet, Visit};
use super::errors::{self, damaged};
use super::number_format::Shown;
use super::xml::{self, Events, attribute};
use crate::{Error, limits};

pub const MANIFEST: &str = "META-INF/manifest.xml";
const CONTENT: &str = "content.xml";

pub struct Ods<'a> {
    archive: Archive<'a>,
    outline: Outline,
}

impl<'a> Ods<'a> {
    pub fn open(mut archive: Archive<'a>) -> Result<Self, Error> {
        if !archive.text("mimetype")?.starts_with("application/vnd.oasis.opendocument.spreadsheet")
        {
            return Err(errors::other_document());
        }
        if archive.text(MANIFEST)?.contains(":encryption-data") {
            return Err(errors::encrypted());
        }
        let sheets = sheets(archive.events(CONTENT)?)?;
        Ok(Self { archive, outline: Outline { extension: "ods", sheets, ..Outline::default() } })
    }
}

fn sheets(mut events: Events<'_>) -> Result<Vec<Sheet>, Error> {
    let (mut sheets, mut hiding_styles, mut style) =
        (Vec::new(), HashSet::default(), String::new());
    while let Some(event) = events.read()? {
        let Event::Start(tag) = event else { continue };
        let text = |name| attribute(&tag, name).unwrap_or_default().into_owned();
        match tag.name().as_ref() {
            "style:style" => style = text("style:name"),
            "style:table-properties" if text("table:display") == "false" => {
                hiding_styles.insert(style.clone());
            }
            "table:table" => {
                let is_hidden = hiding_styles.contains(&text("table:style-name"));
                sheets.push(Sheet { name: text("table:name"), is_hidden });
                events.skip_element()?;
            }
            name if is_aside(name) => events.skip_element()?,
            _ => {}
        }
    }
    Ok(sheets)
}

impl Book for Ods<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn read(&mut self, wanted: &[usize], visit: Visit<'_>) -> Result<(), Error> {
        let (mut events, mut sheet) = (self.archive.events(CONTENT)?, 0);
        while let Some(event) = events.read()? {
            let Event::Start(tag) = event else { continue };
            match tag.name().as_ref() {
                "table:table" => {
                    match wanted.binary_search(&sheet) {
                        Ok(_) => read_sheet(&mut events, &mut |cell| visit(sheet, cell))?,
                        Err(_) => events.skip_element()?,
                    }
                    sheet += 1;
                }
                name if is_aside(name) => events.skip_element()?,
                _ => {}
            }
        }
        Ok(())
    }
}

/// Whether an element holds tables or text that are no part of the sheets.
fn is_aside(name: &str) -> bool {
    name.starts_with("draw:")
        || matches!(name, "office:annotation" | "table:dde-links" | "table:tracked-changes")
}

fn read_sheet(
    events: &mut Events<'_>,
    visit: &mut dyn FnMut(Cell<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut hidden_columns, mut described) = (Vec::<Range<u32>>::new(), 0..0);
    let (mut rows, mut columns, mut is_row_hidden, mut text) = (0..0, 0..0, false, String::new());
    while let Some(event) = events.read()? {
        let tag = match event {
            Event::Start(tag) => tag,
            Event::End(tag) if tag.name().as_ref() == "table:table" => break,
            _ => continue,
        };
        let is_hidden = || attribute(&tag, "table:visibility").is_some_and(|own| own != "visible");
        match tag.name().as_ref() {
            "table:table-column" => {
                described = after(described, &tag, "table:number-columns-repeated");
                hidden_columns.extend(is_hidden().then(|| described.clone()));
            }
            "table:table-row" => {
                (rows, columns) = (after(rows, &tag, "table:number-rows-repeated"), 0..0);
                is_row_hidden = is_hidden();
            }
            "table:table-cell" | "table:covered-table-cell" => {
                columns = after(columns, &tag, "table:number-columns-repeated");
                let tag = tag.into_owned();
                read_text(events, &mut text)?;
                let content = content(&tag, &mut text)?;
                // Spreadsheet programs fill a sheet up with empty cells.
                if matches!(content, Content::Text("")) {
                    continue;
                }
                if columns.end as usize > limits::TABLE_COLUMNS || rows.is_empty() {
                    return Err(errors::too_many_cells("a cell far from A1"));
                }
                let is_formula = attribute(&tag, "table:formula").is_some();
                for column in columns.clone() {
                    let near = hidden_columns.partition_point(|own| own.end <= column);
                    let is_hidden = is_row_hidden
                        || hidden_columns.get(near).is_some_and(|own| own.contains(&column));
                    let (place, rows) = ((rows.start, column), rows.end - rows.start);
                    visit(Cell { place, rows, content, is_formula, is_hidden })?;
                }
            }
            name if is_aside(name) => events.skip_element()?,
            _ => {}
        }
    }
    Ok(())
}

/// The rows or columns that `tag` stands for, which follow those `before`.
fn after(before: Range<u32>, tag: &BytesStart<'_>, repeats: &str) -> Range<u32> {
    before.end..before.end.saturating_add(count(tag, repeats))
}

fn count(tag: &BytesStart<'_>, name: &str) -> u32 {
    let count = attribute(tag, name).and_then(|text| text.parse::<u64>().ok());
    count.map_or(1, |count| count.clamp(1, u32::MAX.into()) as u32)
}

/// Reads to the end of the cell that has just started, and leaves its paragraphs in `text`.
fn read_text(events: &mut Events<'_>, text: &mut String) -> Result<(), Error> {
    let (mut depth, mut paragraphs) = (0_usize, 0);
    text.clear();
    while let Some(event) = events.read()? {
        match &event {
            Event::Start(tag) if is_aside(tag.name().as_ref()) => events.skip_element()?,
            Event::Start(tag) => {
                depth += 1;
                match tag.name().as_ref() {
                    "text:p" | "text:h" => {
                        text.extend((paragraphs > 0).then_some('\n'));
                        paragraphs += 1;
                    }
                    "text:line-break" => text.push('\n'),
                    "text:tab" => text.push('\t'),
                    "text:s" => {
                        let spaces = (count(tag, "text:c") as usize).min(limits::ROW_BYTES + 1);
                        text.extend(std::iter::repeat_n(' ', spaces));
                    }
                    _ => {}
                }
            }
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            _ if depth > 0 => xml::push_text(text, &event)?,
            _ => {}
        }
        if text.len() > limits::ROW_BYTES {
            return Err(errors::long_cell());
        }
    }
    Ok(())
}

/// `text` comes as what the cell shows.
fn content<'a>(tag: &BytesStart<'_>, text: &'a mut String) -> Result<Content<'a>, Error> {
    let kind = attribute(tag, "office:value-type").unwrap_or_default();
    let name = match &*kind {
        "float" | "percentage" | "currency" => "office:value",
        "date" => "office:date-value",
        "time" => "office:time-value",
        "boolean" => "office:boolean-value",
        _ => "office:string-value",
    };
    // A formula that fails has an empty value, and shows its error.
    let Some(value) = attribute(tag, name).filter(|value| !value.is_empty()) else {
        return Ok(Content::Text(text));
    };
    *text = value.into_owned();
    Ok(match name {
        "office:value" => Content::Number(text.trim().parse().map_err(damaged)?, Shown::Number),
        "office:date-value" => Content::Moment(text),
        "office:time-value" => Content::Duration(text),
        "office:boolean-value" => Content::Truth(text.eq_ignore_ascii_case("true")),
        _ => Content::Text(text),
    })
}
