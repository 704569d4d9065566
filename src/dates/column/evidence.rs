//! What the cells of a column allow.
//!
//! Evidence is only counts, least offsets and extremes, so it merges across threads, and the order
//! of the rows cannot change it.

use jiff::civil::Date;

use super::rules::{self, Dated, Rules};
use super::source::{Kind, Source};
use crate::dates::cell::pattern::Shape;
use crate::dates::cell::{self, ast::Cell};
use crate::dates::order::{Order, Orders};
use crate::dates::table::Place;

/// What a cell allows. All cells with one signature weigh alike in a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    pub source: Source,
    /// For each order that fits, the first order that reads the cell the same.
    readings: [Option<Order>; 6],
    /// The orders in which its century is open.
    pub open: Orders,
    /// The orders that it misses only by a day from 29 to 31 which its month lacks.
    pub nearly: Orders,
    pub may_be_code: bool,
    pub shape: Shape,
}

/// The cells that have one signature.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub signature: Signature,
    pub rows: u64,
    pub first: Place,
}

/// The dates of one source in one order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spread {
    /// Of the dates whose century is known.
    pub range: Option<(Date, Date)>,
    /// Of the same dates, but for placeholders such as `9999-12-31`.
    pub real_years: Option<(i16, i16)>,
    /// Bit n is set if a year ends in n, and its century is open.
    pub endings: u128,
}

#[derive(Debug, Default)]
pub struct Evidence {
    pub tallies: Vec<Tally>,
    pub spreads: Vec<((Source, Order), Spread)>,
    /// Cells that would be dates without `--order` and `--years`.
    pub excluded: u64,
    /// Invalid cells that look like serial numbers.
    pub serial_like: u64,
    /// All other cells that are neither dates nor missing.
    pub foreign: u64,
}

impl Signature {
    fn new(cell: &Cell, dated: &Dated, rules: &Rules) -> Self {
        let first_alike =
            |fit| dated.fits().find(|&(_, other)| other == fit).map(|(order, _)| order);
        let open =
            dated.fits().filter(|(_, fit)| fit.has_short_year() && fit.date(rules.years).is_none());
        Self {
            source: dated.source,
            readings: Order::ALL.map(|order| first_alike(dated.fit(order)?)),
            open: open.map(|(order, _)| order).collect(),
            nearly: dated.source.candidates(rules.orders).filter(|order| is_near_miss(cell, order)),
            may_be_code: rules::may_be_code(cell),
            shape: Shape::of(cell, dated.fits().any(|(_, fit)| fit.has_short_year())),
        }
    }

    pub fn fits(&self, order: Order) -> bool {
        self.readings[order as usize].is_some()
    }

    /// Whether the cell is the same date in both orders.
    pub fn agrees(&self, a: Order, b: Order) -> bool {
        self.readings[a as usize] == self.readings[b as usize]
    }
}

fn is_near_miss(cell: &Cell, order: Order) -> bool {
    rules::fit(cell, order).is_some_and(|fit| {
        (29..=31).contains(&fit.day)
            && (1..=12).contains(&fit.month)
            && fit.without_weekday().dates(None).next().is_none()
    })
}

/// The least range that holds both.
pub fn hull<T: Ord + Copy>(a: Option<(T, T)>, b: Option<(T, T)>) -> Option<(T, T)> {
    a.zip(b).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))).or(a).or(b)
}

impl Spread {
    pub fn merge(&mut self, other: Self) {
        self.range = hull(self.range, other.range);
        self.real_years = hull(self.real_years, other.real_years);
        self.endings |= other.endings;
    }
}

impl Evidence {
    pub fn dates(&self) -> u64 {
        self.dates_where(|_| true)
    }

    pub fn dates_where(&self, test: impl Fn(&Signature) -> bool) -> u64 {
        self.tallies.iter().filter(|tally| test(&tally.signature)).map(|tally| tally.rows).sum()
    }

    pub fn invalid(&self) -> u64 {
        self.excluded + self.serial_like + self.foreign
    }

    /// Counts the cells of one kind of source as being of another.
    pub fn rename(&mut self, old: Kind, new: Kind) {
        let tallied = self.tallies.iter_mut().map(|tally| &mut tally.signature.source);
        let sources = tallied.chain(self.spreads.iter_mut().map(|((source, _), _)| source));
        sources.filter(|source| source.kind == old).for_each(|source| source.kind = new);
        let renamed = std::mem::take(self);
        self.merge(renamed);
    }

    /// Adds `tally`, and returns the index of the tally that holds it.
    fn add(&mut self, tally: Tally) -> usize {
        let Some(index) = self.tallies.iter().position(|known| known.signature == tally.signature)
        else {
            self.tallies.reserve_exact(1);
            self.tallies.push(tally);
            return self.tallies.len() - 1;
        };
        let known = &mut self.tallies[index];
        known.rows += tally.rows;
        known.first = known.first.min(tally.first);
        index
    }

    fn widen(&mut self, key: (Source, Order), spread: Spread) {
        match self.spreads.iter_mut().find(|(known, _)| *known == key) {
            Some((_, known)) => known.merge(spread),
            None => {
                self.spreads.reserve_exact(1);
                self.spreads.push((key, spread));
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.tallies.into_iter().for_each(|tally| _ = self.add(tally));
        other.spreads.into_iter().for_each(|(key, spread)| self.widen(key, spread));
        self.excluded += other.excluded;
        self.serial_like += other.serial_like;
        self.foreign += other.foreign;
    }

    /// Counts one cell. For a date, returns the index of its tally.
    #[inline(never)]
    pub fn weigh(&mut self, text: &[u8], place: Place, rules: &Rules) -> Option<usize> {
        if cell::is_missing(text) {
            return None;
        }
        let could_be_date = text.iter().any(u8::is_ascii_digit) || !text.is_ascii();
        let cell = could_be_date.then(|| cell::parse(text)).flatten();
        let Some((cell, dated)) = cell.as_ref().and_then(|cell| Some((cell, rules.read(cell)?)))
        else {
            match cell {
                Some(cell) if rules.relaxed().read(&cell).is_some() && !is_serial_like(text) => {
                    self.excluded += 1
                }
                _ => self.count_undated(text),
            }
            return None;
        };
        for (order, fit) in dated.fits() {
            let spread = match fit.date(rules.years) {
                Some(date) => Spread {
                    range: Some((date, date)),
                    real_years: (date.year() < 3000).then_some((date.year(), date.year())),
                    endings: 0,
                },
                None => Spread { endings: 1 << fit.year, ..Spread::default() },
            };
            self.widen((dated.source, order), spread);
        }
        Some(self.add(Tally {
            signature: Signature::new(cell, &dated, rules),
            rows: 1,
            first: place,
        }))
    }

    #[inline]
    pub fn count_undated(&mut self, text: &[u8]) {
        let is_serial_like = is_serial_like(text);
        self.serial_like += u64::from(is_serial_like);
        self.foreign += u64::from(!is_serial_like);
    }
}

/// Five digits and perhaps a fraction, judged by the sixth byte alone for speed. It only steers
/// which columns are looked at.
#[inline]
fn is_serial_like(text: &[u8]) -> bool {
    let is_whole = text.len() == 5 || matches!(text.get(5), Some(b'.' | b','));
    is_whole && text[..5].iter().all(u8::is_ascii_digit)
}
