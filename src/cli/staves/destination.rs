//! `--to` and `-o`

use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum, ValueHint};

use super::advice;
use crate::Error;
use crate::cli::input::InputArg;
use crate::output::{Output, Snapshot, is_same_file};
use crate::report::{Code, visible};
use crate::staves::notation::medium;
use crate::staves::notation::recognise::has_only_notes;
use crate::staves::notation::roll::{self, Roll};
use crate::staves::{Notation, Score};

#[derive(Args)]
pub struct DestinationArgs {
    /// The notation to write [default: by OUT's extension, or else ascii; abc for a melody outside
    /// the default cipher, and svg for a worksheet]
    #[arg(long, value_name = "NOTATION", ignore_case = true)]
    to: Option<NotationArg>,

    /// Write this file, and not standard output: .txt, .abc, .mid, .svg, .png or .wav
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum NotationArg {
    /// Staves drawn in text, after their count
    Ascii,
    /// ABC notation, one tune a message
    Abc,
    /// A Standard MIDI File
    Midi,
    /// An engraved picture, which cannot be read back
    Svg,
    /// An engraved picture in pixels
    Png,
    /// A piano roll of each track, as SVG, or as PNG if OUT ends in .png
    Roll,
    /// Sound
    Wav,
}

impl From<NotationArg> for Notation {
    fn from(notation: NotationArg) -> Self {
        match notation {
            NotationArg::Ascii => Self::Ascii,
            NotationArg::Abc => Self::Abc,
            NotationArg::Midi => Self::Midi,
            NotationArg::Svg | NotationArg::Roll => Self::Svg,
            NotationArg::Png => Self::Png,
            NotationArg::Wav => Self::Wav,
        }
    }
}

pub struct Destination<'a> {
    pub notation: Notation,
    pub is_roll: bool,
    path: Option<&'a Path>,
    /// The file that is read, and what it was if it is replaced.
    source: &'a Path,
    input: Option<Snapshot>,
}

impl DestinationArgs {
    /// Settles the notation. This comes before any input is read, so that nobody types in vain.
    pub fn check<'a>(
        &'a self,
        input: Option<&'a InputArg>,
        default: Notation,
    ) -> Result<Destination<'a>, Error> {
        let path = self.output.as_deref().filter(|&path| path != "-");
        let is_roll = self.to == Some(NotationArg::Roll);
        let notation = match (self.to, path.and_then(Path::extension)) {
            (_, Some(extension)) if is_roll && extension.eq_ignore_ascii_case("png") => {
                Notation::Png
            }
            (Some(notation), _) => notation.into(),
            (None, Some(extension)) => notation_of(extension)?,
            (None, None) => default,
        };
        let source = input.map_or(Path::new(""), InputArg::location);
        let input = input.and_then(|input| input.snapshot_if_at(path));
        if input.is_some() && matches!(notation, Notation::Svg | Notation::Png | Notation::Wav) {
            let message = "the input would be replaced by a file that cannot be read back exactly";
            return Err(Error::new(Code::UsageOverwrite, message)
                .with_help("give `-o` another name, such as tune.svg or tune.wav"));
        }
        let destination = Destination { notation, is_roll, path, source, input };
        destination.check_screen(path.is_none() && io::stdout().is_terminal())?;
        Ok(destination)
    }
}

impl Destination<'_> {
    /// Whether it is the existing file `other`.
    pub fn is_file(&self, other: &Path) -> bool {
        self.path.is_some_and(|path| is_same_file(path, other))
    }

    pub fn replaces_input(&self) -> bool {
        self.input.is_some()
    }

    pub fn write(&self, score: &Score) -> Result<(), Error> {
        if self.is_roll {
            return self.write_rolls(&roll::of_messages(score.messages()));
        }
        self.check_nothing_is_lost(score)?;
        self.write_with(|out| {
            score.write(self.notation, out).map_err(|error| match self.notation {
                Notation::Ascii => advice::for_ascii(error),
                _ => error,
            })
        })
    }

    pub fn write_rolls(&self, rolls: &[Roll]) -> Result<(), Error> {
        self.write_with(|out| {
            if self.notation == Notation::Svg {
                return roll::write(rolls, out).map_err(Error::writing);
            }
            let mut drawing = Vec::new();
            roll::write(rolls, &mut drawing).map_err(Error::writing)?;
            out.write_all(&medium::rasterise(&drawing)?).map_err(Error::writing)
        })
    }

    pub fn write_with(
        &self,
        write: impl FnOnce(&mut Output) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut out = Output::create_copy(self.path, self.source)?;
        if let Some(input) = self.input {
            out.replaces_only_copy(input);
        }
        self.check_screen(out.is_terminal())?;
        match write(&mut out) {
            Ok(()) => out.finish(),
            Err(error) => {
                Err(error.in_file(&self.path.unwrap_or(Path::new("<stdout>")).to_string_lossy()))
            }
        }
    }

    /// Only a file of bare notes, or one that is just what would be written, is ever replaced.
    fn check_nothing_is_lost(&self, score: &Score) -> Result<(), Error> {
        let Some(path) = self.path.filter(|_| self.replaces_input()) else { return Ok(()) };
        let old = std::fs::read(path).map_err(Error::reading)?;
        let is_own = |notation| {
            let mut own = Vec::new();
            score.write(notation, &mut own).is_ok() && own == old
        };
        if has_only_notes(&old) || is_own(Notation::Midi) || is_own(Notation::Abc) {
            return Ok(());
        }
        let message = "the input holds more than its notes, and that would be lost";
        Err(Error::new(Code::UsageOverwrite, message).with_help("give `-o` another name"))
    }

    fn check_screen(&self, is_terminal: bool) -> Result<(), Error> {
        let (name, extension) = match self.notation {
            Notation::Midi if is_terminal => ("MIDI", "mid"),
            Notation::Png if is_terminal => ("PNG", "png"),
            Notation::Wav if is_terminal => ("WAV", "wav"),
            _ => return Ok(()),
        };
        Err(Error::new(
            Code::UsageBinaryOutput,
            format!("{name} is binary, and would garble the terminal"),
        )
        .with_help(format!(
            "write it to a file with `-o tune.{extension}`, or pipe it to a player"
        )))
    }
}

fn notation_of(extension: &OsStr) -> Result<Notation, Error> {
    match extension.to_ascii_lowercase().as_encoded_bytes() {
        b"txt" | b"text" | b"ascii" | b"in" | b"out" => Ok(Notation::Ascii),
        b"abc" => Ok(Notation::Abc),
        b"mid" | b"midi" => Ok(Notation::Midi),
        b"svg" => Ok(Notation::Svg),
        b"png" => Ok(Notation::Png),
        b"wav" => Ok(Notation::Wav),
        _ => {
            let message = format!(
                "no notation has the extension `.{}`",
                visible(extension.as_encoded_bytes())
            );
            Err(Error::new(Code::UsageExtension, message).with_help(
                "end the name in .txt, .abc, .mid, .svg, .png or .wav, or choose with --to",
            ))
        }
    }
}
