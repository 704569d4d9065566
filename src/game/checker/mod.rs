//! Checks a certificate from the rules of the game. `docs/certificates.md` describes each step.
//!
//! It is kept short and plain, so that it can be read, and shares no code with the searches.

mod budget;
mod layers;
mod numbers;
mod table;

use foldhash::HashSet;

pub use self::budget::Budget;
use self::budget::{at, require};
use self::layers::Layers;
use self::numbers::{Set, Sums, gcd};
use super::syntax::certificate::{Certificate, Claim, Reason};
use crate::Error;

/// The search goes one call deeper with each move of a game.
const STACK_BYTES: usize = 64 << 20;

/// Checks every claim of `certificate`, and returns the theorems that it took on trust.
pub fn verify(certificate: &Certificate, budget: &Budget) -> Result<Vec<&'static str>, Error> {
    let Certificate { position: (played, first), claim: (claim, line), layers } = certificate;
    numbers::check_range(played).map_err(at(first))?;
    let (lost, reason) = match *claim {
        Claim::WonByEnder => (played.clone(), None),
        Claim::Lost(reason) => (played.clone(), Some(reason)),
        Claim::WonWith(number, reason) => (after(played, number).map_err(at(line))?, Some(reason)),
    };
    let largest_gap = match reason {
        None => ender(played).map(|()| 0),
        Some(Reason::Hutchings) => prime(&lost).map(|()| 0),
        Some(Reason::Pair) => pair(&lost).map(|()| 0),
        Some(Reason::Search) => Sums::finite(&lost).and_then(|sums| sums.width()),
        Some(Reason::Layers) => Sums::half(&lost).and_then(|sums| sums.width()),
    };
    let mut largest_gap = largest_gap.map_err(at(line))?;
    for (layer, line) in layers {
        budget.take(0)?;
        let width =
            numbers::check_range(&layer.numbers).and_then(|()| Sums::half(&layer.numbers)?.width());
        largest_gap = largest_gap.max(width.map_err(at(line))?);
    }
    let replay = match largest_gap {
        0..128 => replay::<1>,
        128..256 => replay::<2>,
        256..512 => replay::<4>,
        _ => replay::<32>,
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        let thread = thread.spawn_scoped(scope, || replay(certificate, &lost, reason, budget));
        let ended = thread.map_err(|_| budget.exceeded())?.join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    let theorems = [
        ("ender", reason.is_none()),
        ("hutchings", reason == Some(Reason::Hutchings)),
        ("lost_pair", reason == Some(Reason::Pair)),
        ("quiet_end", layers.iter().any(|(layer, _)| layer.is_lost && layer.period.is_none())),
    ];
    Ok(theorems.into_iter().filter_map(|(name, is_used)| is_used.then_some(name)).collect())
}

/// Checks the layers, and that the position after `lost` is lost, with sets of `W` words.
fn replay<const W: usize>(
    certificate: &Certificate,
    lost: &[u64],
    reason: Option<Reason>,
    budget: &Budget,
) -> Result<(), Error> {
    let at_claim = at(&certificate.claim.1);
    let mut layers = Layers::<W>::new(&certificate.layers, budget)?;
    if reason == Some(Reason::Layers) {
        let own = layers.keep(lost).map_err(&at_claim)?;
        layers.work_out(budget)?;
        return layers.check_lost(own, lost).map_err(at_claim);
    }
    layers.work_out(budget)?;
    if reason == Some(Reason::Search) {
        let taken = Sums::finite(lost)?.set::<W>();
        let is_lost = is_lost(taken, &mut HashSet::default(), budget).map_err(&at_claim)?;
        require(is_lost, || "the search finds a winning move there".into()).map_err(at_claim)?;
    }
    Ok(())
}

/// The rule of the game: a position is lost if no move leads to a lost one. Won positions are not
/// kept, as the lost one that they lead to is.
fn is_lost<const W: usize>(
    taken: Set<W>,
    lost: &mut HashSet<Set<W>>,
    budget: &Budget,
) -> Result<bool, Error> {
    budget.take(0)?;
    let children = || taken.gaps().filter(|&gap| gap > 1).map(|gap| taken.with_multiples(gap));
    if children().any(|child| lost.contains(&child)) {
        return Ok(false);
    }
    for child in children() {
        if is_lost(child, lost, budget)? {
            return Ok(false);
        }
    }
    // A hash table has spare room, and while it grows it is there twice.
    budget.take(4 * size_of::<Set<W>>())?;
    lost.insert(taken);
    Ok(true)
}

/// The numbers played once `number` is, which must be a move.
fn after(played: &[u64], number: u64) -> Result<Vec<u64>, Error> {
    numbers::check_range(&[number])?;
    let parts: Vec<u64> = played.iter().copied().filter(|&part| part <= number).collect();
    let is_move = parts.is_empty() || !Sums::new(&parts)?.has(number);
    require(is_move, || format!("{number} is a sum of the numbers played"))?;
    Ok([played, &[number]].concat())
}

/// An ender has a move, and half as many as its largest. Two coprime numbers always have that
/// many, which spares counting them.
fn ender(played: &[u64]) -> Result<(), Error> {
    let is_ender = match *played {
        [a, b] => gcd(played) == 1 && a * b - a - b > 1,
        _ => {
            let sums = Sums::finite(played)?;
            sums.largest_gap() > 1 && sums.gaps() - 1 == sums.largest_gap() / 2
        }
    };
    require(is_ender, || "the position is no ender".into())
}

fn prime(played: &[u64]) -> Result<(), Error> {
    let p = gcd(played);
    let is_prime = p >= 5 && (2..=p.isqrt()).all(|factor| !p.is_multiple_of(factor));
    require(is_prime && played.contains(&p), || "that is not one prime from 5 up".into())
}

/// {6, 9} and {8, 12} forbid every multiple of their gcd but the gcd itself.
fn pair(played: &[u64]) -> Result<(), Error> {
    let d = gcd(played);
    let has = |times: u64| played.contains(&(times * d));
    let is_pair = (d == 3 || d == 4) && !has(1) && has(2) && has(3);
    require(is_pair, || "that is neither {6, 9} nor {8, 12}".into())
}
