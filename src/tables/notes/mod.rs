//! The notes that need the files, and not just the cells: [`crate::dates::notes`] has the others.

mod cells;
mod files;
mod left_alone;
