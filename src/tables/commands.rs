//! What `infer`, `convert` and `check` each object to.

use std::path::PathBuf;

use super::destination::Destination;
use super::judgement::{JudgedColumn, Judgement};
use super::layout::file::Layout;
use super::layout::rule::Rule;
use super::outcome::Outcome;
use super::picking;
use super::target::Target;
use super::wording::Wording;
use crate::Error;
use crate::dates::infer::Policy;
use crate::dates::notes::SettingName::Invalid;
use crate::dates::notes::note::text;
use crate::dates::notes::{Note, Setting};
use crate::report::{Class, counted};

pub enum Command {
    Infer { save_layout: Option<PathBuf> },
    Convert(Conversion),
    Check,
}

pub struct Conversion {
    pub destination: Destination,
    pub target: Target,
    pub on_invalid: OnInvalid,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnInvalid {
    Stop,
    Keep,
    Blank,
}

impl Command {
    /// Fills in all of `outcome` that does not depend on a converted file being written.
    /// A report on one judgement shows its own open questions, so those are left out if `has_report`.
    pub(super) fn examine(
        &self,
        wording: &Wording<'_>,
        has_report: bool,
        outcome: &mut Outcome<'_>,
    ) -> Result<(), Error> {
        let (judgement, subjects) = (wording.judgement, &wording.subjects);
        let policy = match self {
            // `infer` honours `--guess` only where it saves a layout.
            Self::Infer { save_layout: None } => Policy::Proof,
            _ => judgement.settings.policy,
        };
        let taken: Vec<usize> = subjects.taken().collect();
        let questions = || subjects.questions(&taken, policy).into_iter();
        outcome.warnings = wording.warnings()?;
        outcome.is_settled =
            taken.iter().all(|&one| policy.accepts(subjects.all[one].inference.verdict));
        match self {
            Self::Infer { save_layout } => {
                if !has_report {
                    outcome.objections = wording.messages(questions())?;
                }
                outcome.layout =
                    (save_layout.is_some() && outcome.is_settled).then(|| layout(judgement));
            }
            Self::Check => {
                outcome.warnings.extend(wording.messages(wording.not_converted())?);
                let faults = wording.invalid_cells().chain(wording.unlisted_formats(|_| true));
                let open = questions().map(|note| Note { class: Class::Failure, ..note });
                outcome.objections = wording.messages(faults.chain(open))?;
            }
            Self::Convert(conversion) => {
                outcome.objections =
                    wording.messages(questions().chain(conversion.objections(wording)))?;
                match outcome.failure() {
                    Some(_) => outcome.finishing = conversion.finishing(wording),
                    // These quote the files, which may be about to be replaced.
                    None => outcome.decisions = wording.messages(conversion.decisions(wording))?,
                }
            }
        }
        Ok(())
    }
}

impl Conversion {
    fn objections(&self, wording: &Wording<'_>) -> Vec<Note> {
        // Cells that show their own order do not lean on the layout's.
        let mut notes =
            Vec::from_iter(wording.unlisted_formats(|group| group.format.evident_order.is_none()));
        notes.extend(wording.invalid_cells().map(|note| match self.on_invalid {
            OnInvalid::Stop => note.with_help(wording.header_dates().unwrap_or_else(|| {
                text!("or go on with {} or {}", Invalid.is("keep"), Invalid.is("blank"))
            })),
            _ => note.into_warning(),
        }));
        notes.extend(wording.would_be_emptied().filter(|_| self.on_invalid == OnInvalid::Blank));
        notes
    }

    /// The settings that settle every column, if some column is open and all can be settled.
    fn finishing(&self, wording: &Wording<'_>) -> Option<(String, Vec<Setting>)> {
        let mut settings = wording.subjects.finishing(wording.judgement.settings.policy)?;
        let inferences = || wording.judgement.date_columns().map(|(_, column)| &column.inference);
        let invalid: u64 = inferences().map(|inference| inference.invalid_count()).sum();
        let mut rest = String::new();
        if invalid > 0 && self.on_invalid == OnInvalid::Stop {
            settings.push(Invalid.is("keep"));
            rest = format!(", but for {}", counted(invalid, "invalid cell"));
        }
        Some((format!("If the hints are right, this finishes the job{rest}"), settings))
    }

    fn decisions(&self, wording: &Wording<'_>) -> Vec<Note> {
        let fate = if self.on_invalid == OnInvalid::Keep { "kept" } else { "blanked" };
        let each = wording.subjects.taken().flat_map(|column| {
            let decision = wording.subjects.decision(column, fate);
            wording.of_target(column, &self.target).into_iter().chain([decision])
        });
        each.chain(wording.not_converted()).collect()
    }
}

/// What was decided, for the files that have the same headers.
fn layout(judgement: &Judgement<'_>) -> Layout {
    let all = &judgement.columns;
    let rule = |(_, column): (usize, &JudgedColumn)| {
        let namesakes = all.iter().filter(|other| other.name.name == column.name.name);
        let years = column.inference.groups.iter().find_map(|group| group.year_column);
        Rule {
            year_column: years.map(|years| all[years].name.name.clone()),
            ..Rule::of(&column.name, namesakes.count() > 1, &column.inference)
        }
    };
    let columns: Vec<Rule> = judgement.date_columns().map(rule).collect();
    let mut scope = picking::names(judgement.files.iter().map(|file| &file.table));
    // The next file of JSON may lack any other path.
    scope.paths.retain(|path| columns.iter().any(|rule| rule.name.as_ref() == Some(path)));
    Layout { scope, file: judgement.settings.file.clone(), columns }
}
