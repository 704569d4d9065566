//! The last pass: the table again, with the dates of the decided columns rewritten.

use std::ops::{ControlFlow, Range};

use super::cache::{Cache, Short};
use super::target::Target;
use super::verdict::Column;
use crate::Error;
use crate::dates::cell;
use crate::dates::table::fields::Delimiter;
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

/// A converted date short enough to cache: its text, and then its length.
type Spelled = [u8; 16];

struct Plan<'a> {
    /// By column.
    columns: Vec<Option<&'a Column>>,
    target: &'a Target,
    on_invalid: OnInvalid,
    delimiter: Delimiter,
}

struct Converter {
    out: Vec<u8>,
    cache: Cache<Spelled>,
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
        || Converter { out: Vec::new(), cache: Cache::new(), is_surprised: false },
        |converter, chunk| {
            converter.convert(chunk, &plan);
            store::encode(&mut converter.out, encoding);
        },
        |converter| match converter.is_surprised {
            true => Err(store::changed()),
            false => write(&converter.out).map(ControlFlow::Continue),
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

impl Converter {
    fn convert(&mut self, chunk: Chunk<'_>, plan: &Plan<'_>) {
        self.out.clear();
        self.out.shrink_to(4 * chunk.bytes.len());
        let mut copied = 0;
        chunk.for_each_field(|index, field| {
            let Some(Some(column)) = plan.columns.get(index) else { return };
            let text = chunk.content(field.clone());
            append(&mut self.out, chunk.bytes, copied..text.start);
            copied = text.end;
            let short = Short::new(chunk.bytes, text.clone());
            match self.cache.get(index, short) {
                Some(spelled) => append(&mut self.out, &spelled, 0..spelled[15].into()),
                None => {
                    let is_quoted = chunk.bytes[field.start..text.start].contains(&b'"');
                    self.convert_cell(&chunk.bytes[text], short, is_quoted, column, plan);
                }
            }
        });
        self.out.extend_from_slice(&chunk.bytes[copied..]);
    }

    #[inline(never)]
    fn convert_cell(
        &mut self,
        text: &[u8],
        short: Option<Short>,
        is_quoted: bool,
        column: &Column,
        plan: &Plan<'_>,
    ) {
        if cell::is_missing(text) {
            return self.out.extend_from_slice(text);
        }
        let Some(dated) = cell::parse(text).and_then(|cell| column.rules.read(&cell)) else {
            self.is_surprised |= column.invalid == 0;
            if plan.on_invalid == OnInvalid::Keep {
                self.out.extend_from_slice(text);
            }
            return;
        };
        let group = column.groups.iter().find(|group| group.source == dated.source);
        let Some(date) =
            group.and_then(|group| dated.fit(group.order?)?.date(group.years(&column.rules)))
        else {
            self.is_surprised = true;
            return;
        };
        let start = self.out.len();
        plan.target.write(&mut self.out, date, dated.time);
        let written = &self.out[start..];
        if written.iter().any(|&byte| byte == b'"' || byte == plan.delimiter.0) {
            return quote(&mut self.out, start, is_quoted);
        }
        let mut spelled: Spelled = [0; 16];
        if written.len() < spelled.len() {
            spelled[..written.len()].copy_from_slice(written);
            spelled[15] = written.len() as u8;
            self.cache.insert(column.index, short, spelled);
        }
    }
}

/// Appends `range` of `bytes`. Copying a fixed 16 or 32 bytes and cutting back beats a `memcpy`.
#[inline]
fn append(out: &mut Vec<u8>, bytes: &[u8], range: Range<usize>) {
    let end = out.len() + range.len();
    match (bytes[range.start..].first_chunk::<32>(), bytes[range.start..].first_chunk::<16>()) {
        (Some(window), _) if range.len() <= 32 => out.extend_from_slice(window),
        (_, Some(window)) if range.len() <= 16 => out.extend_from_slice(window),
        _ => out.extend_from_slice(&bytes[range]),
    }
    out.truncate(end);
}

/// Makes what follows `start` safe as one field.
fn quote(out: &mut Vec<u8>, start: usize, is_quoted: bool) {
    let text = out.split_off(start);
    let mark = (!is_quoted).then_some(b'"');
    out.extend(mark);
    out.extend(
        text.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))),
    );
    out.extend(mark);
}
