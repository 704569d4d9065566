//! A game in progress, and the form in which a search takes it.

use super::Position;
use super::even_position::{EvenPosition, LayerCell};
use super::position::common_divisor;
use crate::Error;

/// The numbers played, and the position that they lead to.
#[derive(Clone, Debug)]
pub struct History {
    /// `None` in unbounded Sylver coinage.
    pub bound: Option<u32>,
    pub played: Vec<u32>,
    /// `None` if the available numbers are infinitely many, or go beyond the limit.
    pub position: Option<Position>,
}

/// A position in the form that a search takes.
pub enum Searchable<'a> {
    Finite(&'a Position),
    Even(EvenPosition),
    /// Finite, but with too many odd moves to list.
    Long(LayerCell),
}

impl History {
    /// The game after `played`, which are all in range.
    pub fn from_played(played: Vec<u32>, bound: Option<u32>) -> Self {
        let position = match bound {
            Some(bound) => Some(Position::up_to(bound).after_all(&played)),
            None => Position::unbounded(&played).ok(),
        };
        Self { bound, played, position }
    }

    /// The game after `number`, which is available.
    pub fn after(&self, number: u32) -> Self {
        let played = [&self.played[..], &[number]].concat();
        match &self.position {
            Some(position) => Self { played, position: Some(position.after(number)), ..*self },
            None => Self::from_played(played, self.bound),
        }
    }

    /// The position in the form that a search takes, or why none can.
    pub fn searchable(&self) -> Result<Searchable<'_>, Error> {
        if let Some(position) = &self.position {
            return Ok(Searchable::Finite(position));
        }
        match common_divisor(&self.played) {
            1 => self
                .long_cell()
                .map(Searchable::Long)
                .ok_or_else(crate::game::position::too_many_numbers),
            2 => EvenPosition::new(&self.played).map(Searchable::Even),
            divisor => Err(crate::game::position::endless(&self.played, divisor)),
        }
    }

    /// The moves that an answer lists: all if they are few enough, or else the even ones.
    pub fn listed_moves(&self) -> Vec<u32> {
        match self.searchable() {
            Ok(Searchable::Finite(position)) => position.available().collect(),
            Ok(Searchable::Even(even) | Searchable::Long(LayerCell { even, .. })) => {
                even.even_moves().available().collect()
            }
            Err(_) => Vec::new(),
        }
    }

    /// The position as a cell, if there is no bound and the cell is long.
    pub fn long_cell(&self) -> Option<LayerCell> {
        self.bound.is_none().then(|| LayerCell::new(&self.played))?.filter(LayerCell::is_long)
    }
}
