//! Finds the header among a table's first rows.
//!
//! A data row taken for a title would go unconverted, while a title taken for data only makes a
//! located error. So where the signs are weak, the earlier row wins.

use super::sample::{Look, Row, Sample};
use crate::dates::cell;

/// Title rows that may stand above a header.
const MOST_TITLE_ROWS: usize = 50;

/// Words that name a date column in the five languages of month names.
const DATE_WORDS: [&str; 8] =
    ["date", "dates", "data", "datum", "fecha", "day", "time", "timestamp"];

/// The index of the header row. `names` are the columns that the user asked for by name.
pub fn find(sample: &Sample<'_>, names: &[&str]) -> Option<usize> {
    let rows = || sample.rows.iter().enumerate().take(MOST_TITLE_ROWS + 1);
    let has_all_names =
        |row| names.iter().all(|name| sample.texts(row).any(|text| is_named(text, name)));
    if let Some((index, _)) = rows().find(|(_, row)| !names.is_empty() && has_all_names(row)) {
        return Some(index);
    }
    let mut dated = sample.columns_of(Look::Date);
    if dated.is_empty() {
        dated = sample.columns_of(Look::Digits);
    }
    let mut best: Option<(usize, (bool, bool, usize))> = None;
    let mut is_after_blank = false;
    let mut is_after_data = false;
    for (index, row) in rows() {
        let looks = || dated.iter().map(|&column| row.look(column));
        let is_all_words = row.count(Look::Word) == row.filled();
        if row.filled() == 0 {
            is_after_blank = true;
        } else if looks().any(|look| look != Look::Word && look != Look::Missing) {
            // A row as full as the table's is data, unless a plainly named header follows.
            let is_full = row.cells.len() == sample.width && row.filled() * 2 > sample.width;
            is_after_data |= is_full;
            if is_full && best.is_some_and(|(_, (is_wide, is_dated, _))| is_wide && is_dated) {
                break;
            }
        } else if is_all_words || looks().any(|look| look == Look::Word) {
            let names_date = dated.iter().any(|&column| names_a_date(sample, row, column));
            let merit = (row.cells.len() >= sample.width, names_date, row.count(Look::Word));
            let is_better = best.is_none_or(|(_, best)| {
                merit > best || merit == best && is_after_blank && sample.width > 1
            });
            if is_better && (!is_after_data || names_date && is_all_words) {
                best = Some((index, merit));
            }
            is_after_blank = false;
        }
    }
    best.map(|(index, _)| index)
}

/// Whether the header cell `text` is `name`, in any case and any code page.
pub fn is_named(text: &[u8], name: &str) -> bool {
    let tidy = |name: &str| name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    cell::decodings(text).any(|text| tidy(&text.replace("\"\"", "\"")) == tidy(name))
}

fn names_a_date(sample: &Sample<'_>, row: &Row, column: usize) -> bool {
    let text = row.cells.get(column).map_or(&[][..], |(text, _)| &sample.head[text.clone()]);
    let words = || text.split(|byte| !byte.is_ascii_alphabetic());
    let is_any = |known: &[&str]| {
        words().any(|word| known.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes())))
    };
    is_any(&DATE_WORDS) && !is_any(&["no", "not", "unknown", "missing", "invalid", "bad", "tbd"])
}
