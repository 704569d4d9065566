//! `unriddle staves encode`

use std::ffi::OsString;

use clap::{Args, ValueEnum};

use super::destination::DestinationArgs;
use super::gather;
use super::key::KeyArg;
use crate::Error;
use crate::cli::input::Input;
use crate::cli::reporter::Reporter;
use crate::source::Lines;
use crate::staves::spelling::Speller;
use crate::staves::{self, Octave, Score};

/// Write text as staves, as ABC, as MIDI, as a picture or as sound
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves encode 'Meet me at noon'
  unriddle staves encode 'Meet me at noon' -o secret.svg
  unriddle staves encode 'Room 101' --key ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 --to abc")]
pub struct Encode {
    /// The message; without one, or with `-`, each line of standard input is a message
    text: Vec<OsString>,

    #[command(flatten)]
    key: KeyArg,

    /// Which note to write for a letter that has two
    #[arg(long, default_value = "nearest")]
    octave: OctaveArg,

    #[command(flatten)]
    destination: DestinationArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum OctaveArg {
    /// The lowest
    Low,
    /// The highest
    High,
    /// The nearest to the note before, for a smoother tune
    Nearest,
}

impl From<OctaveArg> for Octave {
    fn from(octave: OctaveArg) -> Self {
        match octave {
            OctaveArg::Low => Self::Low,
            OctaveArg::High => Self::High,
            OctaveArg::Nearest => Self::Nearest,
        }
    }
}

impl Encode {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let destination = self.destination.check(None)?;
        let mut speller = Speller::new(&self.key.parse(reporter)?, self.octave.into());
        let (input, score) = if self.text.is_empty() || self.text == ["-"] {
            let input = Input::standard("text, one message a line", reporter);
            let score = spell_lines(&input, &mut speller, reporter);
            (input, score.map_err(|error| error.in_file("<stdin>"))?)
        } else {
            let input = Input { name: "<text>".to_owned(), file: None };
            let text = self.text.join(" ".as_ref());
            let messages =
                staves::lines_of(text.as_encoded_bytes()).map(|line| speller.spell(line));
            let score = gather(messages, &input, reporter);
            (input, score)
        };
        let Some(score) = score else { return Ok(()) };
        if let Some(warning) = speller.into_warning() {
            reporter.report(&warning.in_file(&input.name));
        }
        destination.write(&score)
    }
}

fn spell_lines(
    input: &Input,
    speller: &mut Speller,
    reporter: &mut Reporter,
) -> Result<Option<Score>, Error> {
    let mut lines = Lines::open(input)?;
    if lines.next()?.is_none() {
        let error = Error::new("input::empty", "the input is empty");
        return Err(error
            .with_help("give the message as an argument, or one on each line")
            .at_start());
    }
    lines.put_back();
    let mut lines = Some(lines);
    let messages = std::iter::from_fn(|| match lines.as_mut()?.next() {
        Ok(line) => Some(speller.spell(line?)),
        Err(error) => {
            lines = None;
            Some(Err(error))
        }
    });
    Ok(gather(messages, input, reporter))
}
