//! The hint for two-digit years: a clear gap in the hundred, and the calendar on the wall.
//!
//! The thresholds are tuned on the simulation in `benches/hints.rs`.

use super::evidence::{Spread, hull};
use crate::dates::years::Years;

/// A span that would begin within this many years fits as well as the one a century before it.
const ABOUT_TO_BEGIN: i16 = 10;

/// So does a span that is short, and begins within this many years: bonds that mature, say.
const BEGINS_LATER: i16 = 15;
const SHORT_SPAN: i16 = 30;

/// A span that has begun but runs more than this many years ahead may well be last century's.
const FAR_AHEAD: i16 = 12;

/// A span that began more than this many years ago is history, and should not reach the future.
const LONG_AGO: i16 = 25;

/// So few years leave a wide gap by chance, so they must also lie within a short span.
const FEW_YEARS: usize = 4;

/// Where the open years of a column lie.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The likeliest span. It holds every open year.
    pub years: Years,
    /// Why it is not clear enough to assume.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    NoClearGap,
    /// This span, a century away, fits as well.
    Rival(Years),
    /// The span is at odds with the column's four-digit years or with `--years`.
    Contradicted,
}

/// Places the open years of `spread`, if it has any, within `allowed`.
pub fn place(spread: &Spread, allowed: Option<Years>, this_year: i16) -> Option<Placement> {
    if spread.endings == 0 {
        return None;
    }
    let known = spread.real_years.into_iter().flat_map(|(first, last)| [first, last]);
    let endings = known.fold(spread.endings, |endings, year| endings | 1 << (year % 100));
    let (first, length, is_clear) = arc(endings);
    let starts = allowed.unwrap_or(Years::FOUR_DIGIT).ending_in(first);
    let mut spans = starts.map(|first| Years { first, last: first + length });
    let usual = this_year - (this_year - first).rem_euclid(100);
    let usual = Years { first: usual, last: usual + length };
    let holds = |span: Years, years| {
        hull(Some((span.first, span.last)), years) == Some((span.first, span.last))
    };
    let is_allowed = |span: Years| allowed.is_none_or(|allowed| allowed.intersect(span) == span);

    let (years, doubt) = if spread.real_years.is_some() {
        let anchored = spans.find(|&span| holds(span, spread.real_years) && is_allowed(span));
        (anchored.unwrap_or(usual), anchored.is_none().then_some(Doubt::Contradicted))
    } else if is_allowed(usual) {
        (usual, rival(usual, this_year).filter(|&rival| is_allowed(rival)).map(Doubt::Rival))
    } else {
        (usual, Some(Doubt::Contradicted))
    };
    Some(Placement { years, doubt: if is_clear { doubt } else { Some(Doubt::NoClearGap) } })
}

/// The shortest arc of the hundred that holds `endings`: its start, its length in years after
/// that, and whether the gap that it leaves out stands clear of all others.
fn arc(endings: u128) -> (i16, i16, bool) {
    let present: Vec<i16> = (0..100).filter(|ending| endings >> ending & 1 == 1).collect();
    let next = present.iter().cycle().skip(1);
    let mut gaps: Vec<(i16, i16)> =
        present.iter().zip(next).map(|(&a, &b)| ((b - a + 99) % 100 + 1, b)).collect();
    gaps.sort_unstable();
    let (widest, start) = gaps.pop().unwrap_or((100, 0));
    let second = gaps.pop().map_or(0, |(gap, _)| gap);
    let is_clear = widest >= 25 && widest >= 2 * second || widest >= 12 && widest >= 5 * second;
    let is_chance = present.len() <= FEW_YEARS && 100 - widest > SHORT_SPAN;
    (start, 100 - widest, is_clear && !is_chance)
}

fn rival(span: Years, this_year: i16) -> Option<Years> {
    let shifted = |by| Years { first: span.first + by, last: span.last + by };
    let wait = span.first + 100 - this_year;
    if wait <= ABOUT_TO_BEGIN || wait <= BEGINS_LATER && span.last - span.first <= SHORT_SPAN {
        return Some(shifted(100));
    }
    let ahead = if span.first < this_year - LONG_AGO { 1 } else { FAR_AHEAD };
    (span.last > this_year + ahead).then(|| shifted(-100))
}
