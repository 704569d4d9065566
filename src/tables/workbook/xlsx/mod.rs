//! The workbooks of Office Open XML (ECMA-376): xlsx, and its kin with macros or for templates.

mod cells;
pub(super) mod package;
mod position;
pub mod save;
mod sheet;
mod strings;
mod styles;
