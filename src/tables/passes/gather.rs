//! The first pass: the evidence of every column.
//!
//! Most of a table is plainly not dates. A column that starts with many values and no date is only
//! sampled, and is read in full after all if the sample has dates.

use super::chunks::{Buffers, ChunkReader, Worker};
use super::draft::Draft;
use super::gatherer::{Gathered, Gatherer, Request, Requests};
use crate::dates::infer::Evidence;
use crate::tables::container::Need;
use crate::tables::sink::Sink;
use crate::tables::table::Table;
use crate::{Error, limits};

/// Rows that decide which columns are sampled, and the values that such a column must have in them.
const PROBED_ROWS: u32 = 96;
const FEWEST_OTHERS: u64 = 48;

/// The values that the sample of such a column must have.
const FEWEST_SAMPLED: u64 = 16;

/// The probed rows are at most this part of the file, so that the sample of the rest is not tiny.
const PROBED_PART: u64 = 8;

impl Table<'_> {
    /// Reads every row, and what `needs` asks of each column. Witnesses get `input` as theirs.
    ///
    /// `None` asks for another pass, as this one has shown more tables, or dates in a sampled column.
    /// With a `sink`, it may also convert the table into that, as a draft.
    pub fn gather(
        &mut self,
        input: u32,
        requests: Requests<'_>,
        needs: &mut Vec<Need>,
        sink: Option<Sink>,
    ) -> Result<Option<(Gathered, Option<Draft>)>, Error> {
        if needs.is_empty() {
            *needs = self.probe(requests)?;
        }
        let width = self.width(requests)?;
        let start = || Gatherer::new(self, input, requests, needs, width);
        let mut gathered = Gathered::default();
        let (workers, draft) = match sink.and_then(|sink| Draft::new(self, start(), sink)) {
            Some(draft) => draft.write(self, start)?,
            None => (self.pass(start, None)?, None),
        };
        workers.into_iter().for_each(|worker| gathered.merge(worker.gathered));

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
        Ok((!has_changed && !is_short).then_some((gathered, draft)))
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
