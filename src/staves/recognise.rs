//! Tells the notation of an input by its content.

use std::io::{self, Cursor, Read};

use bstr::ByteSlice;

use super::abc::{self, Shape};
use super::ast::Stave;
use super::{ascii, midi};
use crate::report::size;
use crate::source::{Line, LineBuf, Lines, encoding};
use crate::{Error, limits};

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
        _ => {
            let mut start = input.take(limits::PREAMBLE_BYTES);
            let found = recognise_text(Lines::open(&mut start)?)?;
            found.map_err(|first| match start.limit() {
                0 => too_much_text(first.as_line()),
                _ => no_notation(first.as_line()),
            })
        }
    }
}

/// Reads on until a line settles it: titles and free text may come first in either notation.
///
/// Where there is nothing but text, the inner error is its first line.
fn recognise_text(mut lines: Lines<'_>) -> Result<Result<Found, LineBuf>, Error> {
    let first = match lines.next_filled()? {
        Some(first) if !first.text.trim_ascii().iter().all(u8::is_ascii_digit) => {
            LineBuf::from(first)
        }
        _ => return Ok(Ok(Found::Ascii)),
    };
    lines.put_back();
    let (mut has_staff_line, mut has_notes) = (false, false);
    // The staff lines so far that stand as in a stave, and where the next would.
    let (mut run, mut next) = (0, 0);
    while let Some(line) = lines.next_filled()? {
        if line.text.trim_ascii().starts_with(b"<") {
            check_markup(line.text)?;
        }
        if abc::starts_tune(line) {
            return Ok(Ok(Found::Abc(Shape::Numbered)));
        }
        // A tie and a ruled comment have dashes too.
        let is_abc = abc::resembles_abc(line);
        has_notes |= is_abc;
        if is_abc || line.text.trim_ascii().starts_with(b"%") || ascii::is_text(line) {
            run = 0;
        } else if ascii::is_staff_line(line) {
            has_staff_line = true;
            (run, next) = (if line.number == next { run + 1 } else { 1 }, line.number + 2);
        }
        if run == 5 {
            break;
        }
    }
    Ok(match (has_staff_line, has_notes) {
        (false, true) => Ok(Found::Abc(Shape::Bare)),
        (false, false) if ascii::is_text(first.as_line()) => Err(first),
        _ => Ok(Found::Ascii),
    })
}

const ENCODE: &str = "to turn text into staves, use `unriddle staves encode`";

fn no_notation(first: Line<'_>) -> Error {
    Error::new("staves::unknown_notation", "the input is not ASCII staves, ABC or MIDI")
        .with_labels([first.label_all("no stave or tune starts here, or below")])
        .with_help(ENCODE)
}

fn too_much_text(first: Line<'_>) -> Error {
    let limit = size(limits::PREAMBLE_BYTES);
    Error::limit("limit::preamble", format!("no stave or tune starts in the first {limit}"))
        .with_labels([first.label_all("the text starts here")])
        .with_help(format!("shorten the text before the first tune\n{ENCODE}"))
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
