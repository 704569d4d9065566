//! The voices of a tune. One may have notes; the others, as on a piano's second stave, only rests.

use std::rc::Rc;

use super::errors::Refusal;
use super::fields::Settings;
use crate::Error;
use crate::staves::melody::MarkPlace;

/// Music before any `V:` is the first voice, which programs number 1.
pub const FIRST_VOICE: &[u8] = b"1";

const MOST_VOICES: usize = 32;

pub struct Voices<V> {
    /// The current voice, and the `V:` that started it.
    pub name: Option<Rc<[u8]>>,
    place: Option<MarkPlace>,
    /// The voice that has notes.
    melody: Option<Rc<[u8]>>,
    pub others: Vec<(Rc<[u8]>, V)>,
    /// What a new voice starts with.
    pub shared: Option<Settings>,
}

impl<V> Default for Voices<V> {
    fn default() -> Self {
        Self { name: None, place: None, melody: None, others: Vec::new(), shared: None }
    }
}

impl<V> Voices<V> {
    /// Makes `name` the current voice. Returns the one before, if that was another.
    pub fn enter(&mut self, name: &[u8], place: MarkPlace) -> Result<Option<Rc<[u8]>>, Error> {
        self.place = Some(place);
        if self.others.len() > MOST_VOICES {
            self.refuse()?;
        }
        Ok(self.name.replace(name.into()).filter(|left| **left != *name))
    }

    /// Refuses a note in the current voice if another voice has notes.
    pub fn check_note(&mut self) -> Result<(), Error> {
        if self.melody.is_none() {
            self.melody.clone_from(&self.name);
        }
        if self.melody == self.name { Ok(()) } else { self.refuse() }
    }

    pub fn take(&mut self, name: &[u8]) -> Option<V> {
        let index = self.others.iter().position(|(known, _)| **known == *name)?;
        Some(self.others.remove(index).1)
    }

    /// The voice with notes, unless it is the current one.
    pub fn take_melody(&mut self) -> Option<V> {
        self.take(&self.melody.clone()?)
    }

    fn refuse(&self) -> Result<(), Error> {
        match &self.place {
            Some(MarkPlace::Text(line, span)) => Err(Refusal::Voice.at(line.as_line(), *span)),
            _ => Err(Refusal::Voice.error().at_start()),
        }
    }
}
