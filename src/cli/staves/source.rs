//! `[FILE]`, `--from` and the flags that pick a part: the melodies of an input.

use clap::{Args, ValueEnum};

use super::advice::{self, add_help};
use super::gather::report_warnings;
use super::pick::{self, PickArgs};
use crate::Error;
use crate::cli::input::{Input, InputArg};
use crate::cli::reporter::Reporter;
use crate::report::Code;
use crate::staves::Score;
use crate::staves::melody::Melody;
use crate::staves::notation::abc::Shape;
use crate::staves::notation::list::Names;
use crate::staves::notation::medium::Medium;
use crate::staves::notation::midi;
use crate::staves::notation::pick::Pick;
use crate::staves::notation::recognise::{self, Melodies, Readable, Recognised};
use crate::staves::notation::roll::{self, Roll};
use crate::staves::scheme::check_glyphs;
use crate::staves::scheme::warnings::Warnings;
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

    #[command(flatten)]
    pick: PickArgs,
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
        self.choose(self.recognise(input)?, input, may_be_default, outcome, reporter)
    }

    /// A roll for each MIDI track, as it is played, or else for each message.
    pub fn rolls(&self, input: &Input, reporter: &mut Reporter) -> Result<Vec<Roll>, Error> {
        let (found, pick) = (self.recognise(input)?, self.pick.get());
        let rolls = if found.notation == Readable::Midi {
            midi::load(found.input)
                .and_then(|bytes| midi::open(&bytes, pick))
                .map(|file| roll::of_tracks(&file, pick.track))
        } else {
            let outcome = |melody: &Melody| Some(melody.symbols.clone());
            let (mut score, mut warnings) = (Score::default(), Warnings::default());
            let read =
                self.choose(found, input, false, outcome, reporter)?.try_for_each(|melody| {
                    score.push(melody.inspect(|melody| warnings.add(melody, true))?.symbols)
                });
            report_warnings(warnings, input, reporter);
            read.map(|()| roll::of_messages(score.messages()))
        };
        let none = || {
            Error::new(Code::StavesNoNotes, "there are no notes to draw")
                .with_help("check the track and the channel")
                .at_start()
        };
        rolls
            .and_then(|rolls| if rolls.is_empty() { Err(none()) } else { Ok(rolls) })
            .map_err(|error| error.in_file(&input.name))
    }

    /// The bytes of `input`, which must be a picture, and its melodies.
    pub fn picture(&self, input: &Input) -> Result<(Vec<u8>, Vec<Melody>), Error> {
        let found = self.recognise(input)?;
        if found.notation != Readable::Medium(Medium::Picture) {
            let message = "-o draws over a picture, and the input is not one";
            let help = "leave it out; `staves convert` engraves a melody";
            return Err(Error::new(Code::UsageArguments, message).with_help(help));
        }
        let read = Medium::Picture.load(found.input).and_then(|bytes| {
            let melodies = recognise::read_as(found.notation, &bytes[..], self.pick.get());
            let melodies = melodies.collect::<Result<_, _>>()?;
            Ok((bytes, melodies))
        });
        read.map_err(|error| error.in_file(&input.name))
    }

    fn choose<'r, T: PartialEq>(
        &self,
        found: Recognised<&'r Input>,
        input: &Input,
        may_be_default: bool,
        outcome: impl Fn(&Melody) -> Option<T>,
        reporter: &mut Reporter,
    ) -> Result<Melodies<'r>, Error> {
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
        let ways = ways::all(found, self.pick.get()).map_err(|error| error.in_file(&input.name))?;
        Ok(ways
            .into_iter()
            .map(|way| Way { melodies: advised(way.melodies, is_midi), ..way })
            .collect())
    }

    fn read<'r>(&self, found: Recognised<&'r Input>) -> Melodies<'r> {
        let melodies = recognise::read_as(found.notation, found.input, self.pick.get());
        advised(melodies, found.notation == Readable::Midi)
    }

    /// The flags that take the input as `selection` does, or else those that were given.
    pub fn flags(&self, selection: Option<Selection>) -> Vec<String> {
        let (from, pick) = match selection {
            None => (self.from, self.pick.get()),
            Some(Selection::Abc) => (Some(FromArg::Abc), Pick::default()),
            Some(Selection::List) => (Some(FromArg::List), Pick::default()),
            Some(Selection::Part(pick)) => (self.from, pick),
        };
        let from = from.and_then(|from| from.to_possible_value());
        let from = from.map(|from| ["--from".to_owned(), from.get_name().to_owned()]);
        from.into_iter().flatten().chain(pick::flags(pick)).collect()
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
        self.pick.check(found.notation)?;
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
