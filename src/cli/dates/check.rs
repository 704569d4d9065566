//! `unriddle dates check`

use clap::Args;

use super::flags::{Files, ReadingFlags};
use super::tables;
use crate::Error;
use crate::cli::reporter::Reporter;
use crate::tables::commands::Command;

/// Check that files have the layout that `dates infer --save-layout` wrote
///
/// The exit status is 0 if every date fits it, and 1 if one does not. Nothing is written.
#[derive(Args)]
#[command(after_help = "Examples:
  printf 'id,paid\\n1,25/03/2021\\n' | unriddle dates infer --save-layout bills.toml
  printf 'id,paid\\n2,03/04/2021\\n' | unriddle dates check --layout bills.toml")]
#[command(
    mut_arg("layout", |layout| {
        layout.required(true).help("The layout that the files must have").help_heading(None)
    }),
    mut_arg("column", |column| column.hide(true))
)]
pub struct Check {
    #[command(flatten)]
    files: Files,

    #[command(flatten)]
    reading: ReadingFlags,
}

impl Check {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let job = self.reading.into_job(Command::Check, self.files)?;
        tables::write_summary(&tables::run(&job, &|_| Ok(()), &[], reporter).0, "passed")
    }
}
