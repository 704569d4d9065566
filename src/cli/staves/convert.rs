//! `unriddle staves convert`

use clap::Args;

use super::advice;
use super::destination::{Destination, DestinationArgs};
use super::gather::{gather, report_warnings};
use super::source::SourceArgs;
use crate::Error;
use crate::cli::input::Input;
use crate::cli::reporter::Reporter;
use crate::staves::melody::Melody;
use crate::staves::scheme::check_glyphs;
use crate::staves::scheme::warnings::{Warnings, check_writable};
use crate::staves::{Notation, Score};

/// Rewrite melodies in another notation, with the same notes and rests
#[derive(Args)]
#[command(after_help = "Examples:
  echo 'A/2 E A/2 z F A/2' | unriddle staves convert -o tune.mid
  unriddle staves convert tune.mid
  unriddle staves convert tune.mid -o tune.svg
  echo 'C#5:8 Eb4:2 r G3:4.' | unriddle staves convert --any-melody --to abc")]
pub struct Convert {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    destination: DestinationArgs,

    /// Accept notes outside the default cipher, keep natural signs and the lengths of rests, and
    /// draw filled heads
    #[arg(long)]
    any_melody: bool,
}

impl Convert {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let default = if self.any_melody { Notation::Abc } else { Notation::Ascii };
        let destination = self.destination.check(Some(&self.source.input), default)?;
        let input = self.source.open(reporter)?;
        if destination.is_roll {
            let rolls = self.source.rolls(&input, reporter)?;
            return destination.write_rolls(&rolls);
        }
        let score = match self.any_melody {
            true => self.read_any_melody(&input, &destination, reporter)?,
            false => self.read_default_cipher(&input, reporter)?,
        };
        score.map_or(Ok(()), |score| destination.write(&score))
    }

    /// `None` once the errors of the input are reported.
    fn read_default_cipher(
        &self,
        input: &Input,
        reporter: &mut Reporter,
    ) -> Result<Option<Score>, Error> {
        let mut warnings = Warnings::default();
        let messages = self.source.plain_melodies(input)?.map(|melody| {
            let melody = melody.and_then(|melody| check_glyphs(&melody).map(|()| melody));
            let melody = melody.map_err(advice::for_converting)?;
            warnings.add(&melody, true);
            Ok(melody.symbols)
        });
        let Some(score) = gather(messages, input, reporter) else { return Ok(None) };
        report_warnings(warnings, input, reporter);
        Ok(Some(score.into_glyphs()))
    }

    /// `None` once the errors of the input are reported.
    fn read_any_melody(
        &self,
        input: &Input,
        destination: &Destination<'_>,
        reporter: &mut Reporter,
    ) -> Result<Option<Score>, Error> {
        let mut warnings = Warnings::default();
        let outcome = |melody: &Melody| Some(melody.symbols.clone());
        let messages = self.source.melodies(input, false, outcome, reporter)?.map(|melody| {
            let melody = melody.map_err(advice::for_reading)?;
            check_writable(&melody, destination.replaces_input())?;
            warnings.add(&melody, true);
            Ok(melody.symbols)
        });
        let Some(score) = gather(messages, input, reporter) else { return Ok(None) };
        report_warnings(warnings, input, reporter);
        Ok(Some(score.into_ordinary_notation()))
    }
}
