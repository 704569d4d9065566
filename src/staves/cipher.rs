//! The interpreter: from glyphs to letters.

use super::ast::{Stave, Symbol};
use super::key::Key;
use crate::Error;

const NO_LETTER: &str = "staves::no_letter";

/// What `symbol` spells, if anything. A rest is a space under every key.
pub fn letter(symbol: Symbol, key: &Key) -> Option<char> {
    match symbol {
        Symbol::Rest => Some(' '),
        Symbol::Note(note) => key.letter(note),
    }
}

/// The message of a stave, or an error that points at the first note that spells nothing.
pub fn decipher(stave: &Stave, key: &Key) -> Result<String, Error> {
    text(&stave.symbols, key, |index, fault| {
        stave.error_at(index, NO_LETTER, fault, "no letter has this note")
    })
}

/// [`decipher`] for message `number` of a score, which has no input to point at.
pub fn decipher_unplaced(symbols: &[Symbol], number: usize, key: &Key) -> Result<String, Error> {
    text(symbols, key, |index, fault| {
        Error::new(NO_LETTER, format!("message {number}, glyph {}: {fault}", index + 1))
    })
}

/// `locate` makes the error for the symbol at an index.
fn text(
    symbols: &[Symbol],
    key: &Key,
    locate: impl Fn(usize, &str) -> Error,
) -> Result<String, Error> {
    let letters = symbols.iter().enumerate().map(|(index, &symbol)| {
        letter(symbol, key).ok_or_else(|| {
            locate(index, &format!("the {symbol} spells nothing")).with_help(cure(key))
        })
    });
    letters.collect()
}

fn cure(key: &Key) -> &'static str {
    if *key == Key::default() {
        "quarter notes on A to E spell V to Z; move this note, or make it shorter\n\
         if the message has another key, give it with --key or find it with `staves crack`"
    } else {
        "the key has `_` for this note; check the note, and the key"
    }
}
