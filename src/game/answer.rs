//! The answer about a game in progress, and the search that suits its position.

use super::Position;
use super::candidates::Tried;
use super::even_position::LayerCell;
use super::history::{History, Searchable};
use super::known::Verdict;
use super::search::{Analysis, Goal, OddMoves, Solver, Stop};
use super::theorems::Theorem;

/// Up to this many even moves, a search of the layers takes hundredths of a second.
pub(super) const FEW_EVEN_MOVES: usize = 24;
/// With more moves than this, the finite search takes seconds even for the least of them.
const MANY_MOVES: usize = 1500;

/// So many of a long position's least moves are tried before its layers.
const SMALL_MOVES: usize = 16;

/// What [`Solver::analyse_unbounded`] has found.
///
/// ```
/// use unriddle::game::search::{Goal, Limits, OddMoves, Solver};
///
/// let mut solver = Solver::new(Limits::new(64 << 20));
/// let answer = solver.analyse_unbounded(&[8, 30, 34], Goal::All)?;
/// assert_eq!((answer.is_lost(), answer.winning_moves()), (Some(false), &[49337][..]));
/// assert!(matches!(answer.odd_moves(), Some(OddMoves::Refuted { .. })));
/// assert_eq!(answer.stopped(), None);
/// # Ok::<(), unriddle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// If the position has too many moves to list, only the even ones and those that win are here.
    /// After a theorem, only a winning one is.
    pub(crate) moves: Analysis,
    pub(crate) is_lost: Option<bool>,
    pub(crate) odd: Option<OddMoves>,
    pub(crate) theorem: Option<Theorem>,
    /// Whether it comes from a lost position that an earlier search found.
    pub(crate) is_known: bool,
    /// Set if moves were searched one by one, and none was found to win.
    pub(crate) tried: Option<Tried>,
}

impl Answer {
    /// Whether the player to move loses, unless the search stopped before that was known.
    pub fn is_lost(&self) -> Option<bool> {
        self.is_lost
    }

    /// The winning moves that were found, ascending. A theorem may prove a win and name no move.
    pub fn winning_moves(&self) -> &[u32] {
        &self.moves.winning
    }

    /// What is known of the other odd moves, if the numbers played have gcd 2.
    pub fn odd_moves(&self) -> Option<OddMoves> {
        self.odd
    }

    /// Why the goal was not reached, if it was not. What was found is right either way.
    pub fn stopped(&self) -> Option<Stop> {
        self.moves.stopped
    }

