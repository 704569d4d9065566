//! Watching and stopping a search from another thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Forecast, Stop};

/// A handle on a [`Solver`](super::Solver) for other threads. Clones share one state.
///
/// ```
/// use unriddle::game::Position;
/// use unriddle::game::search::{Goal, Limits, Solver, Stop};
///
/// let mut solver = Solver::new(Limits::new(1 << 30));
/// let control = solver.control();
/// let search = std::thread::spawn(move || solver.analyse(&Position::opening(200), Goal::All));
/// control.stop();
/// assert_eq!(search.join().unwrap().stopped, Some(Stop::Requested));
/// ```
#[derive(Clone, Debug)]
pub struct Control(Arc<State>);

/// The search that is running, where a position's moves are searched one by one.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// The move, or `None` for the whole position.
    pub number: Option<u32>,
    /// What it would take to prove it lost.
    pub forecast: Forecast,
    /// How many moves are refuted so far.
    pub refuted: usize,
}

#[derive(Debug, Default)]
struct State {
    stopped: AtomicBool,
    visited: AtomicU64,
    decided: AtomicUsize,
    /// All work since the solver was made, in units of about five nanoseconds.
    work: AtomicU64,
    /// The work beyond which searches stop; see [`Control::within`].
    work_limit: AtomicU64,
    trial: Mutex<Option<Trial>>,
}

impl Control {
    pub(super) fn new() -> Self {
        Self(Arc::new(State { work_limit: u64::MAX.into(), ..State::default() }))
    }

    /// Makes the running search return soon, and later ones as soon as they would have to search,
    /// until [`resume`](Self::resume).
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    /// Lets later searches run again.
    pub fn resume(&self) {
        self.0.stopped.store(false, Relaxed);
    }

    /// The work so far in the current analysis, as in [`Analysis::visited`](super::Analysis::visited).
    pub fn visited(&self) -> u64 {
        self.0.visited.load(Relaxed)
    }

    /// The moves decided so far in the current analysis.
    pub fn decided(&self) -> usize {
        self.0.decided.load(Relaxed)
    }

    #[doc(hidden)]
    pub fn trial(&self) -> Option<Trial> {
        *self.0.trial.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_trial(&self, trial: Option<Trial>) {
        *self.0.trial.lock().unwrap_or_else(PoisonError::into_inner) = trial;
    }

    pub(crate) fn check(&self) -> Result<(), Stop> {
        if self.0.stopped.load(Relaxed) || self.work() > self.0.work_limit.load(Relaxed) {
            return Err(Stop::Requested);
        }
        Ok(())
    }

    /// Runs `search`, and stops it as [`stop`](Self::stop) does once it has done `work`.
    pub(crate) fn within<T>(&self, work: u64, search: impl FnOnce() -> T) -> T {
        let outer = self.0.work_limit.fetch_min(self.work().saturating_add(work), Relaxed);
        let result = search();
        self.0.work_limit.store(outer, Relaxed);
        result
    }

    pub(super) fn work(&self) -> u64 {
        self.0.work.load(Relaxed)
    }

    pub(super) fn count_work(&self, work: u64) {
        self.0.work.fetch_add(work, Relaxed);
    }

    pub(super) fn reset_counts(&self) {
        self.0.visited.store(0, Relaxed);
        self.0.decided.store(0, Relaxed);
    }

    pub(super) fn count_visited(&self, positions: u64) {
        self.0.visited.fetch_add(positions, Relaxed);
    }

    pub(super) fn set_decided(&self, moves: usize) {
        self.0.decided.store(moves, Relaxed);
    }

    pub(super) fn count_decided(&self) {
        self.0.decided.fetch_add(1, Relaxed);
    }
}
