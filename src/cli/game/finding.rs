//! What a search has found about one position.

use super::engine::Engine;
use crate::Error;
use crate::game::answer::Answer;
use crate::game::explanation::Explanation;
use crate::game::history::History;
use crate::game::question;
use crate::game::search::OddMoves;
use crate::game::search::{Goal, Solver, Stop};
use crate::report::counted;

/// All that is printed about one position.
pub struct Finding {
    pub history: History,
    pub goal: Goal,
    pub answer: Answer,
    pub explanation: Option<Explanation>,
}

impl Finding {
    /// With `explained_to`, it also finds the replies to the losing moves up to that one.
    pub fn new(
        solver: &mut Solver,
        history: History,
        goal: Goal,
        explained_to: Option<u32>,
    ) -> Result<Self, Error> {
        let answer = question::ask(solver, &history, goal)?;
        let explained_to = explained_to.filter(|_| answer.moves.stopped.is_none());
        let explanation =
            explained_to.map(|last| Explanation::new(solver, &history, &answer, last));
        Ok(Self { history, goal, answer, explanation })
    }

    pub fn stopped(&self) -> Option<Stop> {
        self.answer.moves.stopped.or(self.explanation.as_ref().and_then(|found| found.stopped))
    }

    /// The error if no move within the effort wins.
    pub fn undecided(&self) -> Option<Error> {
        question::undecided(&self.history, &self.answer)
    }

    pub fn stop_error(&self, engine: &Engine) -> Option<Error> {
        Some(engine.stopped(self.stopped()?, self.goal, &undone(self)))
    }
}

/// What a stopped search has left to do.
pub fn undone(finding: &Finding) -> String {
    let Answer { moves, odd, .. } = &finding.answer;
    let count = moves.undecided.len() as u64;
    match (moves.stopped, odd) {
        (None, _) => "the moves are decided, but not all explained".to_owned(),
        (_, Some(OddMoves::Open { decided_to: decided_to @ 3.. })) if count == 0 => {
            format!("the odd moves above {decided_to} are left undecided")
        }
        (_, Some(OddMoves::Open { decided_to: ..3 })) => {
            format!("{} and all odd ones left undecided", counted(count, "even move"))
        }
        (_, Some(OddMoves::Open { decided_to })) => {
            format!(
                "{} and the odd ones above {decided_to} left undecided",
                counted(count, "even move")
            )
        }
        (_, Some(_)) => format!("{} left undecided", counted(count, "even move")),
        (_, None) if finding.history.searchable().is_err() => "no move was found to win".to_owned(),
        (_, None) if finding.history.position.is_none() => "no move is decided".to_owned(),
        (_, None) => format!("{} left undecided", counted(count, "move")),
    }
}
