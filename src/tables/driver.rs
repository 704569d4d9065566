//! Runs a command on each file, or once on an export.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::commands::{Command, Conversion, OnInvalid};
use super::destination::Destination;
use super::judge::judge;
use super::judgement::{JudgedColumn, JudgedFile, Judgement};
use super::layout;
use super::outcome::{Outcome, columns_in_brief};
use super::parallel::{MOST_THREADS, in_parallel};
use super::passes::changes::{ColumnRewriting, Rewriting};
use super::picking;
use super::settings::Settings;
use super::sources::{self, Source};
use super::wording::{Spell, Wording};
use crate::Error;
use crate::report::Code;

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
            let judged = settings.and_then(|settings| judge(sources, settings, threads, &on_bytes));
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
                self.copy_undated(&conversion.destination, outcome);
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
        outcome.judged = judgement.files.iter().map(|file| file.input).collect();
        outcome.columns = columns_in_brief(&wording);
        if judgement.date_columns().next().is_none() {
            return Err(wording.message(&wording.no_date_column())?.into());
        }
        if judgement.settings.layout.is_some() && !judgement.settings.has_chosen_columns() {
            return Err(picking::none_fits());
        }
        self.command.examine(&wording, !self.is_apart(), outcome)?;
        let report = (front.report)(&wording)?;
        if let (Command::Convert(conversion), None) = (&self.command, outcome.failure()) {
            self.convert(conversion, &mut judgement, front.progress, outcome);
        }
        Ok(report)
    }

    fn convert(
        &self,
        conversion: &Conversion,
        judgement: &mut Judgement<'_>,
        progress: &(dyn Fn(Progress) + Sync),
        outcome: &mut Outcome<'_>,
    ) {
        let (all, policy) = (&judgement.columns, judgement.settings.policy);
        let write = |file: &mut JudgedFile<'_>| {
            // A chosen column may have no date, and then there is nothing to rewrite in it.
            let has_dates =
                |column: &JudgedColumn| column.is_taken() && !column.inference.groups.is_empty();
            let taken = all.iter().zip(&file.ids).filter(|(column, _)| has_dates(column));
            let columns = taken.filter_map(|(JudgedColumn { inference, .. }, &id)| {
                let year_column = inference.groups.iter().find_map(|group| group.year_column);
                Some(ColumnRewriting {
                    id: id?,
                    inference,
                    year_id: year_column.and_then(|year| file.ids[year]),
                })
            });
            let rewriting = Rewriting {
                columns: columns.collect(),
                policy,
                target: &conversion.target,
                empties_invalid: conversion.on_invalid == OnInvalid::Blank,
            };
            let (destination, is_undated) = (
                &conversion.destination,
                !all.iter().zip(&file.ids).any(|(column, id)| column.is_taken() && id.is_some()),
            );
            let opened =
                (destination.check_kind(file.source, file.structure.kind)).and_then(|()| {
                    destination.open(file.source, &file.table.store.origin, file.snapshot)
                });
            let written = opened.and_then(|mut sink| {
                if sink.is_terminal() {
                    progress(Progress::Printing);
                }
                file.table.convert(&rewriting, &mut |bytes| sink.write(bytes))?;
                sink.finish()
            });
            file.table.store.release();
            written
                .map(|()| (file.input, is_undated))
                .map_err(|error| error.in_file(&file.source.name))
        };
        for written in in_parallel(judgement.files.iter_mut(), self.threads, write) {
            match written {
                Ok((input, false)) => outcome.converted.push(input),
                Ok((input, true)) => outcome.copied.push(input),
                Err(error) => outcome.errors.push(error),
            }
        }
        if !outcome.errors.is_empty() {
            outcome.decisions.clear();
        }
    }

    /// Copies a folder's tables that have no dates, so that the new folder lacks none.
    fn copy_undated(&self, destination: &Destination, outcome: &mut Outcome<'_>) {
        let is_due = outcome.is_stray || !outcome.converted.is_empty();
        if !is_due || !matches!(destination, Destination::Folder(_)) {
            return;
        }
        for (input, source) in (0..).zip(outcome.sources) {
            if !outcome.is_stray && outcome.judged.binary_search(&input).is_ok() {
                continue;
            }
            // What has not the name of a table is listed as skipped.
            let Ok((store, _)) = source.open(self.settings[self.settings.len() - 1].unpacking())
            else {
                continue;
            };
            let copied = destination.open(source, &store.origin, None).and_then(|mut sink| {
                sink.write(&store.origin.byte_order_mark)?;
                store.copy(0..store.length(), &mut |bytes| sink.write(bytes))?;
                sink.finish()
            });
            match copied {
                Ok(()) => outcome.copied.push(input),
                Err(error) => {
                    outcome.errors.retain(|error| !source.is_stray(error));
                    outcome.errors.push(error);
                    outcome.is_stray = false;
                }
            }
        }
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
