//! What each note of a melody spells.

use crate::cli::render::Format;
use crate::staves::Language;
use crate::staves::glyph::Glyph;
use crate::staves::melody::Melody;
use crate::staves::scheme::Scheme;

pub struct Explainer {
    pub scheme: Scheme,
    /// Whether a message is only the best of several readings.
    pub is_guess: bool,
    /// What `--scheme` was given.
    pub name: Option<String>,
    pub format: Format,
    /// Columns of text.
    pub width: usize,
}

impl Explainer {
    /// What each note or rest can spell: nothing, one character or several. `None` is a fault.
    pub fn characters(&self, melody: &Melody) -> impl Iterator<Item = Option<String>> {
        let scheme = &self.scheme;
        melody.symbols.iter().zip(scheme.cells(&melody.symbols)).map(move |(&symbol, cell)| {
            match cell.ok().filter(|_| !scheme.is_plain || Glyph::of(symbol).is_some())? {
                Some(cell) => Some(scheme.characters_in(cell).collect()),
                None => Some((if scheme.rest_is_space { " " } else { "" }).to_owned()),
            }
        })
    }

    /// The message, or the best of its readings.
    pub fn message(&self, melody: &Melody) -> Option<String> {
        Some(self.scheme.decode(melody).ok()?.best(Language::ALL))
    }

    /// For a melody whose pitches can be ranked in several ways, an explainer of the best one.
    pub fn placed(&self, melody: &Melody) -> Option<Self> {
        let message = self.scheme.ranks_pitches.then(|| self.scheme.decode(melody).ok())??;
        let scheme = message.best_placement(Language::ALL)?;
        Some(Self { scheme, is_guess: true, name: self.name.clone(), ..*self })
    }
}
