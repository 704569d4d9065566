//! Puts what [inference](super::infer) has found into words, once for every front end.
//!
//! A [`Note`] holds its remedies as [`Setting`]s. The program spells one as `--order dmy`, and
//! Python as `order="dmy"`.
//!
//! ```
//! use unriddle::dates::infer::{Evidence, Options, Policy};
//!
//! let mut evidence = Evidence::new(Options::new(2026));
//! evidence.push("03/04/2021", 0);
//! let notes = evidence.finish().notes(Policy::Proof);
//! assert_eq!(notes[0].code(), "dates::undecided");
//! assert_eq!(notes[0].to_string(), "no row proves the order of the column");
//! assert_eq!(notes[0].remedies().next().unwrap()[0].to_string(), "order=dmy");
//! ```

mod damage;
mod decision;
mod doubts;
pub(crate) mod invalid;
pub(crate) mod note;
pub(crate) mod phrases;
mod questions;
mod remedies;
mod setting;
mod skipped;
mod subjects;
mod warnings;

pub use self::note::Note;
pub use self::setting::{Setting, SettingName, SettingValue};
#[doc(hidden)]
pub use self::{
    invalid::reason as invalid_reason,
    note::{Dialect, Quote, Text},
    phrases::pattern_limit,
    subjects::{Subject, Subjects},
};
use super::infer::{Inference, Policy};

impl Inference {
    /// All that there is to say of the column: its invalid cells, what `policy` leaves open, and
    /// its warnings. The [module](crate::dates::notes) has an example.
    pub fn notes(&self, policy: Policy) -> Vec<Note> {
        let (label, key) = ("the column".to_owned(), String::new());
        let only = Subject { label, key, inference: self, is_taken: true };
        let subjects = Subjects { all: vec![only], has_layout: false };
        let invalid = self.invalid.iter().map(|cells| subjects.invalid(0, cells));
        invalid.chain(subjects.questions(&[0], policy)).chain(subjects.warnings(0)).collect()
    }
}
