//! What is known of one file, or of the files of one export, once they are read.

use super::columns::ColumnName;
use super::container::Structure;
use super::settings::{ColumnSettings, Settings};
use super::sources::Source;
use super::table::Table;
use crate::dates::infer::{Inference, Witness};
use crate::output::Snapshot;

pub struct Judgement<'a> {
    pub settings: &'a Settings,
    pub files: Vec<JudgedFile<'a>>,
    /// In the order of the files. Findings name other columns by their index here.
    pub columns: Vec<JudgedColumn>,
}

pub struct JudgedFile<'a> {
    pub source: &'a Source,
    /// The index of its source, which its witnesses have.
    pub input: u32,
    pub snapshot: Option<Snapshot>,
    pub table: Table<'a>,
    pub structure: Structure,
    pub rows: u64,
    /// The offset of the first quoted field that seems to have swallowed rows.
    pub rows_in_field: Option<u64>,
    /// The id in `table` of each column of the judgement.
    pub ids: Vec<Option<u32>>,
}

pub struct JudgedColumn {
    pub name: ColumnName,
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
        &self.files[self.files.partition_point(|file| file.input < cell.input)]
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
