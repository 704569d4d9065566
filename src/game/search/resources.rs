//! What every part of one search shares.

use super::control::Control;
use super::memory::Budget;
use crate::machine::Cpu;

/// What a search works with.
pub struct Resources {
    pub budget: Budget,
    pub threads: usize,
    pub cpu: Cpu,
    pub control: Control,
}
