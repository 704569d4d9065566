//! One thread's part in the first pass: it pushes the cells of a chunk into their columns' evidence.

use std::collections::BTreeMap;

use super::chunks::Worker;
use crate::Error;
use crate::dates::cell::ast::Pieces;
use crate::dates::infer::{Evidence, Options, QuickCell, Witness};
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

/// Is shown each cell as it is counted.
pub(super) trait Follower {
    /// `raw` is the chunk. `read` is there if the cell has been read the short way.
    fn take(&mut self, raw: &[u8], cell: Cell, text: &[u8], read: Option<QuickCell<'_>>);
}

impl Follower for () {
    fn take(&mut self, _: &[u8], _: Cell, _: &[u8], _: Option<QuickCell<'_>>) {}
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
    fn push_quickly<'c>(
        &mut self,
        chunk: Chunk<'_>,
        cells: &'c [Cell],
        follower: &mut impl Follower,
    ) -> &'c [Cell] {
        let (all, raw, offset) = (&mut self.gathered.evidence[..], chunk.raw, chunk.offset);
        for (index, &cell) in cells.iter().enumerate() {
            let evidence = all.get_mut(cell.column as usize).and_then(Option::as_mut);
            let (text, row) = (&raw[cell.range()], offset + u64::from(cell.start));
            // A cell that needs decoding has no known shape as it stands, and so is left.
            let evidence = evidence.filter(|_| !cell.is_escaped);
            let Some(evidence) = evidence else { return &cells[index..] };
            let Some(read) = evidence.push_quickly(text, row, 1) else { return &cells[index..] };
            follower.take(raw, cell, text, Some(read));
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

    pub fn count(&mut self, chunk: Chunk<'_>, follower: &mut impl Follower) {
        let (container, cells) = (&*self.table.container, std::mem::take(&mut self.cells.cells));
        let (mut buffer, mut last_non_data, mut non_data_rows) = (Vec::new(), None, 0);
        let starts_table = chunk.body > 0 && container.bodies()[chunk.body].start == chunk.offset;
        self.gathered.evidence.iter_mut().flatten().for_each(|own| own.interrupt(starts_table));
        let mut rest = &cells[..];
        while let Some((&cell, later)) = self.push_quickly(chunk, rest, follower).split_first() {
            rest = later;
            if self.is_known.get(cell.column as usize) != Some(&true) {
                self.add_column(cell.column, starts_table);
            }
            let Gathered { evidence, non_data, .. } = &mut self.gathered;
            let Some(evidence) = &mut evidence[cell.column as usize] else { continue };
            let (text, offset) =
                (chunk.text(cell, container, &mut buffer), chunk.offset + u64::from(cell.start));
            follower.take(chunk.raw, cell, text, None);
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
    }
}

impl<'a> Worker<'a> for Gatherer<'a> {
    fn cells(&mut self) -> &mut CellList<'a> {
        &mut self.cells
    }

    fn work(&mut self, chunk: Chunk<'_>) -> Result<(), Error> {
        self.count(chunk, &mut ());
        Ok(())
    }
}
