//! Reads the xls files of Excel 5 and later. The records are those of Microsoft's MS-XLS.

mod records;

use std::io::Read;

use cfb::CompoundFile;
use encoding_rs::{Encoding, WINDOWS_1252};
use foldhash::{HashMap, HashSet};

use self::records::{Record, records};
use super::book::{Book, Cell, Content, Outline, Place, Sheet, Visit};
use super::errors::{self, damaged};
use super::number_format::Shown;
use crate::Error;
use crate::tables::store::bytes::Bytes;

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000A;
const DATE_SYSTEM: u16 = 0x0022;
const PASSWORD: u16 = 0x002F;
const CODE_PAGE: u16 = 0x0042;
const COLUMNS: u16 = 0x007D;
const SHEET: u16 = 0x0085;
const SHORT_NUMBERS: u16 = 0x00BD;
const RICH_TEXT: u16 = 0x00D6;
const STYLE: u16 = 0x00E0;
const SHARED_STRINGS: u16 = 0x00FC;
const SHARED_TEXT: u16 = 0x00FD;
const NUMBER: u16 = 0x0203;
const TEXT: u16 = 0x0204;
const TRUTH_OR_ERROR: u16 = 0x0205;
const FORMULA_TEXT: u16 = 0x0207;
const ROW: u16 = 0x0208;
const SHORT_NUMBER: u16 = 0x027E;
const NUMBER_FORMAT: u16 = 0x041E;
const BEGIN: u16 = 0x0809;

const EXCEL_5: u16 = 0x0500;

/// Columns in a sheet.
const WIDTH: u16 = 256;

pub struct Xls {
    stream: Vec<u8>,
    globals: Globals,
}

/// What the records before the sheets say.
#[derive(Default)]
struct Globals {
    outline: Outline,
    /// The offset of each sheet, unless it is a chart or has macros.
    starts: Vec<Option<usize>>,
    code_page: Option<&'static Encoding>,
    strings: Vec<String>,
    /// By id.
    formats: HashMap<u16, Shown>,
    /// The id of each style's format.
    styles: Vec<u16>,
}

impl Xls {
    pub fn open(file: &Bytes) -> Result<Self, Error> {
        let mut container = CompoundFile::open(file.reader()).map_err(damaged)?;
        if container.exists("EncryptedPackage") {
            return Err(errors::encrypted());
        }
        let name = ["Workbook", "Book"].into_iter().find(|name| container.is_stream(name));
        let mut stored =
            container.open_stream(name.ok_or_else(errors::other_document)?).map_err(damaged)?;
        errors::check_bytes(stored.len())?;
        let (mut stream, mut globals) = (Vec::new(), Globals::default());
        stored.read_to_end(&mut stream).map_err(damaged)?;
        globals.outline.extension = "xls";
        for record in records(&stream).take_while(|record| record.kind != END) {
            if record.kind == PASSWORD {
                return Err(errors::encrypted());
            }
            globals.add(record).ok_or_else(malformed)?;
        }
        Ok(Self { stream, globals })
    }
}

fn malformed() -> Error {
    damaged("a record is malformed")
}

impl Globals {
    fn add(&mut self, mut record: Record<'_>) -> Option<()> {
        match record.kind {
            BEGIN => self.code_page = (record.u16()? == EXCEL_5).then_some(WINDOWS_1252),
            CODE_PAGE if self.code_page.is_some() => {
                let named = codepage::to_encoding(record.u16()?);
                self.code_page = named.filter(|own| own.is_ascii_compatible()).or(self.code_page);
            }
            DATE_SYSTEM => self.outline.is_1904 = record.u16()? == 1,
            NUMBER_FORMAT => {
                let id = record.u16()?;
                let length =
                    if self.code_page.is_some() { record.u8()?.into() } else { record.u16()? };
                self.formats.insert(id, Shown::of_code(&record.string(length, self.code_page)?));
            }
            STYLE => self.styles.push((record.u16()?, record.u16()?).1),
            SHEET => {
                let (start, [state, kind, length]) = (record.u32()?, record.bytes()?);
                let name = record.string(length.into(), self.code_page)?;
                self.outline.sheets.push(Sheet { name, is_hidden: state & 3 != 0 });
                self.starts.push((kind == 0).then_some(start as usize));
            }
            SHARED_STRINGS => {
                record.bytes::<8>()?;
                let next = || record.u16().and_then(|length| record.string(length, None));
                self.strings = std::iter::from_fn(next).collect();
            }
            _ => {}
        }
        Some(())
    }

