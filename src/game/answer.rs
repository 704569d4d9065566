//! Answers a question about a game in progress, by the theorem or the search that suits it.

use super::even_position::LayerCell;
use super::history::{History, Searchable};
use super::position::{check_playable, common_divisor};
use super::search::OddMoves;
use super::search::{Analysis, Goal, Solver, Stop};
use super::theorems::Theorem;
use super::{Position, errors};
use crate::Error;

/// Up to this many even moves, a search of the layers takes hundredths of a second.
const FEW_EVEN_MOVES: usize = 24;
/// With more moves than this, the finite search takes seconds even for the least of them.
const MANY_MOVES: usize = 1500;

/// So many of a long position's least moves are tried before its layers.
const SMALL_MOVES: usize = 16;

/// Where no search takes the position, replies up to this number are tried,
const LARGEST_SMALL_REPLY: u32 = 100;
/// and those that give gcd 2 only if they leave this many even moves at most,
const SMALL_REPLY_EVEN_MOVES: usize = 28;
/// for about a sixth of a second each.
const SMALL_REPLY_WORK: u64 = 1 << 25;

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
}

impl Solver {
    /// Analyses the position of Sylver coinage after `played`, which may have infinitely many
    /// moves left. [`Answer`] has an example.
    ///
    /// # Errors
    ///
    /// If a number is below 2. Also if no search takes the position, as it is too large or its gcd
    /// is not 1 or 2, and no theorem or small move answers `goal`.
    pub fn analyse_unbounded(&mut self, played: &[u32], goal: Goal) -> Result<Answer, Error> {
        check_playable(played)?;
        Answer::new(self, &History::from_played(played.to_vec(), None), goal)
    }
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

    /// Fails if no search takes the position, and no theorem answers in its place.
    pub(crate) fn new(solver: &mut Solver, history: &History, goal: Goal) -> Result<Self, Error> {
        if goal == Goal::Outcome
            && let Some(theorem) = Theorem::find(history)
        {
            return Ok(Self::by_theorem(theorem));
        }
        let refusal = match history.searchable() {
            Ok(position) => return Ok(Self::by_search(solver, history, &position, goal)),
            Err(refusal) => refusal,
        };
        if goal != Goal::Outcome {
            // That a position is lost says all about its moves.
            let theorem = Theorem::find(history).filter(|theorem| theorem.is_lost());
            return theorem.map(Self::by_theorem).ok_or(refusal);
        }
        Self::by_small_reply(solver, history).ok_or_else(|| match common_divisor(&history.played) {
            divisor @ 3.. => errors::no_known_reply(divisor),
            _ => refusal,
        })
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

    /// If the layers of earlier searches leave too little memory, it starts again without them.
    pub(crate) fn by_search(
        solver: &mut Solver,
        history: &History,
        position: &Searchable<'_>,
        goal: Goal,
    ) -> Self {
        let holds_layers = solver.holds_layers();
        let answer = Self::search_once(solver, history, position, goal);
        if holds_layers && answer.moves.stopped == Some(Stop::Memory) {
            solver.forget();
            return Self::search_once(solver, history, position, goal);
        }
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
                Self { moves: analysis.moves, is_lost, odd, theorem: None }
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
        Self { is_lost: moves.is_lost(), moves, odd: None, theorem: None }
    }

    /// A won position, if one of its least moves quickly shows that.
    fn by_small_move(solver: &Solver, position: &Position) -> Option<Self> {
        let mut small = position.available().take(SMALL_MOVES);
        let winning = small.find(|&n| solver.is_lost_if_quick(&position.after(n)) == Some(true))?;
        let undecided = position.available().filter(|&number| number != winning).collect();
        let moves = Analysis { winning: vec![winning], undecided, ..Analysis::empty() };
        Some(Self { moves, is_lost: Some(false), odd: None, theorem: None })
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
        Self { moves, is_lost, odd: None, theorem: None }
    }

    fn by_theorem(theorem: Theorem) -> Self {
        let moves =
            Analysis { winning: Vec::from_iter(theorem.winning_move()), ..Analysis::empty() };
        Self { moves, is_lost: Some(theorem.is_lost()), odd: None, theorem: Some(theorem) }
    }

    /// Where no search takes the position, a small move may still lead to a small lost one.
    fn by_small_reply(solver: &mut Solver, history: &History) -> Option<Self> {
        let mut answer = Self { moves: Analysis::empty(), is_lost: None, odd: None, theorem: None };
        let control = solver.control();
        for number in 2..=LARGEST_SMALL_REPLY {
            let after = history.after(number);
            let is_lost = match after.searchable() {
                Ok(Searchable::Finite(position)) if Theorem::find(&after).is_none() => {
                    solver.is_lost_if_quick(position)
                }
                Ok(Searchable::Even(even)) if even.even_moves().len() <= SMALL_REPLY_EVEN_MOVES => {
                    let search = || solver.analyse_even(&even, Goal::Outcome).is_lost();
                    control.within(SMALL_REPLY_WORK, search)
                }
                _ => None,
            };
            if is_lost == Some(true) {
                (answer.moves.winning, answer.is_lost) = (vec![number], Some(false));
                return Some(answer);
            }
            if let Err(stop) = control.check() {
                answer.moves.stopped = Some(stop);
                return Some(answer);
            }
        }
        None
    }
}
