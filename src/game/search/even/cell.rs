//! Reads the winning moves of a position with gcd 1 from the layer of its even numbers.

use super::layers::{LayerId, Layers};
use super::root::first_rows;
use super::shapes::Shapes;
use crate::game::even_position::LayerCell;
use crate::game::search::memory::List;
use crate::game::search::resources::Resources;
use crate::game::search::{Goal, Stop};

/// The moves of the cells that have one shape, each with the shape that it leads to.
pub struct CellMoves {
    layer: LayerId,
    shape: usize,
    /// By the number played.
    even: Vec<(u32, LayerId, usize)>,
    /// By the distance in rows.
    larger: Vec<(usize, usize)>,
    smaller: Vec<(usize, usize)>,
}

impl CellMoves {
    /// The moves of the shape of `cell`, whose layer has rows.
    pub fn new(
        cell: &LayerCell,
        layer: LayerId,
        layers: &Layers,
        resources: &Resources,
    ) -> Result<Self, Stop> {
        let mut shapes = Shapes::new(&resources.budget);
        shapes.list(&cell.even, resources)?;
        let columns = cell.odd.iter().filter_map(|&odd| shapes.with(odd as usize / 2 - cell.row()));
        let shape = columns.fold(0, |shape, column| column[shape] as usize);
        let mut moves = Self { layer, shape, even: vec![], larger: vec![], smaller: vec![] };
        let mut targets = List::new(&resources.budget);
        targets.pad(shapes.len(), 0)?;
        for (gap, &child) in cell.even.gaps().zip(&layers[layer].children) {
            resources.control.check()?;
            shapes.after_even(gap as usize, &mut targets)?;
            moves.even.push((2 * gap, child, targets[shape] as usize));
        }
        for distance in 1..=shapes.largest_gap {
            resources.control.check()?;
            let larger = shapes.with(distance).map(|column| (distance, column[shape] as usize));
            moves.larger.extend(larger);
            shapes.after_smaller_odd(distance, &mut targets);
            moves.smaller.push((distance, targets[shape] as usize));
        }
        Ok(moves)
    }

    /// The winning moves in `row`, ascending. An even move is left out if its layer does not reach
    /// that far, which can be only past the end of this layer.
    pub fn winning(&self, row: usize, layers: &Layers) -> Vec<u32> {
        let rows = layers[self.layer].rows();
        // Otherwise the cell is won, so no move that changes nothing can lead to a lost cell.
        if rows.is_lost(self.shape, row) {
            return Vec::new();
        }
        let even = self.even.iter().filter(|&&(_, child, shape)| {
            let child = layers[child].rows();
            row < child.known() && child.is_lost(shape, row)
        });
        let larger = self.larger.iter().filter(|&&(_, shape)| rows.is_lost(shape, row));
        let smaller = self.smaller.iter().take(row);
        let smaller = smaller.filter(|&&(distance, shape)| rows.is_lost(shape, row - distance));
        let far = rows.lost_bases.iter().copied().filter(|base| base + self.smaller.len() < row);
        let odd = larger.map(|(distance, _)| row + distance);
        let odd = odd.chain(smaller.map(|(distance, _)| row - distance)).chain(far);
        let mut winning: Vec<_> =
            odd.map(|row| 2 * row as u32 + 1).chain(even.map(|&(number, ..)| number)).collect();
        winning.sort_unstable();
        winning
    }
}

/// Extends the layers as far as `goal` needs them for `cell`, and returns the cell's own.
///
/// It goes in steps, as layers that end or repeat on the way need not go further.
pub fn extend_to(
    cell: &LayerCell,
    goal: Goal,
    layers: &mut Layers,
    resources: &Resources,
) -> Result<LayerId, Stop> {
    let own = layers.find_or_add(cell.even.clone())?;
    layers.add_children(own, resources)?;
    let mut needed = vec![own];
    if goal != Goal::Outcome {
        needed.extend(&layers[own].children);
    }
    let mut rows = first_rows(&cell.even);
    while needed.iter().any(|&id| layers[id].rows().known() <= cell.row()) {
        layers.extend(needed.iter().map(|&id| (id, rows.min(cell.row() + 1))), resources)?;
        rows = rows.saturating_mul(2);
    }
    for id in layers[own].children.clone().into_iter().chain([own]) {
        layers.unpack(id)?;
    }
    Ok(own)
}
