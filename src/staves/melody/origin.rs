//! Where the symbols of a melody were written, and how an error points at one.

use std::fmt;

use bstr::ByteSlice;

use super::sensed::{Guess, SensedPlace};
use crate::Error;
use crate::report::Code;
use crate::source::{Line, LineBuf, Span};

/// The input that a melody was read from, with one place for each of its symbols.
#[derive(Debug)]
pub enum Origin {
    /// Each span covers a glyph's columns, on the line of its head.
    Drawn { rows: Vec<LineBuf>, spans: Vec<(u64, Span)> },
    Typed {
        typed_lines: TypedLines,
        spans: Vec<Span>,
        /// In ABC, the sixteenths in a note that has no length of its own. A list has none.
        unit: Option<f64>,
    },
    /// Each symbol has the number of a note in its track, and a tick.
    Played {
        track: usize,
        notes: Vec<(u32, u32)>,
        /// One for each note.
        touches: Vec<Touch>,
        /// Those of the whole file, which its first melody holds.
        texts: Vec<MidiText>,
    },
    /// Seen in a picture, or heard in a recording.
    Sensed { places: Vec<SensedPlace>, guesses: Vec<Guess> },
}

/// How a MIDI note is played. The channel counts from 1, and the program from 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Touch {
    pub velocity: u8,
    pub channel: u8,
    pub program: u8,
}

/// A track's name, a lyric, or another event of a MIDI file that holds text.
#[derive(Clone, Debug)]
pub struct MidiText {
    pub track: usize,
    pub tick: u32,
    pub kind: &'static str,
    pub text: Box<[u8]>,
}

/// Where one symbol stands.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// The column counts characters, from 1.
    Text {
        line: u64,
        column: usize,
        width: usize,
    },
    Midi(MidiPlace),
    Sensed(SensedPlace),
}

/// A place in a MIDI file. Tracks and notes count from 1; a rest has the number of the last note.
#[derive(Clone, Copy, Debug)]
pub struct MidiPlace {
    pub track: usize,
    pub note: usize,
    pub tick: u32,
}

impl MidiPlace {
    /// An error that says this place in its message, since a MIDI file has no lines to show.
    pub fn error(self, code: Code, message: impl fmt::Display) -> Error {
        let Self { track, note, tick } = self;
        Error::new(code, format!("track {track}, note {note}, tick {tick}: {message}")).at_start()
    }
}

/// Consecutive lines in one buffer, so that a span alone places a symbol in them.
#[derive(Debug, Default)]
pub struct TypedLines {
    first_line: u64,
    last_line: u64,
    text: Vec<u8>,
}

impl TypedLines {
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Its size in bytes, once `line` is pushed.
    pub fn size_with(&self, line: Line<'_>) -> u64 {
        let breaks = if self.is_empty() { 0 } else { line.number - self.last_line };
        (self.text.len() + line.text.len()) as u64 + breaks
    }

    /// Appends `line`, with an empty one for each that was skipped. Returns its offset.
    pub fn push(&mut self, line: Line<'_>) -> usize {
        if self.is_empty() {
            (self.first_line, self.last_line) = (line.number, line.number);
        }
        self.text.extend((self.last_line..line.number).map(|_| b'\n'));
        self.last_line = line.number;
        self.text.extend_from_slice(line.text);
        self.text.len() - line.text.len()
    }

    /// Makes `error` show the line of each span, with its label.
    pub fn point_at(&self, error: Error, labels: &[(Span, &str)]) -> Error {
        error.with_labels(labels.iter().map(|&(span, label)| {
            let before = &self.text[..span.start()];
            let start = before.rfind_byte(b'\n').map_or(0, |newline| newline + 1);
            let text = self.text[start..].split_str("\n").next().unwrap_or_default();
            let number = self.first_line + before.find_iter("\n").count() as u64;
            Line { number, text }.label(Span::new(span.start() - start, span.end() - start), label)
        }))
    }

    /// The places of `spans`, which ascend, in one pass over the text.
    fn places(&self, spans: &[Span]) -> impl Iterator<Item = Place> {
        let (mut line, mut column, mut offset) = (self.first_line, 1, 0);
        spans.iter().map(move |span| {
            for character in self.text[offset..span.start()].chars() {
                (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            offset = span.start();
            Place::Text { line, column, width: span.len() }
        })
    }
}

impl Origin {
    /// The place of each symbol, in order.
    pub fn places(&self) -> Box<dyn Iterator<Item = Place> + '_> {
        match *self {
            Self::Drawn { ref spans, .. } => Box::new(spans.iter().map(|&(line, span)| {
                Place::Text { line, column: span.start() + 1, width: span.len() }
            })),
            Self::Sensed { ref places, .. } => Box::new(places.iter().copied().map(Place::Sensed)),
            Self::Typed { ref typed_lines, ref spans, .. } => Box::new(typed_lines.places(spans)),
            Self::Played { track, ref notes, .. } => {
                Box::new(notes.iter().map(move |&(note, tick)| {
                    Place::Midi(MidiPlace { track, note: note as usize, tick })
                }))
            }
        }
    }

    /// What is in doubt in a picture or a recording.
    pub fn guesses(&self) -> &[Guess] {
        if let Self::Sensed { guesses, .. } = self { guesses } else { &[] }
    }

    /// The symbol at `index` as it was typed, in the notations that are typed.
    pub fn typed(&self, index: usize) -> Option<&[u8]> {
        match self {
            Self::Typed { typed_lines, spans, .. } => Some(&typed_lines.text[spans[index].range()]),
            _ => None,
        }
    }

    /// An error that shows the input, with `label` on the symbol at `index`.
    pub fn error_at(&self, index: usize, code: Code, message: &str, label: &str) -> Error {
        let error = Error::new(code, message);
        match *self {
            Self::Played { track, ref notes, .. } => {
                let (note, tick) = notes[index];
                MidiPlace { track, note: note as usize, tick }.error(code, message)
            }
            Self::Typed { ref typed_lines, ref spans, .. } => {
                typed_lines.point_at(error, &[(spans[index], label)])
            }
            Self::Sensed { ref places, .. } => places[index].error(code, message),
            Self::Drawn { ref rows, ref spans } => {
                let (number, span) = spans[index];
                let rows = || rows.iter().map(LineBuf::as_line);
                let row = rows().find(|row| row.number == number);
                error.with_labels_among(rows(), row.map(|row| row.label(span, label)))
            }
        }
    }
}
