//! The first pass: the evidence of every column.
//!
//! Most of a table is plainly not dates. A column that starts with many values and no date is only
//! sampled, and is read in full after all if the sample has dates.

use std::collections::BTreeMap;

use super::chunks::{Buffers, ChunkReader, Worker};
use crate::dates::cell::ast::Pieces;
use crate::dates::infer::{Evidence, Options, Witness};
use crate::tables::columns::FileColumn;
use crate::tables::container::{Cell, CellList, Chunk, MOST_BREAKS, Need, NonDataRows};
use crate::tables::table::Table;
use crate::{Error, limits};

/// Rows that decide which columns are sampled, and the values that such a column must have in them.
const PROBED_ROWS: u32 = 96;
const FEWEST_OTHERS: u64 = 48;

/// The values that the sample of such a column must have.
const FEWEST_SAMPLED: u64 = 16;

/// The probed rows are at most this part of the file, so that the sample of the rest is not tiny.
const PROBED_PART: u64 = 8;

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
    breaks: Vec<u64>,
}

impl Table<'_> {
    /// Reads every row, and what `needs` asks of each column. Witnesses get `input` as theirs.
    ///
    /// `None` asks for another pass, as this one has shown more tables, or dates in a sampled column.
    pub fn gather(
        &mut self,
        input: u32,
        requests: Requests<'_>,
        needs: &mut Vec<Need>,
    ) -> Result<Option<Gathered>, Error> {
        if needs.is_empty() {
            *needs = self.probe(requests)?;
        }
        let width = self.width(requests)?;
        let start = || Gatherer::new(self, input, requests, needs, width);
        let mut gathered = Gathered::default();
        self.pass(start, None)?.into_iter().for_each(|worker| gathered.merge(worker.gathered));

        let mut is_short = false;
        for ((id, need), evidence) in (0..).zip(needs.iter_mut()).zip(&gathered.evidence) {
            let (dates, others) = evidence.as_deref().map_or((0, 0), Evidence::dates_and_others);
            // Serial numbers count as other values here, and up to 21 of those may stand for a date.
            let is_enough =
                || requests(id, &self.columns.get(id)).is_some_and(|one| one.is_sampled);
            // A sample of a column that is mostly empty may have missed its dates.
            let may_have_dates = dates > 0 && 32 * dates >= others || others < FEWEST_SAMPLED;
            if *need == Need::Sample && may_have_dates && !is_enough() {
                (*need, is_short) = (Need::All, true);
            }
        }
        let has_changed =
            self.container.find_tables(&self.store, &self.columns, &gathered.breaks)?;
        if has_changed {
            // The ids have started again.
            needs.clear();
        }
        Ok((!has_changed && !is_short).then_some(gathered))
    }

    /// How many columns may hold dates, to judge by the first row. Only a wide table is looked at.
    fn width(&self, requests: Requests<'_>) -> Result<usize, Error> {
        let (mut probe, mut buffers) =
            (Gatherer::new(self, 0, requests, &[], usize::MAX), Buffers::default());
        let is_wide = self.columns.count() > limits::FULLY_WEIGHED_COLUMNS;
        if is_wide
            && let Ok(Some(chunk)) = ChunkReader::new(self, 64).next(&mut buffers)
            && self.container.split(chunk, &self.columns, &mut probe.cells).is_ok()
        {
            probe.work(chunk)?;
        }
        let others = probe.gathered.evidence.iter().flatten().filter(|own| !own.may_hold_dates());
        Ok(self.columns.count().saturating_sub(others.count()))
    }

    /// What is needed of each column that the first rows have.
    fn probe(&self, requests: Requests<'_>) -> Result<Vec<Need>, Error> {
        let mut probe = Gatherer::new(self, 0, requests, &[], usize::MAX);
        let sizes = std::iter::successors(Some(4 << 10), |size| Some(size * 4)).take(6);
        let most = usize::try_from(self.store.length() / PROBED_PART).unwrap_or(usize::MAX);
        for size in sizes.take_while(|&size| size / 4 < most).map(|size| size.min(most)) {
            let mut buffers = Buffers::default();
            // The pass itself reports what is malformed.
            let Ok(Some(chunk)) = ChunkReader::new(self, size).next(&mut buffers) else { break };
            probe.cells.clear();
            if self.container.split(chunk, &self.columns, &mut probe.cells).is_ok()
                && probe.cells.rows >= PROBED_ROWS
            {
                let cells = &mut probe.cells.cells;
                let first_rows = cells.chunk_by(|a, b| a.row == b.row).take(PROBED_ROWS as usize);
                cells.truncate(first_rows.map(<[_]>::len).sum());
                probe.work(chunk)?;
                break;
            }
        }
        let need = |id: u32| {
            let counts = probe
                .gathered
                .evidence
                .get(id as usize)
                .and_then(Option::as_deref)
                .map(Evidence::dates_and_others);
            match (requests(id, &self.columns.get(id)), counts) {
                (None, _) => Need::Nothing,
                (Some(Request { is_sampled: true, .. }), Some(_))
                | (Some(Request { is_chosen: false, .. }), Some((0, FEWEST_OTHERS..))) => {
                    Need::Sample
                }
                _ => Need::All,
            }
        };
        Ok((0..self.columns.count() as u32).map(need).collect())
    }
}

