//! From characters to notes.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use unicode_normalization::char::{compose, is_combining_mark};

use super::{Conditions, Digits, Group, Meaning, Scheme};
use crate::report::Code;
use crate::source::{Character, Line, Span};
use crate::staves::glyph::StavePitch;
use crate::staves::key::capital;
use crate::staves::melody::{Length, Pitch, Symbol, too_long};
use crate::{Error, limits};

const UNSPELLABLE: Code = Code::StavesUnspellable;

const NO_BREAK_SPACE: char = '\u{A0}';

/// B4, as [`Pitch::steps`] counts.
const MIDDLE_LINE: i32 = StavePitch::BOTTOM_LINE + 4;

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

/// Spells messages in one scheme.
pub struct Speller<'a> {
    scheme: &'a Scheme,
    /// The notes of each character in the table, and the beat that each must start on.
    notes: BTreeMap<char, Vec<(Symbol, Option<u64>)>>,
    octave: Octave,
    /// Whether punctuation that the scheme lacks is left out, and not refused.
    pub drops_punctuation: bool,
    /// About the first character that was changed in each way.
    warnings: Vec<Error>,
}

/// Why a line cannot be spelled.
pub struct Unspelled {
    pub error: Error,
    /// Whether the cause is a mark of punctuation, which could be dropped.
    pub is_punctuation: bool,
}

impl From<Error> for Unspelled {
    fn from(error: Error) -> Self {
        Self { error, is_punctuation: false }
    }
}

/// One message.
pub struct Spelled {
    pub symbols: Vec<Symbol>,
    /// The character of the table that each note stands for.
    pub characters: Vec<char>,
    /// Where the last note stands, as [`Pitch::steps`] counts.
    previous: i32,
    /// The beat on which the next symbol starts, from 0.
    beat: u64,
}

impl Scheme {
    /// The notes that are written for `column` in a row with these conditions. Where the octave is
    /// free, they are those that stand on the stave.
    pub(crate) fn notes_for(
        &self,
        column: usize,
        when: Conditions,
    ) -> impl Iterator<Item = Symbol> {
        let note = self.notes[column];
        let pitch = match when.accidental {
            Some(accidental) if self.ignores_accidentals => {
                Some(Pitch { accidental, alteration: accidental.unwrap_or(0), ..note })
            }
            Some(accidental) => {
                (accidental.unwrap_or(0) == note.alteration).then_some(Pitch { accidental, ..note })
            }
            None => Some(note),
        };
        let fixed = note.octave.or(when.octave);
        let is_on_stave = |pitch: &Pitch| {
            (0..StavePitch::COUNT as i32).contains(&(pitch.steps() - StavePitch::BOTTOM_LINE))
        };
        let octaves = fixed.map_or(4..=5, |octave| octave..=octave);
        let pitches =
            octaves.filter_map(move |octave| Some(Pitch { octave: Some(octave), ..pitch? }));
        pitches
            .filter(move |pitch| fixed.is_some() || is_on_stave(pitch))
            .filter(move |pitch| when.octave.is_none_or(|octave| pitch.octave == Some(octave)))
            .map(move |pitch| Symbol::note(pitch, when.length.unwrap_or(Length::QUARTER)))
    }
}

impl<'a> Speller<'a> {
    pub fn new(scheme: &'a Scheme, octave: Octave) -> Self {
        let mut notes = BTreeMap::<char, Vec<_>>::new();
        for row in &scheme.rows {
            for (column, cell) in row.cells.iter().enumerate() {
                for note in scheme.notes_for(column, row.when) {
                    cell.iter()
                        .for_each(|&c| notes.entry(c).or_default().push((note, row.when.beat)));
                }
            }
        }
        for notes in notes.values_mut() {
            notes.sort_by_key(|(note, _)| (note.length, note.pitch.map(Pitch::steps)));
        }
        Self { scheme, notes, octave, drops_punctuation: false, warnings: Vec::new() }
    }

