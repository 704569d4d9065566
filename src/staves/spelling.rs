//! From letters to glyphs.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use unicode_normalization::char::{compose, is_combining_mark};

use super::ast::{Note, Pitch, Symbol, too_long};
use super::key::{Key, capital};
use crate::report::Class;
use crate::source::{Character, Line, Span};
use crate::{Error, limits};

const NO_BREAK_SPACE: char = '\u{A0}';

/// Which note to write for a letter that has several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Octave {
    /// The lowest.
    Low,
    /// The highest.
    High,
    /// The nearest to the note before, for a smoother tune.
    #[default]
    Nearest,
}

/// Spells messages with one key.
pub struct Speller {
    /// The notes of each character.
    notes: BTreeMap<char, Vec<Note>>,
    octave: Octave,
    /// A warning about the first letter that lost its accent.
    folded: Option<Error>,
}

impl Speller {
    pub fn new(key: &Key, octave: Octave) -> Self {
        let mut notes = BTreeMap::<char, Vec<Note>>::new();
        for note in Note::all() {
            if let Some(letter) = key.letter(note) {
                notes.entry(letter).or_default().push(note);
            }
        }
        Self { notes, octave, folded: None }
    }

    pub fn spell(&mut self, line: Line<'_>) -> Result<Vec<Symbol>, Error> {
        let mut symbols = Vec::new();
        let mut previous = Pitch::MIDDLE;
        for (span, character, lost_mark) in characters(line) {
            if matches!(character, ' ' | NO_BREAK_SPACE) && !lost_mark {
                symbols.push(Symbol::Rest);
            } else {
                for letter in self.letters(line, span, character, lost_mark)?.chars() {
                    let note =
                        self.note(letter, previous).ok_or_else(|| self.unspellable(line, span))?;
                    previous = note.pitch;
                    symbols.push(Symbol::Note(note));
                }
            }
            if symbols.len() > limits::TUNE_GLYPHS {
                return Err(too_long().with_labels([line.label(span, "the limit is here")]));
            }
        }
        Ok(symbols)
    }

    pub fn into_warning(self) -> Option<Error> {
        self.folded
    }

    /// The letters that stand for `character`: its capital, or else that without its accent.
    fn letters(
        &mut self,
        line: Line<'_>,
        span: Span,
        character: char,
        lost_mark: bool,
    ) -> Result<String, Error> {
        let is_spelled = self.notes.contains_key(&capital(character));
        let letters = match without_accent(character) {
            _ if is_spelled => capital(character).to_string(),
            Some(plain) => plain.to_ascii_uppercase(),
            None => return Err(self.unspellable(line, span)),
        };
        if (lost_mark || !is_spelled) && self.folded.is_none() {
            let warning = Error::new(
                "staves::accent",
                "accented or joined letters are written as plain ones",
            )
            .with_class(Class::Warning)
            .with_labels([line.label(span, format!("the first becomes {letters}"))])
            .with_help("the key has no note for them; a key of 36 characters has room for some");
            self.folded = Some(warning);
        }
        Ok(letters)
    }

    fn note(&self, letter: char, previous: Pitch) -> Option<Note> {
        let distance = |note: &Note| match self.octave {
            Octave::Low => note.pitch.step(),
            Octave::High => Pitch::COUNT - note.pitch.step(),
            Octave::Nearest => note.pitch.step().abs_diff(previous.step()),
        };
        self.notes.get(&letter)?.iter().copied().min_by_key(distance)
    }

    fn unspellable(&self, line: Line<'_>, span: Span) -> Error {
        let found = Character::at(line, span.start());
        let spelled: String = self.notes.keys().collect();
        let is_lookalike = found.value.and_then(Character::lookalike_of).is_some_and(|c| c != ' ');
        let cure = found.cure().filter(|_| !is_lookalike).unwrap_or_else(|| match found.value {
            Some('\t') => "write a space instead".to_owned(),
            Some('0'..='9') => {
                "write the number in words, or give a --key that has digits".to_owned()
            }
            _ => "leave it out, or give a --key that has it".to_owned(),
        });
        Error::new("staves::unspellable", format!("the key cannot spell the {found}"))
            .with_labels([line.label(span, "no note spells this")])
            .with_help(format!("{cure}\nthis key spells spaces and {spelled}"))
    }
}

/// Each character with its combining marks joined to it, and whether one of them would not join.
fn characters(line: Line<'_>) -> impl Iterator<Item = (Span, char, bool)> {
    let mut rest = line.text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, mut end, mut character) = rest.next()?;
        let mut lost_mark = false;
        while let Some((_, after, mark)) = rest.next_if(|&(.., c)| is_combining_mark(c)) {
            let joined = compose(character, mark);
            lost_mark |= joined.is_none();
            (character, end) = (joined.unwrap_or(character), after);
        }
        Some((Span::new(start, end), character, lost_mark))
    })
}

/// Only Latin letters fold. To transliterate another script would be to guess.
fn without_accent(character: char) -> Option<&'static str> {
    let is_latin =
        matches!(character, 'À'..='ɏ' | 'Ḁ'..='ỿ' | 'ﬀ'..='ﬆ') && character.is_alphabetic();
    deunicode::deunicode_char(character).filter(|plain| is_latin && !plain.is_empty())
}
