//! The grammars of `game.abnf`, `certificate.abnf` and `store.abnf` in `grammar/`.

pub mod certificate;
mod command;
mod numbers;
mod played;
pub mod store;

pub use command::{Command, command};
pub use numbers::numbers;
pub use played::{listed, played};
