//! The interpreter: from glyphs to letters.

use super::ast::{Stave, Symbol};
use super::key::Key;
use crate::Error;

/// What `symbol` spells, if anything. A rest is a space under every key.
pub fn letter(symbol: Symbol, key: &Key) -> Option<char> {
    match symbol {
        Symbol::Rest => Some(' '),
        Symbol::Note(note) => key.letter(note),
    }
}

pub fn decipher(stave: &Stave, key: &Key) -> Result<String, Error> {
    let letters = stave.symbols.iter().enumerate().map(|(index, &symbol)| match symbol {
        Symbol::Rest => Ok(' '),
        Symbol::Note(note) => key.letter(note).ok_or_else(|| {
            let message = format!("the {} note on {} spells nothing", note.length, note.pitch);
            let error = stave.error_at(index, "staves::no_letter", &message, "no letter has this note");
            error.with_help(match *key == Key::default() {
                true => {
                    "quarter notes on A to E spell V to Z; move this note, or make it shorter\n\
                     if the message has another key, give it with --key or find it with `staves crack`"
                }
                false => "the key has `_` for this note; check the note, and the key",
            })
        }),
    });
    letters.collect()
}
