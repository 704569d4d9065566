//! Who wins, where a theorem says so without a search. `docs/gcd-2.md` gives their sources.

use super::history::History;
use super::position::common_divisor;
use super::semigroup::Semigroup;

/// Lost positions whose moves are answered by a published strategy.
const LOST_PAIRS: [[u32; 2]; 2] = [[6, 9], [8, 12]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theorem {
    /// Every move forbids the `largest` number. If taking that one loses, its refutation wins.
    Ender { largest: u64 },
    /// By Hutchings's theorem a prime from 5 up, played alone, is lost.
    Prime { prime: u32, is_played: bool },
    /// One of [`LOST_PAIRS`] is the position, or follows from `reply`.
    LostPair { pair: [u32; 2], reply: Option<u32> },
}

impl Theorem {
    /// The theorem that decides the game after `history`, if one does.
    pub fn find(history: &History) -> Option<Self> {
        // A bound gives a position like any other, so the test for an ender holds under it too.
        if let Some(position) = &history.position {
            return ender(position.len() as u64, position.largest()?.into());
        }
        let played = &history.played[..];
        match (played, common_divisor(played)) {
            (&[a, b], 1) => {
                let (a, b) = (u64::from(a), u64::from(b));
                Some(Self::Ender { largest: a * b - a - b })
            }
            (_, 1) => {
                let (count, largest) = Semigroup::new(played)?.count_available();
                ender(count, largest)
            }
            (_, 2) => None,
            // With nothing played, any such prime wins.
            (_, 0) => Some(Self::Prime { prime: 5, is_played: false }),
            (_, divisor) => least_prime_from_5(divisor)
                .map(|prime| Self::Prime { prime, is_played: played.contains(&prime) })
                .or_else(|| LOST_PAIRS.into_iter().find_map(|pair| lost_pair(pair, played))),
        }
    }

    /// Whether the player to move loses.
    pub fn is_lost(self) -> bool {
        matches!(self, Self::Prime { is_played: true, .. } | Self::LostPair { reply: None, .. })
    }

    pub fn winning_move(self) -> Option<u32> {
        match self {
            Self::Ender { .. } => None,
            Self::Prime { prime, is_played } => (!is_played).then_some(prime),
            Self::LostPair { reply, .. } => reply,
        }
    }
}

/// Of two numbers that add up to the largest available one, one at least is available or is 1.
/// The position is an ender just if never both are, so it is enough to `count` them.
fn ender(count: u64, largest: u64) -> Option<Theorem> {
    (count == largest / 2).then_some(Theorem::Ender { largest })
}

fn least_prime_from_5(mut number: u32) -> Option<u32> {
    for factor in [2, 3] {
        while number.is_multiple_of(factor) {
            number /= factor;
        }
    }
    let factor = (5..=number.isqrt()).find(|&factor| number.is_multiple_of(factor));
    factor.or((number > 1).then_some(number))
}

/// Each pair is a divisor times 2 and 3, so its sums are all multiples of that from twice it up.
fn lost_pair(pair: [u32; 2], played: &[u32]) -> Option<Theorem> {
    let divisor = common_divisor(&pair);
    let is_within = played.iter().all(|&n| n.is_multiple_of(divisor) && n > divisor);
    let mut missing = pair.into_iter().filter(|number| !played.contains(number));
    let reply = missing.next();
    (is_within && missing.next().is_none()).then_some(Theorem::LostPair { pair, reply })
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;
    use crate::game::Position;
    use crate::game::search::{Goal, Limits, Solver};

    #[test]
    fn counting_finds_just_the_enders_and_each_is_won() {
        let mut rng = fastrand::Rng::with_seed(17);
        let mut enders = 0;
        for _ in 0..2000 {
            let played: Vec<_> = (0..rng.usize(2..6)).map(|_| rng.u32(2..15)).collect();
            let Ok(position) = Position::unbounded(&played) else { continue };
            let Some(largest) = position.largest() else { continue };
            let counts = Semigroup::new(&played).unwrap().count_available();
            assert_eq!(counts, (position.len() as u64, largest.into()));
            let is_ender = position.available().all(|n| !position.after(n).is_available(largest));
            let theorem = Theorem::find(&History::from_played(played.clone(), None));
            assert_eq!(theorem.is_some(), is_ender, "{played:?}");
            if is_ender {
                let analysis = Solver::new(Limits::new(64 << 20)).analyse(&position, Goal::Least);
                assert_eq!(analysis.is_lost(), Some(false), "{played:?}");
                enders += 1;
            }
        }
        assert!(enders > 300, "only {enders} enders");
    }
}
