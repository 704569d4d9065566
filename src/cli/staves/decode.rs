//! `unriddle staves decode`

use std::io::{self, Write};

use clap::Args;

use super::advice;
use super::gather::report_warnings;
use super::language::LanguageArg;
use super::scheme::SchemeArgs;
use super::source::SourceArgs;
use crate::Error;
use crate::cli::batch::print_answers;
use crate::cli::reporter::Reporter;
use crate::limits;
use crate::report::Code;
use crate::staves::melody::Melody;
use crate::staves::scheme::Message;
use crate::staves::scheme::warnings::Warnings;

/// Print the message of each melody, one a line, from staves, ABC, MIDI, a list, a picture or a recording
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves encode 'Meet me at noon' | unriddle staves decode
  echo 'A/2 E A/2 z F A/2' | unriddle staves decode
  echo 'Bb A C B' | unriddle staves decode --scheme german --from list
  echo 'la mi mi mi la' | unriddle staves decode --scheme wrap --top 3")]
pub struct Decode {
    #[command(flatten)]
    source: SourceArgs,

    #[command(flatten)]
    scheme: SchemeArgs,

    /// Where the scheme can read a message in several ways, show this many of them
    #[arg(long, value_name = "N", default_value = "5", value_parser = clap::value_parser!(u16).range(1..=limits::RANKED_READINGS))]
    top: u16,

    #[command(flatten)]
    languages: LanguageArg,
}

impl Decode {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let scheme = self.scheme.load(reporter)?;
        let input = self.source.open(reporter)?;
        let melodies = match scheme.is_plain {
            true => self.source.plain_melodies(&input)?,
            false => {
                let outcome = |melody: &Melody| scheme.decode(melody).ok();
                self.source.melodies(&input, false, outcome, reporter)?
            }
        };
        let (mut warnings, mut ranked) = (Warnings::default(), 0);
        let messages = melodies.map(|melody| {
            let message = melody.and_then(|melody| {
                scheme.decode(&melody).inspect(|_| warnings.add_decoded(&melody, &scheme))
            });
            let message = message.and_then(|message| self.check_size(message));
            message.map_err(|error| advice::for_decoding(error, &scheme))
        });
        print_answers(messages, &input, reporter, |out, message| match message {
            Message::Certain(text) => writeln!(out, "{text}"),
            uncertain => {
                ranked += 1;
                self.write_readings(out, uncertain, ranked == 1)
            }
        })?;
        report_warnings(warnings, &input, reporter);
        if ranked > 0 {
            let message = "the scheme can read these notes in several ways, so the readings are ranked guesses";
            let warning = Error::new(Code::StavesSeveralReadings, message).with_help(
                "--top shows more of them, and `staves explain` the letters of each note",
            );
            reporter.warn(warning.at_start().into_warning(), &input.name);
        }
        Ok(())
    }

    fn check_size(&self, message: Message) -> Result<Message, Error> {
        let Message::Choices(choices) = &message else { return Ok(message) };
        let most = limits::RANKED_CHARACTERS / choices.len().max(1);
        if usize::from(self.top) <= most {
            return Ok(message);
        }
        let text = format!("a message this long can have at most {most} of its readings ranked");
        let help = format!("give `--top {most}`, or split it into several messages");
        Err(Error::new(Code::LimitTune, text).with_help(help).at_start())
    }

    /// Numbered readings, with an empty line between two messages. A single one stands bare.
    fn write_readings(
        &self,
        out: &mut impl Write,
        message: Message,
        is_first: bool,
    ) -> io::Result<()> {
        let count = usize::from(self.top);
        let best = message.ranked(self.languages.all(), count);
        if count == 1 {
            return best.iter().try_for_each(|reading| writeln!(out, "{reading}"));
        }
        if !is_first {
            writeln!(out)?;
        }
        best.iter().zip(1..).try_for_each(|(reading, rank)| writeln!(out, "{rank}. {reading}"))
    }
}
