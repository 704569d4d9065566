//! The AST: one voice of notes and rests, with their places. Nothing here knows of letters.

mod length;
mod mark;
pub mod origin;
pub mod pitch;
pub mod sensed;
pub mod staccato;
mod symbol;

pub use self::length::gcd;
pub use self::length::{Fraction, Length};
pub use self::mark::{Mark, MarkKind, MarkPlace};
use self::origin::Origin;
pub use self::pitch::Pitch;
pub use self::symbol::Symbol;
use crate::report::{Code, grouped, shorten};
use crate::{Error, limits};

/// The start of each of `symbols`, in the ticks of [`Length`].
pub fn starts(symbols: &[Symbol]) -> impl Iterator<Item = u64> {
    symbols
        .iter()
        .scan(0, |time, symbol| Some(std::mem::replace(time, *time + u64::from(symbol.length.0))))
}

/// One message's notes and rests, in whichever notation they were written.
#[derive(Debug)]
pub struct Melody {
    pub symbols: Vec<Symbol>,
    /// The place of each symbol.
    pub origin: Origin,
    /// At most one of each kind, which is the first.
    pub marks: Vec<Mark>,
}

impl Melody {
    /// How a message names the symbol at `index`. Typed notes are quoted and never translated,
    /// because the ABC note `D5` is the pitch D4.
    pub fn name_of(&self, index: usize) -> String {
        match (self.origin.typed(index), self.symbols[index].pitch) {
            (Some(text), _) => format!("`{}`", shorten(text)),
            (None, Some(pitch)) => pitch.to_string(),
            (None, None) => "the rest".to_owned(),
        }
    }
}

/// The error for a message with more symbols than any notation may hold.
pub fn too_long() -> Error {
    let limit = grouped(limits::TUNE_GLYPHS as u64);
    Error::new(Code::LimitTune, format!("a message has more than {limit} notes and rests"))
        .with_help("split it into several messages")
}
