//! The located glyphs as one JSON object, written in pieces so that melodies stream.

use std::io::{self, Write};

use serde::Serialize;

use super::explainer::Explainer;
use crate::cli::json;
use crate::cli::staves::listing::{Located, Sixteenths, Streamed};
use crate::staves::melody::Melody;

#[derive(Serialize)]
struct Explained<G> {
    /// `None` if a note spells nothing.
    message: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    guess: bool,
    glyphs: G,
}

#[derive(Serialize)]
struct Glyph {
    kind: &'static str,
    pitch: Option<String>,
    length: Option<Sixteenths>,
    letter: Option<char>,
    /// Only where there are several, and then `letter` is `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    letters: Option<Vec<char>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    beat: Option<u64>,
    #[serde(flatten)]
    place: Located,
}

impl Explainer {
    fn glyphs(&self, melody: &Melody) -> impl Iterator<Item = Glyph> {
        let symbols = melody.symbols.iter().zip(melody.origin.places());
        let meanings = self.characters(melody).zip(self.scheme.beats_of(&melody.symbols));
        symbols.zip(meanings).map(|((symbol, place), (characters, beat))| {
            let characters = characters.unwrap_or_default();
            let has_several = characters.chars().nth(1).is_some();
            Glyph {
                kind: if symbol.is_rest() { "rest" } else { "note" },
                pitch: symbol.pitch.map(|pitch| pitch.to_string()),
                length: symbol.pitch.and(Sixteenths::of(symbol.length)),
                letter: characters.chars().next().filter(|_| !has_several),
                letters: has_several.then(|| characters.chars().collect()),
                beat: beat.ok().flatten(),
                place: place.into(),
            }
        })
    }

    fn write_json_start(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, r#"{{"key":"#)?;
        json::write(&mut *out, &self.scheme.key().map(|key| key.to_string()))?;
        if let Some(name) = &self.name {
            write!(out, r#","scheme":"#)?;
            json::write(&mut *out, name)?;
        }
        write!(out, r#","staves":["#)
    }

    pub fn write_json(
        &self,
        out: &mut impl Write,
        melody: &Melody,
        number: usize,
    ) -> io::Result<()> {
        if number == 1 { self.write_json_start(out) } else { write!(out, ",") }?;
        let glyphs = Streamed(|| self.glyphs(melody));
        json::write(out, &Explained { message: self.message(melody), guess: self.is_guess, glyphs })
    }

    /// Closes the object after `count` melodies.
    pub fn write_json_end(
        &self,
        out: &mut impl Write,
        count: usize,
        is_complete: bool,
    ) -> io::Result<()> {
        if count == 0 {
            self.write_json_start(out)?;
        }
        writeln!(out, r#"],"complete":{is_complete}}}"#)
    }
}
