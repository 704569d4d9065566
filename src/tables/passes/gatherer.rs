//! One thread's part in the first pass: it pushes the cells of a chunk into their columns' evidence.

use std::collections::BTreeMap;

use super::chains::{Chain, Chains};
use super::chunks::Worker;
use crate::Error;
use crate::dates::cell::ast::Pieces;
use crate::dates::infer::{Evidence, Options, Parser, Witness};
use crate::tables::columns::FileColumn;
use crate::tables::container::{Cell, CellList, Chunk, MOST_BREAKS, Need, NonDataRows};
use crate::tables::table::Table;

/// How a column is to be read.
pub struct Request {
    pub options: Options,
    /// Whether every cell must be read, whatever the first ones look like.
    pub is_chosen: bool,
    /// Whether a sample is enough, whatever it shows.
    pub is_sampled: bool,
}

/// Says how each column is to be read, or that it is not.
pub type Requests<'a> = &'a (dyn Fn(u32, &FileColumn) -> Option<Request> + Sync);

#[derive(Default)]
pub struct Gathered {
    /// By column id. A witness's row is the offset of its cell.
    pub evidence: Vec<Option<Box<Evidence>>>,
    /// By body.
    pub rows: Vec<u64>,
    /// The rows within the bodies that are no data.
    pub non_data: NonDataRows,
    /// The offset of the first quoted field that seems to have swallowed rows.
    pub rows_in_field: Option<u64>,
    /// By column id, the first cell of which only the date is read.
    pub unread_clocks: BTreeMap<u32, Witness>,
    pub(super) breaks: Vec<u64>,
}

impl Gathered {
    pub(super) fn merge(&mut self, other: Self) {
        self.evidence.resize(self.evidence.len().max(other.evidence.len()), None);
        for (own, more) in self.evidence.iter_mut().zip(other.evidence) {
            match (own, more) {
                (Some(own), Some(more)) => {
                    own.merge(&more).expect("a column has the same options on every thread")
                }
                (own, more) => *own = own.take().or(more),
            }
        }
        self.rows.resize(self.rows.len().max(other.rows.len()), 0);
        self.rows.iter_mut().zip(other.rows).for_each(|(rows, more)| *rows += more);
        self.non_data.add(other.non_data);
        self.rows_in_field = self.rows_in_field.into_iter().chain(other.rows_in_field).min();
        for (id, cell) in other.unread_clocks {
            self.unread_clocks
                .entry(id)
                .and_modify(|own| *own = cell.clone().min(own.clone()))
                .or_insert(cell);
        }
        self.breaks.extend(other.breaks);
        self.breaks.sort_unstable();
        self.breaks.dedup();
        self.breaks.truncate(MOST_BREAKS);
    }
}

/// Cells are counted so many at a time, column by column. That many stay in the nearest cache.
const BATCH: usize = 512;

/// Lends its parsers while cells are counted, and is then given the cells with what those read.
pub(super) trait Follower {
    /// How it reads a column, if it does.
    fn parser(&self, column: u32) -> Option<&Parser>;

