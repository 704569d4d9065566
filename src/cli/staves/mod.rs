//! `unriddle staves`

mod advice;
mod convert;
mod crack;
mod decode;
mod destination;
mod encode;
mod explain;
mod gather;
mod generate;
mod language;
mod listing;
mod notes;
mod pick;
mod scheme;
mod schemes;
mod source;

use clap::{Args, Subcommand};

use super::reporter::Reporter;
use crate::Error;

/// Write, read and crack messages enciphered as notes on staves
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves encode 'Meet me at noon' -o secret.mid
  unriddle staves decode secret.mid")]
pub struct Staves {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Decode(decode::Decode),
    Encode(encode::Encode),
    Convert(convert::Convert),
    Explain(explain::Explain),
    Crack(crack::Crack),
    Notes(notes::Notes),
    Schemes(schemes::Schemes),
    Generate(generate::Generate),
}

impl Staves {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        match self.command {
            Command::Decode(decode) => decode.run(reporter),
            Command::Encode(encode) => encode.run(reporter),
            Command::Convert(convert) => convert.run(reporter),
            Command::Explain(explain) => explain.run(reporter),
            Command::Crack(crack) => crack.run(reporter),
            Command::Notes(notes) => notes.run(reporter),
            Command::Schemes(schemes) => schemes.run(),
            Command::Generate(generate) => generate.run(reporter),
        }
    }
}
