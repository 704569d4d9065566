//! Reads the cells of a sheet.

use std::cell::LazyCell;
use std::ops::ControlFlow;

use quick_xml::events::{BytesStart, Event};

use super::package::Package;
use super::position::{self, Position};
use super::strings::{self, SharedStrings};
use super::styles::Styles;
use crate::Error;
use crate::tables::workbook::book::{Book, Cell, Content, Outline, Place, Visit};
use crate::tables::workbook::errors::damaged;
use crate::tables::workbook::xml::{Events, attribute, is_set, number, push_text};

/// Columns in a sheet.
const WIDTH: u32 = 16_384;

/// A cell as it is stored.
#[derive(Default)]
struct Stored {
    place: Place,
    /// How its value is to be read, such as `s` for the index of a shared string.
    kind: String,
    style: usize,
    value: String,
    is_formula: bool,
    is_hidden: bool,
}

impl Book for Package<'_> {
    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn read(&mut self, wanted: &[usize], visit: Visit<'_>) -> Result<(), Error> {
        let styles = Styles::read(self)?;
        let shared = match &self.strings {
            Some(part) => SharedStrings::read(self.archive.events(part)?)?,
            None => SharedStrings::default(),
        };
        for &sheet in wanted {
            let Some(part) = &self.sheets[sheet] else { continue };
            // A writer that cannot calculate stores 0 for each formula, and marks the workbook.
            let is_uncalculated = LazyCell::new(|| {
                let has_result =
                    |cell: &Stored| cell.is_formula && !matches!(&*cell.value, "" | "0");
                self.may_be_uncalculated && matches!(self.any_cell(part, has_result), Ok(false))
            });
            let mut visit = |cell: &Stored| {
                let Stored { place, is_formula, is_hidden, .. } = *cell;
                let text = strings::unescaped(&cell.value);
                let content = match (&*cell.kind, text.trim()) {
                    ("str" | "inlineStr" | "e", _) => Content::Text(&text),
                    (_, "") if is_formula => Content::Uncalculated,
                    (_, "0") if is_formula && *is_uncalculated => Content::Uncalculated,
                    (_, "") => return Ok(()),
                    ("s", index) => {
                        let found = index.parse().ok().and_then(|index| shared.get(index));
                        Content::Text(found.ok_or_else(|| damaged("it lacks a cell's text"))?)
                    }
                    ("b", truth) => Content::Truth(!matches!(truth, "0" | "false")),
                    ("d", iso) => Content::Moment(iso),
                    (_, digits) => match digits.parse() {
                        Ok(number) => Content::Number(number, styles.shown(cell.style)),
                        Err(_) => Content::Text(&text),
                    },
                };
                visit(sheet, Cell { place, rows: 1, content, is_formula, is_hidden })
            };
            let mut go_on = |cell: &Stored| visit(cell).map(ControlFlow::Continue);
            _ = each_cell(self.archive.clone().events(part)?, &mut go_on)?;
        }
        Ok(())
    }
}

impl Package<'_> {
    pub fn has_formulas(&self, part: &str) -> Result<bool, Error> {
        self.any_cell(part, |cell| cell.is_formula)
    }

    fn any_cell(&self, part: &str, test: fn(&Stored) -> bool) -> Result<bool, Error> {
        let mut stop = |cell: &Stored| {
            Ok(if test(cell) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        Ok(each_cell(self.archive.clone().events(part)?, &mut stop)?.is_break())
    }
}

fn each_cell(
    mut events: Events<'_>,
    visit: &mut dyn FnMut(&Stored) -> Result<ControlFlow<()>, Error>,
) -> Result<ControlFlow<()>, Error> {
    let (mut position, mut cell) = (Position::default(), Stored::default());
    let (mut is_row_hidden, mut is_in_value) = (false, false);
    // By column, whether it is hidden, and the row below the last that an array formula fills.
    let (mut hidden, mut filled_until) = (Vec::<bool>::new(), Vec::<u32>::new());
    while let Some(event) = events.read()? {
        match &event {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "c" => {
                    cell.start(position.start_cell(tag)?, tag);
                    let (row, column) = (cell.place.0, cell.place.1 as usize);
                    cell.is_hidden = is_row_hidden || hidden.get(column) == Some(&true);
                    cell.is_formula = filled_until.get(column).is_some_and(|&end| row < end);
                }
                "v" => is_in_value = true,
                "is" => {
                    cell.kind.replace_range(.., "inlineStr");
                    strings::read_rich_text(&mut events, &mut cell.value)?;
                }
                "f" => {
                    cell.is_formula = true;
                    let is_array = attribute(tag, "t").is_some_and(|kind| kind != "shared");
                    if let Some([first, last]) = position::range(tag).filter(|_| is_array) {
                        fill(&mut filled_until, first.1, last.1, last.0 + 1);
                    }
                }
                "row" => {
                    position.start_row(tag);
                    is_row_hidden = is_set(tag, "hidden");
                }
                "col" if is_set(tag, "hidden") => {
                    let column = |name| number(tag, name)?.checked_sub(1);
                    if let Some((first, last)) = column("min").zip(column("max")) {
                        fill(&mut hidden, first, last, true);
                    }
                }
                "extLst" => events.skip_element()?,
                _ => {}
            },
            Event::End(tag) => {
                is_in_value = false;
                if tag.local_name().as_ref() == "c" && visit(&cell)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            _ if is_in_value => push_text(&mut cell.value, &event)?,
            _ => {}
        }
    }
    Ok(ControlFlow::Continue(()))
}

impl Stored {
    fn start(&mut self, place: Place, tag: &BytesStart<'_>) {
        (self.place, self.style) = (place, number(tag, "s").unwrap_or(0) as usize);
        self.kind.replace_range(.., &attribute(tag, "t").unwrap_or_default());
        self.value.clear();
    }
}

fn fill<T: Clone + Default>(by_column: &mut Vec<T>, first: u32, last: u32, value: T) {
    let end = last.min(WIDTH) as usize + 1;
    by_column.resize(by_column.len().max(end), T::default());
    by_column.get_mut(first as usize..end).unwrap_or_default().fill(value);
}
