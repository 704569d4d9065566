//! The columns that are not converted, and files that have no date column.

use encoding_rs::UTF_8;

use crate::dates::infer::Reason;
use crate::dates::notes::SettingName::{Column, Delimiter, Encoding, HeaderDates, Input, NoHeader};
use crate::dates::notes::note::text;
use crate::dates::notes::{Note, Text};
use crate::report::{Code, counted};
use crate::tables::open;
use crate::tables::overrides::Kind;
use crate::tables::store::Store;
use crate::tables::wording::Wording;

const MOST_LINES: usize = 6;

impl Wording<'_> {
    /// The columns that are left alone though they may hold dates. Where the user has named some,
    /// the others do not matter; but a layout may predate a column.
    pub fn mentioned(&self) -> impl Iterator<Item = usize> {
        let columns = &self.judgement.columns;
        (0..columns.len()).filter(|&index| {
            let is_left_out = columns[index].settings.is_left_out;
            match &columns[index].inference.skipped {
                Some(skipped) => !is_left_out && skipped.reason != Reason::NoDates,
                None => is_left_out && self.subjects.has_layout,
            }
        })
    }

    /// A line for each, or for the first few of many.
    pub fn left_alone(&self) -> Vec<Text> {
        let line = |column: usize| {
            let skipped = self.subjects.all[column].inference.skipped.as_ref();
            let unread = skipped.filter(|skipped| skipped.reason == Reason::Unreadable);
            let garbled = unread.and_then(|skipped| self.encoding_advice(skipped.sample.as_ref()?));
            Text::joined([self.subjects.left_alone(column)].into_iter().chain(garbled), "; ")
        };
        let mut lines: Vec<Text> = self.mentioned().take(MOST_LINES).map(line).collect();
        let count = self.mentioned().count();
        if count > MOST_LINES {
            let more = counted((count - MOST_LINES + 1) as u64, "more column");
            lines[MOST_LINES - 1] = text!("{}, which `dates infer --format json` lists", more);
        }
        lines
    }

    pub fn not_converted(&self) -> impl Iterator<Item = Note> {
        let note = |line: Text| Note::new(Code::DatesPassedOver, text!("not converted: {}", line));
        self.left_alone().into_iter().map(note)
    }

    /// Advice for a table in which several columns have their one date in the same line.
    pub fn header_dates(&self) -> Option<Text> {
        let lone_dates = self.subjects.all.iter().filter_map(|subject| {
            let inference = subject.inference;
            match &inference.skipped {
                Some(skipped) => {
                    skipped.sample.as_ref().filter(|_| skipped.reason == Reason::FewDates)
                }
                None if inference.dates == 1 && !inference.invalid.is_empty() => {
                    Some(&inference.groups[0].example)
                }
                None => None,
            }
        });
        let lines: Vec<u64> = lone_dates.take(2).filter_map(|cell| self.line(cell).ok()).collect();
        let kind = self.judgement.files.first()?.structure.kind;
        let is_open = matches!(kind, Kind::Csv | Kind::Workbook)
            && !self.judgement.settings.file.header_dates;
        (is_open && lines.len() == 2 && lines[0] == lines[1]).then(|| {
            text!(
                "if line {} is a header that has dates, say {}",
                lines[0].to_string(),
                HeaderDates
            )
        })
    }

    /// What the first file may be, if it was read as CSV and is none.
    pub fn other_kind(&self) -> Option<Text> {
        let file = self.judgement.files.first().filter(|file| file.structure.kind == Kind::Csv)?;
        open::other_kind(&file.table.store, self.judgement.settings.overrides().format)
            .map(Text::from)
    }

    /// For a table in which no column was taken.
    pub fn no_date_column(&self) -> Note {
        let lines = self.left_alone();
        let why = match self.judgement.files.first() {
            None => text!("none of the files is a table"),
            Some(_) if !lines.is_empty() => Text::joined(lines, "\n"),
            Some(file) if file.structure.kind == Kind::Json => text!(
                "the input was read as {}; only values are read, never keys\n\
                 to see why a path's values are not dates, or to read numbers, name it with {}",
                file.structure.in_words(file.rows),
                Column
            ),
            Some(file) if file.rows == 0 => {
                text!("there is no row below the header; if that line is data, say {}", NoHeader)
            }
            Some(file) => text!(
                "the input was read as {}; if that is wrong, say {} or {}\n\
                 to see why a column's cells are not dates, or to read serial numbers, name it with {}",
                file.structure.in_words(file.rows),
                Delimiter,
                Input,
                Column
            ),
        };
        let is_guessed = |store: &&Store| store.is_encoding_guessed && store.encoding() != UTF_8;
        let guessed = self.judgement.files.iter().map(|file| &file.table.store).find(is_guessed);
        let encoding = guessed.map(|store| {
            let name = store.encoding().name();
            text!("the encoding was guessed to be {}; if that is wrong, say {}", name, Encoding)
        });
        let help =
            self.other_kind().into_iter().chain(encoding).chain(self.header_dates()).chain([why]);
        help.fold(Note::new(Code::DatesNoDateColumn, "no column is mostly dates"), Note::with_help)
    }
}
