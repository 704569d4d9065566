//! Finds the tables that stand below the first.

use super::delimiter::Delimiter;
use super::dialect::read_head;
use super::sample::{Row, Sample, Stretch};
use super::section::{Section, first_dates};
use crate::Error;
use crate::dates::cell::Look;
use crate::dates::infer::Header;
use crate::tables::columns::Columns;
use crate::tables::encoding;
use crate::tables::store::Store;

/// Bytes and rows after a break in which a header and its first rows are looked for.
const LOOK_AHEAD_BYTES: usize = 4 << 10;
const LOOK_AHEAD_ROWS: usize = 24;

/// Splits `sections` at each of `breaks` where another table starts. Returns whether one does.
pub fn find(
    sections: &mut Vec<Section>,
    delimiter: Delimiter,
    store: &Store,
    columns: &Columns,
    breaks: &[u64],
) -> Result<bool, Error> {
    let before = sections.len();
    for &offset in breaks {
        let is_inside = |section: &Section| {
            section.body.start < offset && offset < section.body.end && section.ids.len() > 1
        };
        let Some(index) = sections.iter().position(is_inside) else { continue };
        let mut raw = read_head(store, offset, LOOK_AHEAD_BYTES)?;
        raw.truncate((sections[index].body.end - offset).min(raw.len() as u64) as usize);
        let bytes = encoding::masked(&raw, store.encoding());
        let excerpt = Stretch { bytes: &bytes, raw: &raw, encoding: store.encoding() };
        let sample = Sample::with_rows(excerpt, delimiter, LOOK_AHEAD_ROWS);
        if let Some(header) = new_header(&sample, &sections[index]) {
            let mut section = Section::new(&sample, Some(header), offset, sections.len(), columns);
            section.body.end = sections[index].body.end;
            section.footers = std::mem::take(&mut sections[index].footers);
            sections[index].end_at(offset, store, delimiter)?;
            sections.insert(index + 1, section);
        }
    }
    Ok(sections.len() > before)
}

/// The header of another table, if only titles stand before it in `sample`.
fn new_header(sample: &Sample<'_>, above: &Section) -> Option<usize> {
    let is_title = |row: &Row| {
        let is_sparse = row.filled() * 2 <= above.filled && !above.has_date(sample, row);
        row.filled() == 0 || is_sparse || above.is_labelled(sample, row)
    };
    let titles = sample.rows.iter().take_while(|row| is_title(row)).count();
    let is_header = |&index: &usize| {
        let (header, rows) = (&sample.rows[index], &sample.rows[index + 1..]);
        let Some(next) = rows.iter().find(|row| row.filled() > 0) else { return false };
        let stretch = rows
            .iter()
            .skip_while(|row| row.filled() == 0)
            .take_while(|row| row.filled() > 0)
            .count();
        let dated = first_dates(sample, &rows[..stretch]).0;
        let name = |place: usize| sample.text(header, place);
        let is_over_dates =
            !dated.is_empty() && dated.iter().all(|&place| header.look(place) == Look::Word);
        let is_named = dated.iter().any(|&place| Header::new(&name(place)).says_date());
        let is_apart = sample.rows[..index].iter().any(|row| row.filled() == 0);
        let is_repeated =
            above.names.iter().enumerate().all(|(place, known)| *known == name(place))
                && !above.names.is_empty();
        let has_dated_title = sample.rows[..index].iter().any(|row| row.count(Look::Date) > 0);
        let is_new = match dated.is_empty() {
            _ if is_repeated => has_dated_title,
            true => {
                is_apart
                    && !above.dated.is_empty()
                    && !next.is_all_words()
                    && !above.has_date(sample, next)
            }
            // `Bo,soon` after a blank line is a row with a bad date, unless the dates have moved.
            false => {
                is_over_dates
                    && (is_named && (is_apart || dated != above.dated)
                        || is_apart && dated != above.dated)
            }
        };
        is_new
            && header.is_all_words()
            && header.filled() >= 2
            && header.filled() * 2 > next.filled()
    };
    (0..sample.rows.len().min(titles + 1)).find(is_header)
}
