//! `unriddle dates infer`

mod json;
mod text;

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::flags::{Files, ReadingFlags};
use super::tables;
use crate::Error;
use crate::cli::render::Format;
use crate::cli::reporter::Reporter;
use crate::output::Output;
use crate::report::{Class, visible};
use crate::tables::commands::Command;
use crate::tables::wording::Wording;

/// Show the layout of each date column of a file, and the rows that prove it
///
/// The exit status is 0 when every date column is proved, and 3 when one is not.
#[derive(Args)]
#[command(after_help = "Examples:
  printf 'id,paid\\n1,03/04/2021\\n2,25/03/2021\\n' | unriddle dates infer")]
pub struct Infer {
    #[command(flatten)]
    files: Files,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,

    /// Write what was decided to this file, for --layout and `dates check`
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    save_layout: Option<PathBuf>,

    #[command(flatten)]
    reading: ReadingFlags,
}

enum Report {
    Text(String),
    Json(json::Report),
    /// The file only gets a line in the summary.
    None,
}

impl Infer {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let command = Command::Infer { save_layout: self.save_layout.clone() };
        let job = self.reading.into_job(command, self.files)?;
        let report = |wording: &Wording<'_>| match self.format {
            Format::Json => json::report(wording).map(Report::Json),
            Format::Text if job.is_apart() => Ok(Report::None),
            Format::Text => text::report(wording).map(Report::Text),
        };
        let (outcomes, reports) = tables::run(&job, &report, &[], reporter);
        let judged = || outcomes.iter().zip(&reports).filter(|(_, report)| report.is_some());
        if judged().any(|(outcome, _)| !outcome.is_settled) {
            reporter.record(Class::Undecided);
        }
        if let Some(path) = self.save_layout.filter(|_| !reporter.has_failed()) {
            reporter
                .note(&format!("the layout is saved in {}", visible(path.display().to_string())));
        }
        match (job.is_apart(), self.format, &reports[0]) {
            (true, Format::Text, _) => tables::write_summary(&outcomes, "proved"),
            (true, Format::Json, _) => {
                let files = outcomes.iter().zip(&reports).map(|(outcome, report)| match report {
                    Some(Report::Json(report)) => json::Entry::new(outcome, Some(report)),
                    _ => json::Entry::new(outcome, None),
                });
                crate::cli::json::print(&json::Entries { files: files.collect() })
            }
            (_, _, Some(Report::Json(report))) => crate::cli::json::print(report),
            (_, _, Some(Report::Text(text))) => {
                Output::standard().write_with(|out| out.write_all(text.as_bytes()))
            }
            _ => Ok(()),
        }
    }
}
