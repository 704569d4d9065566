//! `unriddle game`

mod solve;

use clap::{Args, Subcommand};

use super::reporter::Reporter;
use crate::Error;

/// Solve the number game (Sylver coinage)
#[derive(Args)]
pub struct Game {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
}

impl Game {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        match self.command {
            Command::Solve(solve) => solve.run(reporter),
        }
    }
}
