//! Draws a position as a grid of its numbers, ten to a row.

use std::io::{self, Write};

use super::lists::abridged;
use crate::cli::reporter::wants_colour;
use crate::game::answer::Answer;
use crate::game::history::History;
use crate::game::search::Analysis;
use crate::game::search::OddMoves;

/// How far the board goes if the moves are too many to draw.
const SHORT_BOARD: u32 = 100;
/// Without a bound, a longer board than this is not drawn whole.
const LONGEST_BOARD: u32 = 1000;

const BOLD_GREEN: &str = "\x1b[1;32m";
const DIM: &str = "\x1b[2m";
const RESET: &str = "\x1b[0m";

/// Draws the board. With an `answer`, it marks the winning and the undecided moves.
pub fn write(out: &mut impl Write, history: &History, answer: Option<&Answer>) -> io::Result<()> {
    let has_colour = wants_colour(&io::stdout());
    let largest = history.position.as_ref().map(|position| position.largest().unwrap_or(0));
    let whole = history.bound.or(largest.filter(|&largest| largest <= LONGEST_BOARD));
    let top = whole.unwrap_or(SHORT_BOARD);
    let shown = history.available_up_to(top);
    let width = top.to_string().len() + 2;
    let is_in = |moves: fn(&Analysis) -> &[u32], number| {
        answer.is_some_and(|answer| moves(&answer.moves).binary_search(&number).is_ok())
    };
    let is_open_odd = |number: u32| match answer.and_then(|answer| answer.odd) {
        Some(OddMoves::Open { decided_to }) => number % 2 == 1 && number > decided_to,
        _ => false,
    };
    for first in (1..=top).step_by(10) {
        let mut row = String::new();
        for number in first..=top.min(first + 9) {
            let (text, style) = match number {
                1 => (String::new(), ""),
                _ if is_in(|analysis| &analysis.winning, number) => {
                    (format!("[{number}]"), BOLD_GREEN)
                }
                _ if is_in(|analysis| &analysis.undecided, number) || is_open_odd(number) => {
                    (format!("{number}?"), "")
                }
                _ if shown.is_available(number) => (format!("{number} "), ""),
                _ if history.played.contains(&number) => (format!("({number})"), DIM),
                _ => (". ".to_owned(), DIM),
            };
            row += &match has_colour && !style.is_empty() {
                true => format!(" {style}{text:>width$}{RESET}"),
                false => format!(" {text:>width$}"),
            };
        }
        writeln!(out, "{}", row.trim_end())?;
    }
    let larger = Vec::from_iter(history.played.iter().copied().filter(|&number| number > top));
    match (whole, &larger[..]) {
        (Some(_), _) => Ok(()),
        (None, []) => writeln!(out, "  (larger numbers are left too)"),
        (None, _) => {
            writeln!(out, "  (larger numbers are left too; played: {})", abridged(&larger))
        }
    }
}
