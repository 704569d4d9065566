//! The library's notes for Python, with keywords in place of flags. Python lays them out, as only
//! it knows how rows are labelled.

use std::ops::Range;

use pyo3::prelude::*;
use unriddle::dates::infer;
use unriddle::dates::notes::{self, Dialect, Setting, SettingName, SettingValue, Text};

/// A longer text is cut, as the library cuts its witnesses.
const MOST_CHARACTERS: usize = 200;

/// A sentence, the cells that show it, and lines of help.
#[derive(Clone, IntoPyObject)]
pub struct Note {
    text: String,
    witnesses: Vec<Witness>,
    help: Vec<String>,
}

#[derive(Clone, IntoPyObject)]
pub struct Witness {
    part: u32,
    row: u64,
    text: String,
    /// What the cell shows.
    shows: String,
    /// The characters to blame, from the first to just past the last.
    span: Option<(usize, usize)>,
}

/// Spells settings as `order="dmy"`, or for one column as `order={"paid": "dmy"}`.
pub struct Keywords;

impl Dialect for Keywords {
    fn settings(&self, settings: &[Setting]) -> String {
        let mut settings = Vec::from_iter(settings);
        settings.sort_by_key(|setting| setting.name);
        let each = settings.chunk_by(|a, b| a.name == b.name).map(|alike| {
            let values = alike.iter().map(|setting| value(setting)).collect::<Vec<_>>().join(", ");
            let keyword = match alike[0].name {
                SettingName::From => "format".to_owned(),
                SettingName::Column => "columns".to_owned(),
                name => name.to_string().replace('-', "_"),
            };
            match alike[0] {
                Setting { value: SettingValue::Column(_), .. } => format!("{keyword}=[{values}]"),
                Setting { value: SettingValue::None, .. } if values.is_empty() => keyword,
                Setting { column: Some(_), .. } => format!("{keyword}={{{values}}}"),
                _ => format!("{keyword}={values}"),
            }
        });
        each.collect::<Vec<_>>().join(", ")
    }

    /// Spark's rows have no numbers, so Python adds them to the cells that a note quotes.
    fn place(&self, _: &infer::Witness) -> String {
        "a row".to_owned()
    }
}

fn value(Setting { name, value, column, .. }: &Setting) -> String {
    let value = match (name, value) {
        (SettingName::Guess | SettingName::Unswap, _) => "True".to_owned(),
        // A typed column cannot keep a text.
        (SettingName::Invalid, SettingValue::Word(_)) => r#""null""#.to_owned(),
        (_, SettingValue::Word(word)) => format!("{word:?}"),
        (_, SettingValue::Years(years)) => format!("({}, {})", years.first(), years.last()),
        (_, SettingValue::Rows(_)) => format!("[{value}]"),
        (_, other) => other.to_string(),
    };
    column.as_ref().map(|key| format!("{key}: ")).unwrap_or_default() + &value
}

impl From<notes::Note> for Note {
    fn from(note: notes::Note) -> Self {
        let is_invalid = note.is_of_invalid_cells();
        let witness = |quote: &notes::Quote| {
            let witness = Witness::new(&quote.cell, quote.label.clone());
            if is_invalid { witness.blaming(&quote.span) } else { witness }
        };
        let help = Text::joined(note.help, "\n").spelled(&Keywords);
        Self {
            text: note.text.spelled(&Keywords),
            witnesses: note.quotes.iter().map(witness).collect(),
            help: help.lines().map(str::to_owned).collect(),
        }
    }
}

impl Witness {
    pub fn new(witness: &infer::Witness, shows: String) -> Self {
        Self {
            part: witness.input,
            row: witness.row,
            text: witness.text.clone(),
            shows,
            span: None,
        }
    }

    pub fn at_row(row: usize, text: &str, shows: String) -> Self {
        let text = text.chars().take(MOST_CHARACTERS).collect();
        Self { part: 0, row: row as u64, text, shows, span: None }
    }

    pub fn blaming(self, bytes: &Range<usize>) -> Self {
        let characters = |end| self.text.char_indices().take_while(|(at, _)| *at < end).count();
        Self { span: Some((characters(bytes.start), characters(bytes.end))), ..self }
    }
}
