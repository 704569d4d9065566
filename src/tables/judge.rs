//! Reads one file, or the files of one export, until their columns can be judged.

use std::sync::Mutex;

use foldhash::HashMap;

use super::columns::{ColumnName, FileColumn};
use super::container::{Need, Structure};
use super::judgement::{JudgedColumn, JudgedFile, Judgement};
use super::overrides::Kind;
use super::passes::gatherer::Request;
use super::settings::{ColumnSettings, Settings};
use super::sink::Sink;
use super::sources::Source;
use super::table::{Progress, Table};
use crate::Error;
use crate::dates::infer::{
    Basis, Column, Doubt, Evidence, Inference, Options, Survey, Verdict, Witness,
};
use crate::report::{Code, shorten};
use crate::threads::{in_parallel, lock};

/// Columns past this many are no evidence for those that the user named.
const MOST_NEIGHBOURS: u32 = 1000;

/// What the files say about one column.
struct ColumnEvidence {
    column: FileColumn,
    settings: ColumnSettings,
    evidence: Box<Evidence>,
    rows: u64,
    unread_clock: Option<Witness>,
    /// The input that first has it, and its place among the columns there.
    first: (u32, usize),
    /// Each input that has it, with its id there.
    ids: Vec<(u32, u32)>,
}

/// The files of an export share a column if it has the same name, or else the same number.
#[derive(PartialEq, Eq, Hash)]
struct ColumnKey {
    /// For a sheet that is judged apart.
    input: Option<u32>,
    name: ColumnName,
    /// How many earlier columns have its name.
    namesakes: usize,
}

type Pooled = Mutex<HashMap<ColumnKey, Box<ColumnEvidence>>>;

/// Gives the output for a draft of a file's conversion, if one is worth making.
pub type OpenDraft<'a> = &'a (dyn Fn(&JudgedFile<'_>) -> Option<Sink> + Sync);

/// What one round of reading goes by.
#[derive(Clone, Copy)]
struct Round<'a> {
    settings: &'a Settings,
    /// Whether the columns that the user has not named are read in full, or only sampled.
    reads_all: bool,
    is_one_source: bool,
    /// Whether there are several files or sheets, which are one export.
    is_pooled: bool,
    open_draft: OpenDraft<'a>,
}

pub fn judge<'a>(
    sources: &'a [Source],
    settings: &'a Settings,
    is_together: bool,
    threads: usize,
    progress: Progress<'a>,
    open_draft: OpenDraft<'_>,
) -> Result<Judgement<'a>, Error> {
    let files = open_all(sources, settings, threads, progress)?;
    // Named columns mostly prove themselves, and then a sample of the others will do.
    let reads_all = !settings.has_chosen_columns() || settings.layout.is_some();
    if files.len() > 1 && settings.switch_lines().next().is_some() {
        let text = "the lines of --switch-at are those of one sheet";
        return Err(Error::new(Code::UsageArguments, text).with_help("name it with --sheet"));
    }
    let is_pooled = is_together && files.len() > 1;
    let mut round =
        Round { settings, reads_all, is_one_source: sources.len() == 1, is_pooled, open_draft };
    let mut judgement = Judgement { settings, files, columns: Vec::new() };
    // For each file that is still to be read, what is needed of its columns.
    let mut unread = vec![Some(Vec::new()); judgement.files.len()];
    let pooled = Pooled::default();
    loop {
        let files = judgement.files.iter_mut().zip(&mut unread);
        let passes = in_parallel(files, threads, |(file, unread)| {
            let Some(needs) = unread else { return Ok(()) };
            let is_done = file.read(round, |file| file.gather(round, needs, &pooled))?;
            unread.take_if(|_| is_done);
            Ok::<(), Error>(())
        });
        passes.into_iter().collect::<Result<(), _>>()?;
        if unread.iter().any(Option::is_some) {
            continue;
        }
        for files in judgement.files.chunk_by(|a, b| a.source_index == b.source_index) {
            let checked =
                settings.check_names(&Vec::from_iter(files.iter().map(|file| &file.table)));
            checked.map_err(|error| error.in_file(&files[0].source.name))?;
        }
        let evidence = lock(&pooled).drain().map(|(_, column)| *column).collect();
        survey(&mut judgement, evidence, round)?;
        let mut groups = judgement.columns.iter().flat_map(|column| &column.inference.groups);
        if round.reads_all || groups.all(|group| group.verdict == Verdict::Proved) {
            return Ok(judgement);
        }
        round.reads_all = true;
        unread.fill(Some(Vec::new()));
    }
}

