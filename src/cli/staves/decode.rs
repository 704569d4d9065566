//! `unriddle staves decode`

use std::io::Write;

use clap::Args;

use super::AWAITED;
use super::key::KeyArg;
use crate::cli::batch::print_answers;
use crate::cli::input::InputArg;
use crate::cli::reporter::Reporter;
use crate::{Error, staves};

/// Print the message of each stave, one a line, from ASCII, ABC or MIDI
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves encode 'Meet me at noon' | unriddle staves decode
  echo 'A/2 E A/2 z F A/2' | unriddle staves decode")]
pub struct Decode {
    #[command(flatten)]
    input: InputArg,

    #[command(flatten)]
    key: KeyArg,
}

impl Decode {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let key = self.key.parse(reporter)?;
        let input = self.input.open(AWAITED, reporter)?;
        print_answers(staves::decode_with_key(&input, &key), &input, reporter, |out, message| {
            writeln!(out, "{message}")
        })
    }
}
