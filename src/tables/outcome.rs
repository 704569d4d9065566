//! How a command has ended for one file, or for the files of one export.

use super::judgement::JudgedColumn;
use super::layout::file::Layout;
use super::passes::tidy::Shape;
use super::sources::Source;
use super::wording::Wording;
use crate::Error;
use crate::dates::infer::Verdict;
use crate::dates::notes::Setting;
use crate::report::{Class, Message, counted, grouped, shorten};

/// Columns that a file's line in a summary names.
const MOST_COLUMNS: usize = 4;

/// The lists are in the order in which they are shown.
#[derive(Default)]
pub struct Outcome<'a> {
    pub sources: &'a [Source],
    pub warnings: Vec<Message>,
    /// What stops the command, and invalid cells even if they do not.
    pub objections: Vec<Message>,
    pub errors: Vec<Error>,
    /// How each column was converted.
    pub decisions: Vec<Message>,
    /// The settings that would finish the job, after a sentence that says on what condition.
    pub finishing: Option<(String, Vec<Setting>)>,
    /// Whether every date column is settled.
    pub is_settled: bool,
    /// Whether it is a file in a folder that is no table of dates.
    pub is_stray: bool,
    /// What was decided, if that is settled and is to be saved.
    pub(super) layout: Option<Layout>,
    /// Its date columns in a few words, or what it has instead.
    pub(super) columns: String,
    /// That of the table, if `--tidy` has written one.
    pub shape: Option<Shape>,
    /// The sources that were judged, converted, and copied as they are.
    pub(super) judged: Vec<u32>,
    pub(super) converted: Vec<u32>,
    pub(super) copied: Vec<u32>,
}

/// What has become of one file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Done,
    Copied,
    Skipped,
    Undecided,
    Failed,
}

impl Outcome<'_> {
    /// The gravest message that stops the command, if any does.
    pub fn failure(&self) -> Option<&Message> {
        let all = self.objections.iter().chain(self.errors.iter().map(Error::as_ref));
        all.filter(|message| message.class > Class::Warning)
            .rev()
            .max_by_key(|message| message.class)
    }

    /// Each file, with its fate and a few words on it.
    pub fn fates(&self) -> impl Iterator<Item = (&Source, Fate, &str)> {
        (0..).zip(self.sources).map(|(input, source)| {
            let has = |inputs: &[u32]| inputs.contains(&input);
            let skipped = if has(&self.copied) { Fate::Copied } else { Fate::Skipped };
            let (fate, words) = match self.failure().filter(|_| !has(&self.converted)) {
                _ if !self.judged.is_empty() && !has(&self.judged) => (skipped, "no table"),
                None if has(&self.copied) => (Fate::Copied, "no column of dates"),
                None => (Fate::Done, &*self.columns),
                Some(_) if self.is_stray && !self.columns.is_empty() => (skipped, &*self.columns),
                Some(why) if self.is_stray => (skipped, &*why.text),
                Some(why) if why.class == Class::Undecided => (Fate::Undecided, &*why.text),
                Some(why) => (Fate::Failed, &*why.text),
            };
            (source, fate, words)
        })
    }
}

/// The date columns in a few words. Without any, what says most about why.
pub(super) fn columns_in_brief(wording: &Wording<'_>) -> String {
    let judgement = wording.judgement;
    let mut all: Vec<String> = judgement.date_columns().map(|(_, column)| taken(column)).collect();
    if all.is_empty() {
        let why = wording.other_kind().or_else(|| wording.left_alone().into_iter().next());
        let why = why.unwrap_or_default().spelled(wording);
        return why.lines().next().unwrap_or_default().to_owned();
    }
    all.extend(
        wording.mentioned().map(|one| format!("{} left alone", name(&judgement.columns[one]))),
    );
    if all.len() > MOST_COLUMNS + 1 {
        let more = all.split_off(MOST_COLUMNS).len();
        all.push(counted(more as u64, "more column"));
    }
    all.join("; ")
}

fn taken(column: &JudgedColumn) -> String {
    let inference = &column.inference;
    let order = inference.groups.first().and_then(|group| group.order);
    let mut text = format!("{} {}", name(column), order.map_or("empty".into(), |o| o.to_string()));
    if inference.verdict == Verdict::Likely {
        text += " (assumed)";
    }
    if !inference.invalid.is_empty() {
        text += &format!(", {} invalid", grouped(inference.invalid_count()));
    }
    text
}

fn name(column: &JudgedColumn) -> String {
    let sheet = column.sheet.as_ref().map(|sheet| shorten(sheet) + "!").unwrap_or_default();
    match column.name.number.filter(|_| column.name.name.is_empty()) {
        Some(number) => format!("column {sheet}{number}"),
        None => format!("`{sheet}{}`", shorten(&column.name.name)),
    }
}
