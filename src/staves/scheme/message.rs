//! What a melody spells, and the ranking of its readings where it has several.

use std::collections::BTreeMap;

use super::Scheme;
use super::problem::Failure;
use crate::report::{Code, grouped};
use crate::staves::language::text::TextModel;
use crate::staves::language::{Language, readings};
use crate::staves::melody::{Melody, Pitch, Symbol};
use crate::{Error, limits};

#[derive(PartialEq)]
pub enum Message {
    Certain(String),
    /// For each place in the text, the characters that may stand there.
    Choices(Vec<Vec<char>>),
    /// Pitches are ranked and some are missing: the text for each way to give them columns.
    Placements(Vec<(String, Scheme)>),
}

impl Scheme {
    /// The message of a melody, or an error that points at the first thing that spells nothing.
    pub(crate) fn decode(&self, melody: &Melody) -> Result<Message, Error> {
        let message = self.checked(melody, Self::message).or_else(|error| {
            let placements = self.placements(&melody.symbols);
            if placements.is_empty() { Err(error) } else { Ok(Message::Placements(placements)) }
        })?;
        match &message {
            Message::Choices(choices) if choices.len() > limits::RANKED_NOTES => {
                Err(too_long_to_rank(melody))
            }
            _ => Ok(message),
        }
    }

    /// Where pitches are ranked and a few are missing, the ways to give them columns that spell a
    /// text: that text, and the scheme with those columns alone.
    fn placements(&self, symbols: &[Symbol]) -> Vec<(String, Self)> {
        const MOST_COLUMNS: usize = 16;
        const MOST_MISSING: usize = 3;
        let columns = self.notes.len();
        if !self.ranks_pitches || columns > MOST_COLUMNS || symbols.len() > limits::RANKED_NOTES {
            return Vec::new();
        }
        let pitches = symbols.iter().filter_map(|symbol| symbol.pitch);
        let used = BTreeMap::from_iter(pitches.map(|pitch| (self.column_key(pitch), pitch)));
        if columns.saturating_sub(used.len()) > MOST_MISSING {
            return Vec::new();
        }
        let sets = (0..1_u32 << columns).filter(|set| set.count_ones() as usize == used.len());
        let placed = |set: u32| {
            let scheme = self.with_columns(used.values().copied().collect(), set);
            Some((scheme.text(symbols).ok()?, scheme))
        };
        sets.filter_map(placed).collect()
    }

    /// Only the columns that have a bit in `kept`, under these `notes`.
    fn with_columns(&self, notes: Vec<Pitch>, kept: u32) -> Self {
        let mut scheme = Self { notes, ..self.clone() };
        for row in &mut scheme.rows {
            let cells = row.cells.iter().zip(0..).filter(|(_, column)| kept >> column & 1 == 1);
            row.cells = cells.map(|(&cell, _)| cell).collect();
        }
        scheme
    }

    pub(crate) fn message(&self, symbols: &[Symbol]) -> Result<Message, Failure> {
        if !self.has_several_readings() {
            return self.text(symbols).map(Message::Certain);
        }
        let choices = self.cells(symbols).enumerate().filter_map(|(index, cell)| match cell {
            Ok(None) => self.rest_is_space.then(|| Ok(vec![' '])),
            Ok(Some(cell)) => Some(Ok(self.characters_in(cell).collect())),
            Err(problem) => Some(Err((index, problem))),
        });
        choices.collect::<Result<_, _>>().map(Message::Choices)
    }
}

impl Message {
    /// The `count` texts that read best in any of `languages`, the best first.
    pub fn ranked(self, languages: &[Language], count: usize) -> Vec<String> {
        match self {
            Self::Certain(text) => vec![text],
            Self::Choices(choices) => readings::rank(&choices, languages, count)
                .best
                .into_iter()
                .map(|it| it.text)
                .collect(),
            Self::Placements(all) => {
                rank(all, languages).take(count).map(|(text, _)| text).collect()
            }
        }
    }

    pub fn best(self, languages: &[Language]) -> String {
        self.ranked(languages, 1).pop().unwrap_or_default()
    }

    /// The scheme of the best placement, if there are placements.
    pub fn best_placement(self, languages: &[Language]) -> Option<Scheme> {
        let Self::Placements(all) = self else { return None };
        rank(all, languages).next().map(|(_, scheme)| scheme)
    }
}

fn rank<T>(
    all: Vec<(String, T)>,
    languages: &[Language],
) -> impl Iterator<Item = (String, T)> + use<T> {
    let cost = |text: &str| {
        let models = languages.iter().map(|&language| TextModel { language, only_letters: None });
        models.map(|model| model.cost(text).0).fold(f64::INFINITY, f64::min)
    };
    let mut all: Vec<_> = all.into_iter().map(|one| (cost(&one.0), one)).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|(_, one)| one)
}

fn too_long_to_rank(melody: &Melody) -> Error {
    let limit = grouped(limits::RANKED_NOTES as u64);
    let message = format!("a message with several readings has more than {limit} notes and rests");
    let error = melody.origin.error_at(
        limits::RANKED_NOTES,
        Code::LimitTune,
        &message,
        "the limit is here",
    );
    error.with_help("split it into several messages")
}
