//! From evidence to findings.

mod choices;
pub mod column;
mod doubts;
mod group;
#[doc(hidden)]
pub mod header;
mod language;
mod lookalike;
pub mod signs;
pub mod title;
pub mod verdict;
pub mod wanted;
mod years;
