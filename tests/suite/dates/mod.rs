//! The dates puzzle.

mod grammar;
mod readings;