/// Of several files, those that a folder gave and that are no tables are left out.
fn open_all<'a>(
    sources: &'a [Source],
    settings: &Settings,
    threads: usize,
    progress: Progress<'a>,
) -> Result<Vec<JudgedFile<'a>>, Error> {
    let open = |source: &Source| {
        let (stores, snapshot) = source.open(settings.unpacking(source.purpose))?;
        let mut tables = Table::open_all(stores, &settings.overrides(), threads, progress)?;
        if sources.len() > 1 {
            tables.iter_mut().for_each(|table| table.store.release());
        }
        Ok((tables, snapshot))
    };
    let opened: Vec<Result<_, Error>> = in_parallel(sources.iter(), threads, open);
    let mut files = Vec::new();
    for ((source, source_index), opened) in sources.iter().zip(0..).zip(opened) {
        let (tables, snapshot) = match opened {
            Err(error) if sources.len() > 1 && source.is_stray(&error) => continue,
            opened => opened.map_err(|error| error.in_file(&source.name))?,
        };
        let has_other_sheets = tables.len() > 1;
        for table in tables {
            files.push(JudgedFile {
                source,
                source_index,
                input: files.len() as u32,
                has_other_sheets,
                snapshot,
                table,
                structure: Structure::default(),
                rows: 0,
                rows_in_field: None,
                ids: Vec::new(),
                draft: None,
            });
        }
    }
    Ok(files)
}

/// Judges the columns of an export together, and those of each other sheet by themselves.
fn survey(
    judgement: &mut Judgement<'_>,
    mut pooled: Vec<ColumnEvidence>,
    round: Round<'_>,
) -> Result<(), Error> {
    let files = &mut judgement.files;
    pooled.sort_by_key(|column| column.first);
    files.iter_mut().for_each(|file| file.ids = vec![None; pooled.len()]);
    for (index, column) in pooled.iter().enumerate() {
        column.ids.iter().for_each(|&(input, id)| files[input as usize].ids[index] = Some(id));
    }
    let mut inferences = Vec::new();
    for columns in pooled.chunk_by(|a, b| round.is_pooled || a.first.0 == b.first.0) {
        let input = columns[0].first.0 as usize;
        let own = if round.is_pooled { &mut files[..] } else { &mut files[input..=input] };
        inferences.extend(infer(own, columns, inferences.len(), round)?);
    }
    let judged = pooled.into_iter().zip(inferences).map(|(own, mut inference)| {
        let ColumnEvidence {
            column: FileColumn { name, table, .. },
            settings,
            rows,
            unread_clock,
            first,
            ..
        } = own;
        doubt_odd_rows(judgement, &mut inference)?;
        unplace_joins(judgement, &mut inference)?;
        let file = &judgement.files[first.0 as usize];
        let sheet =
            file.sheet().filter(|_| file.has_other_sheets && !round.is_pooled).map(str::to_owned);
        Ok(JudgedColumn { name, sheet, table, settings, inference, rows, unread_clock })
    });
    judgement.columns = judged.collect::<Result<_, Error>>()?;
    Ok(())
}

