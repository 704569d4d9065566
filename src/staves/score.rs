//! Several messages held at once, and the notations that they can be written in.

use std::io::{Read, Write};

use super::ast::{Symbol, too_long};
use super::{Key, abc, ascii, cipher, midi, recognise, svg, wav};
use crate::report::grouped;
use crate::{Error, limits};

/// A way to write a [`Score`]. None of them carries the text or the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Staves drawn in text, after their count.
    Ascii,
    /// ABC notation, one tune a message.
    Abc,
    /// A Standard MIDI File.
    Midi,
    /// An engraved picture, which cannot be read back.
    Svg,
    /// Sound, which cannot be read back.
    Wav,
}

/// The notes and rests of some messages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    messages: Vec<Vec<Symbol>>,
    glyphs: usize,
}

impl Score {
    /// Reads ASCII staves, ABC or MIDI, and stops at the first error.
    pub fn read(reader: impl Read) -> Result<Self, Error> {
        let mut score = Self::default();
        recognise::read(reader).try_for_each(|stave| score.push(stave?.symbols))?;
        Ok(score)
    }

    /// Writes every message. If `notation` cannot hold so much, or so little, it writes nothing.
    pub fn write(&self, notation: Notation, mut out: impl Write) -> Result<(), Error> {
        let messages = &self.messages;
        let written = match notation {
            Notation::Abc | Notation::Midi if messages.is_empty() => {
                let error = Error::new("staves::no_notes", "there is no message to write");
                return Err(error.with_help("ABC and MIDI need at least one").at_start());
            }
            Notation::Ascii => {
                self.check_widths()?;
                ascii::draw::write(messages, &mut out)
            }
            Notation::Abc => abc::write(messages, &mut out),
            Notation::Midi => out.write_all(&midi::bytes(messages)?),
            Notation::Svg => svg::write(messages, &mut out),
            Notation::Wav => wav::Recording::new(messages)?.write(&mut out),
        };
        written.and_then(|()| out.flush()).map_err(Error::writing)
    }

    /// The messages under `key`. It is an error if the key leaves one of their notes unused.
    pub fn decipher(&self, key: &Key) -> Result<Vec<String>, Error> {
        let text = |(symbols, number): (&Vec<Symbol>, usize)| {
            cipher::decipher_unplaced(symbols, number, key)
        };
        self.messages.iter().zip(1..).map(text).collect()
    }

    pub(crate) fn messages(&self) -> &[Vec<Symbol>] {
        &self.messages
    }

    pub(crate) fn push(&mut self, mut symbols: Vec<Symbol>) -> Result<(), Error> {
        if symbols.len() > limits::TUNE_GLYPHS {
            return Err(too_long().at_start());
        }
        self.glyphs += symbols.len();
        let (limit, what) = if self.glyphs > limits::SCORE_GLYPHS {
            (limits::SCORE_GLYPHS, "notes and rests")
        } else if self.messages.len() == limits::SCORE_MESSAGES {
            (limits::SCORE_MESSAGES, "messages")
        } else {
            symbols.shrink_to_fit();
            self.messages.push(symbols);
            return Ok(());
        };
        let message = format!("the input has more than {} {what}", grouped(limit as u64));
        Err(Error::limit("limit::score", message)
            .with_help("split it into several files")
            .at_start())
    }

    /// What is written must be readable again.
    fn check_widths(&self) -> Result<(), Error> {
        let is_too_wide =
            |symbols: &Vec<Symbol>| ascii::draw::width(symbols) > limits::STAVE_COLUMNS;
        let Some(index) = self.messages.iter().position(is_too_wide) else { return Ok(()) };
        let limit = grouped(limits::STAVE_COLUMNS as u64);
        let message = format!("stave {} would be wider than {limit} columns", index + 1);
        Err(Error::limit("limit::stave", message)
            .with_help("split the message over several staves")
            .at_start())
    }
}
