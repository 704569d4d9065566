//! The AST of staves.

use crate::Error;
use crate::source::Line;
use crate::staves::abc::syntax;
use crate::staves::ast::Symbol;
use crate::staves::origin::Place;
use crate::staves::recognise;

/// The glyphs of every stave, in any notation.
pub fn glyphs(input: &[u8]) -> Result<String, Error> {
    let mut text = String::new();
    for stave in recognise::read(input) {
        let stave = stave?;
        text += "stave\n";
        for (symbol, place) in stave.symbols.iter().zip(stave.places()) {
            let symbol = match symbol {
                Symbol::Note(note) => format!("{} {}", note.pitch, note.length),
                Symbol::Rest => "rest".to_owned(),
            };
            let place = match place {
                Place::Text { line, column, width } => {
                    format!("{line}:{}..{}", column - 1, column - 1 + width)
                }
                Place::Midi(moment) => format!("track {} tick {}", moment.track, moment.tick),
            };
            text += &format!("  {symbol} @{place}\n");
        }
    }
    Ok(text)
}

/// The rules of `grammar/abc.abnf` whose parsers accept `text`.
pub fn abc_rules(text: &[u8]) -> Vec<&'static str> {
    let line = Line::only(text);
    let verdicts = [
        ("field-line", syntax::field_line(line).is_some()),
        ("music-line", syntax::elements(line).all(|element| element.is_ok())),
        ("unit", syntax::unit(text).is_some()),
        ("meter", syntax::meter(text).is_some()),
    ];
    verdicts.into_iter().filter_map(|(rule, accepts)| accepts.then_some(rule)).collect()
}
