//! What `game moves` finds, as JSON. `docs/game.md` describes the fields.

use std::io::{self, Write};

use serde::Serialize;

use super::finding::Finding;
use crate::Error;
use crate::cli::json;
use crate::game::history::{History, Searchable};
use crate::game::search::Goal;
use crate::game::search::OddMoves;
use crate::game::theorems::Theorem;

#[derive(Default, Serialize)]
pub struct Report<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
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
    positions_visited: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    refutations: Option<Vec<Refutation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best_play: Option<&'a [u32]>,
    /// The code of the error, for a position of a batch that no search takes.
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
    reply: u32,
}

impl<'a> Report<'a> {
    pub fn new(finding: &'a Finding, line: Option<u64>) -> Self {
        let Finding { history, goal, answer, explanation } = finding;
        let (listed, available): (_, Vec<u32>) = match history.searchable() {
            Ok(Searchable::Finite(position)) => (None, position.available().collect()),
            Ok(Searchable::Even(even)) => (Some("even"), even.even_moves().available().collect()),
            Ok(Searchable::Long(cell)) => {
                (Some("even"), cell.even.even_moves().available().collect())
            }
            Err(_) => (Some("none"), Vec::new()),
        };
        let refutation = |&(r#move, reply)| Refutation { r#move, reply };
        Self {
            line,
            played: &history.played,
            max: history.bound,
            listed,
            goal: goal_name(*goal),
            complete: finding.stopped().is_none(),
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
            theorem: answer.theorem.map(|theorem| match theorem {
                Theorem::Ender { .. } => "ender",
                Theorem::Prime { .. } => "hutchings",
                Theorem::LostPair { .. } => "lost_pair",
            }),
            positions_visited: answer.moves.visited
                + explanation.as_ref().map_or(0, |explanation| explanation.visited),
            refutations: explanation
                .as_ref()
                .map(|explanation| explanation.refutations.iter().map(refutation).collect()),
            best_play: explanation.as_ref().map(|explanation| &explanation.best_play[..]),
            error: None,
        }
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

fn goal_name(goal: Goal) -> &'static str {
    match goal {
        Goal::All => "all",
        Goal::Least => "any",
        Goal::Outcome => "outcome",
    }
}
