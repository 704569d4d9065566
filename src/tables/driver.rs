//! Runs a command on each file, or once on an export.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::commands::{Command, Conversion};
use super::destination::Destination;
use super::judge::judge;
use super::judgement::Judgement;
use super::layout;
use super::outcome::{Outcome, columns_in_brief};
use super::picking;
use super::settings::Settings;
use super::sources::{self, Source};
use super::store::Purpose;
use super::wording::{Spell, Wording};
use crate::Error;
use crate::report::{Class, Code};
use crate::threads::{MOST_THREADS, in_parallel};

pub struct Job {
    pub sources: Vec<Source>,
    command: Command,
    /// For each layout, and last for files that have none.
    settings: Vec<Settings>,
    /// Whether the files are one export.
    is_together: bool,
    threads: usize,
}

/// How far a job has come.
pub enum Progress {
    /// The bytes read and the total, in a pass over the one file.
    Bytes(u64, u64),
    Files(u64, u64),
    /// The result is about to be written to a terminal.
    Printing,
}

/// What the caller adds to a run. `T` is what it makes of one judgement.
pub struct FrontEnd<'a, T> {
    pub spell: Spell,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    pub report: &'a (dyn Fn(&Wording<'_>) -> Result<T, Error> + Sync),
}

impl Job {
    /// Finds the files, and refuses at once whatever would overwrite an input. Without `paths` it
    /// reads standard input.
    pub fn new(
        command: Command,
        paths: &[PathBuf],
        is_together: bool,
        all_settings: Vec<Settings>,
    ) -> Result<Self, Error> {
        let settings = &all_settings[0];
        let written = match &command {
            Command::Infer { save_layout } => save_layout.as_deref(),
            Command::Convert(Conversion { destination: Destination::Folder(folder), .. }) => {
                Some(&**folder)
            }
            _ => None,
        };
        let left_out: Vec<&Path> = settings.layout.as_deref().into_iter().chain(written).collect();
        let mut sources = sources::find(paths, &left_out, &settings.file)?;
        for source in &mut sources {
            let names_it = |own: &Settings| {
                !own.scope.files.is_empty() && own.scope.has_path(source.location())
            };
            source.is_table |= all_settings.iter().any(names_it);
            if let Command::Convert(conversion) = &command {
                source.purpose = conversion.purpose(source);
            }
        }
        if sources.len() > 1 && settings.switch_lines().next().is_some() {
            let text = "the lines of --switch-at are those of one file";
            return Err(Error::new(Code::UsageArguments, text).with_help("name just that file"));
        }
        match &command {
            Command::Infer { save_layout: Some(path) } => layout::file::check_replaceable(path)?,
            Command::Convert(conversion) => {
                conversion.destination.check(&sources, settings.layout.as_deref())?;
                conversion.destination.check_own_folder(paths, &sources, &settings.file)?;
            }
            _ => {}
        }
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        Ok(Self { sources, command, settings: all_settings, is_together, threads })
    }

    /// Whether several files or a folder were named.
    pub fn is_many(&self) -> bool {
        sources::are_many(&self.sources)
    }

    /// Whether each of several files gets a judgement of their own.
    pub fn is_apart(&self) -> bool {
        self.is_many() && !self.is_together
    }

