//! `unriddle staves decode`

use std::io::Write;

use clap::Args;

use crate::cli::batch::print_answers;
use crate::cli::input::InputArg;
use crate::cli::reporter::Reporter;
use crate::{Error, staves};

/// Print the message of each stave, one a line
#[derive(Args)]
pub struct Decode {
    #[command(flatten)]
    input: InputArg,
}

impl Decode {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let input = self.input.open("staves, with an empty line between them", reporter)?;
        print_answers(staves::decode(&input), &input, reporter, |out, message| {
            writeln!(out, "{message}")
        })
    }
}
