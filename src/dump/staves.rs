//! The AST of staves.

use crate::Error;
use crate::source::{Line, Span};
use crate::staves::melody::origin::Place;
use crate::staves::notation::abc::{syntax, values};
use crate::staves::notation::{list, recognise};

/// The glyphs of every stave, in any notation.
pub fn glyphs(input: &[u8]) -> Result<String, Error> {
    let mut text = String::new();
    for stave in recognise::read(input) {
        let stave = stave?;
        text += "stave\n";
        for (symbol, place) in stave.symbols.iter().zip(stave.origin.places()) {
            let symbol = match (symbol.pitch, symbol.length.name()) {
                (Some(pitch), Some(length)) => format!("{pitch} {length}"),
                (Some(pitch), None) => format!("{pitch} {}", symbol.length),
                (None, _) => "rest".to_owned(),
            };
            let place = match place {
                Place::Text { line, column, width } => {
                    format!("{line}:{}..{}", column - 1, column - 1 + width)
                }
                Place::Sensed(place) => place.to_string(),
                Place::Midi(midi_place) => {
                    format!("track {} tick {}", midi_place.track, midi_place.tick)
                }
            };
            text += &format!("  {symbol} @{place}\n");
        }
    }
    Ok(text)
}

/// The rules of `grammar/abc.abnf` whose parsers accept `text`.
pub fn abc_rules(text: &[u8]) -> Vec<&'static str> {
    let line = Line::only(text);
    let all = Span::new(0, text.len());
    let verdicts = [
        ("field-line", syntax::field_line(line).is_some()),
        ("music-line", syntax::elements(line).all(|element| element.is_ok())),
        ("unit", values::unit(line, all).is_some()),
        ("meter", values::meter(line, all).is_some()),
        ("key", values::key(line, all).is_ok()),
    ];
    verdicts.into_iter().filter_map(|(rule, accepts)| accepts.then_some(rule)).collect()
}

/// Whether the parser of `grammar/list.abnf` accepts `text`.
pub fn is_list_line(text: &[u8]) -> bool {
    list::syntax::items(Line::only(text)).all(|item| item.is_ok())
}

/// Whether the parser of `grammar/scheme.abnf` accepts `text`.
pub fn is_scheme_line(text: &[u8]) -> bool {
    crate::staves::scheme::syntax::statements(Line::only(text)).is_ok()
}

/// Reads a scheme file and spells with it. Returns the outcome of each step.
pub fn use_scheme(file: &[u8]) -> Vec<Result<(), Error>> {
    use crate::staves::scheme::Scheme;
    use crate::staves::scheme::encode::Speller;
    use crate::staves::scheme::worksheet::Answer;
    use crate::staves::{Language, Notation, Octave, Score};

    let scheme = match Scheme::read(file) {
        Ok(scheme) => scheme,
        Err(error) => return vec![Err(error)],
    };
    let own: String = scheme.characters().take(40).collect();
    let write = |text: &str| {
        let spelled = Speller::new(&scheme, Octave::Nearest).spell(Line::only(text.as_bytes()));
        let spelled = spelled.map_err(|unspelled| unspelled.error)?;
        let answer = Answer { text: text.to_owned(), characters: spelled.characters };
        let mut score = Score::default();
        score.push(spelled.symbols)?;
        let sheet = scheme.worksheet(text, score.messages(), &[answer]);
        sheet.write(&mut std::io::sink()).map_err(Error::writing)?;
        let mut abc = Vec::new();
        score.write(Notation::Abc, &mut abc)?;
        recognise::read(&abc[..]).try_for_each(|melody| {
            scheme.decode(&melody?).map(|message| drop(message.best(Language::ALL)))
        })
    };
    [&own, "A b", "12 345"].map(write).into()
}
