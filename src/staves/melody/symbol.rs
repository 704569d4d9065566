//! One note or rest.

use super::length::Length;
use super::pitch::Pitch;

/// A note or a rest. It starts when all the symbols before it have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    /// `None` is a rest.
    pub pitch: Option<Pitch>,
    pub length: Length,
    /// Whether a line of a typed list ends just before it.
    pub starts_line: bool,
}

impl Symbol {
    pub fn new(pitch: Option<Pitch>, length: Length) -> Self {
        Self { pitch, length, starts_line: false }
    }

    pub fn note(pitch: Pitch, length: Length) -> Self {
        Self::new(Some(pitch), length)
    }

    pub fn rest(length: Length) -> Self {
        Self::new(None, length)
    }

    pub fn is_rest(&self) -> bool {
        self.pitch.is_none()
    }
}
