//! JSON and JSON Lines. A column is a path, and a row is a record.

mod cut;
mod detect;
mod errors;
mod paths;
mod rows;
mod scan;
mod split;
mod strings;
mod syntax;

use std::ops::Range;
use std::sync::Mutex;

pub use self::detect::{advice, is_json};
use self::paths::Paths;
use super::columns::Columns;
use super::container::{Cell, CellList, Chunk, Container, Malformed, Need, Structure};
use super::encoding;
use super::overrides::Kind;
use super::store::Store;
use crate::Error;
use crate::threads::lock;

/// How often a file is read anew because more of its objects turned out to be maps.
const MOST_RESTARTS: usize = 8;

/// Only a value this near the start of its row can be a header's, as each look reads the row.
const HEADER_BYTES: u32 = 4 << 10;

pub struct Json {
    body: Range<u64>,
    paths: Mutex<Paths>,
    restarts: usize,
}

impl Json {
    /// `wanted` are the paths that the user named.
    pub fn open(store: &Store, head: Chunk<'_>, wanted: &[String], columns: &Columns) -> Self {
        let (body, paths) = (head.offset..store.length(), Mutex::new(Paths::new(wanted)));
        let json = Self { body, paths, restarts: 0 };
        // What the head shows spares the file a second reading. The pass reports any fault.
        for round in 0..=MOST_RESTARTS {
            let mut cells = CellList::new(&[], Need::All);
            _ = split::split(head, &mut Vec::new(), &json.paths, columns, &mut cells);
            let rows = rows::item_paths(head, &cells.cells, columns, &json);
            let mut paths = lock(&json.paths);
            if round == MOST_RESTARTS || !paths.find_maps() && rows.is_empty() {
                break;
            }
            rows.iter().for_each(|items| paths.add_rows(items));
            paths.clear();
            columns.clear();
        }
        json
    }
}

impl Container for Json {
    fn structure(&self) -> Structure {
        let paths = lock(&self.paths);
        let (date_in_key, merged_keys) = (paths.date_in_key.clone(), paths.merged_keys.clone());
        Structure { kind: Kind::Json, date_in_key, merged_keys, ..Structure::default() }
    }

    fn bodies(&self) -> Vec<Range<u64>> {
        vec![self.body.clone()]
    }

    fn cut(&self, chunk: Chunk<'_>, state: &mut Vec<u8>) -> Result<usize, Malformed> {
        cut::cut(chunk, state)
    }

    fn split(
        &self,
        chunk: Chunk<'_>,
        columns: &Columns,
        cells: &mut CellList<'_>,
    ) -> Result<(), Malformed> {
        let mut levels = cut::levels(chunk.state);
        let goes_on = !chunk.is_last && chunk.bytes.ends_with(b",");
        match split::split(chunk, &mut levels, &self.paths, columns, cells) {
            Err(fault) if fault.at < chunk.bytes.len() || !goes_on => {
                Err(errors::syntax(chunk, fault, &levels))
            }
            _ => Ok(()),
        }
    }

    fn unescape(&self, text: &[u8], out: &mut Vec<u8>) {
        strings::unescape(text, out);
    }

    fn written_length(&self, text: &[u8], length: usize) -> usize {
        strings::written_length(text, length)
    }

    fn is_special(&self, byte: u8) -> bool {
        syntax::is_special(byte)
    }

    fn rewrite(
        &self,
        chunk: Chunk<'_>,
        cell: Cell,
        date: Range<usize>,
        text: Option<&[u8]>,
    ) -> (Range<usize>, Vec<u8>) {
        let is_bare = cell.is_escaped && strings::is_bare(&chunk.bytes[cell.range()]);
        let text = text.map(|text| strings::escaped(text, &encoding::masked(text, chunk.encoding)));
        match (text, is_bare) {
            (Some(text), false) => (date, text),
            (Some(text), true) => (date, [b"\"", &*text, b"\""].concat()),
            (None, true) => (date, b"null".to_vec()),
            (None, false) => {
                let open = chunk.bytes[..date.start].trim_ascii_end().len() - 1;
                let close = chunk.bytes.len() - chunk.bytes[date.end..].trim_ascii_start().len();
                // At the top level, only a blank parts a word from the value beside it.
                let after = chunk.bytes.get(close + 1);
                let is_parted = after.map_or(chunk.is_last, |byte| b",]} \t\r\n".contains(byte));
                (open..close + 1, if is_parted { "null" } else { "null " }.into())
            }
        }
    }

    fn is_non_data(&self, chunk: Chunk<'_>, cell: Cell) -> bool {
        cell.start - cell.row < HEADER_BYTES && rows::is_header(chunk, cell.row as usize)
    }

    fn find_tables(&mut self, _: &Store, columns: &Columns, _: &[u64]) -> Result<bool, Error> {
        let mut paths = lock(&self.paths);
        if paths.find_maps() && self.restarts < MOST_RESTARTS {
            self.restarts += 1;
            paths.clear();
            columns.clear();
            return Ok(true);
        }
        if paths.is_full { Err(errors::too_many_paths()) } else { Ok(false) }
    }
}
