//! `unriddle game solve`

use std::io::Write;

use clap::Args;

use crate::cli::batch::{NONE, print_answers};
use crate::cli::input::InputArg;
use crate::cli::reporter::Reporter;
use crate::{Error, game};

/// Print the winning moves of each position in a batch (numbers 2 to 20)
///
/// The input is a count, then for each position how many numbers are available and those numbers.
/// Each position gets one line: its winning moves, ascending, or BRAK if it has none.
#[derive(Args)]
#[command(after_help = "Examples:\n  printf '1\\n3\\n2 3 5\\n' | unriddle game solve")]
pub struct Solve {
    #[command(flatten)]
    input: InputArg,
}

impl Solve {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let input =
            self.input.open("a count, then each position's size and its numbers", reporter)?;
        print_answers(game::solve(&input), &input, reporter, |out, moves| {
            if moves.is_empty() {
                out.write_all(NONE.as_bytes())?;
            }
            for (index, number) in moves.iter().enumerate() {
                if index > 0 {
                    out.write_all(b" ")?;
                }
                out.write_all(itoa::Buffer::new().format(number).as_bytes())?;
            }
            out.write_all(b"\n")
        })
    }
}
