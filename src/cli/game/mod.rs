//! `unriddle game`

mod board;
mod certificate;
mod engine;
mod finding;
mod generate;
mod json;
mod lists;
mod moves;
mod play;
mod replies;
mod setup;
mod solve;
mod table;
mod text;
mod verify;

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
    Replies(replies::Replies),
    Verify(verify::Verify),
    Play(play::Play),
    Generate(generate::Generate),
}

impl Game {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        match self.command {
            Command::Solve(solve) => solve.run(reporter),
            Command::Moves(moves) => moves.run(reporter),
            Command::Replies(replies) => replies.run(reporter),
            Command::Verify(verify) => verify.run(reporter),
            Command::Play(play) => play.run(reporter),
            Command::Generate(generate) => generate.run(reporter),
        }
    }
}
