//! What every parser starts from: encodings, lines, spans and counted batches of records.

pub mod batch;
mod character;
mod count;
pub mod encoding;
mod lines;
pub mod parse;
pub mod pieces;
mod records;

pub use character::Character;
pub use lines::{Lines, cleaned, typed_lines};

pub use crate::report::{Line, LineBuf, Span};
