//! Where the cells of a sheet stand.

use quick_xml::events::BytesStart;

use crate::Error;
use crate::tables::workbook::book::Place;
use crate::tables::workbook::errors::damaged;
use crate::tables::workbook::xml::{attribute, number};

/// A row or a cell that does not say where it is follows the one before.
#[derive(Default)]
pub struct Position {
    row: u32,
    next_row: u32,
    next_column: u32,
}

impl Position {
    pub fn start_row(&mut self, tag: &BytesStart<'_>) {
        self.row = number(tag, "r").and_then(|row| row.checked_sub(1)).unwrap_or(self.next_row);
        (self.next_row, self.next_column) = (self.row.saturating_add(1), 0);
    }

    pub fn start_cell(&mut self, tag: &BytesStart<'_>) -> Result<Place, Error> {
        let place = match attribute(tag, "r") {
            Some(name) => place(&name).ok_or_else(|| damaged(format!("a cell is at {name}")))?,
            None => (self.row, self.next_column),
        };
        self.next_column = place.1.saturating_add(1);
        Ok(place)
    }
}

/// Row 6 and column 1, for `B7`.
fn place(name: &str) -> Option<Place> {
    let (letters, digits) = name.split_at(name.bytes().take_while(u8::is_ascii_alphabetic).count());
    let add = |column: u32, letter: u8| column.checked_mul(26)?.checked_add((letter & 31).into());
    let column = letters.bytes().try_fold(0, add)?;
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, column.checked_sub(1)?))
}

/// The first and the last cell of the range that `tag` is for.
pub fn range(tag: &BytesStart<'_>) -> Option<[Place; 2]> {
    let text = attribute(tag, "ref")?.replace('$', "");
    let (first, last) = text.split_once(':').unwrap_or((&text, &text));
    Some([place(first)?, place(last)?])
}
