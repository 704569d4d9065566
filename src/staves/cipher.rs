//! The interpreter: from glyphs to letters.

use super::ast::{Glyph, Note, Stave, Symbol};
use crate::Error;

/// A row of seven note names, A to G, for each of the four lengths. Two notes are left over.
const ALPHABET: &[u8; 26] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub fn decipher(stave: &Stave) -> Result<String, Error> {
    let letters = stave.glyphs.iter().map(|glyph| match glyph.symbol {
        Symbol::Rest => Ok(' '),
        Symbol::Note(note) => letter(note).ok_or_else(|| no_letter(stave, glyph, note)),
    });
    letters.collect()
}

fn letter(note: Note) -> Option<char> {
    let index = note.pitch.name_index() + 7 * (note.length.sixteenths() - 1);
    ALPHABET.get(index).copied().map(char::from)
}

fn no_letter(stave: &Stave, glyph: &Glyph, Note { pitch, length }: Note) -> Error {
    let error =
        Error::new("staves::no_letter", format!("the {length} note on {pitch} spells nothing"))
            .with_help(
                "quarter notes on A to E spell V to Z; move this note, or give it a flag `\\`",
            );
    stave.point_at(glyph, "no letter has this note", error)
}
