//! How a table is laid out: its delimiter, its header, and where its data starts.

use super::fields::{self, Delimiter, is_line_break};
use super::sample::{Look, Row, Sample};
use super::store::Store;
use super::{Place, header};
use crate::report::counted;
use crate::{Error, limits};

const HEAD_BYTES: usize = 128 << 10;

/// A head with fewer lines than this is read again, longer.
const FEWEST_HEAD_LINES: usize = 4;

/// In rising order of preference. The comma is low, as it also stands in numbers and in prose.
const DELIMITERS: [u8; 4] = *b",|;\t";

/// What the user says about the layout, in place of what would be detected.
#[derive(Default)]
pub struct Overrides<'a> {
    pub delimiter: Option<Delimiter>,
    pub has_header: Option<bool>,
    /// Lines above the header, or above the data if there is none.
    pub skip: Option<u64>,
    /// The columns that the user asked for by name.
    pub names: Vec<&'a str>,
}

pub struct Layout {
    pub delimiter: Delimiter,
    pub header: Option<Header>,
    /// The offset after the lines that are skipped unread.
    pub table_start: u64,
    /// The offset of the first row of data.
    pub body_start: u64,
    /// Fields in the header or in a usual row, whichever is more.
    pub width: usize,
    /// The first date in a title row, under a column of dates. It may be data after all.
    pub date_in_title: Option<Place>,
    /// The columns that start with what looks like dates.
    pub date_like_columns: Vec<usize>,
    /// The columns that start with runs of digits, and those runs.
    pub digit_columns: Vec<(usize, Vec<Vec<u8>>)>,
}

pub struct Header {
    pub place: Place,
    pub names: Vec<Vec<u8>>,
}

impl Layout {
    pub fn detect(store: &mut Store, overrides: &Overrides<'_>) -> Result<Self, Error> {
        let declared = declared_delimiter(&store.read(0, "sep=;\n".len())?);
        let skip = overrides.skip.unwrap_or(0);
        let start = skip_lines(store, skip.max(declared.is_some().into()))?;
        let head = read_head(store, start)?;
        if head.trim_ascii().is_empty() && start + head.len() as u64 == store.length() {
            let message =
                if skip == 0 { "the input is empty" } else { "--skip leaves no row to read" };
            return Err(Error::new("input::empty", message)
                .with_help("give one date a line, or a CSV file")
                .at_start());
        }
        let delimiter = overrides.delimiter.or(declared);
        let (sample, header) = match delimiter {
            Some(delimiter) => with_header(Sample::new(&head, delimiter), overrides),
            None => likeliest(&head, overrides),
        };
        Ok(Self::new(&sample, header, start))
    }

    fn new(sample: &Sample<'_>, header: Option<usize>, start: u64) -> Self {
        let place = |range: &std::ops::Range<usize>| Place {
            offset: start + range.start as u64,
            length: range.len(),
        };
        let (above, body) = sample.rows.split_at(header.map_or(0, |header| header + 1));
        let dated = sample.dated_columns();
        let titles = &above[..header.unwrap_or(0)];
        let date_in = |row: &Row| {
            let mut cells = dated.iter().filter_map(|&column| row.cells.get(column));
            cells
                .find(|cell| matches!(cell.1, Look::Date | Look::Digits))
                .map(|cell| place(&cell.0))
        };
        let runs = |column: usize| {
            let cells = body.iter().filter_map(|row| row.cells.get(column));
            cells
                .filter(|cell| cell.1 != Look::Missing)
                .map(|(text, _)| sample.head[text.clone()].to_vec())
                .collect()
        };
        Self {
            delimiter: sample.delimiter,
            header: above.last().map(|row| Header {
                place: place(&row.extent),
                names: sample.texts(row).map(<[u8]>::to_vec).collect(),
            }),
            body_start: start
                + above.last().map_or(0, |row| next_line(sample.head, row.extent.end)) as u64,
            width: sample.width.max(above.last().map_or(0, |row| row.cells.len())),
            date_in_title: titles.iter().find_map(date_in),
            date_like_columns: [Look::Date, Look::NearDate]
                .map(|look| sample.columns_of(look))
                .concat(),
            table_start: start,
            digit_columns: sample
                .columns_of(Look::Digits)
                .into_iter()
                .map(|column| (column, runs(column)))
                .collect(),
        }
    }

    /// "3 fields separated by `;`".
    pub fn shape(&self) -> String {
        let fields = counted(self.width as u64, "field");
        match self.delimiter {
            Delimiter::NONE => "one value".to_owned(),
            Delimiter(b'\t') => format!("{fields} separated by tabs"),
            Delimiter(byte) => format!("{fields} separated by `{}`", char::from(byte)),
        }
    }
}

/// The first line `sep=;`, which is Excel's way to declare the delimiter.
fn declared_delimiter(start: &[u8]) -> Option<Delimiter> {
    match *start.strip_prefix(b"sep=")? {
        [byte, b'\r' | b'\n'] => Delimiter::new(byte),
        _ => None,
    }
}

fn with_header<'a>(sample: Sample<'a>, overrides: &Overrides<'_>) -> (Sample<'a>, Option<usize>) {
    let first = sample.rows.iter().position(|row| row.filled() > 0);
    let found = || header::find(&sample, &overrides.names);
    let header = match (overrides.has_header, overrides.skip) {
        (Some(false), _) => None,
        (Some(true), _) => first,
        (None, Some(_)) => found().and(first),
        (None, None) => found(),
    };
    (sample, header)
}

/// The delimiter that gives a header and fits the quotes; among equals, that sets most dates apart.
fn likeliest<'a>(head: &'a [u8], overrides: &Overrides<'_>) -> (Sample<'a>, Option<usize>) {
    let merit = |(sample, header): &(Sample<'_>, Option<usize>)| {
        let dates: usize = sample.rows.iter().map(|row| row.count(Look::Date)).sum();
        let is_wide = |header: usize| sample.rows[header].cells.len() >= sample.width;
        (header.is_some_and(is_wide), sample.fits_quotes(), dates, sample.rows_of_width)
    };
    let present = DELIMITERS.into_iter().filter(|delimiter| head.contains(delimiter));
    let tables =
        present.map(|delimiter| with_header(Sample::new(head, Delimiter(delimiter)), overrides));
    let plain = with_header(Sample::new(head, Delimiter::NONE), overrides);
    let Some(table) = tables
        .filter(|table| table.0.width > 1 || merit(table).2 > merit(&plain).2)
        .max_by_key(merit)
    else {
        return plain;
    };
    // `25,03,2021` is a date under the header `date`, and three numbers under `d,m,y`.
    let ((has_header, _, dates, _), (plain_has_header, _, plain_dates, _)) =
        (merit(&table), merit(&plain));
    let is_plain =
        !has_header && plain_dates > 0 && (plain_dates, plain_has_header) > (dates, false);
    if is_plain { plain } else { table }
}

/// The first whole lines from `start`.
fn read_head(store: &mut Store, start: u64) -> Result<Vec<u8>, Error> {
    let mut wanted = HEAD_BYTES;
    loop {
        let mut head = store.read(start, wanted)?;
        if head.len() < wanted {
            return Ok(head);
        }
        let lines = head.split(|&byte| is_line_break(byte)).filter(|line| !line.is_empty());
        if lines.count() > FEWEST_HEAD_LINES || wanted >= limits::ROW_BYTES {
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

fn skip_lines(store: &mut Store, mut lines: u64) -> Result<u64, Error> {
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
fn next_line(text: &[u8], end: usize) -> usize {
    text.len().min(end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 })
}
