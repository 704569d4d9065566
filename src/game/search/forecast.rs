//! What it would cost to prove a position lost, from a sample of all that can follow it.
//!
//! A won position can cost far less, as its search ends at the first winning move.

use std::collections::hash_map::Entry;
use std::time::Duration;

use foldhash::HashMap;

use crate::game::Position;
use crate::game::even_position::EvenPosition;

/// The unit of [`Control`](super::Control)'s work.
const NANOSECONDS_PER_WORK: u64 = 5;

/// With this many samples of each kind, a count is right to about a tenth.
const SAMPLES_OF_A_KIND: usize = 4;
/// About a fiftieth of a second. No computer searches a position that takes more to count.
const MOST_STEPS: usize = 1 << 19;

/// One bit for each gap. Wider positions get no forecast.
type Gaps = [u128; 4];

/// Ordered by the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Forecast {
    /// In the units of [`Control`](super::Control).
    pub work: u64,
    /// At the peak.
    pub bytes: u64,
}

impl Forecast {
    /// For a position that is too large to count.
    pub const UNKNOWN: Self = Self { work: u64::MAX, bytes: u64::MAX };

    /// The search for gcd 2 spends its time and memory on the shapes of all layers.
    pub fn of_layers(position: &EvenPosition) -> Self {
        let Some(shapes) = count(position.gaps(), true) else { return Self::UNKNOWN };
        // Both the moves of a shape and its rows grow with the largest gap.
        let rows = 1.5 * f64::from(position.largest_gap().max(40));
        Self { work: (shapes * rows) as u64, bytes: (shapes * rows / 20.0) as u64 }
    }

    /// The finite search spends them on the lost positions, which are a share of all.
    pub fn of_finite(position: &Position) -> Self {
        let Some(positions) = count(position.available(), false) else { return Self::UNKNOWN };
        Self { work: (4.0 * positions) as u64, bytes: (0.6 * positions) as u64 }
    }

    /// On one core. `None` if it is [`UNKNOWN`](Self::UNKNOWN).
    pub fn time(self) -> Option<Duration> {
        self.work.checked_mul(NANOSECONDS_PER_WORK).map(Duration::from_nanos)
    }

    /// The work that one core does in `time`.
    pub fn work_in(time: Duration) -> u64 {
        u64::try_from(time.as_nanos()).unwrap_or(u64::MAX) / NANOSECONDS_PER_WORK
    }
}

/// The choices made for the smaller gaps, as the gaps that they leave.
#[derive(Clone, Copy)]
struct Sample {
    semigroup: Gaps,
    shape: Gaps,
    /// How many such choices it stands for.
    weight: f64,
}

/// About how many semigroups contain the one with the ascending `gaps`, or how many shapes all
/// those have.
///
/// It settles one gap after another: it stays, joins the semigroup, or joins only the shape. Choices
/// that leave equally many larger gaps have about equally many ways to go on, so a few random ones
/// stand for all of that kind.
fn count(gaps: impl Iterator<Item = u32>, with_shapes: bool) -> Option<f64> {
    let (mut all, mut ascending) = (Gaps::default(), Vec::new());
    for gap in gaps {
        *all.get_mut(gap as usize / 128)? |= 1 << (gap % 128);
        ascending.push(gap as usize);
    }
    // In a position, 1 is no move but is not taken either.
    all[0] |= u128::from(!with_shapes) << 1;
    let largest = ascending.last().copied().unwrap_or(0);
    // A fixed seed gives every run the same order of moves.
    let mut rng = fastrand::Rng::with_seed(16);
    let mut samples = vec![Sample { semigroup: all, shape: all, weight: 1.0 }];
    let (mut kinds, mut steps) = (HashMap::default(), 0);
    // Without shapes there are far fewer kinds, so each can have more samples.
    let per_kind = if with_shapes { SAMPLES_OF_A_KIND } else { 4 * SAMPLES_OF_A_KIND };
    let mut larger = all;
    for gap in ascending {
        let has = |gaps: &Gaps| gaps[gap / 128] >> (gap % 128) & 1 == 1;
        larger[gap / 128] &= !(1 << (gap % 128));
        let left = |gaps: &Gaps| (0..4).map(|w| (gaps[w] & larger[w]).count_ones()).sum::<u32>();
        let with_multiples = |gaps: Gaps| {
            let steps = (0..).map(|times| gap << times).take_while(|&step| step <= largest);
            steps.fold(gaps, |gaps, step| without_sums(gaps, &gaps, step))
        };
        let mut next: Vec<Sample> = Vec::with_capacity(samples.len());
        kinds.clear();
        let mut add = |new: Sample| {
            steps += 1;
            match kinds.entry((left(&new.semigroup), left(&new.shape), rng.usize(..per_kind))) {
                Entry::Vacant(entry) => {
                    entry.insert(next.len());
                    next.push(new);
                }
                Entry::Occupied(entry) => {
                    let old: &mut Sample = &mut next[*entry.get()];
                    let weight = old.weight + new.weight;
                    *old = Sample {
                        weight,
                        ..if rng.f64() * weight < new.weight { new } else { *old }
                    };
                }
            }
        };
        for sample @ Sample { semigroup, shape, weight } in samples {
            add(sample);
            if has(&semigroup) {
                add(Sample {
                    semigroup: with_multiples(semigroup),
                    shape: with_multiples(shape),
                    weight,
                });
            }
            if with_shapes && has(&shape) {
                add(Sample { shape: without_sums(shape, &semigroup, gap), ..sample });
            }
        }
        samples = Some(next).filter(|_| steps <= MOST_STEPS)?;
    }
    Some(samples.iter().map(|sample| sample.weight).sum())
}

/// `gaps` without those that are `step` plus a number that is not among `others`.
fn without_sums(mut gaps: Gaps, others: &Gaps, step: usize) -> Gaps {
    let (skip, shift) = (step / 128, (step % 128) as u32);
    for word in skip..gaps.len() {
        let below = (word - skip).checked_sub(1).map_or(0, |below| !others[below]);
        gaps[word] &= !(!others[word - skip] << shift | below.unbounded_shr(128 - shift));
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact_when_small_and_near_when_large() {
        let shapes = |played: &[u32]| count(EvenPosition::new(played).unwrap().gaps(), true);
        // {4, 6} has two shapes, and {2} has one.
        assert_eq!(shapes(&[4, 6]), Some(3.0));
        // Counted one by one.
        assert!((0.7..1.3).contains(&(shapes(&[16, 28, 58]).unwrap() / 3_314_644.0)));
        // The moves of {4, 5}, and the positions that they lead to.
        assert_eq!(count([2, 3, 6, 7, 11].into_iter(), false).map(f64::round), Some(8.0));
        assert_eq!(shapes(&[4, 2002]), None);
    }
}
