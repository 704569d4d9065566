//! What a kind of file must do for its dates to be inferred and converted.

use std::any::Any;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};

use super::columns::Columns;
use super::overrides::Kind;
use super::store::Store;
use crate::Error;
use crate::report::counted;

/// One kind of file. Each method that reads is called once a chunk, or only for a rare cell.
pub trait Container: Any + Send + Sync {
    fn structure(&self) -> Structure;

    /// The stretches of the file that hold rows, in order. All else is copied as it is.
    fn bodies(&self) -> Vec<Range<u64>>;

    /// How many of the chunk's bytes can be split without those that follow; 0 asks for more.
    ///
    /// Chunks are cut in order. `state` comes as the chunk's own, and goes on as the next one's.
    fn cut(&self, chunk: Chunk<'_>, state: &mut Vec<u8>) -> Result<usize, Malformed>;

    /// Adds the chunk's cells to `cells`, in order. Empty ones may be left out.
    fn split(
        &self,
        chunk: Chunk<'_>,
        columns: &Columns,
        cells: &mut CellList<'_>,
    ) -> Result<(), Malformed>;

    /// The text of a cell that [is escaped](Cell::is_escaped).
    fn unescape(&self, text: &[u8], out: &mut Vec<u8>) {
        out.extend_from_slice(text);
    }

    /// How many bytes of `text`, which starts with a cell, give the first `length` once unescaped.
    fn written_length(&self, _text: &[u8], length: usize) -> usize {
        length
    }

    /// Whether a date with this byte in it must go through [`Self::rewrite`].
    fn is_special(&self, _byte: u8) -> bool {
        false
    }

    /// What to replace, and with what, so that the bytes at `date` in `cell` become `text`. Without
    /// a text the cell is to be emptied. Plain dates in plain cells do not come here.
    fn rewrite(
        &self,
        _chunk: Chunk<'_>,
        _cell: Cell,
        date: Range<usize>,
        text: Option<&[u8]>,
    ) -> (Range<usize>, Vec<u8>) {
        (date, text.unwrap_or_default().to_vec())
    }

    /// Whether a cell that is no date stands in a row that is no data, such as a total.
    fn is_non_data(&self, _chunk: Chunk<'_>, _cell: Cell) -> bool {
        false
    }

    /// Whether the cell's row has more fields or fewer than the header, so that it may be in another column.
    fn is_shifted(&self, _chunk: Chunk<'_>, _cell: Cell) -> bool {
        false
    }

    /// Looks for other tables at the offsets in `breaks`. Returns whether the bodies have changed,
    /// or are to be cut up otherwise. `columns` have then been given new ids.
    fn find_tables(
        &mut self,
        _store: &Store,
        _columns: &Columns,
        _breaks: &[u64],
    ) -> Result<bool, Error> {
        Ok(false)
    }

    /// Whether the row of the cell at `offset` may be a footer or pasted, though it was read as data.
    fn is_in_odd_row(&self, _store: &Store, _offset: u64) -> Result<bool, Error> {
        Ok(false)
    }
}

/// How a file was read.
#[derive(Clone, Default)]
pub struct Structure {
    pub kind: Kind,
    pub delimiter: Option<u8>,
    /// Fields in a usual row.
    pub width: usize,
    /// The offset of the header.
    pub header: Option<u64>,
    /// The text above the header.
    pub title: String,
    /// The titles and footers outside the bodies.
    pub non_data: NonDataRows,
    /// A date above the header, in a row that may be data after all.
    pub date_in_title: Option<(u64, String)>,
    /// The first stamp of a log whose times are not understood in full.
    pub unread_time: Option<(u64, String)>,
    /// A key of JSON that is a date, and not in ISO 8601.
    pub date_in_key: Option<String>,
    /// The paths in JSON that end in `*` only because their keys hold like records.
    pub merged_keys: Vec<String>,
}

impl Structure {
    /// "3 rows of 2 fields separated by `,`".
    pub fn in_words(&self, rows: u64) -> String {
        let fields = counted(self.width as u64, "field");
        let row = match (self.kind, self.delimiter) {
            (Kind::Json, _) => {
                return format!("JSON of {}, nested ones included", counted(rows, "record"));
            }
            (Kind::Text, _) => return format!("{} of text", counted(rows, "line")),
            (Kind::Workbook, _) => fields,
            (Kind::Csv, None) => "one value".to_owned(),
            (Kind::Csv, Some(b'\t')) => format!("{fields} separated by tabs"),
            (Kind::Csv, Some(byte)) => format!("{fields} separated by `{}`", char::from(byte)),
        };
        format!("{} of {row}", counted(rows, "row"))
    }
}

/// Rows that are no data.
#[derive(Clone, Default)]
pub struct NonDataRows {
    pub rows: u64,
    /// The offset and the text of one cell: the first date if there is any, or else the first cell.
    pub sample: Option<(u64, String)>,
    pub is_sample_a_date: bool,
}

impl NonDataRows {
    pub fn one(offset: u64, text: String, is_date: bool) -> Self {
        Self { rows: 1, sample: Some((offset, text)), is_sample_a_date: is_date }
    }

