//! The sheets of a workbook of any format, and their cells.

use super::grid::Grid;
use super::{errors, value, xls, zipped};
use crate::Error;
use crate::tables::store::{COMPOUND_FILE_START, is_workbook};
use calamine::{Data, DataRef, Reader, SheetType, Sheets};
use std::io::{Read, Seek};
use std::ops::ControlFlow;

pub struct Workbook<R> {
    pub sheets: Sheets<R>,
    /// The formulas without a stored result that the last visit met. Only xlsx shows them.
    pub bare_formulas: u64,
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
        let sheets = if head == COMPOUND_FILE_START { xls::open(file) } else { zipped::open(file) };
        Ok(Self { sheets: sheets?, bare_formulas: 0 })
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

    pub fn read(&mut self, sheet: &calamine::Sheet) -> Result<Grid, Error> {
        let is_1904 = self.is_1904();
        let mut grid = Grid::default();
        let refusal = self.visit(sheet, |place, value| {
            match grid.push(place, |text| value::write(text, value, is_1904)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => ControlFlow::Break(error),
            }
        })?;
        refusal.map_or(Ok(grid), Err)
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
        self.bare_formulas = 0;
        if sheet.typ != SheetType::WorkSheet {
            return Ok(None);
        }
        // calamine can stream xlsx, which spares it the dense rectangle around the cells.
        if let Sheets::Xlsx(xlsx) = &mut self.sheets {
            let mut cells = xlsx.worksheet_cells_reader(&sheet.name).map_err(errors::damaged)?;
            while let Some(cell) =
                cells.next_cell_with_formula_metadata().map_err(errors::damaged)?
            {
                let is_bare = cell.formula.is_some() && cell.value == DataRef::Empty;
                self.bare_formulas += u64::from(is_bare);
                if let Some(stop) = visit(cell.pos, &cell.value.into()) {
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
