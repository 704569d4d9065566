//! What every part of one search shares.

use super::control::Control;
use super::machine::Cpu;
use super::memory::Budget;

/// What a search works with.
pub struct Resources {
    pub budget: Budget,
    pub threads: usize,
    pub cpu: Cpu,
    pub control: Control,
}