    fn take(&mut self, chunk: Chunk<'_>, cells: &[Cell], converted: &Converted);
}

/// Some cells of a batch in ISO 8601, as a follower's parsers would read them.
#[derive(Default)]
pub(super) struct Converted {
    pub texts: Vec<u8>,
    /// By cell, where its text starts and ends. The two are equal if it has none.
    pub spans: Vec<[u32; 2]>,
}

pub(super) struct Gatherer<'a> {
    table: &'a Table<'a>,
    input: u32,
    pub requests: Requests<'a>,
    pub cells: CellList<'a>,
    /// How many columns may hold dates.
    width: usize,
    /// By column id, whether its request has been looked up.
    is_known: Vec<bool>,
    chains: Chains,
    pub gathered: Gathered,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        table: &'a Table<'a>,
        input: u32,
        requests: Requests<'a>,
        needs: &'a [Need],
        width: usize,
    ) -> Self {
        Self {
            table,
            input,
            requests,
            cells: CellList::new(needs, Need::All),
            width,
            is_known: Vec::new(),
            chains: Chains::default(),
            gathered: Gathered::default(),
        }
    }

    #[cold]
    fn add_column(&mut self, id: u32, starts_table: bool) {
        let (index, length) = (id as usize, self.is_known.len().max(id as usize + 1));
        self.is_known.resize(length, false);
        self.gathered.evidence.resize(length, None);
        self.is_known[index] = true;
        let mut evidence = (self.requests)(id, &self.table.columns.get(id))
            .map(|request| Box::new(Evidence::new(request.options)));
        if let Some(evidence) = &mut evidence {
            evidence.set_input(self.input);
            evidence.interrupt(starts_table);
            evidence.share_memory(self.width);
        }
        self.gathered.evidence[index] = evidence;
    }

    /// Counts each date within `cell` as a cell of its own.
    #[inline(never)]
    fn push_pieces(&mut self, chunk: Chunk<'_>, cell: Cell, text: &[u8]) {
        let Some(evidence) = &mut self.gathered.evidence[cell.column as usize] else { return };
        let Some(pieces) = evidence.pieces(text) else { return };
        let offset = chunk.offset + u64::from(cell.start);
        for span in pieces.spans() {
            let before = match cell.is_escaped {
                true => self.table.container.written_length(&chunk.raw[cell.range()], span.start()),
                false => {
                    chunk.encoding.encode(&String::from_utf8_lossy(&text[..span.start()])).0.len()
                }
            };
            evidence.push_unless(&text[span.range()], offset + before as u64, 1, |_| false);
        }
        if let Pieces::Date(_) = pieces {
            let cell_text = || String::from_utf8_lossy(text).into_owned();
            let witness = || Witness { input: self.input, row: offset, text: cell_text() };
            self.gathered.unread_clocks.entry(cell.column).or_insert_with(witness);
        }
    }

    /// Counts the `cells` of one `column`, but adds those in rows that are no data to `non_data`.
    fn count_column(
        &mut self,
        chunk: Chunk<'_>,
        column: u32,
        mut cells: Chain<'_>,
        parser: Option<&Parser>,
        converted: &mut Converted,
        non_data: &mut Vec<Cell>,
    ) {
        let (container, mut buffer) = (&*self.table.container, Vec::new());
        while let Some(evidence) = &mut self.gathered.evidence[column as usize]
            && let Some(cell) = push_streak(evidence, chunk, &mut cells, parser, converted)
        {
            let text = chunk.text(cell, container, &mut buffer);
            let (mut has_pieces, mut is_non_data) = (false, false);
            evidence.push_unless(text, chunk.offset + u64::from(cell.start), 1, |own| {
                (has_pieces, is_non_data) = (own, !own && container.is_non_data(chunk, cell));
                has_pieces || is_non_data
            });
            if is_non_data {
                evidence.interrupt(true);
                non_data.push(cell);
            } else if has_pieces {
                self.push_pieces(chunk, cell, text);
            }
        }
    }

    pub fn count(&mut self, chunk: Chunk<'_>, mut follower: Option<&mut dyn Follower>) {
        let (container, cells) = (&*self.table.container, std::mem::take(&mut self.cells.cells));
        let starts_table = chunk.body > 0 && container.bodies()[chunk.body].start == chunk.offset;
        self.gathered.evidence.iter_mut().flatten().for_each(|own| own.interrupt(starts_table));
        let (mut chains, mut non_data) = (std::mem::take(&mut self.chains), Vec::new());
        let mut converted = Converted::default();
        for batch in cells.chunks(BATCH) {
            converted.texts.clear();
            converted.spans.clear();
            converted.spans.resize(batch.len(), [0; 2]);
            for (column, own) in chains.link(batch) {
                if self.is_known.get(column as usize) != Some(&true) {
                    self.add_column(column, starts_table);
                }
                let parser = follower.as_ref().and_then(|follower| follower.parser(column));
                self.count_column(chunk, column, own, parser, &mut converted, &mut non_data);
            }
            if let Some(follower) = &mut follower {
                follower.take(chunk, batch, &converted);
            }
        }
        (self.cells.cells, self.chains) = (cells, chains);

        non_data.sort_unstable_by_key(|cell| cell.start);
        non_data.dedup_by_key(|cell| cell.row);
        let non_data_rows = non_data.len() as u32;
        if let Some(&cell) = non_data.first() {
            let text = String::from_utf8_lossy(chunk.text(cell, container, &mut Vec::new())).into();
            let first = NonDataRows::one(chunk.offset + u64::from(cell.start), text, false);
            self.gathered.non_data.add(NonDataRows { rows: non_data_rows.into(), ..first });
        }
        let Gathered { rows, rows_in_field, breaks, .. } = &mut self.gathered;
        rows.resize(rows.len().max(chunk.body + 1), 0);
        rows[chunk.body] += u64::from(self.cells.rows.saturating_sub(non_data_rows));
        *rows_in_field =
            rows_in_field.or(self.cells.rows_in_field.map(|at| chunk.offset + at as u64));
        let room = MOST_BREAKS.saturating_sub(breaks.len());
        breaks.extend(self.cells.breaks.iter().take(room).map(|&at| chunk.offset + at as u64));
    }
}

/// Counts `cells` for as long as they are plain dates, and returns the first that is not.
#[inline(never)]
fn push_streak(
    evidence: &mut Evidence,
    Chunk { raw, offset, .. }: Chunk<'_>,
    cells: &mut Chain<'_>,
    parser: Option<&Parser>,
    converted: &mut Converted,
) -> Option<Cell> {
    // As a local, its place can stay in a register.
    let mut rest = cells.clone();
    // A cell that needs decoding is given as no text, and so is left.
    let text = |cell: &Cell| if cell.is_escaped { &[] } else { &raw[cell.range()] };
    let mut keyed =
        rest.by_ref().map(|(at, cell)| (text(cell), offset + u64::from(cell.start), (at, cell)));
    let first_year = |format, order| parser?.first_year_of(format, order);
    let Converted { texts, spans } = converted;
    let left = evidence.push_streak(
        &mut keyed,
        first_year,
        #[inline(always)]
        |(at, _), value| {
            let start = texts.len();
            value.write(texts);
            spans[at] = [start as u32, texts.len() as u32];
        },
    );
    *cells = rest;
    left.map(|(.., (_, cell))| *cell)
}

impl<'a> Worker<'a> for Gatherer<'a> {
    fn cells(&mut self) -> &mut CellList<'a> {
        &mut self.cells
    }

    fn work(&mut self, chunk: Chunk<'_>) -> Result<(), Error> {
        self.count(chunk, None);
        Ok(())
    }
}
