//! What the three `generate` commands share: `--count`, `--seed`, and the count above the records.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};

use clap::Args;
use fastrand::Rng;

use super::reporter::Reporter;
use crate::Error;
use crate::output::Output;

#[derive(Args)]
pub struct GenerateArgs {
    /// How many test cases to write
    #[arg(long, value_name = "N", default_value_t = 20)]
    count: u64,

    /// The same seed gives the same cases [default: a new one, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl GenerateArgs {
    /// Writes the count, and calls `write_case` that many times, with the case's number from 0.
    pub fn write(
        &self,
        reporter: &Reporter,
        mut write_case: impl FnMut(&mut Output, &mut Rng, u64) -> io::Result<()>,
    ) -> Result<(), Error> {
        let seed = self.seed.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(()) % 1_000_000_000;
            reporter.note(&format!("--seed {seed} gives these cases again"));
            seed
        });
        let mut random = Rng::with_seed(seed);
        Output::standard().write_with(|out| {
            writeln!(out, "{}", self.count)?;
            (0..self.count).try_for_each(|number| write_case(out, &mut random, number))
        })
    }
}

/// One of `items`, which must not be empty.
pub fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    // `usize` would give other cases on a 32-bit machine.
    items[random.u32(..items.len() as u32) as usize]
}

pub fn shuffle<T>(random: &mut Rng, items: &mut [T]) {
    (1..items.len()).for_each(|last| items.swap(last, random.u32(..=last as u32) as usize));
}
