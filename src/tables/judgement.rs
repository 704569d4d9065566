//! What is known of one file, or of the files of one export, once they are read.

use super::columns::ColumnName;
use super::container::Structure;
use super::passes::draft::Draft;
use super::settings::{ColumnSettings, Settings};
use super::sources::Source;
use super::table::Table;
use crate::dates::infer::{Inference, Witness};
use crate::output::Snapshot;

pub struct Judgement<'a> {
    pub settings: &'a Settings,
    /// Each sheet of a workbook counts as one.
    pub files: Vec<JudgedFile<'a>>,
    /// In the order of the files. Findings name other columns by their index here.
    pub columns: Vec<JudgedColumn>,
}

pub struct JudgedFile<'a> {
    pub source: &'a Source,
    pub source_index: u32,
    /// Its index in the judgement, which its witnesses have.
    pub input: u32,
    /// Whether it is one of several sheets that are read from its source.
    pub has_other_sheets: bool,
    pub snapshot: Option<Snapshot>,
    pub table: Table<'a>,
    pub structure: Structure,
    pub rows: u64,
    /// The offset of the first quoted field that seems to have swallowed rows.
    pub rows_in_field: Option<u64>,
    /// The id in `table` of each column of the judgement.
    pub ids: Vec<Option<u32>>,
    pub draft: Option<Draft>,
}

pub struct JudgedColumn {
    pub name: ColumnName,
    /// The sheet that has it, if several are judged apart.
    pub sheet: Option<String>,
    /// Which of a file's tables has it, from 0.
    pub table: usize,
    pub settings: ColumnSettings,
    pub inference: Inference,
    /// How many rows could have a cell in it.
    pub rows: u64,
    /// The first cell whose clock is not understood in full, and so stays as it is written.
    pub unread_clock: Option<Witness>,
}

impl<'a> Judgement<'a> {
    /// The columns that the command is about, with their indexes.
    pub fn date_columns(&self) -> impl Iterator<Item = (usize, &JudgedColumn)> + Clone {
        self.columns.iter().enumerate().filter(|(_, column)| column.is_taken())
    }

    pub fn file_of(&self, cell: &Witness) -> &JudgedFile<'a> {
        &self.files[cell.input as usize]
    }

    /// Whether its files are evidence for each other, and share their columns.
    pub fn is_pooled(&self) -> bool {
        self.files.len() > 1 && self.columns.iter().all(|column| column.sheet.is_none())
    }

    /// The files that a report is about: all, but for sheets without dates.
    pub fn reported_files(&self) -> Vec<&JudgedFile<'a>> {
        let has_dates = |file: &&JudgedFile<'_>| {
            self.date_columns().any(|(index, _)| file.ids[index].is_some())
        };
        let all = self.files.iter().filter(|file| !file.has_other_sheets || has_dates(file));
        Some(Vec::from_iter(all)).filter(|all| !all.is_empty()).unwrap_or(vec![&self.files[0]])
    }
}

impl JudgedFile<'_> {
    pub fn sheet(&self) -> Option<&str> {
        self.table.store.origin.sheet.as_ref().map(|sheet| &*sheet.name)
    }

    /// As messages have it: `book.xlsx[March]` for one sheet of several.
    pub fn name(&self) -> String {
        match self.sheet().filter(|_| self.has_other_sheets) {
            Some(sheet) => format!("{}[{sheet}]", self.source.name),
            None => self.source.name.clone(),
        }
    }
}

impl JudgedColumn {
    /// Whether it is to be converted, as opposed to skipped or left out.
    pub fn is_taken(&self) -> bool {
        !self.settings.is_left_out && self.inference.skipped.is_none()
    }

    /// Cells that are empty, say that there is no value, or are absent from a short row.
    pub fn missing(&self) -> u64 {
        let Inference { dates, missing, .. } = self.inference;
        missing.max(self.rows.saturating_sub(dates + self.inference.invalid_count()))
    }
}