    /// An outcome for each judgement, with the front end's report unless it has failed before that.
    pub fn run<T: Send>(&self, front: &FrontEnd<'_, T>) -> Vec<(Outcome<'_>, Option<T>)> {
        let size_of_one = if self.is_together { self.sources.len() } else { 1 };
        let (count, finished) = ((self.sources.len() / size_of_one) as u64, AtomicU64::new(0));
        // The files keep the threads busy, but one large file among them should not run alone.
        let threads = if count == 1 { self.threads } else { self.threads.min(2) };
        let on_bytes = |done, all| {
            if count == 1 {
                (front.progress)(Progress::Bytes(done, all));
            }
        };
        let mut results = in_parallel(self.sources.chunks(size_of_one), self.threads, |sources| {
            let mut outcome = Outcome { sources, ..Outcome::default() };
            let settings = picking::pick(&self.settings, sources);
            let judged = settings.and_then(|settings| {
                judge(sources, settings, self.is_together, threads, &on_bytes, &|file| match &self
                    .command
                {
                    Command::Convert(conversion) => conversion.open_draft(file),
                    _ => None,
                })
            });
            let report = judged.and_then(|judgement| self.finish(judgement, front, &mut outcome));
            let report = report.map_err(|error| {
                outcome.is_stray = sources[0].is_stray(&error);
                outcome.errors.push(error);
            });
            (front.progress)(Progress::Files(finished.fetch_add(1, Ordering::Relaxed) + 1, count));
            (outcome, report.ok())
        });
        // A folder without any dates is more likely the wrong one, or read in the wrong way.
        let has_dates = results.iter().any(|(outcome, _)| !outcome.is_stray);
        for (outcome, _) in &mut results {
            outcome.is_stray &= has_dates;
            if let Command::Convert(conversion) = &self.command {
                conversion.copy_undated(&self.settings[self.settings.len() - 1], outcome);
            }
        }
        if let Command::Infer { save_layout: Some(path) } = &self.command {
            save_layouts(path, results.iter_mut().map(|(outcome, _)| outcome).collect());
        }
        results
    }

    fn finish<T>(
        &self,
        mut judgement: Judgement<'_>,
        front: &FrontEnd<'_, T>,
        outcome: &mut Outcome<'_>,
    ) -> Result<T, Error> {
        let wording = Wording::new(&judgement, front.spell);
        outcome.judged = judgement.files.iter().map(|file| file.source_index).collect();
        outcome.columns = columns_in_brief(&wording);
        if judgement.date_columns().next().is_none() {
            let mut message = wording.message(&wording.no_date_column())?;
            // The table itself is what such a run asks for.
            let is_wanted = judgement.settings.file.table.is_some()
                || outcome.sources[0].purpose == Purpose::Values;
            if !is_wanted || judgement.files.is_empty() || !self.command.is_tidy() {
                return Err(message.into());
            }
            message.class = Class::Warning;
            outcome.warnings.push(message);
        }
        if judgement.settings.layout.is_some() && !judgement.settings.has_chosen_columns() {
            return Err(picking::none_fits());
        }
        self.command.examine(&wording, !self.is_apart(), outcome)?;
        let report = (front.report)(&wording)?;
        if let (Command::Convert(conversion), None) = (&self.command, outcome.failure()) {
            conversion.write(
                &mut judgement,
                self.threads,
                &|| (front.progress)(Progress::Printing),
                outcome,
            );
        }
        Ok(report)
    }
}

/// Saves the layout of each file, unless one with dates has none.
fn save_layouts(path: &Path, mut outcomes: Vec<&mut Outcome<'_>>) {
    outcomes.retain(|outcome| !outcome.is_stray);
    let is_one = outcomes.len() == 1;
    let layout = |outcome: &&mut Outcome<'_>| {
        Some((outcome.sources[0].location().to_owned(), outcome.layout.clone()?))
    };
    match outcomes.iter().map(layout).collect::<Option<Vec<_>>>() {
        Some(all) => outcomes[0].errors.extend(layout::file::save(path, &all).err()),
        None => {
            let mut open =
                outcomes.iter_mut().filter(|own| own.layout.is_none() && own.errors.is_empty());
            let Some(first) = open.next() else { return };
            let error =
                Error::new(Code::LayoutNotSaved, "no layout is saved, as a column is not settled");
            first.errors.push(error.with_help(match is_one {
                true => "settle it with the flags that the report gives",
                false => {
                    "settle it with flags, or leave the file out: one from each source will do"
                }
            }));
        }
    }
}
