//! Where notes and messages stand in a track.

use std::ops::Range;

/// The markers that frame a message. The first is followed by the message's number.
pub const START_MARKER: &str = "Stave ";

pub const END_MARKER: &str = "End of stave";

/// When one note sounds, in sixteenths from the start of its message.
#[derive(Clone, Copy)]
pub struct Played {
    pub start: f64,
    /// `None` if it is never released.
    pub end: Option<f64>,
    /// The start of the next note in its track.
    pub next: Option<f64>,
}

/// When one note starts as it was written, and its length, in sixteenths.
pub type Written = (f64, f64);

/// The sixteenths by which a note may start off the grid, or run on into the next. A triplet is a
/// third off.
pub const SLACK: f64 = 0.25;

/// The stretch of one track that holds one message.
pub struct Part {
    /// An index into [`File::tracks`].
    pub track: usize,
    pub notes: Range<usize>,
    pub start: u32,
    /// Where a marker ends the message.
    pub closed: Option<u32>,
    /// Known only where rests are exact: other programs pad the end of a track.
    pub end: Option<u32>,
}
