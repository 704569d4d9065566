//! Decides positions with gcd 2, which have infinitely many odd moves.
//!
//! `docs/gcd-2.md` explains the method and its terms: layer, shape, row and cell. From the inside
//! out:
//!
//! - `shapes`, `sources`, `closure`: the moves between the cells of a layer;
//! - `recurrence`: which of them are lost;
//! - `rows`: where that is kept, and the proof of a period;
//! - `layers`: all layers, and the threads that extend them;
//! - `root`, `cell`: the moves of a position with gcd 2, and of one that follows from it;
//! - `small_odd`: the odd moves that the finite search decides sooner;
//! - `proof`: the layers and rows that a certificate lists.

mod analysis;
mod cell;
mod closure;
mod layers;
mod proof;
mod recurrence;
mod root;
mod rows;
mod shapes;
mod small_odd;
mod sources;
#[cfg(test)]
mod tests;

pub(super) use layers::Layers;

pub use self::analysis::{EvenAnalysis, OddMoves};
use super::{Goal, Solver, Stop};
use crate::game::even_position::{EvenPosition, LayerCell};
use crate::game::syntax::certificate::Layer;
use cell::CellMoves;
use proof::Need;
use root::Root;

impl Solver {
    /// Decides the moves of `position` as far as `goal` asks and the limits allow.
    pub(crate) fn analyse_even(&mut self, position: &EvenPosition, goal: Goal) -> EvenAnalysis {
        self.resources.control.reset_counts();
        self.sweep = None;
        Root::new(position, goal, self.tuning, &mut self.layers, &self.resources).analyse()
    }

    /// Whether earlier searches have worked out the layer of `position`.
    pub(crate) fn has_rows(&self, position: &EvenPosition) -> bool {
        self.layers.has_rows(position)
    }

    /// Whether earlier searches have worked out who wins `position`.
    pub(crate) fn is_decided(&self, position: &EvenPosition) -> bool {
        self.layers.find(position).is_some_and(|id| self.layers[id].is_lost.is_some())
    }

    /// The layers that show `position` to be lost, or `None` if it is won.
    pub(crate) fn prove_even(
        &mut self,
        position: &EvenPosition,
    ) -> Result<Option<Vec<Layer>>, Stop> {
        let analysis = self.analyse_even(position, Goal::Outcome);
        if analysis.is_lost() != Some(true) {
            return analysis.moves.stopped.map_or(Ok(None), Err);
        }
        // The finite search may have decided the odd moves, and a checker needs their rows.
        let id = self.layers.find_or_add(position.clone())?;
        self.layers.extend([(id, position.largest_gap() as usize / 2 + 1)], &self.resources)?;
        self.layers.decide(&[id]);
        Ok(Some(proof::lines(&self.layers, id, Need { verdict: true, ..Need::default() })))
    }

    /// The layers that show `cell` to be lost, or `None` if it is won.
    pub(crate) fn prove_cell(&mut self, cell: &LayerCell) -> Result<Option<Vec<Layer>>, Stop> {
        let is_lost = self.winning_in_cell(cell, Goal::Outcome)?.is_empty();
        let id = self.layers.find_or_add(cell.even.clone())?;
        let need = Need { rows: cell.row() + 1, ..Need::default() };
        Ok(is_lost.then(|| proof::lines(&self.layers, id, need)))
    }

    /// The winning moves of `cell`. For [`Goal::Outcome`], some may be left out.
    pub(crate) fn winning_in_cell(
        &mut self,
        cell: &LayerCell,
        goal: Goal,
    ) -> Result<Vec<u32>, Stop> {
        self.resources.control.reset_counts();
        self.sweep = None;
        let layer = cell::extend_to(cell, goal, &mut self.layers, &self.resources)?;
        let moves = CellMoves::new(cell, layer, &self.layers, &self.resources)?;
        Ok(moves.winning(cell.row(), &self.layers))
    }

    /// Each of the ascending `odd` moves of `position` that loses, with its least winning reply.
    pub(crate) fn replies_to_odd(
        &mut self,
        position: &EvenPosition,
        odd: &[u32],
    ) -> Result<Vec<(u32, u32)>, Stop> {
        self.resources.control.reset_counts();
        let Some(&last) = odd.last() else {
            return Ok(Vec::new());
        };
        let cell = LayerCell { even: position.clone(), odd: vec![last] };
        let layer = cell::extend_to(&cell, Goal::Least, &mut self.layers, &self.resources)?;
        let moves = CellMoves::new(&cell, layer, &self.layers, &self.resources)?;
        let mut replies = Vec::new();
        for &number in odd {
            self.resources.control.check()?;
            let winning = moves.winning(number as usize / 2, &self.layers);
            replies.extend(winning.first().map(|&reply| (number, reply)));
        }
        Ok(replies)
    }
}
