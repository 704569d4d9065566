//! What the containers of dates find in a file.

use std::ops::Range;

use serde::Deserialize;
use serde::de::value::{self, StrDeserializer};

use crate::Error;
use crate::tables::container::{CellList, Need};
use crate::tables::log::{follower::Follower, place::Place};
use crate::tables::overrides::{FileSettings, Kind, Overrides};
use crate::tables::passes::chunks::{Buffers, ChunkReader};
use crate::tables::store::bytes::Bytes;
use crate::tables::store::{Store, Unpacking};
use crate::tables::table::Table;

/// Each cell's column and its bytes, if `file` is of this `kind` and is read `chunk_bytes` at a time.
pub fn cells(
    file: &[u8],
    kind: &str,
    chunk_bytes: usize,
) -> Result<Vec<(String, Range<usize>)>, Error> {
    let store = Store::all(Bytes::Memory(file.to_vec().into()), None, &Unpacking::default())?
        .swap_remove(0);
    let input = Kind::deserialize(StrDeserializer::<value::Error>::new(kind)).ok();
    let file = &FileSettings { input, ..FileSettings::default() };
    let overrides = Overrides { file, columns: &[], format: None, is_format_for_one: false };
    let table = Table::open(store, &overrides, 1, &|_, _| {})?;
    let located = |malformed| table.located(malformed);
    let (mut reader, mut buffers) = (ChunkReader::new(&table, chunk_bytes), Buffers::default());
    let mut all = Vec::new();
    while let Some(chunk) = reader.next(&mut buffers).map_err(located)? {
        let mut cells = CellList::new(&[], Need::All);
        table.container.split(chunk, &table.columns, &mut cells).map_err(located)?;
        let offset = chunk.offset as usize;
        all.extend(cells.cells.iter().map(|cell| {
            let Range { start, end } = cell.range();
            (table.columns.get(cell.column).name.name, offset + start..offset + end)
        }));
    }
    Ok(all)
}

/// The kinds of `lead` in `grammar/log.abnf` that lead to the offset `at` of `line`.
pub fn leads(line: &[u8], at: usize) -> Vec<&'static str> {
    let rule = |place| match place {
        Place::Start(_) => "at-start",
        Place::After(..) => "after-cue",
        Place::Column(_) | Place::Under(..) => "in-column",
        Place::Words(_) => "after-words",
    };
    Place::all_of(line, at).into_iter().map(rule).collect()
}

/// The rules of `grammar/log.abnf` that derive a start of the `rest` of a line after its stamp.
pub fn followers(rest: &[u8]) -> Vec<&'static str> {
    let rules = [
        matches!(Follower::of(rest), Follower::Joint(_)).then_some("joint"),
        matches!(Follower::of(rest), Follower::Separator(_)).then_some("separator"),
    ];
    rules.into_iter().flatten().collect()
}
