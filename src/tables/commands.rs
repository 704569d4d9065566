//! What `infer`, `convert` and `check` each object to.

use std::path::PathBuf;

use super::destination::Destination;
use super::judgement::{JudgedColumn, Judgement};
use super::layout::file::Layout;
use super::layout::rule::Rule;
use super::names;
use super::outcome::Outcome;
use super::picking;
use super::sources::Source;
use super::store::Purpose;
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
    /// Whether only the table is written, as plain CSV.
    pub is_tidy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnInvalid {
    Stop,
    Keep,
    Blank,
}

impl Command {
    pub(super) fn is_tidy(&self) -> bool {
        matches!(self, Self::Convert(conversion) if conversion.is_tidy)
    }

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
        outcome.warnings.extend(wording.warnings(self.is_tidy())?);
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
    /// A workbook goes back as one where the output has its place, or the name of one.
    pub(super) fn purpose(&self, source: &Source) -> Purpose {
        let is_whole = match &self.destination {
            Destination::Memory(_) => return Purpose::Values,
            _ if self.is_tidy => return Purpose::Tidy,
            Destination::InPlace => true,
            Destination::File(path) => {
                path.as_ref().is_some_and(|path| source.is_at(path) || names::is_workbook(path))
            }
            Destination::Folder(_) => {
                names::xlsx_extension(source.location()).is_some()
                    && matches!(self.target, Target::Iso)
            }
        };
        if is_whole { Purpose::Edit } else { Purpose::Export }
    }

    fn objections(&self, wording: &Wording<'_>) -> Vec<Note> {
        // Cells that show their own order do not lean on the layout's.
        let mut notes =
            Vec::from_iter(wording.unlisted_formats(|group| group.format.evident_order.is_none()));
        notes.extend(wording.invalid_cells().map(|note| match self.on_invalid {
            OnInvalid::Stop => {
                note.with_help(wording.header_dates().unwrap_or_else(|| match self.destination {
                    Destination::Memory(_) => text!("or go on with {}", Invalid.is("blank")),
                    _ => text!("or go on with {} or {}", Invalid.is("keep"), Invalid.is("blank")),
                }))
            }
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
        let namesakes = all
            .iter()
            .filter(|other| other.name.name == column.name.name && other.sheet == column.sheet);
        let years = column.inference.groups.iter().find_map(|group| group.year_column);
        Rule {
            sheet: column.sheet.clone(),
            year_column: years.map(|years| all[years].name.name.clone()),
            ..Rule::of(&column.name, namesakes.count() > 1, &column.inference)
        }
    };
    let mut columns: Vec<Rule> = judgement.date_columns().map(rule).collect();
    // Sheets that are all alike are mostly months, and the next workbook has others.
    let for_any = |rules: &[Rule]| {
        Vec::from_iter(rules.iter().map(|own| Rule { sheet: None, ..own.clone() }))
    };
    let by_sheet = Vec::from_iter(columns.chunk_by(|a, b| a.sheet == b.sheet).map(for_any));
    let is_only_there = |rule: &Rule| {
        let namesakes = all.iter().filter(|own| rule.name.as_ref() == Some(&own.name.name));
        namesakes.count() == by_sheet.len()
    };
    if by_sheet.iter().all(|own| *own == by_sheet[0] && own.iter().all(is_only_there)) {
        columns = by_sheet.first().cloned().unwrap_or_default();
    }
    let mut scope = picking::names(judgement.files.iter().map(|file| &file.table));
    // The next file of JSON may lack any other path.
    scope.paths.retain(|path| columns.iter().any(|rule| rule.name.as_ref() == Some(path)));
    Layout { scope, file: judgement.settings.file.clone(), columns }
}
