//! Tells the notation of an input by its content, and reads it.

use std::io::{self, Cursor, Read};

use super::abc::{self, Shape};
use super::list::{self, Names, WordCounts};
use super::medium::Medium;
use super::pick::Pick;
use super::unreadable::{UNKNOWN, check_markup, check_media, has_at};
use super::{ascii, midi, second_readings};
use crate::report::{Code, size};
use crate::source::{Line, LineBuf, Lines, encoding};
use crate::staves::melody::Melody;
use crate::{Error, limits};

pub type Melodies<'r> = Box<dyn Iterator<Item = Result<Melody, Error>> + 'r>;

/// A notation that can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readable {
    Ascii,
    Abc(Shape),
    Midi,
    List(Names),
    Medium(Medium),
}

/// An input whose notation is known.
pub struct Recognised<R> {
    pub notation: Readable,
    /// Whether this ABC is also a typed list of other notes, as `B4 A4` is.
    pub may_be_list: bool,
    /// All of the input, from its start.
    pub input: Rewindable<R>,
}

/// The melodies of an input in any notation, and its errors, in order. What may be ABC is ABC.
pub fn read<'r>(reader: impl Read + 'r) -> Melodies<'r> {
    match recognise(reader, None) {
        Ok(found) => read_as(found.notation, found.input, Pick::default()),
        Err(error) => Box::new([Err(error)].into_iter()),
    }
}

/// The melodies of an input in this `notation`. They may be those of one part, which is picked.
pub fn read_as<'r>(notation: Readable, input: impl Read + 'r, pick: Pick) -> Melodies<'r> {
    let open = || -> Result<Melodies<'r>, Error> {
        Ok(match notation {
            Readable::Ascii => Box::new(ascii::read(input)),
            Readable::Abc(shape) => Box::new(abc::read(Lines::open(input)?, shape)),
            Readable::Midi => Box::new(midi::read(&midi::load(input)?, pick)?),
            Readable::Medium(medium) => {
                let melodies = medium.read(&medium.load(input)?)?;
                Box::new(
                    second_readings::apply(&melodies, pick.second_readings)?.into_iter().map(Ok),
                )
            }
            Readable::List(names) => Box::new(list::read(Lines::open(input)?, names)),
        })
    };
    open().unwrap_or_else(|error| Box::new([Err(error)].into_iter()))
}

/// Finds the notation, unless it is `given`. The shape of ABC is always found.
pub fn recognise<R: Read>(reader: R, given: Option<Readable>) -> Result<Recognised<R>, Error> {
    let mut input =
        Rewindable { reader, seen: Cursor::default(), ended: false, is_recording: true };
    let head = encoding::read_head(&mut input).map_err(Error::reading)?;
    input.seen.set_position(0);
    check_media(&head)?;
    let is_midi = starts_as_midi(&head);
    let (notation, may_be_list) = match Medium::of(&head).map(Readable::Medium).or(given) {
        Some(Readable::Abc(_)) => match recognise_text(&mut input) {
            Ok((numbered @ Readable::Abc(Shape::Numbered), _)) => (numbered, false),
            _ => (Readable::Abc(Shape::Bare), false),
        },
        Some(given) => (given, false),
        None if is_midi => (Readable::Midi, false),
        None => recognise_text(&mut input)?,
    };
    input.seen.set_position(0);
    input.is_recording = false;
    Ok(Recognised { notation, may_be_list, input })
}

/// The notation of a text, and whether it may be a list instead.
fn recognise_text(input: &mut impl Read) -> Result<(Readable, bool), Error> {
    let mut start = input.take(limits::PREAMBLE_BYTES);
    let mut words = WordCounts::default();
    let found = scan(Lines::open(&mut start)?, &mut words)?;
    match (found, words.only_list()) {
        (Found::Certain(notation), _) => Ok((notation, false)),
        (_, Some(names)) => Ok((Readable::List(names), false)),
        (Found::Notes, None) => Ok((Readable::Abc(Shape::Bare), words.is_both())),
        (Found::Marks, None) => Ok((Readable::Ascii, false)),
        (Found::Text(first), None) if start.limit() == 0 => Err(too_much_text(first.as_line())),
        (Found::Text(first), None) => Err(no_notation(first.as_line())),
    }
}

