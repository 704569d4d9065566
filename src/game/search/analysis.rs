//! What a search is asked, and what it answers.

/// How much to find out about a position. [`Solver`](super::Solver) and [`Analysis`] each show one in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Every winning move.
    All,
    /// The least winning move. Larger moves are left undecided.
    Least,
    /// Only who wins, by the quickest way. A winning move may be found, and need not be the least.
    Outcome,
}

/// Why a search ended before it reached its goal. [`Control`](super::Control) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// It needed more than its [`Limits`](super::Limits) allow, or more than the system would give.
    Memory,
    /// [`Control::stop`](super::Control::stop) was called.
    Requested,
}

/// The available numbers of a position, sorted by what playing them leads to. Each list ascends.
///
/// ```
/// use unriddle::game::Position;
/// use unriddle::game::search::{Goal, Limits, Solver};
///
/// let position = Position::opening(20).after(4);
/// let analysis = Solver::new(Limits::new(16 << 20)).analyse(&position, Goal::Least);
/// assert_eq!(analysis.is_lost(), Some(false));
/// assert_eq!((analysis.losing, analysis.winning), (vec![2, 3, 5], vec![6]));
/// assert_eq!(analysis.undecided[0], 7);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// Moves that win against any defence.
    pub winning: Vec<u32>,
    /// Moves that lose to best play.
    pub losing: Vec<u32>,
    /// Moves that the search did not get to, or that [`Goal::Least`] did not need.
    pub undecided: Vec<u32>,
    /// The work of this call, in decisions and table bits: 0 if earlier calls had settled the
    /// answer. How work is counted may change between versions.
    pub visited: u64,
    /// Why the goal was not reached, if it was not. The decided moves are right either way.
    pub stopped: Option<Stop>,
}

impl Analysis {
    pub(crate) fn empty() -> Self {
        Self { winning: vec![], losing: vec![], undecided: vec![], visited: 0, stopped: None }
    }

    /// Whether the player to move loses, unless the search stopped before that was known.
    pub fn is_lost(&self) -> Option<bool> {
        (!self.winning.is_empty() || self.undecided.is_empty()).then_some(self.winning.is_empty())
    }
}

/// The least move that needs a search; see `finite::wins`.
pub const LEAST_MOVE: u32 = 4;
