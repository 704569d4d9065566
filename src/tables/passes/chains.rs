//! Goes through cells column by column, though they are listed row by row.

use crate::tables::container::Cell;

/// An index past any list.
const END: u32 = u32::MAX;

/// Its memory serves one list after another.
#[derive(Default)]
pub struct Chains {
    /// For each cell, the index of the next in its column.
    next: Vec<u32>,
    /// By column id, the index of its first cell.
    firsts: Vec<u32>,
    /// The ids of the columns that have cells.
    columns: Vec<u32>,
}

/// The cells of one column, with their indexes.
#[derive(Clone)]
pub struct Chain<'a> {
    cells: &'a [Cell],
    next: &'a [u32],
    at: u32,
}

impl Chains {
    /// Each column that has some of `cells`, with those.
    pub fn link<'a>(&'a mut self, cells: &'a [Cell]) -> impl Iterator<Item = (u32, Chain<'a>)> {
        let Self { next, firsts, columns } = self;
        columns.drain(..).for_each(|column| firsts[column as usize] = END);
        next.resize(cells.len(), END);
        for (at, (cell, next)) in cells.iter().zip(&mut *next).enumerate().rev() {
            let column = cell.column as usize;
            if firsts.get(column).is_none_or(|&first| first == END) {
                firsts.resize(firsts.len().max(column + 1), END);
                columns.push(cell.column);
            }
            *next = std::mem::replace(&mut firsts[column], at as u32);
        }
        let (next, firsts) = (&next[..], &firsts[..]);
        columns.iter().map(move |&id| (id, Chain { cells, next, at: firsts[id as usize] }))
    }
}

impl<'a> Iterator for Chain<'a> {
    type Item = (usize, &'a Cell);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let at = self.at as usize;
        let cell = self.cells.get(at)?;
        self.at = self.next[at];
        Some((at, cell))
    }
}
