//! The table of `game replies`, as text.

use std::io::{self, Write};

use super::engine::Engine;
use super::finding::{Finding, undone};
use super::text;
use crate::game::answer::Answer;
use crate::game::history::History;
use crate::game::question::Plan;
use crate::game::search::{Forecast, Stop};
use crate::game::theorems::Theorem;
use crate::game::wording;
use crate::report::counted;

pub fn write_head(out: &mut impl Write, history: &History, is_plan: bool) -> io::Result<()> {
    writeln!(out, "game: Sylver coinage, {}", text::played(history))?;
    let last = if is_plan { "forecast for one core, if no search ends early" } else { "why" };
    writeln!(out, "reply  answer  {last}")
}

pub fn write_row(
    out: &mut impl Write,
    reply: u32,
    finding: &Finding,
    engine: &Engine,
) -> io::Result<()> {
    let Finding { history, answer, .. } = finding;
    if answer.is_lost.is_some() {
        return write_answer(out, reply, answer);
    }
    let stop = answer.moves.stopped.map(|stop| match stop {
        Stop::Memory => "out of memory".to_owned(),
        _ if engine.is_interrupted(stop) => "interrupted".to_owned(),
        _ => "out of time".to_owned(),
    });
    let (done, next) = match &answer.tried {
        Some(tried) => (wording::refuted(history, tried), tried.next),
        None => (undone(finding), None),
    };
    let next = next.map(|next| format!("next is {}", wording::candidate(next)));
    let parts: Vec<_> = [stop, Some(done), next].into_iter().flatten().collect();
    write_cells(out, reply, "open", &parts.join("; "))
}

pub fn write_plan(out: &mut impl Write, reply: u32, plan: &Plan) -> io::Result<()> {
    if let Some(answer) = &plan.answer {
        return write_answer(out, reply, answer);
    }
    let moves = plan.candidates.iter().filter(|candidate| candidate.number.is_some());
    let all = moves.clone().map(|candidate| candidate.forecast).reduce(|all, one| Forecast {
        work: all.work.saturating_add(one.work),
        bytes: all.bytes.max(one.bytes),
    });
    let next = plan.next.filter(|next| next.number.is_some());
    let parts = [
        all.map(|all| format!("{}: {}", counted(moves.count() as u64, "move"), wording::cost(all))),
        next.map(|next| format!("next is {}", wording::candidate(next))),
        plan.whole.map(|whole| format!("the whole position: {}", wording::cost(whole))),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    let text = if parts.is_empty() { "no move to search".to_owned() } else { parts.join("; ") };
    write_cells(out, reply, "?", &text)
}

fn write_answer(out: &mut impl Write, reply: u32, answer: &Answer) -> io::Result<()> {
    let source = match answer.theorem {
        Some(Theorem::Ender { .. }) => "the ender theorem",
        Some(Theorem::Prime { .. }) => "Hutchings's theorem",
        Some(Theorem::LostPair { .. }) => "a published strategy",
        None if answer.is_known => "decided earlier",
        None => "search",
    };
    match (answer.is_lost, answer.moves.winning.first()) {
        (Some(true), _) => write_cells(out, reply, "none", &format!("{source}: the reply wins")),
        (_, Some(number)) => write_cells(out, reply, &number.to_string(), source),
        (_, None) => write_cells(out, reply, "exists", source),
    }
}

fn write_cells(out: &mut impl Write, reply: u32, answer: &str, why: &str) -> io::Result<()> {
    writeln!(out, "{reply:>5}  {answer:>6}  {why}")
}
