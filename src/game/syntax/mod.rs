//! The grammars of `grammar/game.abnf`.

mod command;
mod numbers;
mod played;

pub use command::{Command, command};
pub use numbers::numbers;
pub use played::{listed, played};
