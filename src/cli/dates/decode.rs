//! `unriddle dates decode`

use clap::Args;

use crate::cli::batch::{NONE, print_batch};
use crate::cli::input::InputArg;
use crate::cli::reporter::Reporter;
use crate::{Error, dates};

/// Print every reading of each date in a batch, as days from 2001-11-04
///
/// The input is a count, then one date a line. Each date's readings come one a line, ascending,
/// or BRAK if it has none; then an empty line.
#[derive(Args)]
#[command(after_help = "Examples:\n  printf '1\\n2001-11-03\\n' | unriddle dates decode")]
pub struct Decode {
    #[command(flatten)]
    input: InputArg,
}

impl Decode {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let input = self.input.open("a count, then one date a line", reporter)?;
        print_batch(dates::open_batch(&input), &input, reporter, &|out, readings| {
            if readings.is_empty() {
                out.extend_from_slice(NONE.as_bytes());
                out.push(b'\n');
            }
            for reading in readings {
                out.extend_from_slice(itoa::Buffer::new().format(reading.days()).as_bytes());
                out.push(b'\n');
            }
            out.push(b'\n');
        })
    }
}
