//! The command line: arguments, streams and exit statuses. No puzzle logic lives here.

mod batch;
mod dates;
mod game;
mod generate;
mod input;
mod json;
mod manual;
mod progress;
pub mod render;
mod reporter;
mod shell;
mod staves;
mod table;
mod usage;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::render::Format;
use self::reporter::Reporter;

const AFTER_HELP: &str = "\
Examples:
  unriddle dates explain 01-02-03
  unriddle staves encode HELLO | unriddle staves decode
  unriddle game moves --unbounded 9 10 12

Exit status:
  0 done, 1 bad input or an I/O error, 2 usage, 3 undecided, 4 a limit was reached";

/// Decodes ambiguous notations and shows its evidence
#[derive(Parser)]
#[command(name = "unriddle", bin_name = "unriddle", version, after_help = AFTER_HELP)]
struct Cli {
    /// How errors and warnings are written on standard error
    #[arg(long, global = true, value_name = "FORMAT", default_value = "text", display_order = 900)]
    error_format: Format,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Dates(Box<dates::Dates>),
    Staves(staves::Staves),
    Game(game::Game),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the program on the process's streams. The first of `arguments` is its own name.
pub fn run(arguments: &[OsString]) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => return usage::report(error, arguments),
    };
    let mut reporter = Reporter::new(cli.error_format);
    let outcome = match cli.command {
        Command::Dates(dates) => dates.run(arguments, &mut reporter),
        Command::Staves(staves) => staves.run(&mut reporter),
        Command::Game(game) => game.run(&mut reporter),
        Command::Completions(completions) => completions.run(Cli::command()),
        Command::Man(man) => man.run(Cli::command()),
    };
    if let Err(error) = outcome {
        reporter.report(&error);
    }
    reporter.status()
}
