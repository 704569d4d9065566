//! The forbidden numbers of a position with any gcd, in space that only its least number decides.

use super::position::common_divisor;
use crate::limits;

/// Keeps building one to some hundredths of a second.
const MOST_STEPS: usize = 1 << 22;

/// All sums of multiples of some numbers.
pub struct Semigroup {
    /// The numbers that are no sum of others, ascending. They name the position.
    pub generators: Vec<u32>,
    /// For each remainder by the least number, the least sum that has it, or else `u64::MAX`.
    least_sums: Vec<u64>,
}

impl Semigroup {
    /// `played` are from 2 up. `None` if there are none, or if this would take long.
    pub fn new(played: &[u32]) -> Option<Self> {
        let mut played = played.to_vec();
        played.sort_unstable();
        let least = *played.first()?;
        if least > limits::GAME_NUMBER || least as usize * played.len() > MOST_STEPS {
            return None;
        }
        let mut own = Self { generators: vec![least], least_sums: vec![u64::MAX; least as usize] };
        own.least_sums[0] = 0;
        for number in played {
            if !own.contains(number) {
                own.add(number);
            }
        }
        Some(own)
    }

    fn add(&mut self, number: u32) {
        let (least, sums) = (self.generators[0], &mut self.least_sums);
        let cycles = common_divisor(&[least, number]);
        for start in 0..cycles as usize {
            let mut at = start;
            // Twice around, so that one whole round starts at the cycle's least sum.
            for _ in 0..2 * least / cycles {
                let sum = sums[at].saturating_add(number.into());
                at = (at + (number % least) as usize) % least as usize;
                sums[at] = sums[at].min(sum);
            }
        }
        self.generators.push(number);
    }

    pub fn contains(&self, number: u32) -> bool {
        self.least_sums[(number % self.generators[0]) as usize] <= number.into()
    }

    /// With gcd 1, how many numbers are available, and the largest of them.
    pub fn count_available(&self) -> (u64, u64) {
        let least = u64::from(self.generators[0]);
        // That counts 1 too, which is no move.
        let count = self.least_sums.iter().map(|sum| sum / least).sum::<u64>() - 1;
        (count, self.least_sums.iter().fold(least, |most, &sum| most.max(sum)) - least)
    }
}
