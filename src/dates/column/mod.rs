//! From the cells of a column to its proved layout.
//!
//! [`rules`] says what one cell can mean. One pass over the table gathers the [`evidence`], from
//! which [`verdict`] draws what is proved. Only where that is not enough does another pass gather
//! [`hints`]. A last pass can then [`convert`].

pub mod cautions;
mod century;
pub mod convert;
mod evidence;
pub mod findings;
mod gather;
mod hints;
pub mod invalid;
mod memory;
pub mod passed_over;
pub mod rules;
mod scan;
mod series;
pub mod source;
pub mod survey;
pub mod target;
pub mod verdict;
