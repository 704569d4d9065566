//! What the user says about a file.

use serde::{Deserialize, Serialize};

use super::csv::delimiter::Delimiter;
use crate::dates::infer::GivenFormat;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Csv,
    Json,
    Text,
    Workbook,
}

/// What the user says about a file, in place of what would be detected.
pub struct Overrides<'a> {
    pub file: &'a FileSettings,
    /// The columns that the user asked for, by name or by number.
    pub columns: &'a [String],
    /// What `--from` says, by which the stamps of a text are found.
    pub format: Option<&'a GivenFormat>,
    /// Whether that is for one column, so that others are found without it.
    pub is_format_for_one: bool,
}

/// What is said about each file. It is also the `[file]` table of a layout.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct FileSettings {
    pub input: Option<Kind>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
    #[serde(with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub sheet: Vec<String>,
    /// Which of several tables is read.
    pub table: Option<std::num::NonZeroUsize>,
    pub delimiter: Option<Delimiter>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub header: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_header: bool,
    /// Whether the header's own cells are a column of dates.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub header_dates: bool,
    /// Lines above the header, or above the data if there is none.
    pub skip: Option<u64>,
}

impl FileSettings {
    /// These, and `saved` for each that is not given.
    pub fn or(self, saved: Self) -> Self {
        Self {
            input: self.input.or(saved.input),
            encoding: self.encoding.or(saved.encoding),
            sheet: if self.sheet.is_empty() { saved.sheet } else { self.sheet },
            table: self.table.or(saved.table),
            delimiter: self.delimiter.or(saved.delimiter),
            header: self.header || saved.header && !self.no_header,
            no_header: self.no_header || saved.no_header && !self.header,
            header_dates: self.header_dates || saved.header_dates,
            skip: self.skip.or(saved.skip),
        }
    }

    pub fn has_header(&self) -> Option<bool> {
        (self.header || self.no_header).then_some(self.header)
    }

    /// The kind that is given, or that follows from a setting which only CSV has.
    pub fn kind(&self) -> Option<Kind> {
        let is_csv = self.delimiter.is_some()
            || self.has_header().is_some()
            || self.header_dates
            || self.table.is_some();
        self.input.or(is_csv.then_some(Kind::Csv))
    }
}

/// A list of texts in TOML, where one may stand without its brackets.
pub mod one_or_many {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Deserialize)]
    #[serde(untagged, expecting = "write a text, or a list of texts")]
    enum Texts {
        One(String),
        Many(Vec<String>),
    }

    pub fn serialize<S: Serializer>(texts: &[String], out: S) -> Result<S::Ok, S::Error> {
        if let [only] = texts { only.serialize(out) } else { texts.serialize(out) }
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(input: D) -> Result<Vec<String>, D::Error> {
        Ok(match Texts::deserialize(input)? {
            Texts::One(text) => vec![text],
            Texts::Many(texts) => texts,
        })
    }
}
