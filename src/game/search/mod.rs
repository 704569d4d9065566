//! Finds the winning moves of a position, exactly.
//!
//! The search does not walk the game tree. It builds a decision diagram of the *lost* positions
//! among all that can follow, and never looks at the won ones singly. `docs/game-search.md`
//! explains the method. From the inside out:
//!
//! - `diagram`: what a set of lost positions looks like;
//! - `table`: its bit-parallel leaves;
//! - `builder`: the recursion that makes one part of it, mostly on a `window` of numbers;
//! - `split_diagram`: the parts put together, some of them `packed`;
//! - `task_size`, `plan`, `workers`: which parts to build next, and the threads that build them;
//! - `sweep`: all of that for one move of the position after another;
//! - `finite`: when to start a sweep, and when to advance one.
//!
//! `even` is the search for positions with gcd 2. It shares the limits and the control, and asks
//! `finite` about small odd moves. `forecast` says what either search would cost.

mod analysis;
mod builder;
mod control;
mod diagram;
mod even;
mod finite;
mod forecast;
mod memory;
mod packed;
mod plan;
mod resources;
mod split_diagram;
mod sweep;
mod table;
mod task_size;
#[cfg(test)]
mod tests;
mod window;
mod workers;

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

pub use control::Control;
#[doc(hidden)]
pub use control::Trial;
pub use even::OddMoves;
#[doc(hidden)]
pub use forecast::Forecast;

use self::analysis::LEAST_MOVE;
pub use self::analysis::{Analysis, Goal, Stop};
use self::resources::Resources;
pub use super::answer::Answer;
use crate::game::Position;
use crate::game::even_position::EvenPosition;
use crate::game::known::Known;
use crate::machine::Cpu;
use memory::Budget;
use sweep::{Sweep, Tuning};

/// What a search may use.
///
/// ```
/// use unriddle::game::search::{Limits, Solver};
///
/// let threads = std::thread::available_parallelism()?;
/// let solver = Solver::new(Limits::new(1 << 30).with_threads(threads));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    memory: usize,
    threads: NonZeroUsize,
}

impl Limits {
    /// One thread, and `memory` bytes at any moment: tables, stacks and the peaks while they grow.
    pub fn new(memory: usize) -> Self {
        Self { memory, threads: NonZeroUsize::MIN }
    }

    /// Up to this many threads, the caller's included.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }
}

/// Analyses positions, and keeps the results for the positions that follow from them.
///
/// ```
/// use unriddle::game::Position;
/// use unriddle::game::search::{Goal, Limits, Solver};
///
/// let mut solver = Solver::new(Limits::new(64 << 20));
/// let analysis = solver.analyse(&Position::opening(20), Goal::All);
/// assert_eq!(analysis.winning, [5, 7, 12, 16, 18, 19]);
/// ```
pub struct Solver {
    resources: Resources,
    tuning: Tuning,
    sweep: Option<Sweep>,
    layers: even::Layers,
    /// The lost positions that [`Goal::Outcome`] builds on. No search reads them.
    pub(crate) known: Known,
    /// In place of the default, the longest forecast of a move that [`Goal::Outcome`] tries.
    pub(crate) effort: Option<Duration>,
}

impl Solver {
    /// A solver that knows nothing yet. It takes memory and threads only as a search needs them.
    pub fn new(limits: Limits) -> Self {
        let budget = Budget::new(limits.memory);
        Self {
            layers: even::Layers::new(&budget),
            resources: Resources {
                budget,
                threads: limits.threads.get().min(1 + limits.memory / BYTES_PER_THREAD),
                cpu: Cpu::detect(),
                control: Control::new(),
            },
            tuning: Tuning::for_memory(limits.memory),
            sweep: None,
            known: Known::default(),
            effort: None,
        }
    }

    /// A handle with which other threads can watch and stop this solver.
    pub fn control(&self) -> Control {
        self.resources.control.clone()
    }

    /// Decides the moves of `position` from the least up, as far as `goal` asks and the limits
    /// allow.
    pub fn analyse(&mut self, position: &Position, goal: Goal) -> Analysis {
        self.resources.control.reset_counts();
        self.sweep.take_if(|sweep| !sweep.covers(position));
        let mut analysis = Analysis::empty();
        let mut moves = position.available().peekable();
        while let Some(&number) = moves.peek() {
            match finite::wins(position, number, &mut self.sweep, self.tuning, &self.resources) {
                Ok(true) => analysis.winning.push(number),
                Ok(false) => analysis.losing.push(number),
                Err(stop) => {
                    analysis.stopped = Some(stop);
                    break;
                }
            }
            moves.next();
            self.resources.control.count_decided();
            if goal != Goal::All && !analysis.winning.is_empty() {
                break;
            }
        }
        let decided = analysis.winning.len() + analysis.losing.len();
        for number in moves {
            if analysis.stopped.is_some() && self.has_known_reply(position, number, decided) {
                analysis.losing.push(number);
                self.resources.control.count_decided();
            } else {
                analysis.undecided.push(number);
            }
        }
        analysis.visited = self.resources.control.visited();
        analysis
    }

    /// Frees the memory that earlier searches hold.
    pub(crate) fn forget(&mut self) {
        self.sweep = None;
        self.layers = even::Layers::new(&self.resources.budget);
    }

    /// Runs `search`, which needs no layers but those of `position`. If the others leave it too
    /// little memory, it runs again without them.
    pub(crate) fn with_room<T>(
        &mut self,
        position: Option<&EvenPosition>,
        mut search: impl FnMut(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let is_needed = |layer: &EvenPosition| position.is_some_and(|own| own.leads_to(layer));
        match search(self) {
            Err(Stop::Memory) if self.layers.retain(is_needed) => {
                self.sweep = None;
                search(self)
            }
            result => result,
        }
    }

    /// Whether `position` is lost, if the finite search can tell in some milliseconds.
    pub(crate) fn is_lost_if_quick(&self, position: &Position) -> Option<bool> {
        finite::is_lost_within(position, QUICK_WORK, self.tuning, &self.resources)
    }

    /// Whether one of the least `replies` moves is known to refute `number`. This lets a search
    /// that was stopped rule out moves that it never got to.
    fn has_known_reply(&self, position: &Position, number: u32, replies: usize) -> bool {
        let Some(sweep) = self.sweep.as_ref().filter(|_| position.len() <= MAX_MOVES_TO_RULE_OUT)
        else {
            return false;
        };
        let child = position.after(number);
        let mut replies = child.available().take(replies).filter(|&reply| reply >= LEAST_MOVE);
        replies.any(|reply| sweep.is_lost(&child.after(reply)) == Some(true))
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

/// Each further thread needs space to build in, which a small budget cannot spare.
const BYTES_PER_THREAD: usize = 16 << 20;

/// About a hundredth of a second.
const QUICK_WORK: u64 = 1 << 21;

/// Ruling out moves takes cubic time, and a search that is told to stop has little.
const MAX_MOVES_TO_RULE_OUT: usize = 300;