impl Gathered {
    fn merge(&mut self, other: Self) {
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

struct Gatherer<'a> {
    table: &'a Table<'a>,
    input: u32,
    requests: Requests<'a>,
    cells: CellList<'a>,
    /// How many columns may hold dates.
    width: usize,
    /// By column id, whether its request has been looked up.
    is_known: Vec<bool>,
    gathered: Gathered,
}

impl<'a> Gatherer<'a> {
    fn new(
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

    /// Counts `cells` for as long as they are plain dates, and returns the rest.
    #[inline(never)]
    fn push_quickly<'c>(&mut self, chunk: Chunk<'_>, cells: &'c [Cell]) -> &'c [Cell] {
        let (all, raw, offset) = (&mut self.gathered.evidence[..], chunk.raw, chunk.offset);
        for (index, cell) in cells.iter().enumerate() {
            let evidence = all.get_mut(cell.column as usize).and_then(Option::as_mut);
            // A cell that needs decoding has no known shape as it stands, and so is left.
            let (false, Some(evidence)) = (cell.is_escaped, evidence) else {
                return &cells[index..];
            };
            if evidence
                .push_quickly(&raw[cell.range()], offset + u64::from(cell.start), 1)
                .is_none()
            {
                return &cells[index..];
            }
        }
        &[]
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
}

impl<'a> Worker<'a> for Gatherer<'a> {
    fn cells(&mut self) -> &mut CellList<'a> {
        &mut self.cells
    }

    fn work(&mut self, chunk: Chunk<'_>) -> Result<(), Error> {
        let (container, cells) = (&*self.table.container, std::mem::take(&mut self.cells.cells));
        let (mut buffer, mut last_non_data, mut non_data_rows) = (Vec::new(), None, 0);
        let starts_table = chunk.body > 0 && container.bodies()[chunk.body].start == chunk.offset;
        self.gathered.evidence.iter_mut().flatten().for_each(|own| own.interrupt(starts_table));
        let mut rest = &cells[..];
        while let Some((&cell, later)) = self.push_quickly(chunk, rest).split_first() {
            rest = later;
            if self.is_known.get(cell.column as usize) != Some(&true) {
                self.add_column(cell.column, starts_table);
            }
            let Gathered { evidence, non_data, .. } = &mut self.gathered;
            let Some(evidence) = &mut evidence[cell.column as usize] else { continue };
            let (text, offset) =
                (chunk.text(cell, container, &mut buffer), chunk.offset + u64::from(cell.start));
            let (mut has_pieces, mut is_non_data) = (false, false);
            evidence.push_unless(text, offset, 1, |own| {
                (has_pieces, is_non_data) = (own, !own && container.is_non_data(chunk, cell));
                has_pieces || is_non_data
            });
            if is_non_data {
                evidence.interrupt(true);
                if last_non_data.replace(cell.row) != Some(cell.row) {
                    non_data_rows += 1;
                    non_data.add(NonDataRows::one(
                        offset,
                        String::from_utf8_lossy(text).into_owned(),
                        false,
                    ));
                }
            } else if has_pieces {
                self.push_pieces(chunk, cell, text);
            }
        }
        self.cells.cells = cells;

        let Gathered { rows, rows_in_field, breaks, .. } = &mut self.gathered;
        rows.resize(rows.len().max(chunk.body + 1), 0);
        rows[chunk.body] += u64::from(self.cells.rows.saturating_sub(non_data_rows));
        *rows_in_field =
            rows_in_field.or(self.cells.rows_in_field.map(|at| chunk.offset + at as u64));
        let room = MOST_BREAKS.saturating_sub(breaks.len());
        breaks.extend(self.cells.breaks.iter().take(room).map(|&at| chunk.offset + at as u64));
        Ok(())
    }
}