    /// Who wins, unless that is not known or a theorem names no move.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        let won = self.moves.winning.first().map(|&number| Verdict::WonBy(number));
        won.or((self.is_lost == Some(true)).then_some(Verdict::Lost))
    }

    fn of(moves: Analysis, is_lost: Option<bool>) -> Self {
        Self { moves, is_lost, odd: None, theorem: None, is_known: false, tried: None }
    }

    /// The answer that says no more than `verdict`.
    pub(crate) fn without_search(history: &History, verdict: Option<Verdict>) -> Self {
        let mut moves = Analysis { undecided: history.listed_moves(), ..Analysis::empty() };
        match verdict {
            Some(Verdict::Lost) => std::mem::swap(&mut moves.losing, &mut moves.undecided),
            Some(Verdict::WonBy(winning)) => {
                moves.undecided.retain(|&number| number != winning);
                moves.winning.push(winning);
            }
            None => {}
        }
        let is_lost = verdict.map(|verdict| verdict == Verdict::Lost);
        let is_even = matches!(history.searchable(), Ok(Searchable::Even(_)));
        let odd = (is_even && is_lost != Some(true)).then_some(OddMoves::Open { decided_to: 1 });
        Self { odd, ..Self::of(moves, is_lost) }
    }

    /// The least winning move. Failing that, the least that is not known to lose, which also
    /// shrinks the game most. Failing that, the largest that is listed, which leaves the opponent
    /// most room to go wrong.
    #[doc(hidden)]
    pub fn choose(&self) -> Option<u32> {
        let Analysis { winning, undecided, losing, .. } = &self.moves;
        let open_odd = match self.odd {
            Some(OddMoves::Open { decided_to }) => Some(decided_to + 2),
            _ => None,
        };
        winning.first().or(undecided.first()).copied().or(open_odd).or(losing.last().copied())
    }

    pub(crate) fn by_search(
        solver: &mut Solver,
        history: &History,
        position: &Searchable<'_>,
        goal: Goal,
    ) -> Self {
        let even = match position {
            Searchable::Even(even) | Searchable::Long(LayerCell { even, .. }) => Some(even),
            Searchable::Finite(_) => None,
        };
        let mut answer = Self::of(Analysis::empty(), None);
        _ = solver.with_room(even, |solver| {
            answer = Self::search_once(solver, history, position, goal);
            answer.moves.stopped.map_or(Ok(()), Err)
        });
        answer
    }

    fn search_once(
        solver: &mut Solver,
        history: &History,
        position: &Searchable<'_>,
        goal: Goal,
    ) -> Self {
        match position {
            Searchable::Finite(position) => Self::finite(solver, history, position, goal),
            Searchable::Long(cell) => Self::cell(solver, cell, cell.even.even_moves(), goal),
            Searchable::Even(position) => {
                let analysis = solver.analyse_even(position, goal);
                let (is_lost, odd) = (analysis.is_lost(), Some(analysis.odd));
                Self { odd, ..Self::of(analysis.moves, is_lost) }
            }
        }
    }

    /// The layers are far quicker on a long position, but decide none of its moves until the end.
    /// The finite search goes from the least move up, so it may meet a winning one sooner.
    fn finite(solver: &mut Solver, history: &History, position: &Position, goal: Goal) -> Self {
        let may_end_soon = goal == Goal::Least && position.len() <= MANY_MOVES;
        let is_better = |LayerCell { even, .. }: &LayerCell| match may_end_soon {
            _ if solver.has_rows(even) => true,
            true => even.even_moves().len() <= FEW_EVEN_MOVES,
            false => even.layers_may_fit(),
        };
        // Where 2 or 3 is taken, the finite search has nothing to search.
        let needs_search = position.is_available(2) && position.is_available(3);
        if let Some(cell) = needs_search.then(|| history.long_cell()).flatten().filter(is_better) {
            if goal == Goal::Outcome
                && !solver.has_rows(&cell.even)
                && let Some(answer) = Self::by_small_move(solver, position)
            {
                return answer;
            }
            let answer = Self::cell(solver, &cell, position, goal);
            if answer.moves.stopped != Some(Stop::Memory) {
                return answer;
            }
            solver.forget();
        }
        let moves = solver.analyse(position, goal);
        let is_lost = moves.is_lost();
        Self::of(moves, is_lost)
    }

    /// A won position, if one of its least moves quickly shows that.
    fn by_small_move(solver: &Solver, position: &Position) -> Option<Self> {
        let mut small = position.available().take(SMALL_MOVES);
        let winning = small.find(|&n| solver.is_lost_if_quick(&position.after(n)) == Some(true))?;
        let undecided = position.available().filter(|&number| number != winning).collect();
        let moves = Analysis { winning: vec![winning], undecided, ..Analysis::empty() };
        Some(Self::of(moves, Some(false)))
    }

    fn cell(solver: &mut Solver, cell: &LayerCell, listed: &Position, goal: Goal) -> Self {
        let mut moves = Analysis::empty();
        match solver.winning_in_cell(cell, goal) {
            Ok(winning) => moves.winning = winning,
            Err(stop) => moves.stopped = Some(stop),
        }
        if goal != Goal::All {
            moves.winning.truncate(1);
        }
        let decided_below = match (moves.stopped, goal, moves.winning.first()) {
            (Some(_), ..) | (_, Goal::Outcome, Some(_)) => 0,
            (_, Goal::Least, Some(&least)) => least,
            _ => u32::MAX,
        };
        let others = listed.available().filter(|number| !moves.winning.contains(number));
        (moves.losing, moves.undecided) = others.partition(|&number| number < decided_below);
        moves.visited = solver.control().visited();
        let is_lost = moves.stopped.is_none().then_some(moves.winning.is_empty());
        Self::of(moves, is_lost)
    }

    pub(crate) fn by_theorem(theorem: Theorem) -> Self {
        let moves =
            Analysis { winning: Vec::from_iter(theorem.winning_move()), ..Analysis::empty() };
        Self { theorem: Some(theorem), ..Self::of(moves, Some(theorem.is_lost())) }
    }
}
