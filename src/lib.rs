//! Decodes ambiguous notations and shows its evidence.
//!
//! - [`dates`]: every reading of a date such as `01-02-03`.
//! - [`staves`]: messages enciphered as notes on ASCII staves.
//! - [`game`]: the winning moves of the number game (Sylver coinage).
//!
//! Malformed input gives an [`Error`]: a [`miette::Diagnostic`] that carries its own excerpt of
//! the input. Depend on this crate with `default-features = false` to leave the command line out.
//!
//! miette 7 and jiff 1 (for dates) appear in the API, so their major versions are part of it.

pub mod dates;
pub mod game;
pub mod staves;

mod source;

// The rest serves this package's own program, its tests and the Python package. It is not part of
// the stable API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "dump")]
#[doc(hidden)]
pub mod dump;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod machine;
#[cfg(feature = "tables")]
#[doc(hidden)]
pub mod output;
#[cfg(any(feature = "picture", feature = "recording"))]
mod panics;
#[doc(hidden)]
pub mod report;
#[cfg(feature = "tables")]
#[doc(hidden)]
pub mod tables;
#[doc(hidden)]
pub mod threads;

pub use report::Error;
