//! The integration tests, in one program so that they share `support` and link once.

mod columns;
mod containers;
mod dates;
mod fixtures;
mod game;
mod generate;
mod layers;
mod limits;
mod manual;
mod saved_files;
#[cfg(target_os = "linux")]
mod signals;
mod staves;
mod streams;
mod support;
