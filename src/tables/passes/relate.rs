//! The second pass, made only if whole rows could change a verdict.

use super::chunks::Worker;
use crate::Error;
use crate::dates::infer::Relations;
use crate::tables::container::{CellList, Chunk, Need};
use crate::tables::table::Table;

impl Table<'_> {
    /// Appends this table's rows to `relations`, of which `empty` is a clone from before any row.
    /// `ids` has the id here of each column of the survey that this table has.
    pub fn relate(
        &self,
        relations: &mut Relations,
        empty: &Relations,
        ids: &[Option<u32>],
    ) -> Result<(), Error> {
        let mut needs = vec![Need::Nothing; self.columns.count()];
        empty
            .columns()
            .into_iter()
            .filter_map(|column| ids[column])
            .for_each(|id| needs[id as usize] = Need::All);
        let start = || Relater {
            table: self,
            ids,
            cells: CellList::new(&needs, Need::Nothing),
            relations: empty.clone(),
            texts: vec![Vec::new(); needs.len()],
        };
        let mut append = |worker: &mut Relater<'_>| {
            relations.append(&mut worker.relations).expect("both are clones of one");
            Ok(())
        };
        self.pass(start, Some(&mut append)).map(drop)
    }
}

struct Relater<'a> {
    table: &'a Table<'a>,
    ids: &'a [Option<u32>],
    cells: CellList<'a>,
    relations: Relations,
    /// The current row's, by column id.
    texts: Vec<Vec<u8>>,
}

impl<'a> Worker<'a> for Relater<'a> {
    fn cells(&mut self) -> &mut CellList<'a> {
        &mut self.cells
    }

    fn work(&mut self, chunk: Chunk<'_>) -> Result<(), Error> {
        let mut buffer = Vec::new();
        // In JSON, a record's cells may stand on both sides of the records within it.
        if !self.cells.cells.is_sorted_by_key(|cell| cell.row) {
            self.cells.cells.sort_by_key(|cell| cell.row);
        }
        // A list in JSON gives one row several cells of a column. Each then starts a row of its own.
        for row in self.cells.cells.chunk_by(|a, b| a.row == b.row && a.column != b.column) {
            for &cell in row {
                chunk
                    .text(cell, &*self.table.container, &mut buffer)
                    .clone_into(&mut self.texts[cell.column as usize]);
            }
            self.relations.seek(chunk.offset + u64::from(row[0].start));
            self.relations
                .push_bytes(|column| self.ids[column].map_or(&[], |id| &self.texts[id as usize]));
            row.iter().for_each(|cell| self.texts[cell.column as usize].clear());
        }
        Ok(())
    }
}
