//! The one error type, the excerpt that it carries, and how both are shown.

mod error;
mod excerpt;
#[cfg(feature = "cli")]
pub mod render;
mod wording;

pub use error::{Class, Error};
pub use excerpt::Label;
pub use wording::{counted, grouped, is_invisible, joined, shorten, size, visible};
