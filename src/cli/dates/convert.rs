//! `unriddle dates convert`

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};

use super::flags::{Files, ReadingFlags};
use super::tables;
use crate::Error;
use crate::cli::reporter::Reporter;
use crate::tables::commands::{Command, Conversion, OnInvalid};
use crate::tables::destination::Destination;
use crate::tables::target::Target;

/// Rewrite a file's dates in ISO 8601, once their layout is proved
///
/// It reads CSV, JSON, JSON Lines, logs and workbooks, gzipped or not. Every byte outside the
/// converted cells comes out unchanged, and an xlsx workbook can come out as one. A file is written whole or not at all.
#[derive(Args)]
#[command(after_help = "Examples:
  printf 'id,paid\\n1,03/04/2021\\n2,25/03/2021\\n' > bills.csv
  unriddle dates convert bills.csv -o bills-iso.csv
  unriddle dates convert bills.csv bills-iso.csv --out-dir converted
  printf '03/04/21\\n' | unriddle dates convert --order mdy --years 1950..2049")]
pub struct Convert {
    #[command(flatten)]
    files: Files,

    #[command(flatten)]
    destination: DestinationFlags,

    /// What to write: iso, days (from 2001-11-04), or a pattern of jiff's strftime
    #[arg(long, value_name = "iso|days|PATTERN", default_value = "iso")]
    to: Target,

    /// Write just the table: UTF-8, commas and one header, without titles, totals or footers
    #[arg(long)]
    tidy: bool,

    /// What to do with a cell that is no date
    #[arg(long, value_name = "WHAT", default_value = "error", overrides_with = "invalid")]
    invalid: InvalidFlag,

    #[command(flatten)]
    reading: ReadingFlags,
}

#[derive(Args)]
#[group(multiple = false)]
struct DestinationFlags {
    /// The file to write, which may be FILE itself; gzipped if it ends in .gz [default: standard output]
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,

    /// Write each file into this folder, under its own name
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out_dir: Option<PathBuf>,

    /// Replace each file
    #[arg(long)]
    in_place: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum InvalidFlag {
    /// Stop, and write nothing
    Error,
    /// Leave the cell as it is
    Keep,
    /// Empty the cell
    Blank,
}

impl Convert {
    pub fn run(self, arguments: &[OsString], reporter: &mut Reporter) -> Result<(), Error> {
        let destination = match self.destination {
            DestinationFlags { out_dir: Some(folder), .. } => Destination::Folder(folder),
            DestinationFlags { in_place: true, .. } => Destination::InPlace,
            DestinationFlags { output, .. } => Destination::File(output),
        };
        let on_invalid = match self.invalid {
            InvalidFlag::Error => OnInvalid::Stop,
            InvalidFlag::Keep => OnInvalid::Keep,
            InvalidFlag::Blank => OnInvalid::Blank,
        };
        let command = Command::Convert(Conversion {
            destination,
            target: self.to,
            on_invalid,
            is_tidy: self.tidy,
        });
        let job = self.reading.into_job(command, self.files)?;
        let (outcomes, _) = tables::run(&job, &|_| Ok(()), arguments, reporter);
        if job.is_many() { tables::write_summary(&outcomes, "converted") } else { Ok(()) }
    }
}
