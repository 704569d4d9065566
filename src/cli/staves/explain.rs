//! `unriddle staves explain`

use std::io::{self, Write};

use clap::Args;
use serde::{Serialize, Serializer};

use super::AWAITED;
use super::key::KeyArg;
use crate::Error;
use crate::cli::Format;
use crate::cli::batch::report_all;
use crate::cli::input::InputArg;
use crate::cli::output::Output;
use crate::cli::reporter::Reporter;
use crate::staves::ast::{Length, Note, Stave, Symbol};
use crate::staves::key::Layout;
use crate::staves::origin::Place;
use crate::staves::{Key, ascii, cipher, recognise};

/// Columns for each glyph: enough for `1/16` and a gap.
const SPACING: usize = 5;

/// Columns for the names of the rows.
const GUTTER: usize = 7;

const USUAL_WIDTH: usize = 80;

/// Show each stave with the pitch, length and letter under every glyph, and the key's table
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle staves encode 'Meet me' | unriddle staves explain
  echo 'A/2 E A/2' | unriddle staves explain --format json")]
pub struct Explain {
    #[command(flatten)]
    input: InputArg,

    #[command(flatten)]
    key: KeyArg,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,
}

impl Explain {
    /// A stave with a note that spells nothing is still shown, since that is when it helps most.
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let key = self.key.parse(reporter)?;
        let input = self.input.open(AWAITED, reporter)?;
        let mut staves = recognise::read(&input);
        let (mut first_error, mut count) = (None, 0);
        let width = width();
        Output::standard().write_with(|out| {
            while first_error.is_none() {
                let stave = match staves.next() {
                    Some(Ok(stave)) => stave,
                    end => {
                        first_error = end.and_then(Result::err);
                        break;
                    }
                };
                count += 1;
                match self.format {
                    Format::Text => write_stave(out, &stave, count, &key, width)?,
                    Format::Json => write_json(out, &stave, count, &key)?,
                }
                first_error = cipher::decipher(&stave, &key).err();
            }
            match self.format {
                _ if count == 0 && first_error.is_some() => Ok(()),
                Format::Text => write_key(out, &key),
                Format::Json if count == 0 => {
                    start_json(out, &key).and_then(|()| writeln!(out, "]}}"))
                }
                Format::Json => writeln!(out, "]}}"),
            }
        })?;
        let later =
            staves.filter_map(|stave| stave.and_then(|stave| cipher::decipher(&stave, &key)).err());
        report_all(first_error.into_iter().chain(later), &input, reporter);
        Ok(())
    }
}

fn width() -> usize {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
    asked.filter(|&columns| columns > 0).or_else(measured).unwrap_or(USUAL_WIDTH)
}

fn fraction(length: Length) -> &'static str {
    ["1/16", "1/8", "3/16", "1/4"][length.sixteenths() - 1]
}

fn write_stave(
    out: &mut impl Write,
    stave: &Stave,
    number: usize,
    key: &Key,
    width: usize,
) -> io::Result<()> {
    let letter = |symbol: Symbol| cipher::letter(symbol, key).unwrap_or('?');
    let title: Vec<char> = format!("stave {number}: ")
        .chars()
        .chain(stave.symbols.iter().copied().map(letter))
        .collect();
    for part in title.chunks(width) {
        writeln!(out, "{}", String::from_iter(part).trim_end())?;
    }
    writeln!(out)?;
    for symbols in stave.symbols.chunks((width.saturating_sub(GUTTER + 1) / SPACING).max(1)) {
        for row in ascii::draw::rows(symbols, SPACING).skip_while(|row| row.trim().is_empty()) {
            writeln!(out, "{}", format!("{:GUTTER$}{row}", "").trim_end())?;
        }
        let mut caption = |name: &str, of_rest: &str, of_note: &dyn Fn(Note) -> String| {
            let cells =
                symbols.iter().map(|symbol| symbol.note().map_or(of_rest.to_owned(), of_note));
            let cells: String = cells.map(|cell| format!("{cell:SPACING$}")).collect();
            writeln!(out, "{}", format!("{name:GUTTER$} {cells}").trim_end())
        };
        caption("pitch", "rest", &|note| note.pitch.to_string())?;
        caption("length", "", &|note| fraction(note.length).to_owned())?;
        caption("letter", "", &|note| letter(Symbol::Note(note)).to_string())?;
        writeln!(out)?;
    }
    Ok(())
}

fn write_key(out: &mut impl Write, key: &Key) -> io::Result<()> {
    let layout = key.layout();
    let mut notes: Vec<Note> = Note::all().collect();
    notes.sort_by_key(|&note| layout.cell(note));
    notes.dedup_by_key(|note| layout.cell(*note));
    let row = |name: &str, notes: &[Note], cell: &dyn Fn(Note) -> String| {
        let cells: String = notes.iter().map(|&note| format!("{:3}", cell(note))).collect();
        format!("{name:GUTTER$} {cells}").trim_end().to_owned()
    };
    let heading = row("", &notes[..layout.columns()], &|note| match layout {
        Layout::Names => note.pitch.name().to_string(),
        Layout::Pitches => note.pitch.to_string(),
    });
    writeln!(out, "key {key}\n\n{heading}")?;
    notes.chunks(layout.columns()).try_for_each(|notes| {
        let letter = |note| key.letter(note).unwrap_or('_').to_string();
        writeln!(out, "{}", row(fraction(notes[0].length), notes, &letter))
    })
}

#[derive(Serialize)]
struct Explained<'a> {
    /// `None` if a note spells nothing.
    message: Option<String>,
    glyphs: Glyphs<'a>,
}

/// Serialised one by one, since a stave may have a million.
struct Glyphs<'a>(&'a Stave, &'a Key);

#[derive(Serialize)]
struct Glyph {
    kind: &'static str,
    pitch: Option<String>,
    /// In sixteenths.
    length: Option<usize>,
    letter: Option<char>,
    #[serde(flatten)]
    place: Located,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Located {
    Text { line: u64, column: usize, width: usize },
    Midi { track: usize, tick: u32 },
}

impl Serialize for Glyphs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(stave, key) = self;
        serializer.collect_seq(stave.symbols.iter().zip(stave.places()).map(|(&symbol, place)| {
            Glyph {
                kind: if symbol == Symbol::Rest { "rest" } else { "note" },
                pitch: symbol.note().map(|note| note.pitch.to_string()),
                length: symbol.note().map(|note| note.length.sixteenths()),
                letter: cipher::letter(symbol, key),
                place: match place {
                    Place::Text { line, column, width } => Located::Text { line, column, width },
                    Place::Midi(moment) => Located::Midi { track: moment.track, tick: moment.tick },
                },
            }
        }))
    }
}

/// The object is written in pieces, so that staves stream.
fn start_json(out: &mut impl Write, key: &Key) -> io::Result<()> {
    write!(out, r#"{{"key":{},"staves":["#, serde_json::Value::from(key.to_string()))
}

fn write_json(out: &mut impl Write, stave: &Stave, number: usize, key: &Key) -> io::Result<()> {
    if number == 1 { start_json(out, key) } else { write!(out, ",") }?;
    let explained =
        Explained { message: cipher::decipher(stave, key).ok(), glyphs: Glyphs(stave, key) };
    Ok(serde_json::to_writer(out, &explained)?)
}
