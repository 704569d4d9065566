//! Writes the files of a conversion that nothing objects to.

use super::commands::{Conversion, OnInvalid};
use super::destination::Destination;
use super::judgement::{JudgedColumn, JudgedFile, Judgement};
use super::outcome::Outcome;
use super::passes::changes::{ColumnRewriting, Rewriting};
use super::passes::draft::Draft;
use super::passes::tidy::{Shape, Tidy};
use super::settings::Settings;
use super::sink::Sink;
use super::store::Purpose;
use super::target::Target;
use crate::Error;
use crate::dates::infer::Policy;
use crate::report::{Code, Message};
use crate::threads::in_parallel;

/// In a smaller file, a second pass takes no longer than judging its first rows.
const LEAST_DRAFTED_BYTES: u64 = 2 << 20;

impl Conversion {
    /// An output that can be taken back without a trace, if `file` is worth a draft.
    pub(super) fn open_draft(&self, file: &JudgedFile<'_>) -> Option<Sink> {
        let store = &file.table.store;
        let is_plain =
            !self.is_tidy && matches!(self.target, Target::Iso) && file.sheet().is_none();
        let makes_folders = matches!(self.destination, Destination::Folder(_));
        (is_plain && !makes_folders && store.length() >= LEAST_DRAFTED_BYTES).then_some(())?;
        // Opening a pipe would wait for its reader.
        self.destination.path(file.source).filter(|path| path.is_file() || !path.exists())?;
        self.destination
            .open(file.source, &store.origin, file.snapshot)
            .ok()
            .filter(Sink::is_temporary)
    }

    /// `on_terminal` is called before anything is written to one.
    pub(super) fn write(
        &self,
        judgement: &mut Judgement<'_>,
        threads: usize,
        on_terminal: &(dyn Fn() + Sync),
        outcome: &mut Outcome<'_>,
    ) {
        let (columns, policy) = (&judgement.columns, judgement.settings.policy);
        let of_sources = judgement.files.chunk_by_mut(|a, b| a.source_index == b.source_index);
        let results = in_parallel(of_sources, threads, |files| {
            let draft = files[0].draft.take();
            let written = self.write_source(files, draft, columns, policy, on_terminal);
            files.iter_mut().for_each(|file| file.table.store.release());
            let has_dates = |file: &JudgedFile<'_>| {
                columns.iter().zip(&file.ids).any(|(column, id)| column.is_taken() && id.is_some())
            };
            (files[0].source_index, files.iter().any(has_dates), written)
        });
        for (index, has_dates, written) in results {
            let name = &outcome.sources[index as usize].name;
            match written {
                Ok((mut remarks, shape)) => {
                    remarks.iter_mut().for_each(|remark| remark.set_file(name));
                    outcome.decisions.extend(remarks);
                    outcome.shape = shape;
                    if has_dates { &mut outcome.converted } else { &mut outcome.copied }
                        .push(index);
                }
                Err(error) => outcome.errors.push(error.in_file(name)),
            }
        }
        if !outcome.errors.is_empty() {
            outcome.decisions.clear();
        }
    }

    /// `files` are one file, or the sheets of one. Returns remarks, and the shape of a tidy table.
    fn write_source(
        &self,
        files: &[JudgedFile<'_>],
        draft: Option<Draft>,
        columns: &[JudgedColumn],
        policy: Policy,
        on_terminal: &(dyn Fn() + Sync),
    ) -> Result<(Vec<Message>, Option<Shape>), Error> {
        let each = files.iter().map(|file| (&file.table, self.rewriting(file, columns, policy)));
        let tables = Vec::from_iter(each);
        let (JudgedFile { source, snapshot, structure, .. }, (table, rewriting)) =
            (&files[0], &tables[0]);
        let origin = &table.store.origin;
        let is_workbook = source.purpose == Purpose::Edit && origin.sheet.is_some();
        if is_workbook && !matches!(self.target, Target::Iso) {
            return Err(Error::new(
                Code::UsageArguments,
                "a workbook gets real dates, which --to is not for",
            )
            .with_help("leave out --to, or write one sheet with -o NAME.csv"));
        }
        let tidy = self.is_tidy.then(|| Tidy::new(table, rewriting)).transpose()?;
        self.destination.check_kind(source, structure.kind)?;
        if let Some(sink) = draft.and_then(|draft| draft.confirmed(rewriting)) {
            return sink.finish().map(|()| (Vec::new(), None));
        }
        let mut sink = self.destination.open(source, origin, *snapshot)?;
        if sink.is_terminal() {
            on_terminal();
        }
        let mut remarks = Vec::new();
        match &tidy {
            Some(tidy) => {
                remarks.extend(tidy.remark()?.into_iter().chain(tidy.on_encoding()));
                tidy.write(&mut |bytes| sink.write(bytes))?;
            }
            None if is_workbook => remarks = sink.write_workbook(&tables)?,
            None => table.convert(rewriting, &mut |bytes| sink.write(bytes))?,
        }
        sink.finish()?;
        Ok((remarks, tidy.as_ref().map(Tidy::shape)))
    }

    fn rewriting<'a>(
        &'a self,
        file: &JudgedFile<'_>,
        columns: &'a [JudgedColumn],
        policy: Policy,
    ) -> Rewriting<'a> {
        // A chosen column may have no date, and then there is nothing to rewrite in it.
        let is_rewritten =
            |column: &JudgedColumn| column.is_taken() && !column.inference.groups.is_empty();
        let taken = columns.iter().zip(&file.ids).filter(|(column, _)| is_rewritten(column));
        let columns = taken.filter_map(|(JudgedColumn { inference, .. }, &id)| {
            let year_column = inference.groups.iter().find_map(|group| group.year_column);
            let year_id = year_column.and_then(|year| file.ids[year]);
            Some(ColumnRewriting { id: id?, inference, year_id })
        });
        let empties_invalid = self.on_invalid == OnInvalid::Blank;
        Rewriting { columns: columns.collect(), policy, target: &self.target, empties_invalid }
    }

    /// Copies a folder's tables that have no dates, so that the new folder lacks none.
    pub(super) fn copy_undated(&self, settings: &Settings, outcome: &mut Outcome<'_>) {
        let is_due = outcome.is_stray || !outcome.converted.is_empty();
        if !is_due || self.is_tidy || !matches!(self.destination, Destination::Folder(_)) {
            return;
        }
        for (index, source) in (0..).zip(outcome.sources) {
            if !outcome.is_stray && outcome.judged.binary_search(&index).is_ok() {
                continue;
            }
            // What has not the name of a table is listed as skipped.
            let Ok((stores, _)) = source.open(settings.unpacking(source.purpose)) else { continue };
            let store = &stores[0];
            let copied = self.destination.open(source, &store.origin, None).and_then(|mut sink| {
                match store.workbook()?.filter(|_| source.purpose == Purpose::Edit) {
                    Some(workbook) => sink.copy(workbook)?,
                    None => {
                        sink.write(&store.origin.byte_order_mark)?;
                        store.copy(0..store.length(), &mut |bytes| sink.write(bytes))?;
                    }
                }
                sink.finish()
            });
            match copied {
                Ok(()) => outcome.copied.push(index),
                Err(error) => {
                    outcome.errors.retain(|error| !source.is_stray(error));
                    outcome.errors.push(error);
                    outcome.is_stray = false;
                }
            }
        }
    }
}
