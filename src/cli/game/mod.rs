//! `unriddle game`

mod board;
mod engine;
mod finding;
mod generate;
mod json;
mod lists;
mod moves;
mod play;
mod setup;
mod solve;
mod text;

use clap::{Args, Subcommand};

use super::reporter::Reporter;
use crate::Error;

/// Solve the number game (Sylver coinage)
#[derive(Args)]
#[command(after_help = "Examples:\n  unriddle game moves --unbounded 9 10 12")]
pub struct Game {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Moves(moves::Moves),
    Play(play::Play),
    Generate(generate::Generate),
}

impl Game {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        match self.command {
            Command::Solve(solve) => solve.run(reporter),
            Command::Moves(moves) => moves.run(reporter),
            Command::Play(play) => play.run(reporter),
            Command::Generate(generate) => generate.run(reporter),
        }
    }
}
