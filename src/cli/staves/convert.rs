//! `unriddle staves convert`

use clap::Args;

use super::destination::DestinationArgs;
use super::{AWAITED, read_score};
use crate::Error;
use crate::cli::input::InputArg;
use crate::cli::reporter::Reporter;

/// Rewrite ASCII, ABC or MIDI in another notation, with the same notes, rests and messages
#[derive(Args)]
#[command(after_help = "Examples:
  echo 'A/2 E A/2 z F A/2' | unriddle staves convert -o tune.mid
  unriddle staves convert tune.mid
  unriddle staves convert tune.mid -o tune.svg")]
pub struct Convert {
    #[command(flatten)]
    input: InputArg,

    #[command(flatten)]
    destination: DestinationArgs,
}

impl Convert {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let destination = self.destination.check(Some(&self.input))?;
        let input = self.input.open(AWAITED, reporter)?;
        read_score(&input, reporter).map_or(Ok(()), |score| destination.write(&score))
    }
}
