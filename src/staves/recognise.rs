//! Tells the notation of an input by its content.

use std::io::{self, Cursor, Read};

use bstr::ByteSlice;

use super::abc::{self, Shape};
use super::ast::Stave;
use super::{ascii, midi};
use crate::Error;
use crate::source::{LineBuf, Lines, encoding};

/// How much text may stand before the first stave or tune.
const LOOKAHEAD_BYTES: u64 = 256 << 10;

type Staves<'r> = Box<dyn Iterator<Item = Result<Stave, Error>> + 'r>;

enum Found {
    Ascii,
    Abc(Shape),
    Midi,
}

/// The staves of an input in any notation, and its errors, in order.
pub fn read<'r>(reader: impl Read + 'r) -> Staves<'r> {
    let mut input =
        Rewindable { reader, seen: Cursor::default(), ended: false, is_recording: true };
    let found = recognise(&mut input);
    input.seen.set_position(0);
    input.is_recording = false;
    let staves = found.and_then(|found| -> Result<Staves<'r>, Error> {
        Ok(match found {
            Found::Ascii => Box::new(ascii::read(input)),
            Found::Abc(shape) => Box::new(abc::read(Lines::open(input)?, shape)),
            Found::Midi => Box::new(midi::read(input)?),
        })
    });
    staves.unwrap_or_else(|error| Box::new([Err(error)].into_iter()))
}

fn recognise(input: &mut Rewindable<impl Read>) -> Result<Found, Error> {
    let head = encoding::read_head(input).map_err(Error::reading)?;
    input.seen.set_position(0);
    match head.strip_prefix(b"RIFF").and_then(|rest| rest.get(4..8)) {
        Some(b"RMID") => Ok(Found::Midi),
        Some(b"WAVE") => Err(unreadable("a WAV recording", KEEP_THE_SOURCE)),
        _ if head.starts_with(b"MThd") => Ok(Found::Midi),
        _ => recognise_text(Lines::open(input.take(LOOKAHEAD_BYTES))?),
    }
}

/// Reads on until a line settles it: titles and free text may come first in either notation.
fn recognise_text(mut lines: Lines<'_>) -> Result<Found, Error> {
    let Some(first) = lines.next_filled()?.map(LineBuf::from) else { return Ok(Found::Ascii) };
    if first.text.trim_ascii().iter().all(u8::is_ascii_digit) {
        return Ok(Found::Ascii);
    }
    lines.put_back();
    let (mut staff_lines, mut has_notes) = (0, false);
    while let Some(line) = lines.next_filled()? {
        if line.text.trim_ascii().starts_with(b"<") {
            check_markup(line.text)?;
        }
        if abc::starts_tune(line) {
            return Ok(Found::Abc(Shape::Numbered));
        }
        // A tie and a ruled comment have dashes too.
        if abc::resembles_abc(line) {
            has_notes = true;
        } else if !line.text.trim_ascii().starts_with(b"%") && !ascii::is_text(line) {
            staff_lines += usize::from(ascii::is_staff_line(line));
        }
        if staff_lines == 5 {
            break;
        }
    }
    let first = first.as_line();
    match (staff_lines, has_notes) {
        (0, true) => Ok(Found::Abc(Shape::Bare)),
        (0, false) if ascii::is_text(first) => Err(Error::new(
            "staves::unknown_notation",
            "the input is not ASCII staves, ABC or MIDI",
        )
        .with_labels([first.label_all("no stave or tune starts here, or below")])
        .with_help("to turn text into staves, use `unriddle staves encode`")),
        _ => Ok(Found::Ascii),
    }
}

const KEEP_THE_SOURCE: &str =
    "use the ASCII, ABC or MIDI that it was made from, or type its notes as ABC: `A/2 E A/2 z`";

fn check_markup(text: &[u8]) -> Result<(), Error> {
    if text.contains_str("<svg") {
        Err(unreadable("an SVG picture", KEEP_THE_SOURCE))
    } else if text.contains_str("<score-partwise") {
        Err(unreadable("a MusicXML score", "export it as MIDI or ABC"))
    } else {
        Ok(())
    }
}

fn unreadable(what: &str, help: &str) -> Error {
    let message = format!("the input is {what}; only ASCII staves, ABC and MIDI can be read");
    Error::new("staves::unknown_notation", message).with_help(help).at_start()
}

/// A stream whose start can be read twice.
struct Rewindable<R> {
    reader: R,
    seen: Cursor<Vec<u8>>,
    /// A terminal gives the end of its input only once.
    ended: bool,
    is_recording: bool,
}

impl<R: Read> Read for Rewindable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let again = self.seen.read(buffer)?;
        if again > 0 || self.ended || buffer.is_empty() {
            return Ok(again);
        }
        let read = self.reader.read(buffer)?;
        self.ended = read == 0;
        if self.is_recording {
            io::Write::write_all(&mut self.seen, &buffer[..read])?;
        }
        Ok(read)
    }
}
