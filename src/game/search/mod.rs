//! Decides positions by searching the game.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use super::Position;

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes.
    pub memory: usize,
    /// Threads.
    pub threads: NonZeroUsize,
}

/// How much a search is to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Every winning move.
    All,
    /// The least winning move.
    Any,
}

/// What a search found out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// Ascending.
    pub winning: Vec<u32>,
}

/// A search that remembers the positions it has decided.
pub struct Solver {
    lost: HashMap<Position, bool>,
}

impl Solver {
    /// A solver that knows nothing yet.
    pub fn new(_: Limits) -> Self {
        Self { lost: HashMap::new() }
    }

    /// Finds winning moves.
    pub fn analyse(&mut self, position: &Position, goal: Goal) -> Analysis {
        let wanted = if goal == Goal::Any { 1 } else { usize::MAX };
        let winning = position.available().filter(|&number| self.is_lost(position.after(number)));
        Analysis { winning: winning.take(wanted).collect() }
    }

    fn is_lost(&mut self, position: Position) -> bool {
        if let Some(&lost) = self.lost.get(&position) {
            return lost;
        }
        let lost = self.analyse(&position, Goal::Any).winning.is_empty();
        self.lost.insert(position, lost);
        lost
    }
}
