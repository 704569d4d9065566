//! The number game (Sylver coinage).
//!
//! Two players take numbers from 2 up in turn. Every sum of multiples of taken numbers is
//! forbidden, and a player who cannot move loses.
//!
//! ```
//! let input = "2\n1\n2\n2\n2 3\n";
//! let mut answers = unriddle::game::solve(input.as_bytes());
//! assert_eq!(answers.next().unwrap()?.iter().collect::<Vec<_>>(), [2]);
//! assert!(answers.next().unwrap()?.is_empty());
//! # Ok::<(), unriddle::Error>(())
//! ```

#[doc(hidden)]
pub mod answer;
mod batch;
#[doc(hidden)]
pub mod candidates;
#[doc(hidden)]
pub mod certificate;
#[doc(hidden)]
pub mod checker;
mod errors;
pub(crate) mod even_position;
#[doc(hidden)]
pub mod explanation;
#[doc(hidden)]
pub mod history;
mod hunt;
#[doc(hidden)]
pub mod known;
pub(crate) mod listing;
mod played;
mod position;
#[doc(hidden)]
pub mod question;
pub mod search;
mod semigroup;
pub(crate) mod store;
mod sums;
#[doc(hidden)]
pub mod syntax;
pub(crate) mod theorems;
#[doc(hidden)]
pub mod wording;

use std::io::Read;

pub use listing::NumberSet;
pub use position::Position;

use crate::Error;
use crate::source::batch::Batch;

/// Reads a count and then positions of the game with bound 20, and yields their winning moves.
///
/// A position is how many numbers are available, and then those numbers. The [module](self) has an
/// example.
///
/// # Errors
///
/// An item is an error if the input cannot be read, if the count is wrong, or if its position is
/// malformed or cannot arise. It goes on after a bad position, so one pass finds every error.
pub fn solve<'r>(reader: impl Read + 'r) -> impl Iterator<Item = Result<NumberSet, Error>> {
    solve_with_positions(reader).map(|solved| Ok(solved?.winning))
}

/// As [`solve`], but each answer comes with its position.
#[doc(hidden)]
pub fn solve_with_positions<'r>(reader: impl Read + 'r) -> Batch<'r, batch::Positions> {
    Batch::open(reader, batch::Positions::default())
}
