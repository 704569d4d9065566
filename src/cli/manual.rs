//! `unriddle completions` and `unriddle man`, both made from the clap definition.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Command, ValueHint};
use clap_complete::Shell;

use crate::Error;
use crate::output::Output;

/// Print the completion script for a shell
#[derive(Args)]
#[command(after_help = "Examples:\n  unriddle completions bash > unriddle.bash")]
pub struct Completions {
    /// The shell to complete in
    shell: Shell,
}

/// Print the man page, or write one for each command
#[derive(Args)]
#[command(after_help = "Examples:\n  unriddle man > unriddle.1\n  unriddle man --folder man1")]
pub struct Man {
    /// Write a page for every command into this folder
    #[arg(long, value_hint = ValueHint::DirPath)]
    folder: Option<PathBuf>,
}

impl Completions {
    pub fn run(self, mut program: Command) -> Result<(), Error> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "unriddle", &mut script);
        Output::standard().write_with(|out| out.write_all(&script))
    }
}

impl Man {
    pub fn run(self, program: Command) -> Result<(), Error> {
        let command = program.disable_help_subcommand(true);
        let Some(folder) = self.folder else {
            return Output::standard().write_with(|out| clap_mangen::Man::new(command).render(out));
        };
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder));
        written.map_err(|cause| Error::writing(cause).in_file(&folder.display().to_string()))
    }
}
