//! The one model: the reading under which a column is cheapest to describe wins.
//!
//! A reading gives every cell a date. Its cost, in nats, is a price for each of its choices plus
//! the cost of its dates. Damaged readings compete with sound ones, so costs can withhold a proof,
//! but never make one. The prices are tuned on `tests/suite/columns/simulation.rs`.

mod cost;
pub mod damage;
pub mod readings;
pub mod sample;
pub mod slips;
mod stretches;
mod typos;
