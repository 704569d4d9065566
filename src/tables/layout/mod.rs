//! Layouts: what was decided about some files, to be applied to others. `docs/layouts.md` has the
//! format of their file.

pub mod file;
pub mod rule;
pub mod scope;
