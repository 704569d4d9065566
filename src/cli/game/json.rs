//! What `game moves` and `game replies` find, as JSON. `docs/game.md` describes the fields.

use std::io::{self, Write};

use serde::Serialize;

use super::finding::Finding;
use crate::Error;
use crate::cli::json;
use crate::game::candidates::Candidate;
use crate::game::history::{History, Searchable};
use crate::game::question::Plan;
use crate::game::search::Goal;
use crate::game::search::OddMoves;
use crate::game::theorems::Theorem;

#[derive(Default, Serialize)]
pub struct Report<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<u32>,
    played: &'a [u32],
    max: Option<u32>,
    /// Which moves the lists hold, unless they hold all.
    #[serde(skip_serializing_if = "Option::is_none")]
    listed: Option<&'static str>,
    available: Vec<u32>,
    goal: &'static str,
    /// Whether the search reached its goal.
    complete: bool,
    /// For the player to move; `null` while that is not known.
    lost: Option<bool>,
    winning_moves: &'a [u32],
    losing_moves: &'a [u32],
    undecided_moves: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    odd_moves: Option<Odd>,
    #[serde(skip_serializing_if = "Option::is_none")]
    theorem: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    known: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    refuted: Option<Vec<Refutation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Cost>,
    positions_visited: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    refutations: Option<Vec<Refutation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_play: Option<&'a [u32]>,
    /// The code of the error, for a position that has no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
enum Odd {
    Open { decided_to: u32 },
    QuietEnd { above: u32 },
    Refuted { reply: u32, above: u32 },
    Periodic { start: u32, period: u32 },
}

#[derive(Serialize)]
struct Refutation {
    r#move: u32,
    reply: Option<u32>,
}

/// The forecast of a move, or with `null` that of the whole position.
#[derive(Serialize)]
struct Cost {
    r#move: Option<u32>,
    seconds: Option<f64>,
    bytes: Option<u64>,
}

impl Cost {
    fn new(Candidate { forecast, number }: Candidate) -> Self {
        let time = forecast.time();
        let seconds = time.map(|time| time.as_millis() as f64 / 1000.0);
        Self { r#move: number, seconds, bytes: time.map(|_| forecast.bytes) }
    }
}

#[derive(Serialize)]
struct PlanReport<'a> {
    reply: u32,
    played: &'a [u32],
    lost: Option<bool>,
    winning_moves: &'a [u32],
    theorem: Option<&'static str>,
    candidates: Vec<Cost>,
    next: Option<Cost>,
    whole: Option<Cost>,
}

impl<'a> Report<'a> {
    pub fn new(finding: &'a Finding, line: Option<u64>) -> Self {
        let Finding { history, goal, answer, explanation } = finding;
        let available = history.listed_moves();
        let listed = match history.searchable() {
            Ok(Searchable::Finite(_)) => None,
            Ok(_) => Some("even"),
            Err(_) => Some("none"),
        };
        let refutation = |&(r#move, reply)| Refutation { r#move, reply: Some(reply) };
        let error = finding.undecided().map(|error| error.code());
        Self {
            line,
            reply: None,
            played: &history.played,
            max: history.bound,
            listed,
            goal: goal_name(*goal),
            complete: finding.stopped().is_none() && error.is_none(),
            lost: answer.is_lost,
            winning_moves: &answer.moves.winning,
            losing_moves: &answer.moves.losing,
            undecided_moves: match answer.theorem {
                Some(_) => available.clone(),
                None => answer.moves.undecided.clone(),
            },
            available,
            odd_moves: answer.odd.map(|odd| match odd {
                OddMoves::Open { decided_to } => Odd::Open { decided_to },
                OddMoves::QuietEnd { above } => Odd::QuietEnd { above },
                OddMoves::Refuted { reply, above } => Odd::Refuted { reply, above },
                OddMoves::Periodic { start, period } => Odd::Periodic { start, period },
            }),
            theorem: answer.theorem.map(theorem_name),
            known: answer.is_known,
            refuted: answer.tried.as_ref().map(|tried| {
                tried.refuted.iter().map(|&(r#move, reply)| Refutation { r#move, reply }).collect()
            }),
            next: answer.tried.as_ref().and_then(|tried| tried.next).map(Cost::new),
            positions_visited: answer.moves.visited
                + explanation.as_ref().map_or(0, |explanation| explanation.visited),
            refutations: explanation
                .as_ref()
                .map(|explanation| explanation.refutations.iter().map(refutation).collect()),
            best_play: explanation.as_ref().map(|explanation| &explanation.best_play[..]),
            error,
        }
    }

    pub fn of_reply(finding: &'a Finding, reply: u32) -> Self {
        Self { reply: Some(reply), ..Self::new(finding, None) }
    }

    pub fn unanswered(history: &'a History, goal: Goal, line: u64, error: &Error) -> Self {
        Self {
            line: Some(line),
            played: &history.played,
            max: history.bound,
            listed: Some("none"),
            goal: goal_name(goal),
            error: Some(error.code()),
            ..Self::default()
        }
    }

    pub fn write_line(&self, out: &mut impl Write) -> io::Result<()> {
        json::write(&mut *out, self)?;
        writeln!(out)
    }
}

/// What a batch prints for a line that holds no position.
pub fn write_bad_line(out: &mut impl Write, line: u64, error: &Error) -> io::Result<()> {
    writeln!(out, r#"{{"line":{line},"error":"{}"}}"#, error.code())
}

pub fn write_plan(
    out: &mut impl Write,
    reply: u32,
    after: &History,
    plan: &Plan,
) -> io::Result<()> {
    let answer = plan.answer.as_ref();
    let report = PlanReport {
        reply,
        played: &after.played,
        lost: answer.and_then(|answer| answer.is_lost),
        winning_moves: answer.map_or(&[], |answer| &answer.moves.winning),
        theorem: answer.and_then(|answer| answer.theorem).map(theorem_name),
        candidates: plan.candidates.iter().copied().map(Cost::new).collect(),
        next: plan.next.map(Cost::new),
        whole: plan.whole.map(|forecast| Cost::new(Candidate { forecast, number: None })),
    };
    json::write(&mut *out, &report)?;
    writeln!(out)
}

fn theorem_name(theorem: Theorem) -> &'static str {
    match theorem {
        Theorem::Ender { .. } => "ender",
        Theorem::Prime { .. } => "hutchings",
        Theorem::LostPair { .. } => "lost_pair",
    }
}

fn goal_name(goal: Goal) -> &'static str {
    match goal {
        Goal::All => "all",
        Goal::Least => "any",
        Goal::Outcome => "outcome",
    }
}
