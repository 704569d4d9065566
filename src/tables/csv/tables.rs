//! Finds the tables that stand below the first.

use super::delimiter::Delimiter;
use super::dialect::read_head;
use super::sample::{Row, Sample, Stretch};
use super::section::{Section, first_dates};
use crate::Error;
use crate::dates::cell::Look;
use crate::dates::infer::Header;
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
    breaks: &[u64],
) -> Result<bool, Error> {
    let before = sections.len();
    for &offset in breaks {
        let index = sections.partition_point(|section| section.end <= offset);
        let is_inside =
            |section: &&mut Section| section.body.start < offset && section.ids.len() > 1;
        let Some(above) = sections.get_mut(index).filter(is_inside) else { continue };
        let is_in_footers = offset >= above.body.end;
        let end = if is_in_footers { above.end } else { above.body.end };
        let mut raw = read_head(store, offset, LOOK_AHEAD_BYTES)?;
        raw.truncate((end - offset).min(raw.len() as u64) as usize);
        let bytes = encoding::masked(&raw, store.encoding());
        let excerpt = Stretch { bytes: &bytes, raw: &raw, encoding: store.encoding() };
        let mut sample = Sample::with_rows(excerpt, delimiter, LOOK_AHEAD_ROWS);
        if let Some(header) = new_header(&sample, above) {
            sample.rows.truncate(header + 1 + rows_under(&sample.rows[header..]).len());
            let mut section = Section::new(&sample, Some(header), offset);
            (section.body.end, section.end) = (end, above.end);
            match is_in_footers {
                true => section.end_at(end, store, delimiter)?,
                false => section.footers = std::mem::take(&mut above.footers),
            }
            above.end_at(offset, store, delimiter)?;
            sections.insert(index + 1, section);
        }
    }
    Ok(sections.len() > before)
}

/// The rows after the first of `rows`, up to a blank one or a header of another width.
fn rows_under(rows: &[Row]) -> &[Row] {
    let (header, rows) = (&rows[0], &rows[1..]);
    let blank = rows.iter().take_while(|row| row.filled() == 0).count();
    let is_own = |row: &&Row| {
        row.filled() > 0 && (row.cells.len() == header.cells.len() || !row.is_all_words())
    };
    &rows[..blank + rows[blank..].iter().take_while(is_own).count()]
}

/// The header of another section, if only titles stand before it in `sample`.
fn new_header(sample: &Sample<'_>, above: &Section) -> Option<usize> {
    let is_title = |row: &Row| {
        let is_sparse = row.filled() * 2 <= above.filled && !above.has_date(sample, row);
        row.filled() == 0
            || is_sparse
            || above.is_labelled(sample, row)
            || above.is_caption(sample, row)
    };
    let titles = sample.rows.iter().take_while(|row| is_title(row)).count();
    let is_header = |&index: &usize| {
        let (titles, header) = (&sample.rows[..index], &sample.rows[index]);
        let rows = rows_under(&sample.rows[index..]);
        let Some(next) = rows.iter().find(|row| row.filled() > 0) else { return false };
        if !header.is_all_words() || header.filled() < 2 || header.filled() * 2 <= next.filled() {
            return false;
        }
        let name = |place: usize| sample.text(header, place);
        let repeats_header = |row: &Row| {
            !above.names.is_empty()
                && above
                    .names
                    .iter()
                    .enumerate()
                    .all(|(place, known)| *known == sample.text(row, place))
        };
        if repeats_header(header) {
            // Without such rows around it, it is only a row that is no data.
            let is_like_data =
                |row: &Row| row.count(Look::Date) > 0 || !above.is_non_data(sample, row);
            return titles.iter().any(is_like_data) || above.is_caption(sample, next);
        }
        let is_apart = titles.iter().any(|row| row.filled() == 0);
        let has_own_width = header.cells.len() != above.ids.len()
            && rows.iter().all(|row| row.cells.len() == header.cells.len() || row.filled() == 0);
        let dated = first_dates(sample, rows).0;
        let dated: Vec<usize> = match sample.date_look() {
            Some(Look::Digits) if has_own_width => Vec::new(),
            _ => dated,
        };
        if dated.is_empty() {
            let is_set_off = is_apart && !above.dated.is_empty() && !next.is_all_words();
            return has_own_width || is_set_off && !above.has_date(sample, next);
        }
        let is_named = dated.iter().any(|&place| Header::new(&name(place)).says_date());
        let has_moved = dated != above.dated;
        // `Bo,soon` after a blank line is a row with a bad date, unless more than that speaks for it.
        let signs = [
            is_named,
            is_apart,
            has_moved,
            has_own_width,
            above.is_caption(sample, header) && is_named,
        ];
        dated.iter().all(|&place| header.look(place) == Look::Word)
            && !repeats_header(next)
            && signs.into_iter().filter(|&sign| sign).count() >= 2
    };
    (0..sample.rows.len().min(titles + 1)).find(is_header)
}
