//! The moves of a position that lead to gcd 1 or 2, from the cheapest to search to the dearest.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::Position;
use super::history::{History, Searchable};
use super::known::{Known, Verdict};
use super::position::common_divisor;
use super::search::{Control, Forecast, Stop};
use super::theorems::Theorem;
use crate::limits;

/// A move to gcd 1 counts this many times its forecast. There are many such moves, and their
/// searches share nothing, while those for gcd 2 share their layers.
const FINITE_WEIGHT: u64 = 8;
/// The layers of a position with gcd 2 decide all its odd moves at once. So one is searched alone
/// only if it counts for less than one part in so many of those.
const ODD_MOVES_PER_POSITION: u64 = 16;
/// A position that takes less work than this, a sixth of a second, is searched before its moves.
const SMALL_WORK: u64 = 1 << 25;
/// About the work of looking at a move.
const LOOKING_WORK: u64 = 1 << 14;

/// A search to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// Of the position after the move.
    pub forecast: Forecast,
    /// `None` is the search of the position itself, which decides all its moves.
    pub number: Option<u32>,
}

/// How far the candidates have been tried.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tried {
    /// The moves that lose, ascending, each with a winning reply unless a theorem names none.
    pub refuted: Vec<(u32, Option<u32>)>,
    /// The cheapest candidate that is not decided.
    pub next: Option<Candidate>,
    /// What that one counts for, if it is beyond the effort.
    pub needed_effort: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Entry {
    Ready(Candidate),
    Unseen(u32),
}

/// Of two moves that differ by the least number played, the larger leaves more moves. So it is
/// looked at only once the other is out of the way.
pub struct Candidates<'a> {
    history: &'a History,
    moves: Position,
    /// By what each counts for, which for an unseen move is a lower bound.
    queue: BinaryHeap<Reverse<(u64, Entry)>>,
    step: u32,
    /// The moves that have been queued after a smaller one.
    seen: BTreeSet<u32>,
    own_work: u64,
    effort: u64,
    pub tried: Tried,
}

impl<'a> Candidates<'a> {
    /// Those that count for more work than `effort` are left out.
    pub fn new(history: &'a History, effort: u64) -> Self {
        let moves = history.available_up_to(limits::CANDIDATE_MOVE);
        let step = history.played.iter().copied().min().unwrap_or(u32::MAX);
        let first = moves.available().take_while(|&number| number - 2 < step);
        let queue = first.map(|number| Reverse((0, Entry::Unseen(number)))).collect();
        let (tried, seen) = (Tried::default(), BTreeSet::new());
        let mut own = Self { history, moves, queue, step, seen, own_work: u64::MAX, effort, tried };
        if let Some(forecast) = forecast(history) {
            own.own_work = forecast.work;
            let cost = if forecast.work < SMALL_WORK.min(effort) { 0 } else { forecast.work };
            own.queue.push(Reverse((cost, Entry::Ready(Candidate { forecast, number: None }))));
        }
        own
    }

    /// The cheapest candidate that neither a theorem nor a `known` position refutes.
    pub fn next(&mut self, known: &Known, control: &Control) -> Result<Option<Candidate>, Stop> {
        while let Some(Reverse((cost, entry))) = self.queue.pop() {
            control.check()?;
            let candidate = match entry {
                Entry::Unseen(number) => {
                    self.look_at(number, cost, known);
                    continue;
                }
                Entry::Ready(candidate) => candidate,
            };
            if candidate.number.is_some_and(|number| self.drops(number, cost, known)) {
                continue;
            }
            if cost > self.effort {
                if self.tried.next.is_none() {
                    (self.tried.next, self.tried.needed_effort) = (Some(candidate), cost);
                }
                continue;
            }
            candidate.number.into_iter().for_each(|number| self.go_past(number, cost));
            return Ok(Some(candidate));
        }
        Ok(None)
    }

    /// Has a candidate with gcd 2 come again, in the place that its forecast gives it.
    pub fn put_back(&mut self, candidate: Candidate) {
        self.queue.push(Reverse((candidate.forecast.work, Entry::Ready(candidate))));
    }

    pub fn refute(&mut self, number: u32, reply: Option<u32>) {
        let at = self.tried.refuted.partition_point(|&(other, _)| other < number);
        self.tried.refuted.insert(at, (number, reply));
    }

    fn look_at(&mut self, number: u32, cost: u64, known: &Known) {
        let divisor = common_divisor(&[common_divisor(&self.history.played), number]);
        if divisor > 2 || self.drops(number, cost, known) {
            return;
        }
        let after = self.history.after(number);
        if Theorem::find(&after).is_some_and(|theorem| !theorem.is_lost()) {
            self.refute(number, None);
            return self.go_past(number, cost);
        }
        let Some(forecast) = forecast(&after) else { return };
        let cost = forecast.work.saturating_mul(if divisor == 1 { FINITE_WEIGHT } else { 1 });
        if divisor == 2 || cost < self.own_work / ODD_MOVES_PER_POSITION {
            let candidate = Candidate { forecast, number: Some(number) };
            self.queue.push(Reverse((cost, Entry::Ready(candidate))));
        }
    }

    /// Refutes `number` if a reply to it leads to a position that is known to be lost.
    fn drops(&mut self, number: u32, cost: u64, known: &Known) -> bool {
        let played = [&self.history.played[..], &[number]].concat();
        let Some(Verdict::WonBy(reply)) = known.verdict(&played) else { return false };
        self.refute(number, Some(reply));
        self.go_past(number, cost);
        true
    }

    /// Lets the next larger move be looked at, unless it has been.
    fn go_past(&mut self, number: u32, cost: u64) {
        let next = number.saturating_add(self.step);
        if self.moves.is_available(next) && self.seen.insert(next) {
            self.queue.push(Reverse((cost.saturating_add(LOOKING_WORK), Entry::Unseen(next))));
        }
    }
}

/// `None` if no search takes the position.
pub fn forecast(history: &History) -> Option<Forecast> {
    Some(match history.searchable().ok()? {
        Searchable::Finite(position) => {
            let cell = history.long_cell().filter(|cell| cell.even.layers_may_fit());
            cell.map_or_else(
                || Forecast::of_finite(position),
                |cell| Forecast::of_layers(&cell.even),
            )
        }
        Searchable::Even(position) => Forecast::of_layers(&position),
        Searchable::Long(cell) => Forecast::of_layers(&cell.even),
    })
}
