//! From evidence to findings.

mod century;
mod choices;
pub mod column;
pub mod group;
#[doc(hidden)]
pub mod header;
pub mod hints;
mod language;
mod lookalike;
pub mod swaps;
pub mod title;
mod years;
