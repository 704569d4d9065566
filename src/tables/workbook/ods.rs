//! Checks an ods file before calamine reads it. A few bytes can repeat a cell a billion times, and
//! calamine would make every copy. It also misreads some text.

use std::io::BufRead;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::errors;
use crate::{Error, limits};

/// The attributes that give a cell something to hold.
const CONTENTS: [&str; 8] = [
    "office:value-type",
    "calcext:value-type",
    "office:value",
    "office:string-value",
    "office:date-value",
    "office:time-value",
    "office:boolean-value",
    "table:formula",
];

/// Fails if the cells of `content.xml` would pass a limit once their repeats are written out, or
/// would be misread.
pub fn check(content: impl BufRead) -> Result<(), Error> {
    let mut reader = Reader::from_reader(content);
    reader.config_mut().check_end_names = false;
    reader.config_mut().expand_empty_elements = true;
    let (mut size, mut buffer) = (Size::default(), Vec::new());
    // The open drawings and comments, whose text is not the cell's.
    let (mut drawings, mut comments) = (0_u32, 0_u32);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element)) => {
                drawings += u32::from(element.name().as_ref().starts_with("draw:"));
                comments += u32::from(element.name().as_ref() == "office:annotation");
                size.open(&element);
            }
            Ok(Event::End(element)) => {
                drawings =
                    drawings.saturating_sub(element.name().as_ref().starts_with("draw:").into());
                comments = comments
                    .saturating_sub((element.name().as_ref() == "office:annotation").into());
                size.close(element.name().as_ref());
            }
            Ok(Event::Text(text))
                if comments == 0 && size.misreads_text(drawings > 0) && !text.trim().is_empty() =>
            {
                let what = if size.is_text { "a text box on a cell" } else { "text of no type" };
                return Err(errors::misread(what));
            }
            Ok(Event::Text(text)) => size.add_text(text.len() as u64),
            Ok(Event::GeneralRef(_)) => size.add_text(4),
            // calamine stops at the same fault, and can tell damage from encryption.
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
        errors::check_bytes(size.bytes)?;
        if size.cells() > limits::WORKBOOK_CELLS {
            return Err(errors::too_many_cells("the workbook's sheets have"));
        }
    }
}

#[derive(Default)]
struct Size {
    bytes: u64,
    /// The cells of the sheets before this one.
    earlier_cells: u64,
    /// How far the cells with contents reach in this sheet.
    height: u64,
    width: u64,
    /// Cells that stand before another in their row. calamine stores these even if they are empty.
    stored_cells: u64,
    /// The rows of this sheet, and the columns of this row, that have been opened.
    rows: u64,
    columns: u64,
    /// The repeats of the last row and of the last cell.
    row_repeats: u64,
    cell_repeats: u64,
    /// Elements that are open in the current cell, which counts as one.
    depth: u64,
    /// How often the text of the current cell is copied.
    copies: u64,
    /// Whether calamine takes all text within the current cell for its value.
    is_text: bool,
}

impl Size {
    fn open(&mut self, element: &BytesStart<'_>) {
        match element.name().as_ref() {
            name if self.depth > 0 => {
                self.depth += u64::from(is_cell(name));
                self.add_text(if name == "text:s" { count(element, "text:c") } else { 1 });
            }
            "table:table-row" => {
                self.row_repeats = count(element, "table:number-rows-repeated");
                self.rows = self.rows.saturating_add(self.row_repeats);
                (self.columns, self.cell_repeats) = (0, 0);
            }
            name if is_cell(name) => {
                self.stored_cells = self.stored_cells.saturating_add(self.cell_repeats);
                self.cell_repeats = count(element, "table:number-columns-repeated");
                self.columns = self.columns.saturating_add(self.cell_repeats);
                (self.depth, self.copies) = (1, 0);
                let has = |name| element.try_get_attribute(name).ok().flatten();
                self.is_text = has("office:value-type")
                    .is_some_and(|kind| &*kind.value == "string")
                    && has("office:string-value").is_none();
                let mut attributes = element.attributes();
                for attribute in attributes.with_checks(false).flatten() {
                    if CONTENTS.contains(&attribute.key.as_ref()) {
                        (self.height, self.width) = (self.rows, self.width.max(self.columns));
                        self.copies = self.row_repeats.saturating_mul(self.cell_repeats);
                        self.add_text(attribute.value.len() as u64);
                    }
                }
            }
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        if is_cell(name) {
            self.depth = self.depth.saturating_sub(1);
        } else if name == "table:table" && self.depth == 0 {
            *self = Self { bytes: self.bytes, earlier_cells: self.cells(), ..Self::default() };
        }
    }

    /// Whether text here would be lost from a cell without a type, or would join a cell from a drawing.
    fn misreads_text(&self, is_in_drawing: bool) -> bool {
        self.depth > 0 && if is_in_drawing { self.is_text } else { self.copies == 0 }
    }

    fn add_text(&mut self, bytes: u64) {
        if self.depth > 0 {
            self.bytes = self.bytes.saturating_add(bytes.saturating_mul(self.copies));
        }
    }

    fn cells(&self) -> u64 {
        let sheet = self.height.saturating_mul(self.width).max(self.stored_cells);
        self.earlier_cells.saturating_add(sheet)
    }
}

fn is_cell(name: &str) -> bool {
    matches!(name, "table:table-cell" | "table:covered-table-cell")
}

/// The number in the attribute `name`, and at least 1.
fn count(element: &BytesStart<'_>, name: &str) -> u64 {
    let attribute = element.try_get_attribute(name).ok().flatten();
    let text = attribute.as_ref().and_then(|it| it.normalized_value(XmlVersion::Implicit1_0).ok());
    text.and_then(|text| text.parse().ok()).unwrap_or(1).max(1)
}
