//! Converts a table during the first pass, under the reading that its first rows suggest.
//!
//! That spares most tables a second pass. A draft goes to a temporary file, and is published only
//! if the whole evidence gives just that reading. It takes plain dates and missing values; any
//! other cell spoils it.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::changes::Rewriting;
use super::chunks::{Buffers, ChunkReader, Worker};
use super::convert::append;
use super::gatherer::{Converted, Follower, Gatherer};
use crate::Error;
use crate::dates::infer::{Column, Parser, Policy, Survey, Value};
use crate::tables::container::{Cell, CellList, Chunk, Container, Need};
use crate::tables::sink::Sink;
use crate::tables::table::Table;
use crate::tables::target::Target;

/// The rows in so many bytes suggest the reading.
const SUGGESTING_BYTES: usize = 32 << 10;

pub struct Draft {
    sink: Sink,
    /// By column id.
    parsers: Vec<Option<Box<Parser>>>,
}

impl Draft {
    /// `None` if the first rows, which `probe` is to count, suggest no reading.
    pub(super) fn new(table: &Table<'_>, mut probe: Gatherer<'_>, sink: Sink) -> Option<Self> {
        table.takes_as_it_is(&Target::Iso).then_some(())?;
        let mut buffers = Buffers::default();
        let chunk = ChunkReader::new(table, SUGGESTING_BYTES).next(&mut buffers).ok()??;
        table.container.split(chunk, &table.columns, &mut probe.cells).ok()?;
        probe.count(chunk, None);
        let mut parsers = vec![None; probe.gathered.evidence.len()];
        for ((id, evidence), parser) in (0..).zip(&probe.gathered.evidence).zip(&mut parsers) {
            let is_read = probe.cells.need(id) == Need::All;
            let Some(evidence) = evidence.as_ref().filter(|_| is_read) else { continue };
            let column = table.columns.get(id);
            let is_chosen = (probe.requests)(id, &column)?.is_chosen;
            let column = Column::new(evidence).named(&column.name.name).chosen(is_chosen);
            let inference = Survey::new(&[column], "").finish().pop()?;
            if inference.skipped.is_none() && !inference.groups.is_empty() {
                *parser = Some(inference.resolve(Policy::Guess).filter(Parser::is_plain)?.into());
            }
        }
        parsers.iter().any(Option::is_some).then_some(Self { sink, parsers })
    }

    /// Makes the first pass. Returns its workers, and the draft unless it is spoilt.
    pub(super) fn write<'a>(
        mut self,
        table: &'a Table<'a>,
        start: impl Fn() -> Gatherer<'a> + Sync,
    ) -> Result<(Vec<Gatherer<'a>>, Option<Self>), Error> {
        let is_spoilt = AtomicBool::new(false);
        let start = || Drafter {
            table,
            gatherer: start(),
            text: Text {
                container: &*table.container,
                parsers: self.parsers.clone(),
                out: Vec::new(),
                copied: 0,
                is_spoilt: &is_spoilt,
            },
            extent: 0..0,
        };
        // The second pass meets a full disk again, and reports it.
        let mut write = |bytes: &[u8]| {
            if !is_spoilt.load(Relaxed) && self.sink.write(bytes).is_err() {
                is_spoilt.store(true, Relaxed);
            }
            Ok(())
        };
        let workers = table.around_bodies(&mut write, |write| {
            table.pass(
                start,
                Some(&mut |own: &mut Drafter<'_, '_>| write(own.extent.clone(), &own.text.out)),
            )
        })?;
        let gatherers = workers.into_iter().map(|worker| worker.gatherer).collect();
        Ok((gatherers, (!is_spoilt.into_inner()).then_some(self)))
    }

    /// Its output, if that is what `rewriting` would write.
    pub fn confirmed(self, rewriting: &Rewriting<'_>) -> Option<Sink> {
        let is_alike = rewriting.columns.iter().all(|column| {
            let own = self.parsers.get(column.id as usize).and_then(Option::as_ref);
            let both = own.zip(column.inference.resolve(rewriting.policy));
            both.is_some_and(|(own, proved)| own.reads_like(&proved))
        });
        let has_no_more = self.parsers.iter().flatten().count() == rewriting.columns.len();
        (is_alike && has_no_more).then_some(self.sink)
    }
}

struct Drafter<'a, 's> {
    table: &'a Table<'a>,
    gatherer: Gatherer<'a>,
    text: Text<'s>,
    /// The bytes of the file that the text stands for.
    extent: Range<u64>,
}

impl<'a> Worker<'a> for Drafter<'a, '_> {
    fn cells(&mut self) -> &mut CellList<'a> {
        &mut self.gatherer.cells
    }

    fn work(&mut self, chunk: Chunk<'_>) -> Result<(), Error> {
        let text = &mut self.text;
        text.out.clear();
        text.out.shrink_to(4 * chunk.raw.len());
        (text.copied, self.extent) = (0, chunk.offset..chunk.offset + chunk.raw.len() as u64);
        if text.is_spoilt.load(Relaxed) {
            return self.gatherer.work(chunk);
        }
        self.gatherer.count(chunk, Some(text));
        text.out.extend_from_slice(&chunk.raw[text.copied..]);
        self.table.store.encode(&mut text.out);
        Ok(())
    }
}

/// A chunk, as far as it is converted.
struct Text<'s> {
    container: &'s dyn Container,
    parsers: Vec<Option<Box<Parser>>>,
    out: Vec<u8>,
    /// How many bytes of the chunk `out` stands for.
    copied: usize,
    is_spoilt: &'s AtomicBool,
}

impl Follower for Text<'_> {
    fn parser(&self, column: u32) -> Option<&Parser> {
        self.parsers.get(column as usize)?.as_deref()
    }

    fn take(&mut self, chunk: Chunk<'_>, cells: &[Cell], Converted { texts, spans }: &Converted) {
        // As locals, they can stay in registers.
        let (mut out, mut copied) = (std::mem::take(&mut self.out), self.copied);
        for (cell, &[start, end]) in cells.iter().zip(spans) {
            let (rest, before) = (&chunk.raw[copied..], cell.start as usize - copied);
            if start < end {
                append::<64>(&mut out, rest, before);
                append::<32>(&mut out, &texts[start as usize..], (end - start) as usize);
            } else if let Some(value) = self.read(&chunk, cell) {
                out.extend_from_slice(&rest[..before]);
                value.write(&mut out);
            } else {
                continue;
            }
            copied = cell.end as usize;
        }
        (self.out, self.copied) = (out, copied);
    }
}

impl Text<'_> {
    /// The value of a cell that is to be replaced.
    #[inline(never)]
    fn read(&mut self, chunk: &Chunk<'_>, cell: &Cell) -> Option<Value> {
        let (parser, mut buffer) =
            (self.parsers.get_mut(cell.column as usize)?.as_mut()?, Vec::new());
        let text = chunk.text(*cell, self.container, &mut buffer);
        match parser.read(text, || &[]) {
            Some((value, [0, 0])) if !cell.is_escaped && parser.zone_name(text).is_empty() => {
                return Some(value);
            }
            None if parser.fault(text).is_none() => {}
            _ => self.is_spoilt.store(true, Relaxed),
        }
        None
    }
}