    pub fn add(&mut self, other: Self) {
        let rank = |non_data: &Self| {
            (
                !non_data.is_sample_a_date,
                non_data.sample.as_ref().map_or(u64::MAX, |sample| sample.0),
            )
        };
        let rows = self.rows + other.rows;
        if rank(&other) < rank(self) {
            *self = other;
        }
        self.rows = rows;
    }
}

/// An error in a file's structure, and the places to show with it.
pub struct Malformed {
    pub error: Error,
    pub marks: Vec<Pointer>,
}

impl From<Error> for Malformed {
    fn from(error: Error) -> Self {
        Self { error, marks: Vec::new() }
    }
}

/// Some bytes of one body.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    /// What to scan: each ASCII byte here is a whole character, also in Shift-JIS.
    pub bytes: &'a [u8],
    /// The same bytes as the file has them.
    pub raw: &'a [u8],
    pub offset: u64,
    /// The index of its body.
    pub body: usize,
    /// Whether its body ends with it.
    pub is_last: bool,
    /// What [`Container::cut`] left after the chunk before. It is empty at the start of a body.
    pub state: &'a [u8],
    pub encoding: &'static Encoding,
}

impl<'a> Chunk<'a> {
    /// The text of `cell` in UTF-8, which is put in `buffer` if it must be decoded.
    #[inline(always)]
    pub fn text<'b>(
        &self,
        cell: Cell,
        container: &dyn Container,
        buffer: &'b mut Vec<u8>,
    ) -> &'b [u8]
    where
        'a: 'b,
    {
        let raw = &self.raw[cell.range()];
        if !cell.is_escaped && (self.encoding == UTF_8 || raw.is_ascii()) {
            return raw;
        }
        self.decode(cell, container, buffer)
    }

    #[inline(never)]
    fn decode<'b>(
        &self,
        cell: Cell,
        container: &dyn Container,
        buffer: &'b mut Vec<u8>,
    ) -> &'b [u8] {
        let decoded = self.encoding.decode_without_bom_handling(&self.raw[cell.range()]).0;
        buffer.clear();
        match cell.is_escaped {
            true => container.unescape(decoded.as_bytes(), buffer),
            false => buffer.extend_from_slice(decoded.as_bytes()),
        }
        buffer
    }

    /// A remark on the byte at `at`.
    pub fn mark(&self, at: usize, message: &str) -> Pointer {
        Pointer::new(self.offset + at as u64, 0..1, message)
    }

    /// A remark on the bytes at `range`.
    pub fn mark_text(&self, range: Range<usize>, message: &str) -> Pointer {
        let text = self.encoding.decode_without_bom_handling(&self.raw[range.clone()]).0;
        Pointer::new(self.offset + range.start as u64, 0..text.len(), message)
    }
}

/// Where one value stands in a chunk, within its quotes and padding.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// Its id in [`Columns`].
    pub column: u32,
    /// The offset of its row in the chunk.
    pub row: u32,
    pub start: u32,
    pub end: u32,
    /// Whether it is read through [`Container::unescape`] and written through [`Container::rewrite`].
    pub is_escaped: bool,
}

impl Cell {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// How much of a column a pass needs. It is a mask: a cell is read if `need & row_bits == 0`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Need {
    All = 0,
    /// One row in 32.
    Sample = 0b1_1111,
    Nothing = 0b10_0000,
}

/// The cells of a chunk that a pass needs.
pub struct CellList<'a> {
    needs: &'a [Need],
    /// For the columns past `needs`.
    otherwise: Need,
    row_bits: u8,
    pub cells: Vec<Cell>,
    pub rows: u32,
    /// Offsets in the chunk at which another table may start.
    pub breaks: Vec<usize>,
    /// The first quoted field that seems to have swallowed rows.
    pub rows_in_field: Option<usize>,
}

impl<'a> CellList<'a> {
    pub fn new(needs: &'a [Need], otherwise: Need) -> Self {
        Self {
            needs,
            otherwise,
            row_bits: 0,
            cells: Vec::new(),
            rows: 0,
            breaks: Vec::new(),
            rows_in_field: None,
        }
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.breaks.clear();
        (self.rows, self.rows_in_field, self.row_bits) = (0, None, Need::Nothing as u8);
    }

    /// Counts a row, whose cells come next.
    #[inline(always)]
    pub fn start_row(&mut self) {
        // Multiples of the golden ratio have no period that the rows could share.
        self.row_bits = (self.rows.wrapping_mul(0x9E37_79B9) >> 27) as u8 | Need::Nothing as u8;
        self.rows += 1;
    }

    /// Whether the current row's cell in `column` is needed.
    #[inline(always)]
    pub fn wants(&self, column: u32) -> bool {
        self.meets(self.need(column))
    }

    #[inline(always)]
    pub fn need(&self, column: u32) -> Need {
        *self.needs.get(column as usize).unwrap_or(&self.otherwise)
    }

    /// Whether the current row is one of those that `need` asks for.
    #[inline(always)]
    pub fn meets(&self, need: Need) -> bool {
        need as u8 & self.row_bits == 0
    }
}

/// A remark on some text of a table.
pub struct Pointer {
    /// The offset of a cell, or of any other text.
    pub offset: u64,
    /// Bytes from there on, once they are decoded to UTF-8.
    pub span: Range<usize>,
    pub message: String,
}

impl Pointer {
    pub fn new(offset: u64, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { offset, span, message: message.into() }
    }
}

/// Small enough to stay in a core's cache between being read and being written.
pub const CHUNK_BYTES: usize = 128 << 10;

/// Places in one pass at which another table is looked for.
pub const MOST_BREAKS: usize = 1000;
