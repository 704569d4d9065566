//! Tells a typed list from ABC with no header, by the words in it.

use super::Names;
use super::syntax::{self, Item, Kind, Naming};
use crate::source::Line;
use crate::staves::notation::abc;

fn runs_together(items: &[Item]) -> bool {
    items.windows(2).any(|pair| pair[0].span.end() == pair[1].span.start())
}

/// Counts the words of a text by the notations that they are valid in.
#[derive(Default)]
pub struct WordCounts {
    only_list: usize,
    numbers: usize,
    /// Words that are no items of a list, whether they are ABC or not.
    others: usize,
    /// Those of them that are ABC.
    only_abc: usize,
    /// All words, and those that are a letter and a digit, as in `C4`, `X4` and `C4/2`.
    words: usize,
    numbered_letters: usize,
    names: usize,
    with_octave: usize,
    /// Words such as `B4`, `Eb` and `A,`, which are other notes in a list than in ABC.
    differing: usize,
    has_german: bool,
    has_field: bool,
}

impl WordCounts {
    pub fn add(&mut self, line: Line<'_>) {
        let words = line.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let mut words = words.take_while(|word| !b"%#".contains(&word[0])).peekable();
        let is_item = |word: &&[u8]| syntax::items(Line::only(word)).all(|item| item.is_ok());
        self.has_field |= abc::is_field(line) && !words.peek().is_some_and(is_item);
        // A word in quotes or brackets is ABC only together with the rest of its line.
        let is_abc_line = abc::is_music(line.text);
        words.for_each(|word| self.add_word(word, is_abc_line || abc::is_music(word)));
    }

    fn add_word(&mut self, word: &[u8], is_abc: bool) {
        self.words += 1;
        if let [letter, b'1'..=b'8', rest @ ..] = word {
            let is_length = rest.iter().all(|byte| byte.is_ascii_digit() || *byte == b'/');
            self.numbered_letters += usize::from(letter.is_ascii_alphabetic() && is_length);
        }
        let Ok(items) = syntax::items(Line::only(word)).collect::<Result<Vec<Item>, _>>() else {
            self.others += 1;
            self.only_abc += usize::from(is_abc);
            return;
        };
        // In ABC, `'` raises a note by an octave, and notes run together as a rule.
        if (word.ends_with(b"'") || runs_together(&items)) && is_abc {
            self.others += 1;
            self.only_abc += 1;
            return;
        }
        let names = self.names;
        for item in &items {
            match item.kind {
                Kind::Midi(_) => self.numbers += 1,
                Kind::Named(pitch, naming) => {
                    self.names += 1;
                    self.with_octave += usize::from(pitch.octave.is_some());
                    self.has_german |= naming == Naming::German;
                }
                Kind::Rest => {}
            }
        }
        if self.names > names && !is_abc {
            self.only_list += self.names - names;
        } else if self.names > names {
            let is_tied_wrongly = items.len() > 2 && word.contains(&b'-');
            self.only_list += usize::from(is_tied_wrongly);
            self.differing += usize::from(word.len() > 1);
        } else if !is_abc && matches!(word, b"r" | b"R" | b"rest" | b"_" | b"/") {
            self.only_list += 1;
        }
    }

    /// The names of the list that the text is, if it is one and is not ABC. It may have typos.
    pub fn only_list(&self) -> Option<Names> {
        let has_few_typos =
            self.only_list > 0 && self.only_abc == 0 && self.names >= 2 * self.others;
        let is_named = (self.only_list > self.others || has_few_typos) && self.names > self.numbers;
        // One number alone is the count of a batch of ASCII staves.
        let is_numbered = self.numbers > 1 + 2 * (self.names + self.others);
        let names = if self.has_german { Names::DetectedGerman } else { Names::English };
        (!self.has_field && (is_named || is_numbered)).then_some(names)
    }

    /// Whether the text is a list as well as ABC, with other notes in each, or looks like one.
    pub fn is_both(&self) -> bool {
        let has_even_octaves = self.with_octave == 0 || self.with_octave == self.names;
        let is_list = self.others + self.numbers == 0 && self.differing > 0 && has_even_octaves;
        !self.has_field && (is_list || self.words > 1 && self.numbered_letters == self.words)
    }
}