    fn number(&self, number: f64, style: u16) -> Content<'static> {
        let id = self.styles.get(usize::from(style)).copied().unwrap_or(0);
        Content::Number(number, self.formats.get(&id).copied().unwrap_or(Shown::of_id(id.into())))
    }

    /// The cells of `record`. `text` holds a string that is not shared, and a formula's comes from
    /// `text_after`.
    fn cells<'a>(
        &'a self,
        mut record: Record<'_>,
        text_after: impl FnOnce() -> Option<String>,
        text: &'a mut String,
    ) -> Option<Vec<(Place, Content<'a>)>> {
        let (row, column) = (u32::from(record.u16()?), u32::from(record.u16()?));
        if record.kind == SHORT_NUMBERS {
            let count = record.data.len() / 6;
            let cell = |column| {
                let style = record.u16()?;
                Some(((row, column), self.number(short_number(record.u32()?), style)))
            };
            return (column..).take(count).map(cell).collect();
        }
        let style = record.u16()?;
        let content = match record.kind {
            NUMBER => self.number(f64::from_le_bytes(record.bytes()?), style),
            SHORT_NUMBER => self.number(short_number(record.u32()?), style),
            SHARED_TEXT => Content::Text(self.strings.get(record.u32()? as usize)?),
            TRUTH_OR_ERROR => match record.bytes()? {
                [truth, 0] => Content::Truth(truth != 0),
                [error, _] => error_text(error),
            },
            FORMULA => match record.bytes::<8>()? {
                [0, .., 0xFF, 0xFF] => {
                    *text = text_after()?;
                    Content::Text(text)
                }
                [1, _, truth, _, _, _, 0xFF, 0xFF] => Content::Truth(truth != 0),
                [2, _, error, _, _, _, 0xFF, 0xFF] => error_text(error),
                [.., 0xFF, 0xFF] => Content::Text(""),
                bytes => self.number(f64::from_le_bytes(bytes), style),
            },
            _ => {
                *text = self.text(record)?;
                Content::Text(text)
            }
        };
        Some(vec![((row, column), content)])
    }

    fn text(&self, mut record: Record<'_>) -> Option<String> {
        let length = record.u16()?;
        record.string(length, self.code_page)
    }
}

impl Book for Xls {
    fn outline(&self) -> &Outline {
        &self.globals.outline
    }

    fn read(&mut self, wanted: &[usize], visit: Visit<'_>) -> Result<(), Error> {
        let (globals, mut text, mut bytes) = (&self.globals, String::new(), 0);
        for &sheet in wanted {
            let Some(start) = globals.starts[sheet] else { continue };
            let stream = self.stream.get(start..).unwrap_or_default();
            // Many sheets may have one start.
            bytes += length_of_sheet(stream).ok_or_else(|| damaged("a sheet never ends"))?;
            errors::check_bytes(bytes)?;
            let (rows, columns) = hidden(stream).ok_or_else(malformed)?;
            let mut own = sheet_records(stream);
            while let Some(record) = own.next() {
                let (FORMULA | NUMBER | SHORT_NUMBER | SHORT_NUMBERS | TRUTH_OR_ERROR | TEXT
                | RICH_TEXT | SHARED_TEXT) = record.kind
                else {
                    continue;
                };
                let is_formula = record.kind == FORMULA;
                let text_after = || {
                    let next = own.find(|next| matches!(next.kind, FORMULA_TEXT | FORMULA))?;
                    globals.text(Some(next).filter(|next| next.kind == FORMULA_TEXT)?)
                };
                let cells = globals.cells(record, text_after, &mut text).ok_or_else(malformed)?;
                for (place, content) in cells {
                    let is_hidden = rows.contains(&place.0) || columns.contains(&place.1);
                    visit(sheet, Cell { place, rows: 1, content, is_formula, is_hidden })?;
                }
            }
        }
        Ok(())
    }
}

/// Each record with the number of streams that are open after it: a sheet's, and a chart's in that.
fn nested(stream: &[u8]) -> impl Iterator<Item = (i32, Record<'_>)> {
    records(stream).scan(0, |depth, record| {
        *depth += i32::from(record.kind == BEGIN) - i32::from(record.kind == END);
        Some((*depth, record))
    })
}

fn sheet_records(stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let all = nested(stream).take_while(|(depth, _)| *depth > 0);
    all.filter(|(depth, _)| *depth == 1).map(|(_, record)| record)
}

fn length_of_sheet(stream: &[u8]) -> Option<u64> {
    let mut length = 0;
    let (_, last) = nested(stream).find(|(depth, record)| {
        length += 4 + record.data.len() as u64;
        *depth <= 0
    })?;
    (last.kind == END).then_some(length)
}

/// The hidden rows and columns of a sheet.
fn hidden(stream: &[u8]) -> Option<(HashSet<u32>, HashSet<u32>)> {
    let (mut rows, mut columns) = (HashSet::default(), HashSet::default());
    for mut record in sheet_records(stream).filter(|record| matches!(record.kind, ROW | COLUMNS)) {
        let (first, last, data) = (record.u16()?, record.u16()?, record.data);
        match record.kind {
            ROW if data.get(8)? & 0x20 != 0 => _ = rows.insert(first.into()),
            COLUMNS if data.get(4)? & 1 != 0 => {
                columns.extend((first..=last.min(WIDTH)).map(u32::from));
            }
            _ => {}
        }
    }
    Some((rows, columns))
}

/// Thirty bits of an integer or of a double, and two that say which, and whether it is in hundredths.
fn short_number(bits: u32) -> f64 {
    let number = match bits & 2 {
        0 => f64::from_bits(u64::from(bits & !3) << 32),
        _ => f64::from(bits as i32 >> 2),
    };
    if bits & 1 == 0 { number } else { number / 100.0 }
}

fn error_text(code: u8) -> Content<'static> {
    Content::Text(match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0F => "#VALUE!",
        0x17 => "#REF!",
        0x1D => "#NAME?",
        0x24 => "#NUM!",
        _ => "#N/A",
    })
}
