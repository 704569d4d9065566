//! The rows of a table one by one, for writing it without what stands around it.

use std::borrow::Cow;
use std::ops::Range;

use super::Csv;
use super::fields::{self, Fields};
use super::labels::{is_named, is_only_label, is_total};
use super::sample::{Sample, Stretch};
use crate::dates::cell::is_missing;
use crate::tables::container::Chunk;

impl Csv {
    /// Shows the fields of each row of `bytes` to `visit`.
    pub fn each_row<E>(
        &self,
        bytes: &[u8],
        mut visit: impl FnMut(&[Range<usize>]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut row = Vec::new();
        for (place, field) in Fields::new(bytes, self.delimiter) {
            if place == 0 && !row.is_empty() {
                visit(&row)?;
                row.clear();
            }
            row.push(field);
        }
        if row.is_empty() { Ok(()) } else { visit(&row) }
    }

    /// Whether a row within the table is surely a heading, a total or the header again. One that
    /// only lacks its date is data.
    pub fn is_between_data(&self, chunk: Chunk<'_>, row: &[Range<usize>]) -> bool {
        let (Some(section), all) = (self.section(chunk), Stretch::from(chunk)) else {
            return false;
        };
        let text = |field: &Range<usize>| all.text(fields::content(chunk.bytes, field.clone()));
        let texts = Vec::from_iter(row.iter().map(text));
        // `pending` where the date belongs is a heading only if nothing stands beside it.
        let has_words_for_date = || {
            let is_alone = texts.iter().filter(|text| !text.is_empty()).count() == 1;
            section.dated.iter().any(|&place| {
                let is_name = |text: &str| {
                    section
                        .names
                        .get(place)
                        .is_some_and(|name| is_named(text.trim_start_matches('\u{FEFF}'), name))
                };
                let text = texts.get(place).filter(|text| !is_missing(text.as_bytes()));
                text.is_some_and(|text| is_alone || is_total(text) || is_name(text))
            })
        };
        let is_total_row = || {
            let is_label = |text: &Cow<'_, str>| is_total(text) && is_only_label(text);
            let mut filled = texts.iter().filter(|text| !text.is_empty());
            let is_labelled = filled.next().is_some_and(is_label)
                || filled
                    .clone()
                    .any(|text| text.to_lowercase().contains("total") && is_label(text));
            // `Sum` may be a name, so a total needs a number too.
            is_labelled
                && (filled.clone().count() == 0
                    || filled.any(|text| text.contains(char::is_numeric)))
        };
        let lacks_date =
            || section.dated.iter().all(|&at| texts.get(at).is_none_or(|text| text.is_empty()));
        texts == section.names
            || lacks_date() && is_total_row()
            || section.is_unlike_data(&texts) && (has_words_for_date() || is_total_row()) && {
                let own = all.part(row[0].start..row[row.len() - 1].end);
                let sample = Sample::with_rows(own, self.delimiter, 1);
                sample.rows.first().is_some_and(|row| !section.has_date(&sample, row))
            }
    }
}

/// The value of a field, which is in `text` with its quotes. Spaces around quotes are no part of it.
pub fn value(text: Cow<'_, str>) -> Cow<'_, str> {
    let inner = text.trim_ascii().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match inner.filter(|inner| !inner.replace("\"\"", "").contains('"')) {
        Some(inner) => inner.replace("\"\"", "\"").into(),
        None => text,
    }
}
