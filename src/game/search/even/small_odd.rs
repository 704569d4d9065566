//! Tries the least odd moves of a position with gcd 2 by the finite search, in turns with the layers.
//!
//! The layers decide no odd move before they have started every even one. A position can be far too
//! large for that, and still have a small odd move that wins.

use crate::game::even_position::EvenPosition;
use crate::game::search::resources::Resources;
use crate::game::search::sweep::Tuning;
use crate::game::search::{Goal, finite};

/// The work of the layers before the first turn: about a hundredth of a second.
const FIRST_WAIT: u64 = 1 << 21;

pub struct SmallOdd {
    /// All odd moves before this one lose.
    pub last: u32,
    pub last_wins: bool,
    /// The work of the layers at which the next turn comes. It doubles with each turn.
    pub next_turn: u64,
    /// A turn may take one part in so many of that work.
    share: u64,
    tuning: Tuning,
}

impl SmallOdd {
    pub fn new(position: &EvenPosition, goal: Goal, tuning: Tuning) -> Self {
        let share = match goal {
            // The layers are needed in any case, so this serves only a search that is stopped.
            Goal::All => 64,
            _ if position.layers_may_fit() => 16,
            Goal::Outcome => 4,
            Goal::Least => 1,
        };
        Self { last: 1, last_wins: false, next_turn: FIRST_WAIT, share, tuning }
    }

    /// Tries further odd moves below `end`, until one wins or the turn is over.
    pub fn take_turn(&mut self, position: &EvenPosition, end: u32, resources: &Resources) {
        let turn_ends = resources.control.work().saturating_add(self.next_turn / self.share);
        self.next_turn = self.next_turn.saturating_mul(2);
        while !self.last_wins && self.last + 2 < end {
            let number = self.last + 2;
            let wins = if position.is_short() && !position.is_gap(number) {
                Some(false)
            } else {
                let work = turn_ends.saturating_sub(resources.control.work());
                finite::is_lost_within(&position.after_odd(number), work, self.tuning, resources)
            };
            let Some(wins) = wins else { return };
            (self.last, self.last_wins) = (number, wins);
        }
    }
}
