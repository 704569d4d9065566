//! The last pass: the table again, with the dates of the decided columns rewritten.

use std::io::Write;
use std::ops::{ControlFlow, Range};

use bstr::ByteSlice;

use super::scan::{Cell, Scanner, Visitor};
use super::target::Target;
use super::verdict::Column;
use crate::Error;
use crate::dates::cell::{Time, is_missing};
use crate::dates::table::fields::{self, Delimiter};
use crate::dates::table::{Chunk, Table, store};

/// Bytes of the title and header that are copied at a time.
const BLOCK_BYTES: usize = 1 << 20;

/// What becomes of a cell that fits no candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum OnInvalid {
    /// Stop, and write nothing
    Error,
    /// Leave the cell as it is
    Keep,
    /// Empty the cell
    Blank,
}

/// A converted date that is short enough to remember.
#[derive(Clone, Copy, Default)]
struct Spelled {
    text: [u8; 11],
    length: u8,
}

struct Plan<'a> {
    /// By column.
    columns: Vec<Option<&'a Column>>,
    target: &'a Target,
    on_invalid: OnInvalid,
    delimiter: Delimiter,
}

struct Converter<'a> {
    plan: &'a Plan<'a>,
    out: Vec<u8>,
    /// How much of the current chunk `out` stands for.
    copied: usize,
    /// Whether a cell is not what the first pass found.
    is_surprised: bool,
}

/// Hands the converted table to `write`, piece by piece. Each of `columns` has its order chosen.
pub fn convert(
    table: &mut Table<'_>,
    columns: &[Column],
    target: &Target,
    on_invalid: OnInvalid,
    mut write: impl FnMut(&[u8]) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let encoding = table.store().encoding();
    write(encoding.byte_order_mark())?;
    copy_header(table, &mut write)?;

    let mut plan =
        Plan { columns: Vec::new(), target, on_invalid, delimiter: table.layout.delimiter };
    for column in columns {
        plan.columns.resize(plan.columns.len().max(column.index + 1), None);
        plan.columns[column.index] = Some(column);
    }
    table.stream(
        || Scanner::new(Converter { plan: &plan, out: Vec::new(), copied: 0, is_surprised: false }),
        |scanner, chunk| {
            scanner.visitor.out.clear();
            scanner.visitor.out.shrink_to(4 * chunk.bytes.len());
            scanner.scan(chunk);
            let Converter { out, copied, .. } = &mut scanner.visitor;
            out.extend_from_slice(&chunk.bytes[std::mem::take(copied)..]);
            store::encode(out, encoding);
        },
        |scanner| match scanner.visitor.is_surprised {
            true => Err(store::changed()),
            false => write(&scanner.visitor.out).map(ControlFlow::Continue),
        },
    )
}

fn copy_header(
    table: &mut Table<'_>,
    write: &mut impl FnMut(&[u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut offset, end) = (0, table.layout.body_start);
    while offset < end {
        let mut block =
            table.store().read(offset, (end - offset).min(BLOCK_BYTES as u64) as usize)?;
        if block.len() == BLOCK_BYTES {
            // End on a whole character, so that the block can be encoded alone.
            let is_continuation = |byte: &&u8| **byte & 0xC0 == 0x80;
            block.truncate(
                BLOCK_BYTES - 1 - block.iter().rev().take(3).take_while(is_continuation).count(),
            );
        }
        offset += block.len() as u64;
        store::encode(&mut block, table.store().encoding());
        write(&block)?;
    }
    Ok(())
}

impl Converter<'_> {
    /// Copies what lies before `cell`, and passes over it.
    #[inline(always)]
    fn reach(&mut self, chunk: Chunk<'_>, cell: &Cell) {
        let before = &chunk.bytes[self.copied..];
        let length = cell.extent.start - self.copied;
        // Copying a fixed length and cutting back is quicker than a call to `memcpy`.
        match before.first_chunk::<32>() {
            Some(window) if length <= window.len() => append(&mut self.out, window, length),
            _ => self.out.extend_from_slice(&before[..length]),
        }
        self.copied = cell.extent.end;
    }

    /// Makes what was written for `cell`, from `start` on, safe as one field.
    fn quote(&mut self, chunk: Chunk<'_>, cell: &Cell, start: usize) {
        let text = self.out.split_off(start).replace("\"", "\"\"");
        self.out.extend(text);
        // A quote after padding is plain text to most readers, so new quotes go around the padding.
        if let Some(field) =
            fields::unquoted_field(chunk.bytes, cell.extent.clone(), chunk.delimiter)
        {
            self.out.insert(start - (cell.extent.start - field.start), b'"');
            self.out.extend_from_slice(&chunk.bytes[self.copied..field.end]);
            self.out.push(b'"');
            self.copied = field.end;
        }
    }
}

impl Visitor for Converter<'_> {
    type Memo = Spelled;

    #[inline(always)]
    fn wants(&mut self, _: Chunk<'_>, column: usize, _: Range<usize>) -> bool {
        self.plan.columns.get(column).is_some_and(Option::is_some)
    }

    #[inline(never)]
    fn learn(&mut self, chunk: Chunk<'_>, cell: &Cell, is_split: bool) -> Option<Spelled> {
        let (plan, text) = (self.plan, cell.text(chunk));
        let column = plan.columns[cell.column].filter(|_| !is_missing(text))?;
        let Some(dated) = column.rules.read_text(text) else {
            self.is_surprised |= column.invalid == 0;
            if plan.on_invalid == OnInvalid::Blank {
                self.reach(chunk, cell);
            }
            return None;
        };
        let Some(date) = column.date_of(&dated) else {
            self.is_surprised = true;
            return None;
        };
        self.reach(chunk, cell);
        let start = self.out.len();
        plan.target.write(&mut self.out, date, dated.time);
        let written = &self.out[start..];
        let is_special = |&byte: &u8| byte == b'"' || byte == plan.delimiter.0;
        if plan.delimiter != Delimiter::NONE && written.iter().any(is_special) {
            self.quote(chunk, cell, start);
            return None;
        }
        let date = match plan.target {
            _ if !is_split => written,
            // The quoting of a date with one time says nothing of it with another.
            Target::Iso if !b"+.".contains(&plan.delimiter.0) => &written[.."2001-11-04".len()],
            Target::Days => written,
            Target::Iso | Target::Pattern(_) => return None,
        };
        let mut spelled = Spelled { text: [0; _], length: date.len() as u8 };
        spelled.text.get_mut(..date.len())?.copy_from_slice(date);
        Some(spelled)
    }

    #[inline(always)]
    fn recall(&mut self, chunk: Chunk<'_>, cell: &Cell, spelled: &Spelled, time: Option<Time>) {
        self.reach(chunk, cell);
        append(&mut self.out, &spelled.text, spelled.length.into());
        if let (Some(time), Target::Iso) = (time, self.plan.target) {
            // Writing to a vector cannot fail.
            _ = write!(self.out, "T{time}");
        }
    }
}

#[inline(always)]
fn append<const N: usize>(out: &mut Vec<u8>, window: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(window);
    out.truncate(end);
}
