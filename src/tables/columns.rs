//! The columns of a file, which a pass may find on any thread.

use std::sync::Mutex;

use foldhash::HashMap;

use crate::threads::lock;

/// What identifies a column. Tables in one file share a column if it has the same place and name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ColumnName {
    /// Its place in a row, from 1, if rows have places.
    pub number: Option<usize>,
    /// Its header or its path; empty if it has none.
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct FileColumn {
    pub name: ColumnName,
    /// Which of the file's tables first has it, from 0.
    pub table: usize,
    /// Where it first appears. Ids depend on the threads, so columns are listed by this.
    pub offset: u64,
    /// Whether the container was asked for it, so that it is read as `--column` would have it.
    pub is_chosen: bool,
}

/// Gives each column an id, counting from 0.
#[derive(Default)]
pub struct Columns(Mutex<(Vec<FileColumn>, HashMap<ColumnName, u32>)>);

impl Columns {
    /// The id of the column with this name, which is added if it is new. It takes a lock.
    pub fn id(&self, column: FileColumn) -> u32 {
        let (all, ids) = &mut *lock(&self.0);
        let id = *ids.entry(column.name.clone()).or_insert(all.len() as u32);
        match all.get_mut(id as usize) {
            Some(known) => known.offset = known.offset.min(column.offset),
            None => all.push(column),
        }
        id
    }

    pub fn get(&self, id: u32) -> FileColumn {
        lock(&self.0).0[id as usize].clone()
    }

    /// Forgets every column, so that ids start again.
    pub fn clear(&self) {
        *lock(&self.0) = Default::default();
    }

    pub fn count(&self) -> usize {
        lock(&self.0).0.len()
    }

    /// Each column with its id, in the order of the file.
    pub fn in_order(&self) -> Vec<(u32, FileColumn)> {
        let mut all: Vec<_> = (0..).zip(lock(&self.0).0.clone()).collect();
        all.sort_by_key(|(_, column)| (column.table, column.name.number, column.offset));
        all
    }
}
