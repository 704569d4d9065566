//! Draws a position as a grid of its numbers, ten to a row.

use std::io::{self, Write};

use crate::cli::reporter::wants_colour;
use crate::game::history::History;
use crate::game::search::Analysis;

const BOLD_GREEN: &str = "\x1b[1;32m";
const DIM: &str = "\x1b[2m";
const RESET: &str = "\x1b[0m";

/// Draws the board. With an `analysis`, it marks the winning and the undecided moves.
pub fn write(
    out: &mut impl Write,
    history: &History,
    analysis: Option<&Analysis>,
) -> io::Result<()> {
    let has_colour = wants_colour(&io::stdout());
    let top = history.bound.or(history.position.largest()).unwrap_or(0);
    let width = top.to_string().len() + 2;
    let is_in = |moves: fn(&Analysis) -> &[u32], number| {
        analysis.is_some_and(|analysis| moves(analysis).binary_search(&number).is_ok())
    };
    for first in (1..=top).step_by(10) {
        let mut row = String::new();
        for number in first..=top.min(first + 9) {
            let (text, style) = match number {
                1 => (String::new(), ""),
                _ if is_in(|analysis| &analysis.winning, number) => {
                    (format!("[{number}]"), BOLD_GREEN)
                }
                _ if is_in(|analysis| &analysis.undecided, number) => (format!("{number}?"), ""),
                _ if history.position.is_available(number) => (format!("{number} "), ""),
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
    Ok(())
}
