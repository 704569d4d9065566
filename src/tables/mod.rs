//! Files that hold dates, read as bytes so that whatever is not converted comes out unchanged.
//!
//! [`driver`] runs a command on files, and [`judge`] has the one loop that reads them. A
//! [`container`] knows one kind of file: where its cells are, and how to replace one.

pub mod columns;
pub mod commands;
pub mod container;
pub mod csv;
pub mod destination;
pub mod driver;
mod encoding;
pub mod head;
#[cfg(feature = "json")]
mod json;
pub mod judge;
pub mod judgement;
pub mod layout;
mod line_index;
#[cfg(feature = "text")]
pub mod log;
mod names;
mod notes;
mod open;
pub mod outcome;
pub mod overrides;
pub mod passes;
pub mod path;
mod picking;
mod selector;
pub mod settings;
mod sink;
pub mod sources;
pub mod store;
pub mod table;
pub mod target;
pub mod wording;
#[cfg(feature = "workbook")]
mod workbook;
mod writing;
