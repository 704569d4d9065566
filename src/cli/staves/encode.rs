//! `unriddle staves encode`

use std::ffi::OsString;

use clap::{Args, ValueEnum};

use super::advice;
use super::destination::DestinationArgs;
use super::gather::gather;
use super::scheme::SchemeArgs;
use crate::Error;
use crate::cli::input::{Input, InputArg};
use crate::cli::reporter::Reporter;
use crate::report::Code;
use crate::source::{Line, Lines};
use crate::staves::melody::Symbol;
use crate::staves::scheme::Scheme;
use crate::staves::scheme::encode::{Spelled, Speller};
use crate::staves::scheme::worksheet::Answer;
use crate::staves::{Notation, Octave, Score};

const WORKSHEET_HELP: &str =
    "write it with `-o sheet.svg`; a web browser prints that, or saves it as PDF";

/// Write text as staves, as ABC, as MIDI, as a picture, as sound or as a worksheet
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves encode 'Meet me at noon'
  unriddle staves encode 'Meet me at noon' -o secret.svg
  unriddle staves encode 'Room 101' --key ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 --to abc
  unriddle staves encode 'Meet me at noon' --scheme dcode -o secret.mid
  unriddle staves encode 'Well done!' --drop-punctuation --worksheet -o sheet.svg")]
pub struct Encode {
    /// The message; without one, or with `-`, each line of standard input is a message
    text: Vec<OsString>,

    #[command(flatten)]
    scheme: SchemeArgs,

    /// Which note to write for a letter that has two
    #[arg(long, default_value = "nearest")]
    octave: OctaveArg,

    #[command(flatten)]
    destination: DestinationArgs,

    /// Leave out punctuation that the key or the scheme has no notes for
    #[arg(long)]
    drop_punctuation: bool,

    /// Write a sheet to print, as SVG: the staves with a blank under each note, and the key
    #[arg(long)]
    worksheet: bool,

    /// Fill in the blanks of the worksheet
    #[arg(long, requires = "worksheet")]
    answers: bool,

    /// The title of the worksheet
    #[arg(long, requires = "worksheet", default_value = "A musical message")]
    title: String,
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
        let scheme = self.scheme.load(reporter)?;
        let default = match (self.worksheet, scheme.is_plain) {
            (true, _) => Notation::Svg,
            (false, true) => Notation::Ascii,
            (false, false) => Notation::Abc,
        };
        let is_piped = self.text.is_empty() || self.text == ["-"];
        let piped = is_piped.then(InputArg::default);
        let destination = self.destination.check(piped.as_ref(), default).map_err(|error| {
            match error.kind() {
                Code::UsageExtension if self.worksheet => error.with_help(WORKSHEET_HELP),
                _ => error,
            }
        })?;
        let is_scheme =
            self.scheme.scheme.as_ref().is_some_and(|name| destination.is_file(name.as_ref()));
        if is_scheme || destination.replaces_input() {
            let what = if is_scheme { "scheme file" } else { "text" };
            let error =
                Error::new(Code::UsageOverwrite, format!("the melody would replace its {what}"));
            return Err(error.with_help("give `-o` another name"));
        }
        self.check_notation(
            if destination.is_roll { Notation::Midi } else { destination.notation },
            &scheme,
        )?;
        let mut speller = Speller::new(&scheme, self.octave.into());
        speller.drops_punctuation = self.drop_punctuation;
        let mut answers = Vec::new();
        let mut spell = |line: Line<'_>| {
            let Spelled { symbols, characters, .. } =
                speller.spell(line).map_err(advice::for_spelling)?;
            if self.answers {
                let text = String::from_utf8_lossy(line.text).into_owned();
                answers.push(Answer { text, characters });
            }
            Ok(symbols)
        };
        let (input, score) = if is_piped {
            let input = Input::standard("text, one message a line", reporter);
            let score = spell_lines(&input, spell, reporter);
            (input, score.map_err(|error| error.in_file("<stdin>"))?)
        } else {
            let input = Input { name: "<text>".to_owned(), file: None };
            let text = self.text.join(" ".as_ref());
            let messages = crate::source::typed_lines(text.as_encoded_bytes()).map(&mut spell);
            let score = gather(messages, &input, reporter);
            (input, score)
        };
        let Some(score) = score else { return Ok(()) };
        for warning in speller.into_warnings() {
            reporter.report(&warning.in_file(&input.name));
        }
        if self.worksheet {
            let sheet = scheme.worksheet(&self.title, score.messages(), &answers);
            return destination.write_with(|out| sheet.write(out).map_err(Error::writing));
        }
        destination.write(&if scheme.is_plain { score } else { score.into_ordinary_notation() })
    }

    /// Refuses a notation that would lose what the message depends on.
    fn check_notation(&self, notation: Notation, scheme: &Scheme) -> Result<(), Error> {
        let (message, help) = match scheme.lost_in(notation) {
            _ if self.worksheet && notation != Notation::Svg => {
                ("a worksheet is an SVG picture".to_owned(), WORKSHEET_HELP)
            }
            Some(lost) => (
                format!("the scheme depends on {lost}, which this notation does not keep"),
                "give `--to abc` or `--to svg`",
            ),
            None => return Ok(()),
        };
        Err(Error::new(Code::UsageArguments, message).with_help(help))
    }
}

fn spell_lines(
    input: &Input,
    mut spell: impl FnMut(Line<'_>) -> Result<Vec<Symbol>, Error>,
    reporter: &mut Reporter,
) -> Result<Option<Score>, Error> {
    let mut lines = Lines::open(input)?;
    if lines.next()?.is_none() {
        let error = Error::new(Code::InputEmpty, "the input is empty");
        return Err(error
            .with_help("give the message as an argument, or one on each line")
            .at_start());
    }
    lines.put_back();
    let mut lines = Some(lines);
    let messages = std::iter::from_fn(|| match lines.as_mut()?.next() {
        Ok(line) => Some(spell(line?)),
        Err(error) => {
            lines = None;
            Some(Err(error))
        }
    });
    Ok(gather(messages, input, reporter))
}
