//! The interpreter: from notes to characters.

use std::collections::BTreeSet;

use super::digits::{BadGroup, GroupReader};
use super::problem::{Failure, Problem};
use super::{Conditions, Digits, Group, Meaning, Scheme, errors, marks, morse};
use crate::Error;
use crate::report::shorten;
use crate::staves::melody::{Length, Mark, MarkKind, Melody, Pitch, Symbol, staccato, starts};

/// A note's place in the table of a scheme.
#[derive(Clone, Copy)]
pub struct TablePlace {
    pub column: usize,
    /// A bit for each row that holds for the note and has a character in this column.
    pub rows: u64,
}

impl Scheme {
    /// The text of a melody, in a scheme that gives each note one reading.
    pub(crate) fn decode_text(&self, melody: &Melody) -> Result<String, Error> {
        self.checked(melody, Self::text)
    }

    /// Runs `read` on the symbols of `melody`, and turns a failure into an error at its place.
    pub(super) fn checked<T>(
        &self,
        melody: &Melody,
        read: impl Fn(&Self, &[Symbol]) -> Result<T, Failure>,
    ) -> Result<T, Error> {
        if let Some(error) = self.staccato_error(melody) {
            return Err(error);
        }
        if self.is_plain {
            errors::check_glyphs(melody)?;
        }
        read(self, &melody.symbols).map_err(|failure| {
            // The notes of a chord have no lengths of their own, and the chord is the cause.
            let chord = marks::chord_at(melody, failure).map(marks::refusal);
            chord.unwrap_or_else(|| errors::located(self, melody, failure))
        })
    }

    /// Stops where the notes may be staccato and that would change the text, and shows both texts.
    fn staccato_error(&self, melody: &Melody) -> Option<Error> {
        let is_open = |mark: &&Mark| mark.kind == MarkKind::RestsOrStaccato;
        let mark = melody.marks.iter().find(is_open).filter(|_| self.counts_lengths())?;
        let mut held = staccato::held(&melody.symbols);
        held.retain(|symbol| symbol.length != Length::NONE);
        let held = self.text(&held).ok()?;
        let sounded = self.text(&melody.symbols).ok();
        if sounded.as_ref() == Some(&held) {
            return None;
        }
        let quoted = |text: &str| format!("`{}`", shorten(text.as_bytes()));
        let sounded = sounded.as_deref().map_or_else(|| "nothing".to_owned(), quoted);
        let help = format!("as staccato they spell {}, and with rests {sounded}", quoted(&held));
        Some(marks::refusal(mark).with_help(help))
    }

    /// The text that `symbols` spell, with the first character of each note that has several.
    pub(crate) fn text(&self, symbols: &[Symbol]) -> Result<String, Failure> {
        if let Some(digits) = self.digits {
            return self.text_of_digits(symbols, digits);
        }
        let mut text = String::with_capacity(symbols.len());
        for (index, cell) in self.cells(symbols).enumerate() {
            text.extend(match cell.map_err(|problem| (index, problem))? {
                Some(cell) => self.characters_in(cell).next(),
                None => self.rest_is_space.then_some(' '),
            });
        }
        Ok(text)
    }

    fn text_of_digits(&self, symbols: &[Symbol], digits: Digits) -> Result<String, Failure> {
        if digits.meaning == Meaning::Morse {
            return self.text_of_morse(symbols);
        }
        let mut reader = GroupReader::new(digits);
        let mut group_start = 0;
        for (index, cell) in self.cells(symbols).enumerate() {
            let cell = cell.map_err(|problem| (index, problem))?;
            let is_space = cell.is_none() && self.rest_is_space && digits.group != Group::Rest;
            let is_break = cell.is_none() || symbols[index].starts_line;
            if is_space || is_break && digits.group == Group::Rest {
                reader.end_group().map_err(|why| (group_start, Problem::Group(why)))?;
                reader.text.extend(is_space.then_some(' '));
            }
            if let Some(digit) = cell.and_then(|cell| self.characters_in(cell).next()) {
                group_start = if reader.width() == 0 { index } else { group_start };
                reader.push(digit).map_err(|why| (group_start, Problem::Group(why)))?;
            }
        }
        reader.end_group().map_err(|why| (group_start, Problem::Group(why)))?;
        Ok(reader.text)
    }

