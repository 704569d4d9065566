//! Which columns are held against which others.

use super::column::OpenColumn;
use crate::dates::infer::read::selection::SelectedReader;
use crate::dates::infer::relations::neighbour::Neighbour;
use crate::dates::infer::relations::pair::Pair;
use crate::dates::infer::relations::{GroupRelations, Relations};
use crate::dates::infer::{DateField, Spelling};

/// Columns that are tried as the year, the month or the weekday of others.
const MOST_NEIGHBOURS: usize = 32;

fn dated(columns: &[OpenColumn<'_>]) -> Vec<usize> {
    (0..columns.len()).filter(|&index| !columns[index].groups.is_empty()).collect()
}

/// What to gather from whole rows. An open group is held against all its neighbours, and a proved
/// one against those that could show its days and months to be exchanged.
pub fn relations(columns: &[OpenColumn<'_>]) -> Option<Relations> {
    let neighbour = |(index, column): (usize, &OpenColumn<'_>)| {
        let first = column.invalid.iter().flat_map(|cells| &cells.witnesses).min()?;
        column.skipped.as_ref().and(Neighbour::new(index, first.text.as_bytes(), &column.header))
    };
    let neighbours: Vec<_> =
        columns.iter().enumerate().filter_map(neighbour).take(MOST_NEIGHBOURS).collect();
    let (dated, mut groups) = (dated(columns), Vec::new());
    for (at, &column) in dated.iter().enumerate() {
        let header = &columns[column].header;
        for (group, own) in columns[column].groups.iter().enumerate() {
            let can_be_swapped = own.contenders.len() == 1
                && !matches!(
                    own.counts.format.spelling,
                    Spelling::Pattern | Spelling::Timestamp | Spelling::DotNet
                );
            let is_wanted = |other: &&Neighbour| {
                own.is_open() || can_be_swapped && other.field != DateField::Year
            };
            let mut neighbours: Vec<_> = neighbours.iter().filter(is_wanted).cloned().collect();
            for other in &mut neighbours {
                other.may_restate = columns[other.column].header.may_restate(header);
            }
            let beside = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| dated.get(at));
            let pair =
                |&other: &usize| Pair::new((column, header), (other, &columns[other].header));
            let pairs: Vec<_> = beside
                .map(pair)
                .filter(|pair| own.contenders.len() > 1 || can_be_swapped && pair.is_named)
                .collect();
            if !neighbours.is_empty() || !pairs.is_empty() {
                groups.push(GroupRelations { column, group, neighbours, pairs });
            }
        }
    }
    let paired = groups.iter().flat_map(|related| &related.pairs).map(|pair| pair.column);
    let mut read: Vec<usize> = groups.iter().map(|related| related.column).chain(paired).collect();
    read.sort_unstable();
    read.dedup();
    let reader = |column: usize| (column, SelectedReader::new(columns[column].selection()));
    (!groups.is_empty())
        .then(|| Relations { readers: read.into_iter().map(reader).collect(), groups })
}

/// The neighbouring columns of dates whose headers name a start and its end, in that order.
pub fn starts_and_ends(columns: &[OpenColumn<'_>]) -> Vec<[usize; 2]> {
    let dated = dated(columns);
    let pairs = dated.windows(2).flat_map(|pair| [[pair[0], pair[1]], [pair[1], pair[0]]]);
    pairs.filter(|&[start, end]| columns[start].header.comes_before(&columns[end].header)).collect()
}
