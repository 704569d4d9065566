//! `unriddle staves`

mod decode;

use clap::{Args, Subcommand};

use super::reporter::Reporter;
use crate::Error;

/// Read messages enciphered as notes on staves
#[derive(Args)]
pub struct Staves {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Decode(decode::Decode),
}

impl Staves {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        match self.command {
            Command::Decode(decode) => decode.run(reporter),
        }
    }
}
