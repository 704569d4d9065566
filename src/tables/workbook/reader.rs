//! The sheets of a workbook of any format, and their cells.

use std::collections::BTreeSet;
use std::io::{Read, Seek};
use std::ops::ControlFlow;

use calamine::{Data, Reader, SheetType, Sheets};
use foldhash::HashMap;

use super::grid::Grid;
use super::number_format::Shown;
use super::outline::Outline;
use super::{errors, value, xls, zipped};
use crate::Error;
use crate::tables::store::{COMPOUND_FILE_START, SheetFacts, is_workbook};

pub struct Workbook<R> {
    pub sheets: Sheets<R>,
    /// The formulas without a stored result that the last visit met. Only xlsx shows them.
    bare_formulas: u64,
    /// The hidden cells that it passed over. Only xlsx shows them.
    hidden_cells: u64,
    outlines: HashMap<String, Outline>,
}

impl<R: Read + Seek> Workbook<R> {
    pub fn open(mut file: R) -> Result<Self, Error> {
        let mut head = Vec::new();
        file.rewind().map_err(Error::reading)?;
        file.by_ref().take(8).read_to_end(&mut head).map_err(Error::reading)?;
        file.rewind().map_err(Error::reading)?;
        if !is_workbook(&head) {
            return Err(errors::unsupported("another kind of file", "leave out --input"));
        }
        let mut outlines = HashMap::default();
        let sheets = if head == COMPOUND_FILE_START {
            xls::open(file)
        } else {
            zipped::open(file, &mut outlines)
        };
        Ok(Self { sheets: sheets?, bare_formulas: 0, hidden_cells: 0, outlines })
    }

    pub fn sheets(&self) -> Vec<calamine::Sheet> {
        self.sheets.sheets_metadata().to_vec()
    }

    pub fn has_cells(&mut self, sheet: &calamine::Sheet) -> Result<bool, Error> {
        Ok(self.visit(sheet, |_, _| ControlFlow::Break(()))?.is_some())
    }

    pub fn is_1904(&self) -> bool {
        match &self.sheets {
            Sheets::Xlsx(xlsx) => xlsx.has_1904_epoch(),
            Sheets::Xls(xls) => xls.has_1904_epoch(),
            _ => false,
        }
    }

    pub fn read(&mut self, sheet: &calamine::Sheet) -> Result<(Grid, SheetFacts), Error> {
        let is_1904 = self.is_1904();
        let (mut grid, mut date_columns) = (Grid::default(), BTreeSet::new());
        let refusal = self.visit(sheet, |place, value| {
            if matches!(value, Data::DateTime(_) | Data::DateTimeIso(_)) {
                date_columns.insert(place.1 as usize + 1);
            }
            match grid.push(place, |text| value::write(text, value, is_1904)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(error),
            }
        })?;
        let Self { bare_formulas, hidden_cells, .. } = *self;
        let name = sheet.name.clone();
        let facts = SheetFacts { name, bare_formulas, hidden_cells, is_1904, date_columns };
        refusal.map_or(Ok((grid, facts)), Err)
    }

    /// Shows each cell that is not empty to `visitor`, with its row and column from 0.
    pub fn visit<T>(
        &mut self,
        sheet: &calamine::Sheet,
        mut visitor: impl FnMut((u32, u32), &Data) -> ControlFlow<T>,
    ) -> Result<Option<T>, Error> {
        let mut visit = |place, value: &Data| match value {
            Data::Empty => None,
            Data::String(text) if text.is_empty() => None,
            _ => visitor(place, value).break_value(),
        };
        (self.bare_formulas, self.hidden_cells) = (0, 0);
        let is_1904 = self.is_1904();
        if sheet.typ != SheetType::WorkSheet {
            return Ok(None);
        }
        // calamine can stream xlsx, which spares it the dense rectangle around the cells.
        if let Sheets::Xlsx(xlsx) = &mut self.sheets {
            let mut cells = xlsx.worksheet_cells_reader(&sheet.name).map_err(errors::damaged)?;
            let shown = |style: &calamine::Style| {
                style
                    .number_format
                    .as_ref()
                    .map_or(Shown::Number, |own| Shown::of(own.format_id, &own.format_code))
            };
            let formats: Vec<Shown> = cells.styles().iter().map(shown).collect();
            let outline = self.outlines.get(&sheet.name);
            for index in 0.. {
                let Some((cell, style)) =
                    cells.next_cell_with_style_id().map_err(errors::damaged)?
                else {
                    break;
                };
                let (place, value) = (cell.get_position(), Data::from(cell.get_value().clone()));
                if outline.is_some_and(|own| own.hides(place)) {
                    self.hidden_cells += u64::from(value != Data::Empty);
                } else if outline.is_some_and(|own| own.bare_formulas.contains(&index)) {
                    self.bare_formulas += 1;
                } else if let Some(stop) =
                    visit(place, &value::as_shown(value, formats.get(style).copied(), is_1904))
                {
                    return Ok(Some(stop));
                }
            }
            return Ok(None);
        }
        let range = self.sheets.worksheet_range(&sheet.name).map_err(errors::damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        let place = |row: usize, column: usize| (top + row as u32, left + column as u32);
        Ok(range.used_cells().find_map(|(row, column, value)| visit(place(row, column), value)))
    }
}
