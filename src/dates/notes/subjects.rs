//! The columns that notes are about.

use super::phrases;
use crate::dates::infer::{Group, Inference};

/// The columns of one survey, by their index in it.
#[doc(hidden)]
pub struct Subjects<'a> {
    pub all: Vec<Subject<'a>>,
    /// Whether the options came from a layout file.
    pub has_layout: bool,
}

#[doc(hidden)]
pub struct Subject<'a> {
    /// What a sentence calls it: "column 2 (`paid`)".
    pub label: String,
    /// What a setting calls it.
    pub key: String,
    pub inference: &'a Inference,
    /// Whether it is to be converted.
    pub is_taken: bool,
}

#[doc(hidden)]
impl Subjects<'_> {
    pub fn taken(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.all.len()).filter(|&column| self.all[column].is_taken)
    }

    pub(super) fn label(&self, column: usize) -> &str {
        self.all.get(column).map_or("another column", |subject| &subject.label)
    }

    /// The column, and which of its rows if it has several formats.
    pub(super) fn group_label(&self, column: usize, group: &Group) -> String {
        match self.all[column].inference.groups.len() {
            1 => self.label(column).to_owned(),
            _ => format!("the rows {} in {}", phrases::format(group.format), self.label(column)),
        }
    }
}
