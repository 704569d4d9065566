//! Writes a note or a rest as an item of a list.

use std::fmt;

use crate::staves::melody::{Length, Symbol};

/// Displays as `F#4:8.`. A length that no note head has is a fraction, as in `C4:5/16`.
pub struct Written(pub Symbol);

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.pitch {
            None => write!(f, "r")?,
            Some(pitch) if pitch.accidental == Some(0) => {
                write!(f, "{}n", pitch.letter())?;
                pitch.octave.map_or(Ok(()), |octave| write!(f, "{octave}"))?;
            }
            Some(pitch) => write!(f, "{pitch}")?,
        }
        let Some(length) = self.0.length.given() else { return Ok(()) };
        let values = (0..3).flat_map(|dots| (1..=256).map(move |parts| (parts, dots)));
        let usual = values.clone().filter(|&(parts, _): &(u32, usize)| parts.is_power_of_two());
        match usual.chain(values).find(|&(parts, dots)| length_of(parts.into(), dots) == length) {
            Some((parts, dots)) => write!(f, ":{parts}{}", ".".repeat(dots)),
            None if length.0.is_multiple_of(Length::WHOLE.0) => write!(f, ":{length}/1"),
            None => write!(f, ":{length}"),
        }
    }
}

/// `:8` is an eighth, `:12` an eighth of a triplet, and each dot adds half of what came before.
pub fn length_of(parts: u64, dots: usize) -> Length {
    Length::from_sixteenths(16.0 / parts as f64 * [1.0, 1.5, 1.75][dots])
}
