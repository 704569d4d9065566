//! What a search of a position with gcd 2 answers.

use crate::game::search::Analysis;

/// In a position with gcd 2, why no odd move wins besides those listed, or how far that is known.
///
/// [`Answer`](crate::game::search::Answer) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OddMoves {
    /// The search stopped, or its goal did not need all odd moves.
    Open {
        /// The odd moves up to this one are decided, and no others.
        decided_to: u32,
    },
    /// By the quiet end theorem only finitely many can win, and those are decided.
    QuietEnd {
        /// The theorem rules out every odd move above this one.
        above: u32,
    },
    /// One odd move refutes all large ones, and the others are decided.
    Refuted {
        /// The least winning odd move.
        reply: u32,
        /// It is a winning reply to every odd move above this one.
        above: u32,
    },
    /// The replies repeat: an even one refutes the move a period higher too, and an odd one does
    /// if it is raised by as much.
    Periodic {
        /// The odd move from which they repeat.
        start: u32,
        /// An even number.
        period: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvenAnalysis {
    /// The even moves, and the odd ones that win.
    pub moves: Analysis,
    pub odd: OddMoves,
}

impl EvenAnalysis {
    pub fn is_lost(&self) -> Option<bool> {
        let is_open = matches!(self.odd, OddMoves::Open { .. });
        self.moves.is_lost().filter(|&is_lost| !(is_lost && is_open))
    }
}
