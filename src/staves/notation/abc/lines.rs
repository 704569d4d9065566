//! What part a line has in a file of ABC.

use super::syntax;
use crate::source::Line;

/// How a file marks its tunes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Each starts with `X:`, and what stands between them is free text.
    Numbered,
    /// Each paragraph of notes is one, and keeps the fields of those before it.
    Bare,
}

/// Whether a line is a field, and not music, a comment or text.
pub fn is_field(line: Line<'_>) -> bool {
    syntax::field_line(line).is_some()
}

pub fn starts_tune(line: Line<'_>) -> bool {
    syntax::field_line(line).is_some_and(|field| field.name == b'X')
}

/// Whether a line is neither a field nor a comment.
pub fn is_music_line(line: Line<'_>) -> bool {
    syntax::field_line(line).is_none() && !line.text.trim_ascii_start().starts_with(b"%")
}