    pub fn spell(&mut self, line: Line<'_>) -> Result<Spelled, Unspelled> {
        let beat = self.scheme.first_beat - 1;
        let mut spelled =
            Spelled { symbols: Vec::new(), characters: Vec::new(), previous: MIDDLE_LINE, beat };
        let mut rest = characters(line).peekable();
        while let Some((mut span, character, lost_mark)) = rest.next() {
            let character = if character == NO_BREAK_SPACE { ' ' } else { character };
            let is_spelled = match self.scheme.digits {
                Some(digits @ Digits { meaning: Meaning::Number, group: Group::Rest, .. })
                    if character.is_ascii_digit() =>
                {
                    while let Some((next, ..)) = rest.next_if(|next| next.1.is_ascii_digit()) {
                        span = span.through(next);
                    }
                    if let [b'0', _, ..] = line.slice(span) {
                        return Err(leading_zero(line, span).into());
                    }
                    let value = line.slice(span).to_str().ok().and_then(|text| text.parse().ok());
                    value.and_then(|value| self.add_group(&mut spelled, digits, value)).is_some()
                }
                _ => self.add_text(&mut spelled, line, span, character, lost_mark),
            };
            if !is_spelled {
                let error = self.unspellable(line, span);
                return Err(Unspelled { error, is_punctuation: is_punctuation(character) });
            }
            if spelled.symbols.len() > limits::TUNE_GLYPHS {
                return Err(too_long().with_labels([line.label(span, "the limit is here")]).into());
            }
        }
        // Rows with both a length and a beat can ask for a rhythm that leaves the beat.
        if self.scheme.beats().is_some() && self.scheme.text(&spelled.symbols).is_err() {
            let message = "the notes of this text cannot all start on their beats";
            let error = Error::new(UNSPELLABLE, message).with_labels([line.label_all("this text")]);
            return Err(error.with_help("make each row's length a multiple of the unit").into());
        }
        let is_morse = self.scheme.digits.is_some_and(|digits| digits.meaning == Meaning::Morse);
        let has_no_space = |text: String| !text.contains(' ');
        if is_morse
            && line.text.trim_ascii().contains(&b' ')
            && self.scheme.text(&spelled.symbols).is_ok_and(has_no_space)
        {
            let message = "in Morse, words of one letter each sound like one word";
            let error = Error::new(UNSPELLABLE, message).with_labels([line.label_all("this text")]);
            return Err(error.with_help("leave out the spaces").into());
        }
        Ok(spelled)
    }

    pub fn into_warnings(self) -> Vec<Error> {
        self.warnings
    }

    /// Spells `character`, or else what it is without its accent. Returns whether that worked.
    fn add_text(
        &mut self,
        spelled: &mut Spelled,
        line: Line<'_>,
        span: Span,
        character: char,
        lost_mark: bool,
    ) -> bool {
        if character == ' ' && lost_mark {
            return false;
        }
        let plain = if self.add_character(spelled, character).is_some() {
            lost_mark.then(|| capital(character).to_string())
        } else if let Some(plain) = without_accent(character) {
            if plain.chars().any(|letter| self.add_character(spelled, letter).is_none()) {
                return false;
            }
            Some(plain.to_ascii_uppercase())
        } else if character == ' ' {
            self.warn(Code::StavesSpaces, || {
                let warning = Error::new(
                    Code::StavesSpaces,
                    "the scheme has no spaces, so they are left out",
                );
                warning
                    .with_labels([line.label(span, "the first")])
                    .with_help("the words will run together")
            });
            None
        } else {
            return self.drops_punctuation && is_punctuation(character);
        };
        if let Some(plain) = plain {
            let help = match self.scheme.is_plain {
                true => "the key has no note for them; a key of 36 characters has room for some",
                false => "the scheme has no note for them",
            };
            self.warn(Code::StavesAccent, || {
                Error::new(
                    Code::StavesAccent,
                    "accented or joined letters are written as plain ones",
                )
                .with_labels([line.label(span, format!("the first becomes {plain}"))])
                .with_help(help)
            });
        }
        true
    }

    fn warn(&mut self, code: Code, warning: impl FnOnce() -> Error) {
        if self.warnings.iter().all(|warning| warning.kind() != code) {
            self.warnings.push(warning());
        }
    }

    fn add_character(&self, spelled: &mut Spelled, character: char) -> Option<()> {
        let is_added = match self.scheme.digits {
            Some(digits) => {
                digits.value_of(character).and_then(|value| self.add_group(spelled, digits, value))
            }
            None => self.add_cell(spelled, character),
        };
        is_added.or_else(|| match self.scheme.digits {
            _ if character != ' ' => None,
            // A second rest ends a word, however many spaces do.
            Some(Digits { meaning: Meaning::Morse, .. }) => {
                if spelled.symbols.last().is_some_and(|last| !last.is_rest()) {
                    self.add_rest(spelled);
                }
                Some(())
            }
            // Numbers are read with a space between two.
            Some(Digits { group: Group::Rest, meaning, .. }) => {
                (meaning == Meaning::Number).then_some(())
            }
            _ => self.scheme.rest_is_space.then(|| self.add_rest(spelled)),
        })
    }

    fn add_group(&self, spelled: &mut Spelled, digits: Digits, value: u128) -> Option<()> {
        let group = digits.group_of(value)?;
        group.iter().try_for_each(|&digit| self.in_table(digit).map(drop))?;
        if digits.group == Group::Rest && !spelled.symbols.is_empty() {
            self.add_rest(spelled);
        }
        group.into_iter().try_for_each(|digit| self.add_cell(spelled, digit))
    }

