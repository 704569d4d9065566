//! The rows of a stave, counted from the top.

use crate::staves::glyph::StavePitch;

pub const ROWS: usize = 11;

pub const LINE_ROWS: [usize; 5] = [2, 4, 6, 8, 10];

pub const REST_ROW: usize = 5;

/// Rows that a stem rises above its head.
pub const STEM_RISE: usize = 2;

/// The pitch of a head on `row`.
pub fn pitch_on(row: usize) -> Option<StavePitch> {
    StavePitch::from_step(ROWS - 1 - row)
}
