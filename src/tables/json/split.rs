//! Gives each value of a chunk its column and its row.

use std::sync::Mutex;

use foldhash::HashMap;

use super::paths::{LONGEST_KEY, Paths, ROOT, Step};
use super::scan::{Level, Scalar, Visitor, scan};
use super::strings::unescape;
use super::syntax::SyntaxFault;
use crate::tables::columns::Columns;
use crate::tables::container::{Cell, CellList, Chunk};
use crate::threads::lock;

/// Adds the cells up to the end or a fault. `levels` are those that are open, before and after.
pub fn split<'a>(
    chunk: Chunk<'a>,
    levels: &mut Vec<Level<'a>>,
    paths: &Mutex<Paths>,
    columns: &Columns,
    cells: &mut CellList<'_>,
) -> Result<(), SyntaxFault> {
    let known = vec![CachedPath::new(Some(ROOT), &lock(paths))];
    let (by_label, frames) = Default::default();
    let mut splitter = Splitter { chunk, paths, columns, cells, known, by_label, frames };
    (1..=levels.len()).for_each(|depth| splitter.open(0, &levels[..depth]));
    splitter.frames.iter_mut().for_each(|frame| frame.is_counted = true);
    scan(chunk, levels, &mut splitter)
}

/// How a value is reached from its parent, as the file has it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label<'a> {
    Key(&'a [u8]),
    /// A key that is data, and need not be looked at.
    AnyKey,
    Position(u32),
    Item,
}

/// A path that this chunk has met, so that the shared tree is asked only once.
struct CachedPath<'a> {
    /// `None` if the tree has no room for it.
    node: Option<u32>,
    column: Option<u32>,
    parent: usize,
    label: Label<'a>,
    /// Whether an object here is a record of its own, and not a part of its parent's.
    is_record: bool,
    is_row: bool,
    ignores_keys: bool,
    /// Its first child and its next sibling when it was last met. Records mostly repeat these.
    first: usize,
    next: usize,
}

/// An open object or array.
struct Frame {
    known: usize,
    last_child: Option<usize>,
    /// The index of the frame that is its record, and where that starts.
    record: usize,
    row: u32,
    is_counted: bool,
}

struct Splitter<'a, 's, 'c> {
    chunk: Chunk<'a>,
    paths: &'s Mutex<Paths>,
    columns: &'s Columns,
    cells: &'s mut CellList<'c>,
    /// The root is the first.
    known: Vec<CachedPath<'a>>,
    by_label: HashMap<(usize, Label<'a>), usize>,
    /// One for each level, and stale ones past those.
    frames: Vec<Frame>,
}

impl CachedPath<'_> {
    fn new(node: Option<u32>, paths: &Paths) -> Self {
        Self {
            node,
            column: None,
            parent: usize::MAX,
            label: Label::Item,
            is_record: true,
            is_row: node.is_some_and(|node| paths.is_row(node)),
            ignores_keys: node.is_none_or(|node| paths.ignores_keys(node)),
            first: 0,
            next: 0,
        }
    }
}

impl<'a> Splitter<'a, '_, '_> {
    /// The path of the value that comes next in the last of `levels`.
    #[inline(always)]
    fn path(&mut self, key: &'a [u8], levels: &[Level<'a>]) -> usize {
        let Some(level) = levels.last() else { return 0 };
        let depth = levels.len() - 1;
        let Frame { known: parent, last_child, .. } = self.frames[depth];
        let own = &self.known[parent];
        let label = match level.is_object {
            true if own.ignores_keys || key.len() > LONGEST_KEY => Label::AnyKey,
            true => Label::Key(key),
            false if own.is_row => Label::Position(level.members),
            false => Label::Item,
        };
        let mut child = last_child.map_or(own.first, |last| self.known[last].next);
        if self.known[child].parent != parent || self.known[child].label != label {
            child = self.look_up(parent, label);
            match last_child {
                Some(last) => self.known[last].next = child,
                None => self.known[parent].first = child,
            }
        }
        self.frames[depth].last_child = Some(child);
        child
    }

    #[inline(never)]
    fn look_up(&mut self, parent: usize, label: Label<'a>) -> usize {
        if let Some(&child) = self.by_label.get(&(parent, label)) {
            return child;
        }
        let (above, paths) = (self.known[parent].node, &mut *lock(self.paths));
        let step = match (label, above) {
            (Label::Key(raw), Some(above)) => {
                let mut key = Vec::new();
                unescape(
                    self.chunk.encoding.decode_without_bom_handling(raw).0.as_bytes(),
                    &mut key,
                );
                paths.key_step(above, String::from_utf8_lossy(&key).into_owned())
            }
            (Label::Key(_) | Label::AnyKey, _) => Step::AnyKey,
            (Label::Position(position), _) => Paths::position_step(position),
            (Label::Item, _) => Step::AnyItem,
        };
        let is_record = matches!(step, Step::AnyKey | Step::AnyItem);
        // All the keys that are data share one entry, and so what is known below it.
        let label = if step == Step::AnyKey { Label::AnyKey } else { label };
        *self.by_label.entry((parent, label)).or_insert_with(|| {
            let node = above.and_then(|above| paths.child(above, step));
            self.known.push(CachedPath {
                parent,
                label,
                is_record,
                ..CachedPath::new(node, paths)
            });
            self.known.len() - 1
        })
    }

    #[cold]
    fn column(&mut self, path: usize, at: usize) -> Option<u32> {
        let (known, offset) = (&mut self.known[path], self.chunk.offset + at as u64);
        known.column = Some(lock(self.paths).column(known.node?, offset, self.columns));
        known.column
    }
}

impl<'a> Visitor<'a> for Splitter<'a, '_, '_> {
    #[inline(always)]
    fn open(&mut self, at: usize, levels: &[Level<'a>]) {
        let depth = levels.len() - 1;
        let known = self.path(levels[depth].key, &levels[..depth]);
        self.frames.truncate(depth);
        let (record, row) = match self.frames.last() {
            Some(parent) if !self.known[known].is_record => (parent.record, parent.row),
            _ => (depth, at as u32),
        };
        self.frames.push(Frame { known, last_child: None, record, row, is_counted: false });
    }

    #[inline(always)]
    fn scalar(&mut self, Scalar { text, is_plain }: Scalar, key: &'a [u8], levels: &[Level<'a>]) {
        let path = self.path(key, levels);
        let (row, is_counted) = match levels.len().checked_sub(1) {
            Some(depth) => {
                let Frame { record, row, .. } = self.frames[depth];
                (row, std::mem::replace(&mut self.frames[record].is_counted, true))
            }
            None => (text.start as u32, false),
        };
        if !is_counted {
            self.cells.start_row();
        }
        let Some(column) = self.known[path].column.or_else(|| self.column(path, text.start)) else {
            return;
        };
        if self.cells.wants(column) {
            let inner = self.chunk.bytes[text.clone()].trim_ascii_end();
            let end = text.start + inner.len();
            let (start, end) = ((end - inner.trim_ascii_start().len()) as u32, end as u32);
            self.cells.cells.push(Cell { column, row, start, end, is_escaped: !is_plain });
        }
    }
}
