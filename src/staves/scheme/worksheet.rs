//! What a worksheet says: the answer under each note, and the key.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::{Conditions, Digits, Group, Meaning, Row, Scheme};
use crate::staves::melody::{Length, Symbol};
use crate::staves::notation::svg::worksheet::{Captioned, Section, Worksheet};

/// A table with more characters than this would fill pages, so its key has only the notes in use.
const WHOLE_KEY: usize = 64;

/// The MIDI numbers from E3 to F6. Any other note has too many ledger lines to count, and is named.
const READABLE_NUMBERS: RangeInclusive<i32> = 52..=89;

/// What one message says.
pub struct Answer {
    pub text: String,
    /// The character of the table that each note stands for.
    pub characters: Vec<char>,
}

#[doc(hidden)]
impl Scheme {
    /// The sheet for `messages`, which this scheme has spelled.
    ///
    /// With no answers, it is the sheet to hand out, and its blanks are empty.
    pub fn worksheet(
        &self,
        title: &str,
        messages: &[Vec<Symbol>],
        answers: &[Answer],
    ) -> Worksheet {
        let puzzles = messages
            .iter()
            .enumerate()
            .map(|(index, symbols)| self.puzzle(symbols, answers.get(index)));
        Worksheet {
            title: title.to_owned(),
            instructions: self.instructions(),
            puzzles: puzzles.collect(),
            key: self.key_sections(messages),
            has_hollow_heads: self.is_plain,
        }
    }

    fn puzzle(&self, symbols: &[Symbol], answer: Option<&Answer>) -> Section {
        let mut characters = answer.into_iter().flat_map(|answer| &answer.characters);
        let notes = symbols.iter().zip(self.beats_of(symbols)).map(|(&symbol, beat)| {
            let letter = symbol.pitch.and_then(|_| characters.next().copied());
            let beat = beat.ok().flatten().filter(|_| !symbol.is_rest());
            let far = symbol.pitch.filter(|pitch| !READABLE_NUMBERS.contains(&pitch.number()));
            let name = far.map(|pitch| pitch.to_string());
            Captioned {
                symbol,
                letter: letter.map(shown).unwrap_or_default(),
                detail: beat.map(|beat| format!("beat {beat}")).or(name).unwrap_or_default(),
            }
        });
        let heading =
            answer.filter(|_| self.digits.is_some()).map(|it| format!("Answer: {}", it.text));
        Section { heading: heading.unwrap_or_default(), notes: notes.collect() }
    }

    fn instructions(&self) -> Vec<String> {
        let mut lines = vec![match self.digits {
            None if self.has_several_readings() => {
                "Each note stands for one of several letters. Choose those that make words."
                    .to_owned()
            }
            None => "Find each note in the key, and write its character on the line below it."
                .to_owned(),
            Some(_) => {
                "Find each note in the key, and write its digit on the line below it.".to_owned()
            }
        }];
        match self.digits {
            Some(Digits { base, group, meaning }) => {
                let group = match group {
                    Group::Rest => "The digits between two rests make".to_owned(),
                    Group::Fixed(width) => format!("Every {width} digits make"),
                    Group::Shortest => "The fewest digits that can do so make".to_owned(),
                };
                let meaning = match meaning {
                    Meaning::Number => "a number",
                    Meaning::Code => "the ASCII code of a character",
                    Meaning::Letter => "the number of a letter (A is 1)",
                    Meaning::Bacon => "the number of a letter (A is 0)",
                    Meaning::OldBacon => "the number of a letter (A is 0, and there is no J or V)",
                    Meaning::Morse => "a letter of Morse code (0 is a dot, and 1 a dash)",
                };
                lines.push(format!("{group} {meaning}, in base {base}."));
            }
            None if self.rest_is_space => lines[0] += " A rest is a space.",
            None => lines[0] += " A rest spells nothing.",
        }
        if !self.has_octaves() && self.rows.iter().all(|row| row.when.octave.is_none()) {
            lines.push(
                "A note means the same in every octave, so the key may show it twice.".into(),
            );
        }
        lines
    }

    /// One section for each set of conditions. A cell shows every note that the messages use for
    /// it, so one letter may stand in two octaves.
    fn key_sections(&self, messages: &[Vec<Symbol>]) -> Vec<Section> {
        let used: HashSet<_> =
            messages.iter().flatten().filter_map(|symbol| symbol.pitch).collect();
        let is_whole = self.characters().count() <= WHOLE_KEY;
        let mut groups: Vec<(Conditions, Vec<&Row>)> = Vec::new();
        for row in &self.rows {
            match groups.iter_mut().find(|group| group.0 == row.when) {
                Some(group) => group.1.push(row),
                None => groups.push((row.when, vec![row])),
            }
        }
        let section = |(when, rows): (Conditions, Vec<&Row>)| {
            let mut notes = Vec::new();
            for column in 0..self.notes.len() {
                let letters = rows.iter().filter_map(|row| row.cells[column]).map(shown);
                let letter = letters.collect::<Vec<_>>().join(" ");
                let is_used = |note: &Symbol| note.pitch.is_some_and(|pitch| used.contains(&pitch));
                let mut all: Vec<_> = self.notes_for(column, when).filter(is_used).collect();
                all.extend(
                    self.notes_for(column, when).next().filter(|_| is_whole && all.is_empty()),
                );
                for symbol in all.into_iter().filter(|_| !letter.is_empty()) {
                    let detail = symbol.pitch.map(|pitch| pitch.to_string()).unwrap_or_default();
                    notes.push(Captioned { symbol, letter: letter.clone(), detail });
                }
            }
            Section { heading: heading(when), notes }
        };
        groups.into_iter().map(section).filter(|section| !section.notes.is_empty()).collect()
    }
}

fn heading(when: Conditions) -> String {
    let length =
        when.length.map(|length: Length| length.name().unwrap_or_else(|| length.to_string()));
    let parts = [
        length.map(|name| format!("{name} notes")).or(Some("notes of any length".to_owned())),
        when.beat.map(|beat| format!("that start on beat {beat}")),
        when.accidental.map(|sign| match crate::staves::melody::pitch::accidental_name(sign) {
            _ if sign.is_none() => "with no sign".to_owned(),
            name => format!("with a {name}"),
        }),
        when.octave.map(|octave| format!("in octave {octave}")),
    ];
    let heading = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
    heading[..1].to_uppercase() + &heading[1..]
}

fn shown(character: char) -> String {
    if character == ' ' { "space".to_owned() } else { character.to_string() }
}
