//! `unriddle game solve`

use std::io::Write;

use clap::Args;

use super::finding::Finding;
use super::text;
use crate::cli::batch::{NONE, print_answers, print_batch};
use crate::cli::input::{Input, InputArg};
use crate::cli::reporter::Reporter;
use crate::game::Position;
use crate::game::history::History;
use crate::game::listing::BOUND;
use crate::game::search::{Goal, Limits, Solver};
use crate::{Error, game};

/// Every position of the problem fits many times over.
const MEMORY: usize = 16 << 20;

/// Print the winning moves of each position in a batch (numbers 2 to 20)
///
/// The input is a count, then for each position how many numbers are available and those numbers.
/// Each position gets one line: its winning moves, ascending, or BRAK if it has none.
///
/// The numbers are those still AVAILABLE. To give those already played, use `game moves`.
#[derive(Args)]
#[command(after_help = "Examples:
  printf '1\\n3\\n2 3 5\\n' | unriddle game solve
  printf '1\\n3\\n2 3 5\\n' | unriddle game solve --explain")]
pub struct Solve {
    #[command(flatten)]
    input: InputArg,

    /// For each position show the board, the reply to each losing move, and a line of best play
    #[arg(long)]
    explain: bool,
}

impl Solve {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let input =
            self.input.open("a count, then each position's size and its numbers", reporter)?;
        if self.explain {
            return explain(&input, reporter);
        }
        print_batch(game::solve_with_positions(&input), &input, reporter, &|out, solved| {
            for number in solved.winning.iter() {
                out.extend((number >= 10).then_some(b'0' + (number / 10) as u8));
                out.extend_from_slice(&[b'0' + (number % 10) as u8, b' ']);
            }
            match solved.winning.is_empty() {
                true => out.extend_from_slice(NONE.as_bytes()),
                false => _ = out.pop(),
            }
            out.push(b'\n');
        })
    }
}

fn explain(input: &Input, reporter: &mut Reporter) -> Result<(), Error> {
    let mut solver = Solver::new(Limits::new(MEMORY));
    let findings = game::solve_with_positions(input).map(|solved| {
        let position = Position::from_available(solved?.available.iter());
        Finding::new(
            &mut solver,
            History::leading_to(position, Some(BOUND)),
            Goal::All,
            Some(BOUND),
        )
    });
    let mut count = 0u64;
    print_answers(findings, input, reporter, |out, finding| {
        count += 1;
        let available =
            Vec::from_iter(finding.history.position.iter().flat_map(Position::available));
        let gap = if count > 1 { "\n" } else { "" };
        writeln!(out, "{gap}position {count}, available: {}", super::lists::spaced(&available))?;
        text::write_page(out, &finding, true)
    })
}
