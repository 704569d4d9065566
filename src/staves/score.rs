//! Several messages held at once.

use std::io::{Read, Write};

use super::Key;
use super::glyph::{Glyph, StavePitch};
use super::melody::{Symbol, too_long};
use super::notation::{Notation, abc, ascii, medium, midi, recognise, svg, wav};
use super::scheme::warnings::check_certain;
use super::scheme::{Scheme, check_glyphs};
use crate::report::{Code, grouped};
use crate::{Error, limits};

const ONLY_GLYPHS: &str =
    "ASCII staves hold the white keys from E4 to F5, in 1, 2, 3 or 4 sixteenths";

/// The notes and rests of some messages.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    messages: Vec<Vec<Symbol>>,
    glyphs: usize,
    /// Whether it is in another scheme than the default one, or in none.
    is_ordinary_notation: bool,
}

impl Score {
    /// Reads ASCII staves, ABC, MIDI or a typed list of notes.
    ///
    /// # Errors
    ///
    /// It stops at the first fault in the input, or the first note that no [`Key`] has a cell for.
    ///
    /// # Example
    ///
    /// ```
    /// use unriddle::staves::Score;
    ///
    /// assert_eq!(Score::read(&b"A4:16 E4:8"[..])?, Score::read(&b"A/2 E"[..])?);
    /// # Ok::<(), unriddle::Error>(())
    /// ```
    pub fn read(reader: impl Read) -> Result<Self, Error> {
        let mut score = Self::default();
        for melody in recognise::read(reader) {
            let melody = melody?;
            check_certain(&melody)?;
            check_glyphs(&melody)?;
            score.push(melody.symbols)?;
        }
        Ok(score.into_glyphs())
    }

    /// Writes every message.
    ///
    /// # Errors
    ///
    /// It fails if `out` does. It also fails, before it writes anything, if the score is too large for
    /// `notation`, or has no message and `notation` is ABC or MIDI.
    ///
    /// # Example
    ///
    /// ```
    /// use unriddle::staves::{Notation, Score};
    ///
    /// let mut midi = Vec::new();
    /// Score::read(&b"A/2 E A/2"[..])?.write(Notation::Midi, &mut midi)?;
    /// assert!(midi.starts_with(b"MThd"));
    /// # Ok::<(), unriddle::Error>(())
    /// ```
    pub fn write(&self, notation: Notation, mut out: impl Write) -> Result<(), Error> {
        let messages = &self.messages;
        let written = match notation {
            Notation::Abc | Notation::Midi if messages.is_empty() => {
                let error = Error::new(Code::StavesNoNotes, "there is no message to write");
                return Err(error.with_help("ABC and MIDI need at least one").at_start());
            }
            Notation::Ascii => {
                self.check_drawable()?;
                self.check_widths()?;
                ascii::draw::write(messages, &mut out)
            }
            Notation::Abc => abc::write(messages, &mut out),
            Notation::Midi => {
                self.check_playable()?;
                out.write_all(&midi::bytes(messages)?)
            }
            Notation::Svg => svg::write(messages, !self.is_ordinary_notation, &mut out),
            Notation::Png => {
                self.check_paintable()?;
                // Only ordinary heads tell a quarter from a half when the picture is read.
                let mut drawing = Vec::new();
                svg::write(messages, false, &mut drawing).map_err(Error::writing)?;
                out.write_all(&medium::rasterise(&drawing)?)
            }
            Notation::Wav => {
                self.check_playable()?;
                wav::Recording::new(messages)?.write(&mut out)
            }
        };
        written.and_then(|()| out.flush()).map_err(Error::writing)
    }

    /// The messages under `key`.
    ///
    /// # Errors
    ///
    /// It fails if the key has `_` for one of their notes.
    ///
    /// # Example
    ///
    /// ```
    /// use unriddle::staves::{Key, Score};
    ///
    /// assert_eq!(Score::read(&b"A/2 E A/2"[..])?.decipher(&Key::default())?, ["ALA"]);
    /// # Ok::<(), unriddle::Error>(())
    /// ```
    pub fn decipher(&self, key: &Key) -> Result<Vec<String>, Error> {
        let scheme = Scheme::from(key);
        let text = |(symbols, number): (&Vec<Symbol>, usize)| {
            scheme.text(symbols).map_err(|failure| scheme.unplaced_error(symbols, number, failure))
        };
        self.messages.iter().zip(1..).map(text).collect()
    }

    /// Keeps only what an ASCII stave shows, so rests lose their lengths. Every symbol must have a
    /// glyph.
    pub(crate) fn into_glyphs(mut self) -> Self {
        for symbol in self.messages.iter_mut().flatten() {
            *symbol = Glyph::of(*symbol).map_or(*symbol, Glyph::symbol);
        }
        self
    }

    /// Has it engraved with filled heads, as music usually is.
    pub(crate) fn into_ordinary_notation(self) -> Self {
        Self { is_ordinary_notation: true, ..self }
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
        Err(Error::new(Code::LimitScore, message)
            .with_help("split it into several files")
            .at_start())
    }

    /// The first symbol that `is_unfit`, and its place in words.
    fn find(&self, is_unfit: impl Fn(Symbol) -> bool) -> Option<(Symbol, String)> {
        self.messages.iter().zip(1..).find_map(|(symbols, message)| {
            let index = symbols.iter().position(|&symbol| is_unfit(symbol))?;
            Some((symbols[index], format!("message {message}, glyph {}", index + 1)))
        })
    }

    fn check_drawable(&self) -> Result<(), Error> {
        let undrawn = self.find(|symbol| Glyph::of(symbol).is_none());
        let Some((Symbol { pitch: Some(pitch), length, .. }, place)) = undrawn else {
            return Ok(());
        };
        let (code, what) = match StavePitch::of(pitch) {
            None => (Code::StavesPitch, pitch.to_string()),
            Some(_) => (
                Code::StavesLength,
                format!("a note that lasts {} sixteenths", length.sixteenths()),
            ),
        };
        Err(Error::new(code, format!("{place}: an ASCII stave cannot draw {what}"))
            .with_help(ONLY_GLYPHS)
            .at_start())
    }

    fn check_playable(&self) -> Result<(), Error> {
        let is_unfit =
            |symbol: Symbol| symbol.pitch.is_some_and(|pitch| !(0..=127).contains(&pitch.number()));
        let Some((_, place)) = self.find(is_unfit) else { return Ok(()) };
        Err(Error::new(
            Code::StavesPitch,
            format!("{place}: this note is too high or too low to play"),
        )
        .with_help("MIDI and WAV hold the notes from C-1 to G9; write ABC or SVG instead")
        .at_start())
    }

    /// Refuses early what could never fit within the pixels of a picture.
    fn check_paintable(&self) -> Result<(), Error> {
        if self.glyphs + self.messages.len() <= limits::PICTURE_STAVE_SPACES as usize {
            return Ok(());
        }
        Err(Error::new(Code::LimitPicture, "there are too many notes for one PNG picture")
            .with_help("write SVG, or split the input")
            .at_start())
    }

    /// What is written must be readable again.
    fn check_widths(&self) -> Result<(), Error> {
        let is_too_wide =
            |symbols: &Vec<Symbol>| ascii::draw::width(symbols) > limits::STAVE_COLUMNS;
        let Some(index) = self.messages.iter().position(is_too_wide) else { return Ok(()) };
        let limit = grouped(limits::STAVE_COLUMNS as u64);
        let message = format!("stave {} would be wider than {limit} columns", index + 1);
        Err(Error::new(Code::LimitStave, message)
            .with_help("split the message over several staves")
            .at_start())
    }
}
