//! `[FILE]`, `--from` and `--track`: the melodies of an input.

use std::num::NonZeroUsize;

use clap::{Args, ValueEnum};

use super::advice::{self, add_help};
use crate::Error;
use crate::cli::input::{Input, InputArg};
use crate::cli::reporter::Reporter;
use crate::cli::usage::at_least_one;
use crate::report::Code;
use crate::staves::melody::Melody;
use crate::staves::notation::abc::Shape;
use crate::staves::notation::list::Names;
use crate::staves::notation::recognise::{self, Melodies, Readable, Recognised};
use crate::staves::scheme::check_glyphs;
use crate::staves::ways::{self, Selection, Way};

/// What a person at a terminal is asked for.
const AWAITED: &str =
    "notes such as `C4 E4 G4`, ABC or ASCII staves, with an empty line between messages";

#[derive(Args)]
pub struct SourceArgs {
    #[command(flatten)]
    pub input: InputArg,

    /// The notation of the input [default: by its content]
    #[arg(long, value_name = "NOTATION", ignore_case = true)]
    from: Option<FromArg>,

    /// Read only this track of a MIDI file, counted from 1
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    track: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FromArg {
    /// Staves drawn in text
    Ascii,
    /// ABC notation, in which a digit is a length
    Abc,
    /// A Standard MIDI File
    Midi,
    /// Typed names, syllables or MIDI numbers: `C#5 Eb4`, `do re mi`, `72 105`
    #[value(aliases = ["names", "solfege", "numbers"])]
    List,
    /// A list with German names, in which B is B flat: `B A C H Fis`
    German,
}

impl SourceArgs {
    pub fn open(&self, reporter: &Reporter) -> Result<Input, Error> {
        self.input.open(AWAITED, reporter)
    }

    /// The melodies of `input` for the default cipher, which can hold no list that is also ABC.
    pub fn plain_melodies<'r>(&self, input: &'r Input) -> Result<Melodies<'r>, Error> {
        let found = self.recognise(input)?;
        if !found.may_be_list {
            return Ok(self.read(found));
        }
        Ok(Box::new(self.read(found).map(|melody| {
            let checked = melody.and_then(|melody| check_glyphs(&melody).map(|()| melody));
            checked.map_err(|error| {
                add_help(error, "this is read as ABC; for a list of notes, give `--from list`")
            })
        })))
    }

    /// The melodies of `input`. See [`ways::abc_or_list`] for a text that is both.
    pub fn melodies<'r, T: PartialEq>(
        &self,
        input: &'r Input,
        may_be_default: bool,
        outcome: impl Fn(&Melody) -> Option<T>,
        reporter: &mut Reporter,
    ) -> Result<Melodies<'r>, Error> {
        let found = self.recognise(input)?;
        if !found.may_be_list {
            return Ok(self.read(found));
        }
        let chosen = ways::abc_or_list(found.input, may_be_default, outcome);
        let (melodies, warning) = chosen.map_err(|error| error.in_file(&input.name))?;
        warning.into_iter().for_each(|warning| reporter.warn(warning, &input.name));
        Ok(melodies)
    }

    /// Every way to take `input`.
    pub fn ways<'r>(&self, input: &'r Input) -> Result<Vec<Way<'r>>, Error> {
        let found = self.recognise(input)?;
        let is_midi = found.notation == Readable::Midi;
        let ways = ways::all(found, self.track()).map_err(|error| error.in_file(&input.name))?;
        Ok(ways
            .into_iter()
            .map(|way| Way { melodies: advised(way.melodies, is_midi), ..way })
            .collect())
    }

    fn read<'r>(&self, found: Recognised<&'r Input>) -> Melodies<'r> {
        let melodies = recognise::read_as(found.notation, found.input, self.track());
        advised(melodies, found.notation == Readable::Midi)
    }

    fn track(&self) -> Option<usize> {
        self.track.map(NonZeroUsize::get)
    }

    /// The flags that take the input as `selection` does, or else those that were given.
    pub fn flags(&self, selection: Option<Selection>) -> Vec<String> {
        let (from, track) = match selection {
            None => (self.from, self.track()),
            Some(Selection::Abc) => (Some(FromArg::Abc), None),
            Some(Selection::List) => (Some(FromArg::List), None),
            Some(Selection::Track(track)) => (None, Some(track)),
        };
        let from = from.and_then(|from| from.to_possible_value());
        let from = from.map(|from| ["--from".to_owned(), from.get_name().to_owned()]);
        let track = track.map(|track| ["--track".to_owned(), track.to_string()]);
        from.into_iter().chain(track).flatten().collect()
    }

    fn recognise<'r>(&self, input: &'r Input) -> Result<Recognised<&'r Input>, Error> {
        let given = self.from.map(|from| match from {
            FromArg::Ascii => Readable::Ascii,
            FromArg::Abc => Readable::Abc(Shape::Bare),
            FromArg::Midi => Readable::Midi,
            FromArg::List => Readable::List(Names::English),
            FromArg::German => Readable::List(Names::German),
        });
        let found =
            recognise::recognise(input, given).map_err(|error| error.in_file(&input.name))?;
        if self.track.is_some() && found.notation != Readable::Midi {
            let error = Error::new(
                Code::UsageArguments,
                "--track is for MIDI files, and the input is not one",
            );
            return Err(error.with_help("leave it out"));
        }
        Ok(found)
    }
}

fn advised(melodies: Melodies<'_>, is_midi: bool) -> Melodies<'_> {
    if is_midi {
        Box::new(melodies.map(|melody| melody.map_err(advice::for_midi)))
    } else {
        melodies
    }
}
