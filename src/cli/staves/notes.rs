//! `unriddle staves notes`

use std::io::{self, Write};

use clap::Args;
use serde::Serialize;

use super::listing::{self, Listing, Located, Sixteenths, Streamed};
use super::source::SourceArgs;
use crate::Error;
use crate::cli::json;
use crate::cli::render::Format;
use crate::cli::reporter::Reporter;
use crate::output::Output;
use crate::report::counted;
use crate::staves::melody::pitch::accidental_name;
use crate::staves::melody::{Length, Melody, Pitch, starts};

/// List the notes of any melody, with no cipher
#[derive(Args)]
#[command(after_help = "Examples:
  echo 'C#5:8 Eb4:2 r G3:4.' | unriddle staves notes
  echo 'do re mi' | unriddle staves notes --format json")]
pub struct Notes {
    #[command(flatten)]
    source: SourceArgs,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Note {
    kind: &'static str,
    pitch: Option<String>,
    name: Option<char>,
    /// The sign that is written on this very note.
    accidental: Option<&'static str>,
    octave: Option<i8>,
    midi: Option<i32>,
    length: Option<Sixteenths>,
    start: Option<Sixteenths>,
    #[serde(flatten)]
    place: Located,
}

const JSON_START: &str = r#"{"melodies":["#;

impl Notes {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let input = self.source.open(reporter)?;
        let outcome = |melody: &Melody| Some(melody.symbols.clone());
        let melodies = self.source.melodies(&input, false, outcome, reporter)?;
        listing::run(&self, melodies, &input, reporter)
    }
}

impl Listing for Notes {
    fn write_melody(&self, out: &mut Output, melody: &Melody, number: usize) -> io::Result<()> {
        if self.format == Format::Json {
            write!(out, r#"{}{{"notes":"#, if number == 1 { JSON_START } else { "," })?;
            json::write(&mut *out, &Streamed(|| notes(melody)))?;
            return write!(out, "}}");
        }
        let rests = melody.symbols.iter().filter(|symbol| symbol.is_rest()).count();
        let notes = counted((melody.symbols.len() - rests) as u64, "note");
        let gap = if number == 1 { "" } else { "\n" };
        writeln!(out, "{gap}melody {number}: {notes}, {}", counted(rests as u64, "rest"))?;
        let signs = melody.symbols.iter().map(|symbol| symbol.pitch.and_then(written_sign));
        let heading = if signs.clone().any(|sign| sign.is_some()) { "accidental" } else { "" };
        listing::write_table(
            out,
            melody,
            (heading, signs.map(|sign| sign.unwrap_or("").to_owned())),
        )
    }

    fn write_end(&self, out: &mut Output, count: usize, is_complete: bool) -> io::Result<()> {
        let start = if count == 0 { JSON_START } else { "" };
        match self.format {
            Format::Json => writeln!(out, r#"{start}],"complete":{is_complete}}}"#),
            Format::Text => Ok(()),
        }
    }
}

fn written_sign(pitch: Pitch) -> Option<&'static str> {
    pitch.accidental.map(|sign| accidental_name(Some(sign)))
}

fn notes(melody: &Melody) -> impl Iterator<Item = Note> {
    let is_timed = melody.symbols.iter().any(|symbol| symbol.length != Length::NONE);
    let all = melody.symbols.iter().zip(starts(&melody.symbols)).zip(melody.origin.places());
    all.map(move |((symbol, start), place)| Note {
        kind: if symbol.is_rest() { "rest" } else { "note" },
        pitch: symbol.pitch.map(|pitch| pitch.to_string()),
        name: symbol.pitch.map(Pitch::letter),
        accidental: symbol.pitch.and_then(written_sign),
        octave: symbol.pitch.and_then(|pitch| pitch.octave),
        midi: symbol.pitch.and_then(|pitch| pitch.octave.map(|_| pitch.number())),
        length: Sixteenths::of(symbol.length),
        start: is_timed.then_some(Sixteenths(start)),
        place: place.into(),
    })
}
