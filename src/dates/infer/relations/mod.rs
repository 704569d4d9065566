//! What whole rows say about a column of dates.

mod distinct;
pub mod neighbour;
pub mod pair;

use serde::{Deserialize, Serialize};

use self::neighbour::Neighbour;
use self::pair::Pair;
use super::Incompatible;
use super::read::selection::{Selected, SelectedReader, Selection};
use super::stored::envelope;

/// What whole rows say about the columns of a [`Survey`](super::Survey): whether another column
/// restates their year, month or weekday, and whether they come before or after the dates beside them.
///
/// Give each stretch of rows a clone, and [append](Self::append) those. The survey has an example.
#[derive(Clone, Debug)]
pub struct Relations {
    /// The columns of dates that are read, by index, in order.
    pub(super) readers: Vec<(usize, SelectedReader)>,
    /// In the order of their columns.
    pub(super) groups: Vec<GroupRelations>,
}

/// What the rows say about one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupRelations {
    pub column: usize,
    pub group: usize,
    pub neighbours: Vec<Neighbour>,
    pub pairs: Vec<Pair>,
}

impl Relations {
    /// The columns that [`Self::push_row`] asks for, by their index in the survey, in order.
    pub fn columns(&self) -> Vec<usize> {
        let neighbours =
            self.groups.iter().flat_map(|one| &one.neighbours).map(|other| other.column);
        let mut columns: Vec<usize> =
            self.readers.iter().map(|reader| reader.0).chain(neighbours).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// Says which row is next, as [`Parser::seek`](super::Parser::seek) does.
    pub fn seek(&mut self, row: u64) {
        self.readers.iter_mut().for_each(|(_, reader)| reader.reader.seek(row));
    }

    /// Takes in the next row. `cell` gives its text in a column; a null is the empty text.
    pub fn push_row<'a>(&mut self, cell: impl Fn(usize) -> &'a str) {
        self.push_bytes(|column| cell(column).as_bytes());
    }

    pub(crate) fn push_bytes<'a>(&mut self, cell: impl Fn(usize) -> &'a [u8]) {
        // A group needs the dates of its own column and of the two beside it, and no others.
        let mut window: [Option<(usize, Selected)>; 3] = [None, None, None];
        let mut groups = self.groups.iter_mut().peekable();
        for at in 0..=self.readers.len() {
            window.rotate_left(1);
            window[2] = self
                .readers
                .get_mut(at)
                .and_then(|(column, reader)| Some((*column, reader.read(cell(*column))?)));
            let Some((column, own)) = &window[1] else { continue };
            while let Some(related) =
                groups.next_if(|related| (related.column, related.group) <= (*column, own.group))
            {
                if (related.column, related.group) == (*column, own.group) {
                    related.push(own, [&window[0], &window[2]], &cell);
                }
            }
        }
    }

    /// Moves here all that `next` has gathered from the rows that follow. `next` can then go on.
    ///
    /// # Errors
    ///
    /// If the two came from different surveys.
    pub fn append(&mut self, next: &mut Self) -> Result<(), Incompatible> {
        if !self.is_like(next) {
            return Err(Incompatible::Options);
        }
        for (own, next) in self.groups.iter_mut().zip(&mut next.groups) {
            own.neighbours
                .iter_mut()
                .zip(&mut next.neighbours)
                .for_each(|(own, next)| own.append(next));
            own.pairs.iter_mut().zip(&mut next.pairs).for_each(|(own, next)| own.append(next));
        }
        Ok(())
    }

    /// The relations as bytes with a version, which later releases read too.
    pub fn to_bytes(&self) -> Vec<u8> {
        let selections: Vec<_> =
            self.readers.iter().map(|(column, reader)| (column, &reader.selection)).collect();
        envelope::to_bytes((selections, &self.groups))
    }

    /// Reads what [`Self::to_bytes`] wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged, or from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Incompatible> {
        let (selections, groups): (Vec<(usize, Selection)>, Vec<GroupRelations>) =
            envelope::from_bytes(bytes)?;
        if !groups.iter().flat_map(|related| &related.neighbours).all(Neighbour::is_whole) {
            return Err(Incompatible::Damaged);
        }
        let readers = selections
            .into_iter()
            .map(|(column, selection)| (column, SelectedReader::new(selection)));
        Ok(Self { readers: readers.collect(), groups })
    }

    fn is_like(&self, other: &Self) -> bool {
        let place = |related: &GroupRelations| {
            (related.column, related.group, related.neighbours.len(), related.pairs.len())
        };
        let alike = |(a, b): (&(usize, SelectedReader), &(usize, SelectedReader))| {
            a.0 == b.0 && a.1.selection == b.1.selection
        };
        self.groups.iter().map(place).eq(other.groups.iter().map(place))
            && self.readers.len() == other.readers.len()
            && self.readers.iter().zip(&other.readers).all(alike)
    }
}

impl GroupRelations {
    fn push<'a>(
        &mut self,
        own: &Selected,
        beside: [&Option<(usize, Selected)>; 2],
        cell: impl Fn(usize) -> &'a [u8],
    ) {
        let dated = &own.dated;
        for neighbour in self.neighbours.iter_mut().filter(|other| other.is_possible()) {
            neighbour.push(dated, cell(neighbour.column));
        }
        for (column, other) in beside.into_iter().flatten() {
            if let Some(pair) = self.pairs.iter_mut().find(|pair| pair.column == *column) {
                pair.push(dated, &other.dated);
            }
        }
    }
}
