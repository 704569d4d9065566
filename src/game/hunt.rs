//! Looks for a winning move of a position with any gcd, by searching its candidates in turn.

use super::answer::Answer;
use super::candidates::{Candidate, Candidates};
use super::history::History;
use super::known::Verdict;
use super::search::{Forecast, Goal, OddMoves, Solver, Stop, Trial};

/// A search for gcd 2 may need any number of rows. So it is put back once it has had twice its
/// forecast and this much work, which is about a twentieth of a second. Its layers are kept.
const SPARE_WORK: u64 = 1 << 23;

/// Tries the candidates up to `effort`. The position is called lost only by its own search.
pub fn hunt(solver: &mut Solver, history: &History, effort: u64) -> Answer {
    let (mut candidates, mut visited) = (Candidates::new(history, effort), 0);
    let found = try_each(solver, history, &mut candidates, &mut visited);
    solver.control().set_trial(None);
    let stopped = found.as_ref().err().copied();
    let mut answer = found.ok().flatten().unwrap_or_else(|| Answer::without_search(history, None));
    answer.moves.stopped = stopped.or(answer.moves.stopped);
    answer.moves.visited = visited;
    if answer.is_lost != Some(true) {
        add_refuted(&mut answer, &candidates.tried.refuted);
    }
    answer.tried = answer.is_lost.is_none().then_some(candidates.tried);
    answer
}

/// The answer of the search that decides the position, or of its own search if that is stopped.
fn try_each(
    solver: &mut Solver,
    history: &History,
    candidates: &mut Candidates,
    visited: &mut u64,
) -> Result<Option<Answer>, Stop> {
    let control = solver.control();
    while let Some(candidate) = candidates.next(&solver.known, &control)? {
        let Candidate { forecast, number } = candidate;
        let after = number.map_or_else(|| history.clone(), |number| history.after(number));
        let Ok(position) = after.searchable() else { continue };
        let refuted = candidates.tried.refuted.len();
        control.set_trial(Some(Trial { number, forecast, refuted }));
        let work = match after.position {
            Some(_) => u64::MAX,
            None => forecast.work.saturating_mul(2).saturating_add(SPARE_WORK),
        };
        let mut answer =
            control.within(work, || Answer::by_search(solver, &after, &position, Goal::Outcome));
        *visited += answer.moves.visited;
        if let Some(verdict) = answer.verdict() {
            solver.known.add(&after.played, verdict);
            answer.moves.stopped = None;
        }
        let stopped = match answer.moves.stopped {
            Some(Stop::Memory) => Some(Stop::Memory),
            _ if solver.known.has_failed() => Some(Stop::Requested),
            _ => control.check().err(),
        };
        match (number, answer.verdict(), stopped) {
            (None, Some(_), _) | (None, None, Some(_)) => return Ok(Some(answer)),
            (Some(number), Some(Verdict::Lost), _) => {
                return Ok(Some(Answer::without_search(history, Some(Verdict::WonBy(number)))));
            }
            (Some(number), Some(Verdict::WonBy(reply)), _) => {
                candidates.refute(number, Some(reply))
            }
            (_, None, Some(_)) => candidates.tried.next = Some(candidate),
            (_, None, None) => {
                candidates.put_back(Candidate { forecast: Forecast { work, ..forecast }, number });
            }
        }
        stopped.map_or(Ok(()), Err)?;
    }
    Ok(None)
}

/// Enters the `refuted` moves in the lists of an answer.
fn add_refuted(answer: &mut Answer, refuted: &[(u32, Option<u32>)]) {
    let is_refuted = |number: &u32| refuted.binary_search_by_key(number, |pair| pair.0).is_ok();
    let moves = &mut answer.moves;
    moves.losing.extend(moves.undecided.extract_if(.., |number| is_refuted(number)));
    moves.losing.sort_unstable();
    if let Some(OddMoves::Open { decided_to }) = &mut answer.odd {
        while is_refuted(&(*decided_to + 2)) {
            *decided_to += 2;
        }
    }
}
