//! Errors and other messages, and the lines that they point into.

mod code;
mod error;
mod excerpt;
mod line;
mod message;
mod wording;

pub use code::{Class, Code};
pub use error::Error;
pub use line::{Label, Line, LineBuf, Span};
pub use message::Message;
pub use wording::{counted, grouped, is_invisible, joined, shorten, size, visible};
