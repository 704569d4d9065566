//! Opens an xls file. calamine copies a shared string or formula for each cell that uses it, so the
//! copies are measured first. The records are those of Microsoft's specification MS-XLS.

use std::io::{Read, Seek};

use calamine::{Sheets, Xls, XlsError, XlsOptions};
use cfb::CompoundFile;

use super::errors::{self, damaged};
use crate::{Error, limits};

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000A;
const PASSWORD: u16 = 0x002F;
const CONTINUE: u16 = 0x003C;
const SHEET: u16 = 0x0085;
const SHARED_STRINGS: u16 = 0x00FC;
const SHARED_STRING_CELL: u16 = 0x00FD;
const ARRAY_FORMULA: u16 = 0x0221;
const SHARED_FORMULA: u16 = 0x04BC;
const BEGIN: u16 = 0x0809;

pub fn open<R: Read + Seek>(mut file: R) -> Result<Sheets<R>, Error> {
    check_size(&read_stream(&mut file)?)?;
    let mut options = XlsOptions::default();
    options.max_cells = limits::WORKBOOK_CELLS as usize;
    Xls::new_with_options(file, options).map(Sheets::Xls).map_err(|cause| match cause {
        XlsError::CellLimitExceeded { .. } => errors::too_many_cells("the workbook's sheets have"),
        cause => damaged(cause),
    })
}

fn read_stream(file: impl Read + Seek) -> Result<Vec<u8>, Error> {
    let mut container = CompoundFile::open(file).map_err(damaged)?;
    if container.exists("EncryptedPackage") {
        return Err(errors::encrypted());
    }
    let name = ["Workbook", "Book"].into_iter().find(|name| container.is_stream(name));
    let mut stream =
        container.open_stream(name.ok_or_else(errors::other_document)?).map_err(damaged)?;
    errors::check_bytes(stream.len())?;
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

/// Malformed records are passed over here: calamine reports them.
fn check_size(stream: &[u8]) -> Result<(), Error> {
    let (mut sheets, mut string_lengths) = (Vec::new(), Vec::new());
    let mut globals = records(stream).take_while(|&(kind, _)| kind != END).peekable();
    while let Some((kind, data)) = globals.next() {
        match kind {
            PASSWORD => return Err(errors::encrypted()),
            SHEET => sheets.extend(number::<4>(data, 0).and_then(|start| stream.get(start..))),
            SHARED_STRINGS => {
                let rest = std::iter::from_fn(|| Some(globals.next_if(|it| it.0 == CONTINUE)?.1));
                let mut strings = Strings { data: data.get(8..).unwrap_or_default(), rest };
                string_lengths = std::iter::from_fn(|| strings.next_length()).collect();
            }
            _ => {}
        }
    }
    let mut bytes = 0;
    for sheet in sheets {
        let (mut depth, mut formulas, mut longest_shared) = (0, 0, 0);
        for (kind, data) in records(sheet) {
            bytes += 4 + data.len() as u64;
            match kind {
                BEGIN => depth += 1,
                END if depth <= 1 => break,
                END => depth -= 1,
                FORMULA => formulas += 1,
                SHARED_FORMULA | ARRAY_FORMULA => longest_shared = longest_shared.max(data.len()),
                SHARED_STRING_CELL => {
                    let length = number::<4>(data, 6).and_then(|index| string_lengths.get(index));
                    bytes += length.map_or(0, |&length| length as u64);
                }
                _ => {}
            }
        }
        bytes += formulas * longest_shared as u64;
        errors::check_bytes(bytes)?;
    }
    Ok(())
}

/// Each record's kind and data.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (number::<2>(stream, 0)?, number::<2>(stream, 2)?);
        let (data, rest) = stream[4..].split_at_checked(length)?;
        stream = rest;
        Some((kind as u16, data))
    })
}

/// The little-endian number of `BYTES` bytes at `offset`.
fn number<const BYTES: usize>(data: &[u8], offset: usize) -> Option<usize> {
    let bytes = data.get(offset..offset + BYTES)?;
    Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

/// The table of shared strings, which runs on through the `rest` of its records.
struct Strings<'a, I> {
    data: &'a [u8],
    rest: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> Strings<'a, I> {
    /// Passes over one string, and gives its length in characters.
    fn next_length(&mut self) -> Option<usize> {
        while self.data.is_empty() {
            self.data = self.rest.next()?;
        }
        let (length, mut flags) = (self.take::<2>()?, self.take::<1>()?);
        let style_runs = if flags & 8 != 0 { self.take::<2>()? } else { 0 };
        let phonetic_bytes = if flags & 4 != 0 { self.take::<4>()? } else { 0 };
        let mut characters = length;
        loop {
            let width = 1 + (flags & 1);
            let here = characters.min(self.data.len() / width);
            (self.data, characters) = (&self.data[here * width..], characters - here);
            if characters == 0 {
                break;
            }
            // Each record says anew whether its characters take one byte or two.
            self.data = self.rest.next()?;
            flags = self.take::<1>()?;
        }
        let mut skipped = phonetic_bytes.saturating_add(4 * style_runs);
        while skipped > self.data.len() {
            skipped -= self.data.len();
            self.data = self.rest.next()?;
        }
        self.data = &self.data[skipped..];
        Some(length)
    }

    fn take<const BYTES: usize>(&mut self) -> Option<usize> {
        let number = number::<BYTES>(self.data, 0)?;
        self.data = &self.data[BYTES..];
        Some(number)
    }
}
