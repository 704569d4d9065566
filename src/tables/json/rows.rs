//! Arrays that are the rows of a table, as in `[["name", "born"], ["Al", "25/03/1990"]]`.

use foldhash::HashMap;
use serde::Deserialize;

use crate::dates::cell::Look;
use crate::tables::columns::{Columns, FileColumn};
use crate::tables::container::{Cell, Chunk, Container};

/// Values of one path that decide whether its arrays are rows.
const MOST_VALUES: usize = 2000;

/// Whether the row whose items start at `row` is the first of its table, and holds only names.
pub fn is_header(chunk: Chunk<'_>, row: usize) -> bool {
    let Some(before) = chunk.bytes[..row].strip_suffix(b"[") else { return false };
    let is_first = match before.trim_ascii_end() {
        [] => chunk.offset == 0,
        before => before.ends_with(b"["),
    };
    let names = || {
        let mut row = serde_json::Deserializer::from_slice(&chunk.bytes[before.len()..]);
        Vec::<String>::deserialize(&mut row).unwrap_or_default()
    };
    let is_name = |name: &String| Look::of(name.as_bytes()) == Look::Word;
    is_first && Some(names()).is_some_and(|names| names.len() > 1 && names.iter().all(is_name))
}

/// The paths of items in arrays that are rows: one position has dates, and another has none.
pub fn item_paths(
    head: Chunk<'_>,
    cells: &[Cell],
    columns: &Columns,
    container: &dyn Container,
) -> Vec<String> {
    let items = |(id, column): (u32, FileColumn)| {
        let name = column.name.name;
        (name == "[]" || name.ends_with("[][]")).then_some((id, (name, Vec::new())))
    };
    let mut lists: HashMap<_, _> = columns.in_order().into_iter().filter_map(items).collect();
    for &cell in cells {
        lists.entry(cell.column).and_modify(|(_, own)| own.push(cell));
    }
    let mut buffer = Vec::new();
    let mut are_rows = |cells: &[Cell]| {
        // For each position, its dates and its other values.
        let mut counts = Vec::new();
        for row in cells[..cells.len().min(MOST_VALUES)].chunk_by(|a, b| a.row == b.row) {
            counts.resize(counts.len().max(row.len()), (0, 0));
            for (&cell, (dates, others)) in row.iter().zip(&mut counts) {
                match Look::of(head.text(cell, container, &mut buffer)) {
                    Look::Missing => {}
                    Look::Date | Look::NearDate => *dates += 1,
                    _ => *others += 1,
                }
            }
        }
        counts.iter().any(|&(dates, others)| dates > others)
            && counts.iter().any(|&(dates, others)| others > dates + 1)
    };
    lists.into_values().filter(|(_, cells)| are_rows(cells)).map(|(name, _)| name).collect()
}