/// Judges the `columns` of `files`, which follow `earlier` ones in the judgement. If their cells
/// leave one open, it goes through the rows once more.
fn infer(
    files: &mut [JudgedFile<'_>],
    columns: &[ColumnEvidence],
    earlier: usize,
    round: Round<'_>,
) -> Result<Vec<Inference>, Error> {
    let has_sheet = files.iter().any(|file| file.structure.kind == Kind::Workbook);
    let columns = columns.iter().map(|ColumnEvidence { column, settings, evidence, .. }| {
        let column = Column::new(evidence).named(&column.name.name);
        column.chosen(settings.is_chosen).in_spreadsheet(has_sheet)
    });
    let titles: Vec<String> = files.iter().map(JudgedFile::title).collect();
    let (indexes, title) = (earlier..earlier + columns.len(), titles.join("\n"));
    let mut survey = Survey::new(&columns.collect::<Vec<_>>(), &title);
    if let Some(empty) = survey.relations() {
        let mut relations = empty.clone();
        for file in files {
            file.read(round, |file| {
                file.table.relate(&mut relations, &empty, &file.ids[indexes.clone()])
            })?;
        }
        survey.weigh(&relations).expect("the relations came from this survey");
    }
    let mut inferences = survey.finish();
    inferences.iter_mut().for_each(|inference| inference.shift_columns(earlier));
    Ok(inferences)
}

/// Doubts a proof that rests on one cell in a title or a footer, which may be from another source.
fn doubt_odd_rows(judgement: &Judgement<'_>, inference: &mut Inference) -> Result<(), Error> {
    for group in inference.groups.iter().filter(|group| matches!(group.basis, Basis::Row(_))) {
        let lone = group.ruled_out.iter().find(|(_, cells)| cells.rows == 1 && group.rows > 1);
        let Some((rival, cells)) = lone.filter(|_| inference.doubts.is_empty()) else { continue };
        let table = &judgement.file_of(&cells.first).table;
        if table.container.is_in_odd_row(&table.store, cells.first.row)? {
            inference.doubts.push(Doubt::OddRow(*rival, cells.first.clone()));
            inference.verdict = inference.verdict.max(Verdict::Undecided);
        }
    }
    Ok(())
}

/// `--switch-at` takes a line of one file, so it is no way on for an export, or for JSON on one line.
fn unplace_joins(judgement: &Judgement<'_>, inference: &mut Inference) -> Result<(), Error> {
    for doubt in &mut inference.doubts {
        if let Doubt::Damaged(damage) = doubt
            && let Some(change) = damage.causes.first().filter(|_| damage.is_placed)
        {
            damage.is_placed =
                judgement.files.len() == 1 && judgement.files[0].table.line(change.row)? > 1;
        }
    }
    Ok(())
}

impl JudgedFile<'_> {
    /// Runs a `pass`. One file of several is then closed, as there may be thousands.
    fn read<T>(
        &mut self,
        round: Round<'_>,
        pass: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let result = pass(self);
        if !round.is_one_source {
            self.table.store.release();
        }
        result.map_err(|error| error.in_file(&self.name()))
    }

    /// Adds the evidence of this file's columns to `pooled`, and returns true; or returns false if
    /// the file has to be read again.
    fn gather(
        &mut self,
        round: Round<'_>,
        needs: &mut Vec<Need>,
        pooled: &Pooled,
    ) -> Result<bool, Error> {
        let sheet = self.table.store.origin.sheet.as_ref();
        let selected = round.settings.in_file(&self.table.columns.in_order(), sheet)?;
        let offset = |line: u64| Ok((line, self.table.offset_of_line(line)?));
        let offsets: HashMap<u64, u64> =
            round.settings.switch_lines().map(offset).collect::<Result<_, Error>>()?;
        let request = |id: u32, column: &FileColumn| {
            let ColumnSettings { options, is_chosen, is_left_out, .. } = selected.of(column);
            // Another file can make a date column of what has only text here.
            let is_chosen = is_chosen || round.is_pooled;
            let switches = options.switches.iter().map(|line| offsets[line]).collect();
            let (options, is_sampled) =
                (Options { switches, ..options }, is_left_out && !round.reads_all);
            (!is_left_out || id < MOST_NEIGHBOURS).then_some(Request {
                options,
                is_chosen,
                is_sampled,
            })
        };
        self.draft = None;
        let sink = round.is_one_source.then(|| (round.open_draft)(self)).flatten();
        let Some((mut gathered, draft)) = self.table.gather(self.input, &request, needs, sink)?
        else {
            return Ok(false);
        };
        self.draft = draft;
        let all = self.table.columns.in_order();
        self.structure = self.table.container.structure();
        self.structure.non_data.add(std::mem::take(&mut gathered.non_data));
        (self.rows, self.rows_in_field) = (gathered.rows.iter().sum(), gathered.rows_in_field);

        // A record of JSON has only some of the paths, and a line of text needs no stamp.
        let has_one_table =
            gathered.rows.len() <= 1 && matches!(self.structure.kind, Kind::Csv | Kind::Workbook);
        let (mut namesakes, mut pooled) = (HashMap::default(), lock(pooled));
        for (place, (id, column)) in all.into_iter().enumerate() {
            let settings = selected.of(&column);
            let evidence = gathered.evidence.get_mut(id as usize).and_then(Option::take);
            let empty =
                || settings.is_chosen.then(|| Evidence::new(settings.options.clone()).into());
            let Some(mut evidence) = evidence.or_else(empty) else { continue };
            evidence.shrink();
            let number = column.name.number.filter(|_| column.name.name.is_empty());
            let name = ColumnName { number, name: column.name.name.clone() };
            let earlier = namesakes.entry(name.clone()).or_insert(0);
            let input = (!round.is_pooled).then_some(self.input);
            let key =
                ColumnKey { input, name, namesakes: std::mem::replace(earlier, *earlier + 1) };
            let (first, ids) = ((self.input, place), vec![(self.input, id)]);
            let rows = if has_one_table { self.rows } else { 0 };
            let unread_clock = gathered.unread_clocks.remove(&id);
            let own = ColumnEvidence { column, settings, evidence, rows, unread_clock, first, ids };
            match pooled.get_mut(&key) {
                Some(known) => known.merge(own)?,
                None => _ = pooled.insert(key, own.into()),
            }
        }
        Ok(true)
    }

    /// The text around the table, in which a date or a year is a hint.
    fn title(&self) -> String {
        let name = self.source.path.as_ref().and_then(|path| path.file_name()).unwrap_or_default();
        let sheet = self.sheet().unwrap_or_default();
        format!("{}\n{sheet}\n{}", name.display(), self.structure.title)
    }
}

impl ColumnEvidence {
    fn merge(&mut self, mut other: Self) -> Result<(), Error> {
        if other.first < self.first {
            std::mem::swap(self, &mut other);
        }
        let is_alike = self.settings.is_chosen == other.settings.is_chosen;
        if !is_alike || self.evidence.merge(&other.evidence).is_err() {
            let name = shorten(&self.column.name.name);
            let message = format!("column `{name}` is not at the same place in every file");
            return Err(Error::new(Code::UsageArguments, message)
                .with_help("give columns by name, not by number"));
        }
        self.rows += other.rows;
        self.unread_clock = self.unread_clock.take().or(other.unread_clock);
        self.ids.extend(other.ids);
        Ok(())
    }
}
