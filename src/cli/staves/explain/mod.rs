//! `unriddle staves explain`

mod explainer;
mod json;
mod text;

use std::io;

use clap::Args;

use self::explainer::Explainer;
use super::advice;
use super::listing::{self, Listing};
use super::scheme::SchemeArgs;
use super::source::SourceArgs;
use crate::Error;
use crate::cli::render::Format;
use crate::cli::reporter::Reporter;
use crate::output::Output;
use crate::staves::melody::Melody;
use crate::staves::scheme::warnings::Warnings;

/// Show the pitch, length and letter of every note, and the table of the key or the scheme
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves encode 'Meet me' | unriddle staves explain
  echo 'A/2 E A/2' | unriddle staves explain --format json
  unriddle staves encode Hello --scheme solfa | unriddle staves explain --scheme solfa")]
pub struct Explain {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    scheme: SchemeArgs,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Explain {
    /// A melody with a note that spells nothing is still shown, since that is when it helps most.
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let scheme = self.scheme.load(reporter)?;
        let input = self.source.open(reporter)?;
        let outcome = |melody: &Melody| scheme.decode(melody).ok();
        let melodies = self.source.melodies(&input, scheme.is_plain, outcome, reporter)?;
        let explainer = Explainer {
            is_guess: scheme.has_several_readings(),
            scheme,
            name: self.scheme.scheme,
            format: self.format,
            width: text::width(),
        };
        listing::run(&explainer, melodies, &input, reporter)
    }
}

impl Listing for Explainer {
    fn write_melody(&self, out: &mut Output, melody: &Melody, number: usize) -> io::Result<()> {
        let placed = self.placed(melody);
        let explainer = placed.as_ref().unwrap_or(self);
        match self.format {
            Format::Text => explainer.write_text(out, melody, number),
            Format::Json => explainer.write_json(out, melody, number),
        }
    }

    fn write_end(&self, out: &mut Output, count: usize, is_complete: bool) -> io::Result<()> {
        match self.format {
            Format::Text => self.write_table(out),
            Format::Json => self.write_json_end(out, count, is_complete),
        }
    }

    fn add_warnings(&self, melody: &Melody, warnings: &mut Warnings) {
        warnings.add(melody, true);
        warnings.add_decoded(melody, &self.scheme);
    }

    fn fault(&self, melody: &Melody) -> Option<Error> {
        self.scheme.decode(melody).err().map(|error| advice::for_decoding(error, &self.scheme))
    }
}
