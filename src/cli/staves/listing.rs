//! What `notes` and `explain` share: melodies are listed note by note, as they are read.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::gather::report_warnings;
use crate::cli::batch::report_all;
use crate::cli::input::Input;
use crate::cli::reporter::Reporter;
use crate::output::Output;
use crate::report::shorten;
use crate::staves::melody::origin::Place;
use crate::staves::melody::sensed::SensedPlace;
use crate::staves::melody::{Fraction, Length, Melody, starts};
use crate::staves::notation::recognise::Melodies;
use crate::staves::scheme::warnings::Warnings;
use crate::{Error, limits};

/// One way to list melodies.
pub trait Listing {
    /// `number` counts from 1.
    fn write_melody(&self, out: &mut Output, melody: &Melody, number: usize) -> io::Result<()>;

    /// Ends the output after `count` melodies. It is incomplete if a malformed one cut it short.
    fn write_end(&self, out: &mut Output, count: usize, is_complete: bool) -> io::Result<()>;

    /// What is wrong with a melody that is listed all the same.
    fn fault(&self, _: &Melody) -> Option<Error> {
        None
    }

    /// Adds what was in doubt in a melody that has no fault.
    fn add_warnings(&self, melody: &Melody, warnings: &mut Warnings) {
        warnings.add(melody, true);
    }
}

/// Lists `melodies`, and then reports their errors.
pub fn run(
    listing: &impl Listing,
    mut melodies: Melodies<'_>,
    input: &Input,
    reporter: &mut Reporter,
) -> Result<(), Error> {
    let (mut errors, mut warnings, mut count) = (Vec::new(), Warnings::default(), 0);
    Output::standard().write_with(|out| {
        let is_complete = loop {
            let melody = match melodies.next() {
                None => break true,
                Some(Ok(melody)) => melody,
                // The melodies after a malformed one cannot be numbered with certainty.
                Some(Err(error)) => {
                    errors.push(super::advice::for_reading(error));
                    break false;
                }
            };
            count += 1;
            listing.write_melody(out, &melody, count)?;
            if errors.len() <= limits::ERRORS_SHOWN {
                match listing.fault(&melody) {
                    Some(error) => errors.push(error),
                    None => listing.add_warnings(&melody, &mut warnings),
                }
            }
        };
        if count == 0 && !is_complete { Ok(()) } else { listing.write_end(out, count, is_complete) }
    })?;
    report_warnings(warnings, input, reporter);
    let later =
        melodies.filter_map(|melody| melody.map_or_else(Some, |melody| listing.fault(&melody)));
    report_all(errors.into_iter().chain(later), input, reporter);
    Ok(())
}

/// One line for each note and rest. `more` has the heading and the cells of further columns.
pub fn write_table(
    out: &mut impl Write,
    melody: &Melody,
    more: (&str, impl Iterator<Item = String>),
) -> io::Result<()> {
    let is_timed = melody.symbols.iter().any(|symbol| symbol.length != Length::NONE);
    let is_typed = !melody.symbols.is_empty() && melody.origin.typed(0).is_some();
    let mut row = |[number, place, typed, pitch, midi, length, start, more]: [&str; 8]| {
        let typed = if is_typed { format!("{typed:7} ") } else { String::new() };
        let time = if is_timed { format!("{length:6} {start:7} ") } else { String::new() };
        let line = format!("{number:>4}  {place:10} {typed}{pitch:5} {midi:4} {time}{more}");
        writeln!(out, "{}", line.trim_end())
    };
    row(["#", "place", "typed", "pitch", "MIDI", "length", "start", more.0])?;
    let all = melody.symbols.iter().zip(starts(&melody.symbols)).zip(melody.origin.places());
    for (index, (((symbol, start), place), more)) in all.zip(more.1).enumerate() {
        let place = match place {
            Place::Text { line, column, .. } => format!("{line}:{column}"),
            Place::Midi(midi_place) => format!("tick {}", midi_place.tick),
            Place::Sensed(SensedPlace::Pixels { x, y, .. }) => format!("{x},{y}"),
            Place::Sensed(SensedPlace::Seconds(seconds)) => format!("{seconds:.2} s"),
        };
        let placed = symbol.pitch.filter(|pitch| pitch.octave.is_some());
        row([
            &(index + 1).to_string(),
            &place,
            &melody.origin.typed(index).map(shorten).unwrap_or_default(),
            &symbol.pitch.map_or_else(|| "rest".to_owned(), |pitch| pitch.to_string()),
            &placed.map(|pitch| pitch.number().to_string()).unwrap_or_default(),
            &symbol.length.given().map(|length| length.to_string()).unwrap_or_default(),
            &Fraction(start, Length::WHOLE.0.into()).to_string(),
            &more,
        ])?;
    }
    Ok(())
}

/// A time in the ticks of [`Length`]. In JSON it counts sixteenths, as an integer where it is one.
pub struct Sixteenths(pub u64);

impl Sixteenths {
    pub fn of(length: Length) -> Option<Self> {
        length.given().map(|length| Self(length.0.into()))
    }
}

impl Serialize for Sixteenths {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sixteenth = u64::from(Length::SIXTEENTH.0);
        match self.0 % sixteenth {
            0 => serializer.serialize_u64(self.0 / sixteenth),
            _ => serializer.serialize_f64(self.0 as f64 / sixteenth as f64),
        }
    }
}

/// A [`Place`], as JSON has it.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Located {
    Text { line: u64, column: usize, width: usize },
    Midi { track: usize, tick: u32 },
    Pixels { stave: usize, x: u32, y: u32, width: u32, height: u32 },
    Time { seconds: f64 },
}

impl From<Place> for Located {
    fn from(place: Place) -> Self {
        match place {
            Place::Text { line, column, width } => Self::Text { line, column, width },
            Place::Sensed(SensedPlace::Pixels { stave, x, y, width, height }) => {
                Self::Pixels { stave, x, y, width, height }
            }
            Place::Sensed(SensedPlace::Seconds(seconds)) => {
                Self::Time { seconds: (f64::from(seconds) * 100.0).round() / 100.0 }
            }
            Place::Midi(midi_place) => {
                Self::Midi { track: midi_place.track, tick: midi_place.tick }
            }
        }
    }
}

/// A JSON array whose items are made one by one, since a melody may have a million.
pub struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
