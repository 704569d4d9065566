//! What `game moves` finds, in words.

use std::io::{self, Write};

use super::board;
use super::finding::Finding;
use super::lists::{LONGEST_LIST, abridged, ends, separated, spaced};
use crate::Error;
use crate::game::answer::Answer;
use crate::game::explanation::Explanation;
use crate::game::history::History;
use crate::game::search::Goal;
use crate::game::search::OddMoves;
use crate::game::theorems::Theorem;
use crate::game::wording;

/// Refutations on one line of `--explain`.
const REFUTATIONS_A_LINE: usize = 6;

pub fn write_page(out: &mut impl Write, finding: &Finding, has_board: bool) -> io::Result<()> {
    let Finding { history, answer, explanation, .. } = finding;
    statements(finding, true).iter().try_for_each(|statement| writeln!(out, "{statement}"))?;
    writeln!(out, "game: {}, {}", game(history), played(history))?;
    if has_board && !history.is_over() {
        writeln!(out)?;
        board::write(out, history, Some(answer))?;
        let is_open = matches!(answer.odd, Some(OddMoves::Open { .. }));
        let undecided =
            if is_open || !answer.moves.undecided.is_empty() { "   n? undecided" } else { "" };
        writeln!(out, "\n[n] winning   n losing{undecided}   (n) played   . forbidden")?;
    }
    explanation.iter().try_for_each(|explanation| write_explanation(out, explanation, answer))
}

pub fn write_line(out: &mut impl Write, finding: &Finding) -> io::Result<()> {
    let history = &finding.history;
    writeln!(
        out,
        "{}, {}: {}",
        game(history),
        played(history),
        statements(finding, false).join("; ")
    )
}

pub fn write_unanswered(out: &mut impl Write, history: &History, error: &Error) -> io::Result<()> {
    writeln!(out, "{}, {}: no answer; {error}", game(history), played(history))
}

fn game(history: &History) -> String {
    match history.bound {
        Some(bound) => format!("numbers up to {bound} only"),
        None => "Sylver coinage".to_owned(),
    }
}

pub fn played(history: &History) -> String {
    match history.played.len() {
        0 => "before the first move".to_owned(),
        1..=LONGEST_LIST => format!("after {{{}}}", separated(&history.played, ", ")),
        _ => format!("after {{{}}}", ends(&history.played, ", ")),
    }
}

/// With `names_bound`, the verdict "lost" names the bound, so that nobody takes it for one on Sylver coinage.
fn statements(finding: &Finding, names_bound: bool) -> Vec<String> {
    let Finding { history, goal, answer, .. } = finding;
    let winning = spaced(&answer.moves.winning);
    let verdict = match (answer.is_lost, goal, answer.moves.winning.first()) {
        _ if answer.moves.stopped.is_some() => return partial_statements(answer, history),
        (Some(true), ..) => {
            let bound = history
                .bound
                .filter(|_| names_bound)
                .map(|bound| format!("with numbers up to {bound} only, "));
            let bound = bound.unwrap_or_default();
            format!("no winning move: {bound}the position is lost for the player to move")
        }
        (_, Goal::All, _) => format!("winning moves: {winning}"),
        (_, Goal::Least, Some(least)) => format!("least winning move: {least}"),
        (.., Some(number)) => format!("won for the player to move, by {number}"),
        (.., None) => "won for the player to move".to_owned(),
    };
    let is_exhaustive = *goal == Goal::All || answer.is_lost == Some(true);
    let odd = answer.odd.filter(|_| is_exhaustive).map(|odd| odd_moves(odd, answer));
    let known = answer.is_known.then(|| "as an earlier search has decided".to_owned());
    [Some(verdict), odd, answer.theorem.map(theorem), known].into_iter().flatten().collect()
}

