//! The number game.

mod grammar;
mod solve;