    fn add_rest(&self, spelled: &mut Spelled) {
        let length = match self.scheme.beats() {
            Some(_) => self.scheme.unit,
            None if self.scheme.is_plain => Length::SIXTEENTH,
            None => Length::QUARTER,
        };
        spelled.beat += 1;
        spelled.symbols.push(Symbol::rest(length));
    }

    /// `character` or, if the table lacks it, its other case.
    fn in_table(&self, character: char) -> Option<char> {
        let cases =
            [character, capital(character)].into_iter().chain(character.to_lowercase().take(1));
        cases.into_iter().find(|case| self.notes.contains_key(case))
    }

    fn add_cell(&self, spelled: &mut Spelled, character: char) -> Option<()> {
        let steps = |note: &Symbol| note.pitch.map_or(0, Pitch::steps);
        let distance = |(note, _): &&(Symbol, _)| match self.octave {
            // A table has a second note for a space only to read the codes of line breaks.
            _ if character == ' ' => -steps(note),
            Octave::Low => steps(note),
            Octave::High => -steps(note),
            Octave::Nearest => (steps(note) - spelled.previous).abs(),
        };
        let character = self.in_table(character)?;
        let &(mut note, beat) = self.notes[&character].iter().min_by_key(distance)?;
        if let Some(beats) = self.scheme.beats() {
            self.wait_for(spelled, beat, beats);
            if !self.scheme.counts_lengths() {
                note.length = self.scheme.unit;
            }
            spelled.beat += u64::from(note.length.0 / self.scheme.unit.0);
        }
        spelled.previous = steps(&note);
        spelled.symbols.push(note);
        spelled.characters.push(character);
        Some(())
    }

    /// Lengthens the last symbol until `beat` comes round, or else adds a rest.
    fn wait_for(&self, spelled: &mut Spelled, beat: Option<u64>, beats: u64) {
        let wait = beat.map_or(0, |beat| (beat - 1 + beats - spelled.beat % beats) % beats);
        let time = self.scheme.unit.0.saturating_mul(wait as u32);
        spelled.beat += wait;
        match spelled.symbols.last_mut().filter(|_| !self.scheme.counts_lengths()) {
            Some(last) => last.length.0 = last.length.0.saturating_add(time),
            None => spelled.symbols.extend((wait > 0).then_some(Symbol::rest(Length(time)))),
        }
    }

    fn unspellable(&self, line: Line<'_>, span: Span) -> Error {
        let found = Character::at(line, span.start());
        let noun = if self.scheme.is_plain { "key" } else { "scheme" };
        let spelled = match self.scheme.digits.map(|digits| digits.meaning) {
            Some(Meaning::Number) => "whole numbers of up to 38 digits".to_owned(),
            Some(Meaning::Code) => {
                "the characters of ASCII whose codes it has the digits for".to_owned()
            }
            Some(Meaning::Letter | Meaning::Bacon) => "spaces and A to Z".to_owned(),
            Some(Meaning::OldBacon) => "spaces and A to Z, with I for J and U for V".to_owned(),
            Some(Meaning::Morse) => "spaces, A to Z, digits and the usual punctuation".to_owned(),
            None if self.scheme.rest_is_space => {
                format!("spaces and {}", String::from_iter(self.notes.keys()))
            }
            None => self.notes.keys().collect(),
        };
        let is_lookalike = found.value.and_then(Character::lookalike_of).is_some_and(|c| c != ' ');
        let advice = found.cure().filter(|_| !is_lookalike).unwrap_or_else(|| match found.value {
            Some('\t') => "write a space instead".to_owned(),
            Some('0'..='9') => {
                format!("write the number in words, or use a {noun} that has digits")
            }
            _ => format!("leave it out, or use a {noun} that has it"),
        });
        Error::new(UNSPELLABLE, format!("the {noun} cannot spell the {found}"))
            .with_labels([line.label(span, "no note spells this")])
            .with_help(format!("{advice}\nthis {noun} spells {spelled}"))
    }
}

fn leading_zero(line: Line<'_>, span: Span) -> Error {
    Error::new(
        UNSPELLABLE,
        "the scheme spells numbers, so a zero at the start of one would be lost",
    )
    .with_labels([line.label(span, "this starts with 0")])
    .with_help("leave the zero out, or write a space after it")
}

fn is_punctuation(character: char) -> bool {
    character.is_ascii_punctuation() || matches!(character, '¡' | '«' | '»' | '¿' | '‐'..='‧')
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
