//! `unriddle dates`

mod check;
mod convert;
mod decode;
mod explain;
mod flags;
mod generate;
mod infer;
mod queries;
mod tables;

use std::ffi::OsString;

use clap::{Args, Subcommand};

use super::reporter::Reporter;
use crate::Error;

/// Read ambiguous dates
#[derive(Args)]
#[command(after_help = "Examples:\n  unriddle dates explain 01-02-03")]
pub struct Dates {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Decode(decode::Decode),
    Explain(explain::Explain),
    Generate(generate::Generate),
    Infer(infer::Infer),
    Convert(convert::Convert),
    Check(check::Check),
}

impl Dates {
    pub fn run(self, arguments: &[OsString], reporter: &mut Reporter) -> Result<(), Error> {
        match self.command {
            Command::Decode(decode) => decode.run(reporter),
            Command::Explain(explain) => explain.run(reporter),
            Command::Generate(generate) => generate.run(reporter),
            Command::Infer(infer) => infer.run(reporter),
            Command::Convert(convert) => convert.run(arguments, reporter),
            Command::Check(check) => check.run(reporter),
        }
    }
}
