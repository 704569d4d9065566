//! The passes over a table's rows. Each works on any container, a chunk at a time, on several threads.

mod chains;
pub mod changes;
pub mod chunks;
pub mod convert;
pub mod draft;
mod gather;
pub mod gatherer;
mod relate;
pub mod tidy;
