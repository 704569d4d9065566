//! How a file was stored.

use std::collections::BTreeSet;
use std::sync::Arc;

use encoding_rs::Encoding;

const ZIP_START: &[u8] = b"PK\x03\x04";

/// The container of xls, and of every encrypted Office file.
pub const COMPOUND_FILE_START: &[u8] = b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";

/// How a file was stored.
#[derive(Clone, Default)]
pub struct Origin {
    pub byte_order_mark: Vec<u8>,
    /// The encoding that it was turned into UTF-8 from.
    pub utf16: Option<&'static Encoding>,
    /// The sheet that was turned into CSV.
    pub sheet: Option<SheetFacts>,
    pub is_gzip: bool,
    pub purpose: Purpose,
    /// Where the text starts.
    pub(super) start: u64,
}

/// What a sheet's CSV does not show.
#[derive(Clone, Default)]
pub struct SheetFacts {
    pub name: String,
    /// Its place among `all_names`, which are those of every sheet in the workbook.
    pub index: usize,
    pub all_names: Arc<[String]>,
    /// The one that a workbook of its kind has, such as `xlsm`.
    pub extension: &'static str,
    /// The offset of each row in the CSV. A cell may have line breaks.
    pub row_starts: Arc<[u32]>,
    /// The formulas that have no stored result, and so gave empty cells.
    pub bare_formulas: u64,
    /// The formulas whose results are read, and whether the workbook says that those are out of date.
    pub formulas: u64,
    pub is_stale: bool,
    /// The rows and columns of the formulas that are read as headers, though they must not be edited.
    pub header_formulas: BTreeSet<(u32, u32)>,
    /// The cells in hidden rows and columns, which are left empty.
    pub hidden_cells: u64,
    /// Whether the workbook counts days from 1904.
    pub is_1904: bool,
    /// The columns that have real dates, from 1.
    pub date_columns: BTreeSet<usize>,
}

/// What a file is read for. That decides which sheets and cells of a workbook are read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Every sheet, with its hidden cells.
    #[default]
    Report,
    /// The same, without formulas, to put the dates back into the workbook.
    Edit,
    /// What one sheet shows, for a CSV file.
    Export,
    /// The same, for `--tidy`.
    Tidy,
    /// The same, for a program that runs no text as a formula.
    Values,
}

impl Purpose {
    pub fn is_export(self) -> bool {
        !matches!(self, Self::Report | Self::Edit)
    }

    /// Whether text that looks like a formula needs an apostrophe.
    pub fn guards_text(self) -> bool {
        matches!(self, Self::Export | Self::Tidy)
    }
}

impl SheetFacts {
    /// The row, from 0, that has this byte of the CSV.
    pub fn row_at(&self, offset: u64) -> usize {
        self.row_starts.partition_point(|&start| u64::from(start) <= offset).saturating_sub(1)
    }
}

impl Origin {
    pub(super) fn is_utf8(&self) -> bool {
        !self.byte_order_mark.is_empty() || self.utf16.is_some() || self.sheet.is_some()
    }
}

/// Whether a file that starts with `head` is a zip archive or an Office file, as workbooks are.
pub fn is_workbook(head: &[u8]) -> bool {
    head.starts_with(ZIP_START) || head.starts_with(COMPOUND_FILE_START)
}