/// What the lines of a text show. All but the first may still be a typed list.
enum Found {
    Certain(Readable),
    /// ABC with no `X:`.
    Notes,
    /// A count or marks, but no line of a stave.
    Marks,
    /// Nothing but text, which starts with this line.
    Text(LineBuf),
}

/// Reads on until a line settles it: titles and free text may come first in ASCII and in ABC.
fn scan(mut lines: Lines<'_>, words: &mut WordCounts) -> Result<Found, Error> {
    let Some(first) = lines.next_filled()?.map(LineBuf::from) else {
        return Ok(Found::Certain(Readable::Ascii));
    };
    lines.put_back();
    if first.text.trim_ascii().iter().all(u8::is_ascii_digit) {
        // This is a count of staves, or the first of a column of MIDI numbers.
        let has_digit = |line: &Line<'_>| line.text.iter().any(u8::is_ascii_digit);
        while let Some(line) = lines.next_filled()?.filter(has_digit) {
            words.add(line);
        }
        return Ok(Found::Marks);
    }
    let (mut has_staff_line, mut has_notes) = (false, false);
    // The staff lines so far that stand as in a stave, and where the next would.
    let (mut run, mut next) = (0, 0);
    while let Some(line) = lines.next_filled()? {
        if line.text.trim_ascii().starts_with(b"<") {
            check_markup(line.text)?;
        }
        if abc::starts_tune(line) {
            return Ok(Found::Certain(Readable::Abc(Shape::Numbered)));
        }
        words.add(line);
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
        (true, _) => Found::Certain(Readable::Ascii),
        (false, true) => Found::Notes,
        (false, false) if ascii::is_text(first.as_line()) => Found::Text(first),
        (false, false) => Found::Marks,
    })
}

const ENCODE: &str = "to turn text into staves, use `unriddle staves encode`";

fn no_notation(first: Line<'_>) -> Error {
    Error::new(UNKNOWN, "the input is not ASCII staves, ABC, MIDI or a list of notes")
        .with_labels([first.label_all("no stave or tune starts here, or below")])
        .with_help(ENCODE)
}

fn too_much_text(first: Line<'_>) -> Error {
    let limit = size(limits::PREAMBLE_BYTES);
    Error::new(Code::LimitPreamble, format!("no stave or tune starts in the first {limit}"))
        .with_labels([first.label_all("the text starts here")])
        .with_help(format!("shorten the text before the first tune\n{ENCODE}"))
}

/// A stream whose start can be read twice.
pub struct Rewindable<R> {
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

/// Whether `file`, which reads without an error, has no title, comment, lyrics or ornament.
pub fn has_only_notes(file: &[u8]) -> bool {
    let Ok(found) = recognise(file, None) else { return false };
    let is_made_of = |text: &[u8], marks: &[u8]| {
        text.iter()
            .all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace() || marks.contains(byte))
    };
    let mut lines = file.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    lines.all(|line| match (found.notation, line) {
        (Readable::Ascii, _) => true,
        (Readable::Abc(_), [b'X' | b'L' | b'K', b':', value @ ..]) => {
            is_made_of(value, b"ABCDEFG#bm/")
        }
        // Such a line is free text.
        (Readable::Abc(_), [b'0'..=b'9', ..]) => false,
        (Readable::Abc(_), _) => is_made_of(line, b"ABCDEFGabcdefgz/,'^_=<>-|]"),
        (Readable::List(_), _) => {
            let is_comment = |word: &[u8]| word.starts_with(b"#");
            is_made_of(line, b"ABCDEFGabcdefgnr#:./,")
                && !line.split(u8::is_ascii_whitespace).any(is_comment)
        }
        (Readable::Midi | Readable::Medium(_), _) => false,
    })
}

/// Whether a file that starts with `head` is MIDI, plain or wrapped in RIFF.
fn starts_as_midi(head: &[u8]) -> bool {
    head.starts_with(b"MThd") || head.starts_with(b"RIFF") && has_at(head, 8, "RMID")
}
