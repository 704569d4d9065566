//! The positions of Sylver coinage that searches have found to be lost.
//!
//! Won positions need no record: each has a move to a lost one.

use std::collections::BTreeSet;
use std::path::Path;

use super::semigroup::Semigroup;
use super::store::Store;
use crate::Error;

/// Lost positions, each as its generators.
#[derive(Default)]
pub struct Known {
    lost: BTreeSet<Vec<u32>>,
    store: Option<Store>,
    failure: Option<Error>,
}

/// Who wins a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Lost,
    WonBy(u32),
}

impl Known {
    /// What the store at `path` holds. All that is added goes there too.
    pub fn in_store(path: &Path) -> Result<Self, Error> {
        let (store, positions) = Store::open(path)?;
        let lost = positions.iter().filter_map(|played| Some(Semigroup::new(played)?.generators));
        Ok(Self { lost: lost.collect(), store: Some(store), failure: None })
    }

    pub fn has_store(&self) -> bool {
        self.store.is_some()
    }

    /// Whether the position after `played` is known to be lost, or has a move to one that is.
    pub fn verdict(&self, played: &[u32]) -> Option<Verdict> {
        self.lost.first()?;
        let own = Semigroup::new(played)?;
        if self.lost.contains(&own.generators) {
            return Some(Verdict::Lost);
        }
        self.lost.iter().find_map(|lost| {
            let mut available = lost.iter().filter(|&&number| !own.contains(number));
            let number = *available.next().filter(|_| available.next().is_none())?;
            let lost = Semigroup::new(lost)?;
            own.generators.iter().all(|&n| lost.contains(n)).then_some(Verdict::WonBy(number))
        })
    }

    /// Notes the `verdict` on the position after `played`. If the store cannot be written, it is
    /// closed, and [`take_failure`](Self::take_failure) says why.
    pub fn add(&mut self, played: &[u32], verdict: Verdict) {
        let lost = match verdict {
            Verdict::Lost => Semigroup::new(played),
            Verdict::WonBy(number) => Semigroup::new(&[played, &[number]].concat()),
        };
        if let Some(Semigroup { generators, .. }) = lost
            && self.lost.insert(generators.clone())
            && let Some(Err(failure)) = self.store.as_mut().map(|store| store.append(&generators))
        {
            (self.store, self.failure) = (None, Some(failure));
        }
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::*;
    use crate::game::Position;

    #[test]
    fn a_verdict_is_given_just_where_one_move_or_none_leads_to_the_position() {
        let mut rng = fastrand::Rng::with_seed(21);
        let position = |played: &[u32]| Position::opening(200).after_all(played);
        let mut found = 0;
        for _ in 0..5000 {
            let mut draw = || (0..rng.usize(1..4)).map(|_| rng.u32(2..13)).collect::<Vec<_>>();
            let (lost, played) = (draw(), draw());
            let mut known = Known::default();
            known.add(&lost, Verdict::Lost);
            let (from, to) = (position(&played), position(&lost));
            let step = from.available().find(|&number| from.after(number) == to);
            let expected = if from == to { Some(Verdict::Lost) } else { step.map(Verdict::WonBy) };
            assert_eq!(known.verdict(&played), expected, "{played:?} to {lost:?}");
            found += usize::from(step.is_some());
        }
        assert!(found > 100, "only {found} moves");
    }
}
