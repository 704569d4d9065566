//! The number game.

mod grammar;
mod moves;
mod solve;
