//! Picks what answers a question about a game: a theorem, earlier work, a search, or a hunt.

use std::time::Duration;

use super::answer::{Answer, FEW_EVEN_MOVES};
use super::candidates::{self, Candidate, Candidates};
use super::errors;
use super::history::{History, Searchable};
use super::hunt::hunt;
use super::known::Verdict;
use super::position::{check_playable, common_divisor};
use super::search::{Forecast, Goal, Solver, Stop};
use super::theorems::Theorem;
use crate::Error;

/// With gcd 3 or more the candidates have no end, so by default those beyond this are left out.
pub const DEFAULT_EFFORT: Duration = Duration::from_secs(120);
/// A position that is too large for its search is refused, after just a brief look at its moves.
const BRIEF_EFFORT: Duration = Duration::from_millis(200);

impl Solver {
    /// Analyses the position of Sylver coinage after `played`, which may have infinitely many
    /// moves left. [`Answer`] has an example.
    ///
    /// With gcd 3 or more, [`Goal::Outcome`] tries each move whose search is forecast to take two
    /// minutes at most. [`Control`](super::search::Control) stops it sooner.
    ///
    /// # Errors
    ///
    /// If a number is below 2. Also if no search takes the position, as it is too large or its gcd
    /// is not 1 or 2, and no theorem or move that was tried answers `goal`.
    pub fn analyse_unbounded(&mut self, played: &[u32], goal: Goal) -> Result<Answer, Error> {
        check_playable(played)?;
        let history = History::from_played(played.to_vec(), None);
        let answer = ask(self, &history, goal)?;
        undecided(&history, &answer).map_or(Ok(answer), Err)
    }
}

/// Fails if no search takes the position, and nothing answers in its place. But a hunt that finds
/// nothing is an answer, for which [`undecided`] has the error.
pub fn ask(solver: &mut Solver, history: &History, goal: Goal) -> Result<Answer, Error> {
    if goal == Goal::Outcome {
        return Ok(outcome(solver, history));
    }
    match history.searchable() {
        Ok(position) => Ok(Answer::by_search(solver, history, &position, goal)),
        Err(refusal) => {
            // That a position is lost says all about its moves.
            let theorem = Theorem::find(history).filter(|theorem| theorem.is_lost());
            theorem.map(Answer::by_theorem).ok_or(refusal)
        }
    }
}

/// The error for an `answer` that ran out of candidates.
pub fn undecided(history: &History, answer: &Answer) -> Option<Error> {
    let tried = answer.tried.as_ref().filter(|_| answer.moves.stopped.is_none())?;
    Some(match history.searchable() {
        Err(refusal) if common_divisor(&history.played) <= 2 => refusal,
        _ => errors::undecided(history, tried),
    })
}

fn outcome(solver: &mut Solver, history: &History) -> Answer {
    if let Some(answer) = without_search(solver, history) {
        return answer;
    }
    match history.searchable() {
        Ok(position) if is_searched_whole(solver, history, &position) => {
            let answer = Answer::by_search(solver, history, &position, Goal::Outcome);
            let is_kept = history.bound.is_none() && solver.known.has_store();
            if let Some(verdict) = answer.verdict().filter(|_| is_kept) {
                solver.known.add(&history.played, verdict);
            }
            answer
        }
        _ => hunt(solver, history, effort(solver, history)),
    }
}

fn without_search(solver: &Solver, history: &History) -> Option<Answer> {
    if let Some(theorem) = Theorem::find(history) {
        return Some(Answer::by_theorem(theorem));
    }
    let verdict = history.bound.is_none().then(|| solver.known.verdict(&history.played))??;
    // The layers also say why no odd move wins.
    let has_rows = matches!(history.searchable(), Ok(Searchable::Even(e)) if solver.has_rows(&e));
    let answer = Answer { is_known: true, ..Answer::without_search(history, Some(verdict)) };
    (verdict != Verdict::Lost || !has_rows).then_some(answer)
}

/// Whether searching the moves one by one would gain nothing.
fn is_searched_whole(solver: &Solver, history: &History, position: &Searchable<'_>) -> bool {
    match (position, solver.effort) {
        (Searchable::Even(even), _) => {
            even.even_moves().len() <= FEW_EVEN_MOVES || solver.is_decided(even)
        }
        (_, None) => true,
        (_, Some(effort)) => candidates::forecast(history)
            .is_some_and(|forecast| forecast.work <= Forecast::work_in(effort)),
    }
}

/// The most work that a candidate may count for.
fn effort(solver: &Solver, history: &History) -> u64 {
    match (solver.effort, history.searchable()) {
        (Some(effort), _) => Forecast::work_in(effort),
        (None, Ok(_)) => u64::MAX,
        _ if common_divisor(&history.played) <= 2 => Forecast::work_in(BRIEF_EFFORT),
        _ => Forecast::work_in(DEFAULT_EFFORT),
    }
}

/// What asking who wins would take.
pub struct Plan {
    /// Set if it takes no search.
    pub answer: Option<Answer>,
    /// In the order in which they would be tried, until one decides.
    pub candidates: Vec<Candidate>,
    /// The first that is beyond the effort.
    pub next: Option<Candidate>,
    /// Of the search that could prove the position lost, if there is one.
    pub whole: Option<Forecast>,
}

pub fn plan(solver: &Solver, history: &History) -> Result<Plan, Stop> {
    let answer = without_search(solver, history);
    let mut plan = Plan { answer, candidates: Vec::new(), next: None, whole: None };
    if plan.answer.is_some() {
        return Ok(plan);
    }
    plan.whole = candidates::forecast(history);
    if history.searchable().is_ok_and(|position| is_searched_whole(solver, history, &position)) {
        plan.candidates.extend(plan.whole.map(|forecast| Candidate { forecast, number: None }));
        return Ok(plan);
    }
    let mut candidates = Candidates::new(history, effort(solver, history));
    while let Some(candidate) = candidates.next(&solver.known, &solver.control())? {
        plan.candidates.push(candidate);
        if candidate.number.is_none() {
            return Ok(plan);
        }
    }
    Ok(Plan { next: candidates.tried.next, ..plan })
}