    fn text_of_morse(&self, symbols: &[Symbol]) -> Result<String, Failure> {
        let digit = |cell| self.characters_in(cell).next()?.to_digit(36);
        let cells = self.cells(symbols).enumerate();
        let digits =
            cells.map(|(index, cell)| Ok(cell.map_err(|why| (index, why))?.and_then(digit)));
        morse::text(symbols, &digits.collect::<Result<Vec<_>, Failure>>()?)
            .map_err(|start| (start, Problem::Group(BadGroup::NoMorse)))
    }

    /// The cell of each symbol. A rest has none.
    pub(crate) fn cells(
        &self,
        symbols: &[Symbol],
    ) -> impl Iterator<Item = Result<Option<TablePlace>, Problem>> {
        let keys = self.column_keys(symbols);
        let has_octaves =
            self.has_octaves() || self.rows.iter().any(|row| row.when.octave.is_some());
        let counts_time = self.counts_time();
        symbols.iter().zip(self.beats_of(symbols)).map(move |(symbol, beat)| {
            let Some(pitch) = symbol.pitch else { return Ok(None) };
            if has_octaves && pitch.octave.is_none() && !self.ranks_pitches {
                return Err(Problem::NoOctave);
            }
            let key = self.column_key(pitch);
            let column = keys.iter().position(|&known| known == key).ok_or(Problem::Pitch)?;
            if counts_time && symbol.length == Length::NONE {
                return Err(Problem::NoLength);
            }
            self.cell(column, pitch, symbol.length, beat?).map(Some)
        })
    }

    /// The beat on which each symbol starts, from 1, if the scheme counts beats.
    pub(crate) fn beats_of(
        &self,
        symbols: &[Symbol],
    ) -> impl Iterator<Item = Result<Option<u64>, Problem>> {
        let (beats, unit) = (self.beats(), u64::from(self.unit.0));
        starts(symbols).map(move |start| match beats {
            None => Ok(None),
            Some(_) if start % unit != 0 => Err(Problem::OffBeat),
            Some(beats) => Ok(Some((start / unit + self.first_beat - 1) % beats + 1)),
        })
    }

    fn cell(
        &self,
        column: usize,
        pitch: Pitch,
        length: Length,
        beat: Option<u64>,
    ) -> Result<TablePlace, Problem> {
        let (accidental, octave) = (Some(pitch.accidental), pitch.octave);
        let note = Conditions { length: Some(length), beat, accidental, octave };
        let holding = self.rows.iter().zip(0..).filter(|(row, _)| row.when.overlap(note));
        let filled = holding.filter(|(row, _)| row.cells[column].is_some());
        match filled.fold(0, |rows, (_, index)| rows | 1 << index) {
            0 if self.rows.iter().all(|row| row.when.length.is_some_and(|its| its != length)) => {
                Err(Problem::Length)
            }
            0 => Err(Problem::NoLetter),
            rows => Ok(TablePlace { column, rows }),
        }
    }

    pub(crate) fn characters_in(&self, cell: TablePlace) -> impl Iterator<Item = char> {
        let rows = self.rows.iter().zip(0..).filter(move |(_, index)| cell.rows >> index & 1 == 1);
        rows.filter_map(move |(row, _)| row.cells[cell.column])
    }

    /// What [`Self::column_key`] gives for the note of each column.
    fn column_keys(&self, symbols: &[Symbol]) -> Vec<i32> {
        if self.ranks_pitches {
            let pitches = symbols.iter().filter_map(|symbol| symbol.pitch);
            let used: BTreeSet<i32> = pitches.map(|pitch| self.column_key(pitch)).collect();
            if used.len() == self.notes.len() {
                return used.into_iter().collect();
            }
        }
        self.notes.iter().map(|&note| self.column_key(note)).collect()
    }
}
