//! How far a group's dates reach in one order.

use super::witness::Witness;
use crate::dates::infer::read::fit::{ANY_CENTURY, Centuries, Fit, century_of, placed_year};

#[derive(Clone, Debug, Default)]
pub struct Extent {
    /// The earliest date and the latest of those whose century is known.
    pub known: Option<[(Fit, Witness); 2]>,
    /// By the last two digits of a year whose century is open. Empty until there is one.
    open: Vec<Option<Ending>>,
}

/// The earliest date and the latest with one two-digit year, and the centuries that all its dates
/// exist in.
pub type Ending = ([Fit; 2], Centuries);

impl Extent {
    /// Whether adding `fit` would change nothing.
    #[inline(always)]
    pub fn holds(&self, fit: Fit) -> bool {
        let (first, last) = match (fit.is_open(), &self.known) {
            (false, Some([first, last])) => (first.0, last.0),
            (false, None) => return false,
            (true, _) => match self.open.get(fit.year as usize) {
                Some(&Some(([first, last], _))) => (first, last),
                _ => return false,
            },
        };
        (first.key() <= fit.key()) & (fit.key() <= last.key())
    }

    /// `fit` is a real date.
    pub fn add(&mut self, fit: Fit, centuries: Centuries, witness: impl Fn() -> Witness) {
        if fit.is_open() {
            self.open.resize(100, None);
            let ([first, last], allowed) =
                self.open[fit.year as usize].get_or_insert(([fit; 2], ANY_CENTURY));
            (*first, *last, *allowed) = (fit.min(*first), fit.max(*last), *allowed & centuries);
            return;
        }
        let [first, last] = self.known.get_or_insert_with(|| [(); 2].map(|()| (fit, witness())));
        for (is_beyond, end) in [(fit < first.0, first), (fit > last.0, last)] {
            if is_beyond || fit == end.0 && witness() < end.1 {
                *end = (fit, witness());
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (fit, witness) in other.known.iter().flatten() {
            self.add(*fit, ANY_CENTURY, || witness.clone());
        }
        for (ends, centuries) in other.endings() {
            ends.into_iter().for_each(|fit| self.add(fit, centuries, Witness::default));
        }
    }

    /// In the order of their years.
    pub fn endings(&self) -> impl Iterator<Item = Ending> + Clone {
        self.open.iter().flatten().copied()
    }

    /// Whether each open year exists, and falls on its weekday, in the 100 years from `first`.
    pub fn allows(&self, first: i16) -> bool {
        self.endings().all(|([fit, _], all)| all & century_of(placed_year(fit.year, first)) != 0)
    }

    /// Some dates, among them the earliest and the latest, with open years in the 100 from `first`.
    pub fn ends(&self, first: i16) -> impl Iterator<Item = Fit> + Clone {
        let open = self.endings().flat_map(|(ends, _)| ends).map(move |fit| fit.placed(first));
        self.known.iter().flatten().map(|(fit, _)| *fit).chain(open)
    }
}
