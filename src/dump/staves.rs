//! The AST of staves.

use crate::staves::ast::Symbol;
use crate::{Error, staves};

/// The glyphs of every ASCII stave.
pub fn glyphs(input: &[u8]) -> Result<String, Error> {
    let mut text = String::new();
    for stave in staves::ascii::read(input) {
        text += "stave\n";
        for glyph in stave?.glyphs {
            let symbol = match glyph.symbol {
                Symbol::Note(note) => format!("{} {}", note.pitch, note.length),
                Symbol::Rest => "rest".to_owned(),
            };
            text += &format!("  {symbol} @{}:{}\n", glyph.line, glyph.span);
        }
    }
    Ok(text)
}
