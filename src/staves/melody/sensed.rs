//! Places in pictures and recordings, and what their readers had to guess.

use std::fmt;

use super::symbol::Symbol;
use crate::Error;
use crate::report::Code;

#[derive(Clone, Copy, Debug)]
pub enum SensedPlace {
    /// A box of pixels, from the top left corner of the picture. Staves count from 1.
    Pixels {
        stave: usize,
        x: u32,
        y: u32,
        width: u32,
        height: u32,
    },
    Seconds(f32),
}

impl SensedPlace {
    /// An error that says this place in its message.
    pub fn error(self, code: Code, message: &str) -> Error {
        Error::new(code, format!("{self}: {message}")).at_start()
    }
}

impl fmt::Display for SensedPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pixels { stave, x, y, .. } => write!(f, "stave {stave}, x {x}, y {y}"),
            Self::Seconds(seconds) => write!(f, "at {seconds:.2} s"),
        }
    }
}

/// Something that may have been misread.
#[derive(Clone, Debug)]
pub struct Guess {
    pub place: SensedPlace,
    pub why: String,
    /// Whether it matters only to a scheme that reads lengths.
    pub is_about_time: bool,
    /// The symbol that it concerns, if it concerns one.
    pub index: Option<usize>,
    pub second: Option<SecondReading>,
}

/// What else a doubtful note may be.
#[derive(Clone, Debug)]
pub struct SecondReading {
    pub symbols: Vec<Symbol>,
    /// How many symbols they stand for, from that of the guess on.
    pub replaced: usize,
    /// Its number among those of the whole input, from 1.
    pub number: usize,
}

impl SecondReading {
    /// It gets its number once the whole input is read.
    pub fn new(symbols: Vec<Symbol>, replaced: usize) -> Self {
        Self { symbols, replaced, number: 0 }
    }
}
