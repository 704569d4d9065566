//! `unriddle staves notes`

use std::io::{self, Write};

use std::path::PathBuf;

use clap::{Args, ValueEnum, ValueHint};
use serde::Serialize;

use super::listing::{self, Listing, Located, Sixteenths, Streamed};
use super::source::SourceArgs;
use crate::Error;
use crate::cli::json;
use crate::cli::reporter::Reporter;
use crate::output::Output;
use crate::report::{Code, counted, visible};
use crate::staves::melody::origin::{MidiText, Origin, Touch};
use crate::staves::melody::pitch::accidental_name;
use crate::staves::melody::{Length, Melody, Pitch, starts};
use crate::staves::notation::{list, medium};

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

    /// Draw what was read over the picture, and write it to this PNG file
    #[arg(short, long, value_name = "OUT", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A table for people
    Text,
    /// JSON for programs
    Json,
    /// A typed list, which can be corrected and read again
    List,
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
    #[serde(flatten)]
    touch: Option<Played>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
}

#[derive(Serialize)]
struct Played {
    velocity: u8,
    channel: u8,
    program: u8,
}

#[derive(Serialize)]
struct Text {
    track: usize,
    tick: u32,
    kind: &'static str,
    text: String,
}

const JSON_START: &str = r#"{"melodies":["#;

impl Notes {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let input = self.source.open(reporter)?;
        if let Some(path) = &self.output {
            let is_png = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
            if !is_png || self.source.input.is_file(Some(path)) {
                let code = if is_png { Code::UsageOverwrite } else { Code::UsageExtension };
                let error =
                    Error::new(code, "-o needs the name of a PNG file other than the input");
                return Err(error.with_help("give a name such as seen.png"));
            }
            let (picture, melodies) = self.source.picture(&input)?;
            let drawn = medium::overlay(&picture, &melodies)?;
            let out = Output::create_copy(Some(path), self.source.input.location())?;
            out.write_with(|out| out.write_all(&drawn))?;
            return listing::run(&self, Box::new(melodies.into_iter().map(Ok)), &input, reporter);
        }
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
            if !texts(melody).is_empty() {
                write!(out, r#","texts":"#)?;
                json::write(&mut *out, &Streamed(|| texts(melody).iter().map(Text::of)))?;
            }
            return write!(out, "}}");
        }
        if self.format == Format::List {
            return write_list(out, melody, number);
        }
        let rests = melody.symbols.iter().filter(|symbol| symbol.is_rest()).count();
        let notes = counted((melody.symbols.len() - rests) as u64, "note");
        let gap = if number == 1 { "" } else { "\n" };
        writeln!(out, "{gap}melody {number}: {notes}, {}", counted(rests as u64, "rest"))?;
        let signs = || melody.symbols.iter().map(|symbol| symbol.pitch.and_then(written_sign));
        let (has_signs, is_played) =
            (signs().any(|it| it.is_some()), touches(melody).any(|it| it.is_some()));
        let row = |sign: &str, [velocity, channel, program]: [String; 3], doubt: &str| {
            let sign = if has_signs { format!("{sign:12} ") } else { String::new() };
            let touch = if is_played {
                format!("{velocity:8} {channel:7} {program}")
            } else {
                String::new()
            };
            format!("{sign}{touch}{doubt}")
        };
        let heading = row("accidental", ["velocity", "channel", "program"].map(str::to_owned), "");
        let cells = signs().zip(touches(melody)).enumerate().map(|(index, (sign, touch))| {
            let numbers =
                touch.map(|it| [it.velocity, it.channel, it.program].map(|n| n.to_string()));
            row(
                sign.unwrap_or(""),
                numbers.unwrap_or_default(),
                doubt(melody, index).map_or("", |_| "doubtful"),
            )
        });
        listing::write_table(out, melody, (&heading, cells))?;
        texts(melody).iter().try_for_each(|MidiText { track, tick, kind, text }| {
            writeln!(out, "track {track}, tick {tick}, {kind}: {}", visible(text))
        })
    }

    fn write_end(&self, out: &mut Output, count: usize, is_complete: bool) -> io::Result<()> {
        let start = if count == 0 { JSON_START } else { "" };
        match self.format {
            Format::Json => writeln!(out, r#"{start}],"complete":{is_complete}}}"#),
            Format::Text | Format::List => Ok(()),
        }
    }
}

/// The notes, and then a comment for each doubt.
fn write_list(out: &mut Output, melody: &Melody, number: usize) -> io::Result<()> {
    if number > 1 {
        writeln!(out)?;
    }
    for (index, symbol) in melody.symbols.iter().enumerate() {
        let gap = if symbol.starts_line { "\n" } else { " " };
        write!(out, "{}{}", if index == 0 { "" } else { gap }, list::Written(*symbol))?;
    }
    writeln!(out)?;
    let mut guesses = melody.origin.guesses().iter();
    guesses.try_for_each(|guess| match guess.index {
        Some(index) => writeln!(out, "% item {}, {}: {}", index + 1, guess.place, guess.why),
        None => writeln!(out, "% {}: {}", guess.place, guess.why),
    })
}

impl Text {
    fn of(&MidiText { track, tick, kind, ref text }: &MidiText) -> Self {
        Self { track, tick, kind, text: String::from_utf8_lossy(text).into_owned() }
    }
}

fn texts(melody: &Melody) -> &[MidiText] {
    if let Origin::Played { texts, .. } = &melody.origin { texts } else { &[] }
}

/// How each symbol is played, if it is a MIDI note.
fn touches(melody: &Melody) -> impl Iterator<Item = Option<Touch>> {
    let all = if let Origin::Played { touches, .. } = &melody.origin { &touches[..] } else { &[] };
    let mut left = all.iter().copied();
    melody.symbols.iter().map(move |symbol| symbol.pitch.and_then(|_| left.next()))
}

fn doubt(melody: &Melody, index: usize) -> Option<&str> {
    melody.origin.guesses().iter().find(|guess| guess.index == Some(index)).map(|it| &*it.why)
}

fn written_sign(pitch: Pitch) -> Option<&'static str> {
    pitch.accidental.map(|sign| accidental_name(Some(sign)))
}

fn notes(melody: &Melody) -> impl Iterator<Item = Note> {
    let is_timed = melody.symbols.iter().any(|symbol| symbol.length != Length::NONE);
    let all = melody.symbols.iter().zip(starts(&melody.symbols)).zip(melody.origin.places());
    let all = all.zip(touches(melody)).enumerate();
    all.map(move |(index, (((symbol, start), place), touch))| Note {
        kind: if symbol.is_rest() { "rest" } else { "note" },
        pitch: symbol.pitch.map(|pitch| pitch.to_string()),
        name: symbol.pitch.map(Pitch::letter),
        accidental: symbol.pitch.and_then(written_sign),
        octave: symbol.pitch.and_then(|pitch| pitch.octave),
        midi: symbol.pitch.and_then(|pitch| pitch.octave.map(|_| pitch.number())),
        length: Sixteenths::of(symbol.length),
        start: is_timed.then_some(Sixteenths(start)),
        place: place.into(),
        touch: touch.map(|Touch { velocity, channel, program }| Played {
            velocity,
            channel,
            program,
        }),
        doubt: doubt(melody, index).map(str::to_owned),
    })
}
