//! Proposes the schemes that a melody may be in, each as the text that `--scheme` takes.

mod alphabets;
mod digits;
mod morse;
mod stats;
mod trial;
mod variants;

pub use self::stats::NoteStats;
pub use self::trial::{Family, IGNORED_RESTS, Trial, table};

pub fn all(stats: &NoteStats) -> Vec<Trial> {
    [variants::all(stats), alphabets::all(stats), digits::all(stats), morse::all(stats)].concat()
}
