//! Finds a file's delimiter, and where its first table starts.

use super::delimiter::{Delimiter, is_line_break};
use super::fields::{self};
use super::header::{self, Start};
use super::sample::{Sample, Stretch};
use crate::dates::cell::Look;
use crate::tables::overrides::Overrides;
use crate::tables::store::Store;
use crate::{Error, limits};

pub const HEAD_BYTES: usize = 128 << 10;

/// A head with fewer lines than this is read again, longer.
const FEWEST_HEAD_LINES: usize = 4;

/// In rising order of preference. The comma is low, as it also stands in numbers and in prose.
const DELIMITERS: [u8; 4] = *b",|;\t";

/// The offset after the lines that are skipped unread, and the delimiter if it need not be guessed.
pub fn declared(
    store: &Store,
    overrides: &Overrides<'_>,
) -> Result<(u64, Option<Delimiter>), Error> {
    // The first line `sep=;` is Excel's way to declare the delimiter.
    let declared = match store.read(0, "sep=;\n".len())?.strip_prefix(b"sep=") {
        Some(&[byte, b'\r' | b'\n']) => Delimiter::new(byte),
        _ => None,
    };
    let start = skip_lines(store, overrides.file.skip.unwrap_or(0).max(declared.is_some().into()))?;
    let of_sheet = store.origin.sheet.as_ref().map(|_| Delimiter(b','));
    Ok((start, of_sheet.or(overrides.file.delimiter).or(declared)))
}

/// The first rows under the delimiter, and where the table starts in them.
pub fn detect<'a>(
    head: Stretch<'a>,
    delimiter: Option<Delimiter>,
    overrides: &Overrides<'_>,
) -> (Sample<'a>, Start) {
    if let Some(delimiter) = delimiter {
        return with_start(Sample::new(head, delimiter), overrides);
    }
    // The commonest goes first, as it will likely find enough dates early and so spare the others.
    let count = |delimiter: u8| {
        memchr::memchr_iter(delimiter, &head.bytes[..head.bytes.len().min(16 << 10)]).count()
    };
    let mut present: Vec<u8> = DELIMITERS
        .into_iter()
        .filter(|&delimiter| memchr::memchr(delimiter, head.bytes).is_some())
        .collect();
    present.sort_by_cached_key(|&delimiter| std::cmp::Reverse(count(delimiter)));
    let (mut samples, mut end) = (Vec::new(), head.bytes.len());
    for delimiter in present.into_iter().map(Delimiter).chain([Delimiter::NONE]) {
        let sample = Sample::new(head.part(0..end), delimiter);
        end = sample.end().max(end.min(1));
        samples.push(sample);
    }
    samples.iter_mut().for_each(|sample| sample.rows.retain(|row| row.extent.start <= end));
    let mut tables: Vec<_> =
        samples.into_iter().map(|sample| with_start(sample, overrides)).collect();
    let plain = tables.pop().expect("plain lines are always tried");
    let Some(table) = tables
        .into_iter()
        .filter(|table| {
            table.0.width().0 > 1
                || DelimiterRank::of(table).dates > DelimiterRank::of(&plain).dates
        })
        .max_by_key(DelimiterRank::of)
    else {
        return plain;
    };
    // `25,03,2021` is a date under the header `date`, and three numbers under `d,m,y`.
    let (split, whole) = (DelimiterRank::of(&table), DelimiterRank::of(&plain));
    let is_plain = !split.has_header
        && whole.dates > 0
        && (whole.dates, whole.has_header) > (split.dates, false);
    if is_plain { plain } else { table }
}

/// How well a delimiter fits. The fields are in falling order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DelimiterRank {
    has_header: bool,
    fits_quotes: bool,
    dates: usize,
    rows_of_one_width: usize,
    preference: Option<usize>,
}

impl DelimiterRank {
    fn of((sample, start): &(Sample<'_>, Start)) -> Self {
        let (width, rows_of_one_width) = sample.width();
        let is_wide = |header: usize| {
            let data = sample.rows[header..].iter().find(|row| row.count(Look::Date) > 0);
            sample.rows[header].cells.len()
                >= width.min(data.map_or(width, |row| row.cells.len().max(2)))
        };
        Self {
            has_header: start.header.is_some_and(is_wide),
            fits_quotes: sample.fits_quotes(),
            dates: sample.rows.iter().map(|row| row.count(Look::Date)).sum(),
            rows_of_one_width,
            preference: DELIMITERS.iter().position(|&byte| byte == sample.delimiter.0),
        }
    }
}

fn with_start<'a>(sample: Sample<'a>, overrides: &Overrides<'_>) -> (Sample<'a>, Start) {
    let first_filled = sample.rows.iter().position(|row| row.filled() > 0);
    let names: Vec<&str> = overrides
        .columns
        .iter()
        .map(String::as_str)
        .filter(|name| name.parse::<usize>().is_err())
        .collect();
    let header = match (overrides.file.has_header(), overrides.file.skip) {
        (Some(false), _) => None,
        (Some(true), _) => first_filled,
        _ if overrides.file.header_dates => header::find_with_dates(&sample).or(first_filled),
        (None, Some(_)) => header::find(&sample, &names).header.and(first_filled),
        (None, None) => {
            let start = header::find(&sample, &names);
            return (sample, start);
        }
    };
    (sample, Start { header, weak_title: None })
}

/// The first whole lines from `start`, about `wanted` bytes of them.
pub fn read_head(store: &Store, start: u64, mut wanted: usize) -> Result<Vec<u8>, Error> {
    loop {
        let mut head = store.read(start, wanted)?;
        if head.len() < wanted {
            return Ok(head);
        }
        let mut lines = head.split(|&byte| is_line_break(byte)).filter(|line| !line.is_empty());
        if lines.nth(FEWEST_HEAD_LINES).is_some() || wanted >= limits::ROW_BYTES {
            // Quotes are left to the first pass, which knows the delimiter.
            let end = fields::whole_rows(&head, Delimiter(b','), false).ok().filter(|&end| end > 0);
            head.truncate(
                end.or(memchr::memrchr2(b'\n', b'\r', &head).map(|at| at + 1)).unwrap_or(0),
            );
            return Ok(head);
        }
        wanted *= 2;
    }
}

pub fn skip_lines(store: &Store, mut lines: u64) -> Result<u64, Error> {
    let mut offset = 0;
    while lines > 0 && offset < store.length() {
        let block = store.read(offset, HEAD_BYTES + 1)?;
        let searched = block.len().min(HEAD_BYTES);
        let mut at = 0;
        while lines > 0 && at < searched {
            match memchr::memchr2(b'\n', b'\r', &block[at..searched]) {
                Some(length) => (at, lines) = (next_line(&block, at + length), lines - 1),
                None => at = searched,
            }
        }
        offset += at as u64;
    }
    Ok(offset)
}

/// The offset after the line break at `end`.
pub fn next_line(text: &[u8], end: usize) -> usize {
    text.len().min(end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 })
}