fn partial_statements(answer: &Answer, history: &History) -> Vec<String> {
    let moves = &answer.moves;
    let mut statements = vec![
        "incomplete: the search stopped early".to_owned(),
        format!("winning so far: {}", spaced(&moves.winning)),
    ];
    if answer.odd.is_some() || history.position.is_some() {
        let kind = if answer.odd.is_some() { "even moves " } else { "" };
        statements.push(format!("{kind}losing so far: {}", abridged(&moves.losing)));
        statements.push(format!("{kind}undecided: {}", abridged(&moves.undecided)));
    }
    statements.extend(answer.odd.map(|odd| odd_moves(odd, answer)));
    if let Some(tried) = &answer.tried {
        statements.extend(answer.odd.is_none().then(|| wording::refuted(history, tried)));
        statements.extend(tried.next.map(|next| format!("next is {}", wording::candidate(next))));
    }
    statements
}

fn odd_moves(odd: OddMoves, answer: &Answer) -> String {
    let has_odd_win = answer.moves.winning.iter().any(|number| number % 2 == 1);
    let none = if has_odd_win { "no other odd move wins" } else { "no odd move wins" };
    match odd {
        OddMoves::Open { decided_to: ..3 } => "no odd move is decided".to_owned(),
        OddMoves::Open { decided_to } => {
            format!("{none} up to {decided_to}, and the larger ones are undecided")
        }
        OddMoves::QuietEnd { above: ..3 } => format!("{none}, by the quiet end theorem"),
        OddMoves::QuietEnd { above } => {
            format!(
                "{none}: those up to {above} are decided, and the quiet end theorem rules out the rest"
            )
        }
        OddMoves::Refuted { reply, above } => {
            format!("{none}: all up to {above} were searched, and {reply} refutes each larger one")
        }
        OddMoves::Periodic { start, period } => {
            format!(
                "{none}: with period {period} from {start} on, x + {period} loses as x does, with any odd reply raised by {period}"
            )
        }
    }
}

fn theorem(theorem: Theorem) -> String {
    match theorem {
        Theorem::Ender { largest } => format!(
            "by the ender theorem: every move forbids {largest}, so either that wins or its refutation does"
        ),
        Theorem::Prime { prime, .. } => {
            format!("by Hutchings's theorem: {{{prime}}} is lost, as {prime} is a prime above 3")
        }
        Theorem::LostPair { pair: [a, b], .. } => {
            format!("by a published strategy: {{{a}, {b}}} is lost")
        }
    }
}

fn write_explanation(
    out: &mut impl Write,
    explanation: &Explanation,
    answer: &Answer,
) -> io::Result<()> {
    let Explanation { refutations, best_play, cut_off_at, .. } = explanation;
    if answer.odd.is_none() {
        write_refutations(out, "each losing move, and the reply that refutes it", refutations)?;
    } else {
        let (even, odd): (Vec<_>, Vec<_>) = refutations.iter().partition(|(n, _)| n % 2 == 0);
        write_refutations(out, "each losing even move, and a reply that refutes it", &even)?;
        write_refutations(
            out,
            "the losing odd moves that needed a search, and their replies",
            &odd,
        )?;
    }
    if let Some(last) = cut_off_at {
        writeln!(
            out,
            "  (moves above {last} are left out; `game moves --format json` goes further)"
        )?;
    }
    if !best_play.is_empty() {
        let winner =
            if best_play.len() % 2 == 1 { "the player to move" } else { "the other player" };
        writeln!(out, "\nbest play: {}, and {winner} has won", spaced(best_play))?;
    }
    Ok(())
}

fn write_refutations(out: &mut impl Write, title: &str, pairs: &[(u32, u32)]) -> io::Result<()> {
    let Some(widest) = pairs.iter().map(|&(losing, reply)| losing.max(reply)).max() else {
        return Ok(());
    };
    writeln!(out, "\n{title}:")?;
    let width = widest.to_string().len();
    for line in pairs.chunks(REFUTATIONS_A_LINE) {
        let pairs =
            line.iter().map(|(losing, reply)| format!("  {losing:>width$} -> {reply:<width$} "));
        writeln!(out, "{}", pairs.collect::<String>().trim_end())?;
    }
    Ok(())
}
