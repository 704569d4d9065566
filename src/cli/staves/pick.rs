//! The flags that pick a part of an input, or one of its readings.

use std::num::NonZeroUsize;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::Error;
use crate::cli::usage::at_least_one;
use crate::report::Code;
use crate::staves::notation::pick::{Field, Pick, SecondReadings, Silences};
use crate::staves::notation::recognise::Readable;

#[derive(Args)]
pub struct PickArgs {
    /// Read only this track of a MIDI file, counted from 1
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    track: Option<NonZeroUsize>,

    /// Read only this channel of a MIDI file, from 1 to 16
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16))]
    channel: Option<u8>,

    /// Read this field of a MIDI file in place of the pitches, as MIDI numbers
    #[arg(long)]
    field: Option<Field>,

    /// What the silences are, where the notes of a MIDI file may be staccato
    #[arg(long)]
    silences: Option<Silences>,

    /// Take these second readings of doubtful notes in a picture or a recording, as in 2,5
    #[arg(long, value_name = "N,...", value_parser = second_readings)]
    second_reading: Option<SecondReadings>,
}

impl ValueEnum for Field {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Velocity, Self::OddVelocity, Self::Channel, Self::Program, Self::Text]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(["velocity", "odd-velocity", "channel", "program", "text"][*self as usize].into())
    }
}

impl ValueEnum for Silences {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Rests, Self::Staccato]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(["rests", "staccato"][*self as usize].into())
    }
}

impl PickArgs {
    pub fn get(&self) -> Pick {
        Pick {
            track: self.track.map(NonZeroUsize::get),
            channel: self.channel,
            field: self.field,
            silences: self.silences,
            second_readings: self.second_reading.unwrap_or_default(),
        }
    }

    /// Refuses a flag that is for another notation.
    pub fn check(&self, notation: Readable) -> Result<(), Error> {
        let message = if self.get().is_for_midi() && notation != Readable::Midi {
            format!("{} is for MIDI files, and the input is not one", flags(self.get())[0])
        } else if self.second_reading.is_some() && !matches!(notation, Readable::Medium(_)) {
            "--second-reading is for pictures and recordings, and the input is neither".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(Code::UsageArguments, message).with_help("leave it out"))
    }
}

fn second_readings(text: &str) -> Result<SecondReadings, String> {
    let numbers = text.split(',').map(|number| at_least_one(number).map(NonZeroUsize::get));
    SecondReadings::new(&numbers.collect::<Result<Vec<_>, _>>()?).ok_or_else(|| {
        format!("give at most {}, or correct the notes of --format list", SecondReadings::MOST)
    })
}

/// The flags that give `pick`.
pub fn flags(pick: Pick) -> Vec<String> {
    let name = |value: PossibleValue| value.get_name().to_owned();
    let numbers = Vec::from_iter(pick.second_readings.numbers().map(|it| it.to_string()));
    let values = [
        ("--track", pick.track.map(|number| number.to_string())),
        ("--channel", pick.channel.map(|number| number.to_string())),
        ("--field", pick.field.and_then(|field| field.to_possible_value()).map(name)),
        ("--silences", pick.silences.and_then(|it| it.to_possible_value()).map(name)),
        ("--second-reading", Some(numbers.join(",")).filter(|it| !it.is_empty())),
    ];
    values
        .into_iter()
        .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
        .flatten()
        .collect()
}
