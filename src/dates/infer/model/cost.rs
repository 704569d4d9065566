//! What it costs to describe a list of dates, in nats.

use std::cmp::{max_by_key, min_by_key};

use jiff::civil::{Date, date};

use crate::dates::infer::Years;
use crate::dates::infer::read::fit::Fit;

/// One run of cells under a reading.
#[derive(Clone, Copy, Debug)]
pub struct Day {
    /// A real date, whose century is known.
    pub fit: Fit,
    number: i32,
    is_month_end: bool,
    /// The minute of the day in its first cell and in its last.
    minutes: [u16; 2],
}

impl Day {
    /// `None` if there is no such date.
    #[inline(always)]
    pub fn new(fit: Fit, minutes: [u16; 2]) -> Option<Self> {
        let last = fit.days_in_month();
        ((1..=last).contains(&fit.day) && fit.year <= Years::FOUR_DIGIT.last).then_some(())?;
        Some(Self { fit, number: fit.day_number(), is_month_end: fit.day == last, minutes })
    }

    pub fn date(self) -> Date {
        date(self.fit.year, self.fit.month, self.fit.day)
    }

    /// The same cells with another date, if that exists.
    #[inline]
    pub fn moved(self, year: i16, month: i8, day: i8) -> Option<Self> {
        Self::new(Fit { year, month, day }, self.minutes)
    }

    /// With day and month exchanged, where a spreadsheet could do that.
    pub fn swapped(self) -> Self {
        self.moved(self.fit.year, self.fit.day, self.fit.month).unwrap_or(self)
    }

    pub fn days_after(self, other: Self) -> i32 {
        self.number - other.number
    }

    fn month_number(self) -> i32 {
        i32::from(self.fit.year) * 12 + i32::from(self.fit.month)
    }
}

/// The cost of the best of several descriptions, when it is not known which to take.
pub fn cheapest(costs: &[f64]) -> f64 {
    let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
    least - costs.iter().map(|cost| (least - cost).exp()).sum::<f64>().ln()
}

/// The logarithm of `start * (start + 1) * ...`, with `count` factors.
pub fn rising(start: f64, count: usize) -> f64 {
    const EXACT: usize = 8;
    let stirling = |x: f64| (x - 0.5) * x.ln() - x + 1.0 / (12.0 * x);
    let exact = (0..count.min(EXACT)).map(|n| start + n as f64).product::<f64>().ln();
    match count {
        ..=EXACT => exact,
        _ => exact + stirling(start + count as f64) - stirling(start + EXACT as f64),
    }
}

/// The cost of symbols whose frequencies are learned as they come. Each has a count and a prior
/// chance, and the prior weighs as much as `trust` symbols.
pub fn learned(symbols: impl Iterator<Item = (usize, f64)>, trust: f64) -> f64 {
    let add = |(all, gain), (count, chance)| (all + count, gain + rising(trust * chance, count));
    let (all, gain) = symbols.filter(|&(count, _)| count > 0).fold((0, 0.0), add);
    rising(trust, all) - gain
}

/// The cost of a column whose first and last year are so far ahead of this one. Most data is recent
/// and spans few years, and little lies in the future. No birth does.
pub fn age(first: f64, last: f64, is_birth: bool) -> f64 {
    let of_last = match last {
        ..=0.0 => 3.1 - last / 20.0,
        _ if is_birth => 8.0 + last,
        // Due dates and expiry dates run on from about now.
        _ if (-10.0..=5.0).contains(&first) => 3.1 + last / 12.0,
        _ => 4.1 + last / 6.0,
    };
    of_last + ((last - first) / 20.0).min(5.0)
}

/// Whether `days` run one way, and never by more than a week. Exchanging a day and a month, or
/// changing a year, moves a date by at least 27 days. So neither can smooth such a series.
pub fn is_smooth(days: &[Day]) -> bool {
    let steps = || days.windows(2).map(|pair| pair[1].days_after(pair[0]));
    [0..=7, -7..=0].iter().any(|allowed| steps().all(|step| allowed.contains(&step)))
}

/// A step's size is one of these many kinds in days, or as many in whole months.
const SIZES: usize = 32;
const YEARLY: usize = 2 * SIZES - 1;

/// From one row's date to the next.
#[derive(Clone, Copy)]
struct Step {
    /// `None` if it stays on its date, as where only the format changes.
    rises: Option<bool>,
    kind: usize,
    /// The cost of its size among those of its kind, less what the clock explains.
    rest: f64,
}

impl Step {
    #[inline]
    fn new(from: Day, to: Day) -> Self {
        let days = to.days_after(from);
        let is_monthly =
            days != 0 && (from.fit.day == to.fit.day || from.is_month_end && to.is_month_end);
        let (base, size) = match is_monthly {
            true => (SIZES, to.month_number().abs_diff(from.month_number())),
            false => (0, days.unsigned_abs()),
        };
        let (kind, rest) = match size {
            // A log that passes midnight goes on a few minutes later.
            1 if !is_monthly => {
                let [before, after] = [from.minutes[1], to.minutes[0]].map(i32::from);
                let wait = 1440 + days * (after - before);
                (1, if wait < 200 { (f64::from(wait.max(0) + 2) / 202.0).ln() } else { 0.0 })
            }
            12 if is_monthly => (YEARLY, 0.0),
            // A period of a year ends on the day before the next one starts.
            364..=366 if !is_monthly => (SIZES - 1, 0.0),
            ..8 => (base + size as usize, 0.0),
            _ => (base + 5 + size.ilog2() as usize, f64::from(size.ilog2()) * 2_f64.ln()),
        };
        Self { rises: (days != 0).then_some(days > 0), kind, rest }
    }
}

/// How often real columns have each kind of step, among those in days or among those in months.
fn chance_of(kind: usize) -> f64 {
    match kind {
        1 => 0.25,
        7 => 0.06,
        YEARLY => 0.12,
        _ if kind == SIZES + 1 => 0.36,
        _ => 0.04,
    }
}

/// Most monthly series are on the first of the month or the last, and few on any other day.
fn day_of_monthly_series(days: &[Day]) -> f64 {
    let on_edges = days.iter().filter(|day| day.fit.day == 1 || day.is_month_end).count();
    if 2 * on_edges > days.len() { -2.5 } else { 1.5 }
}

const CHANCE_TO_RISE: [f64; 2] = [0.3, 0.7];
const CHANCE_OF_MONTHS: [f64; 2] = [0.8, 0.2];

/// A column mostly keeps to one direction and to one unit, but has several sizes.
const TRUST_IN_HABIT: f64 = 0.4;
const TRUST_IN_SIZE: f64 = 2.0;

/// Dates as steps from row to row. Sorted, tight, weekly and monthly series are all cheap so.
pub struct Steps {
    directions: [usize; 2],
    kinds: [usize; 2 * SIZES],
    rest: f64,
}

impl Steps {
    pub fn of(days: &[Day]) -> Self {
        let mut steps = Self { directions: [0; 2], kinds: [0; 2 * SIZES], rest: 0.0 };
        for step in days.windows(2).map(|pair| Step::new(pair[0], pair[1])) {
            step.rises.into_iter().for_each(|rises| steps.directions[usize::from(rises)] += 1);
            steps.kinds[step.kind] += 1;
            steps.rest += step.rest;
        }
        if 2 * steps.in_unit(1) >= days.len().max(3) {
            steps.rest += day_of_monthly_series(days);
        }
        steps
    }

    pub fn cost(&self) -> f64 {
        let sizes = |unit: usize| {
            let kinds = unit * SIZES..(unit + 1) * SIZES;
            learned(kinds.map(|kind| (self.kinds[kind], chance_of(kind))), TRUST_IN_SIZE)
        };
        let units = [0, 1].map(|unit| (self.in_unit(unit), CHANCE_OF_MONTHS[unit]));
        learned(self.directions.into_iter().zip(CHANCE_TO_RISE), TRUST_IN_HABIT)
            + learned(units.into_iter(), TRUST_IN_HABIT)
            + sizes(0)
            + sizes(1)
            + self.rest
    }

    /// How many are in days, for 0, or in months, for 1.
    fn in_unit(&self, unit: usize) -> usize {
        self.kinds[unit * SIZES..][..SIZES].iter().sum()
    }

    /// The cost of any one step, at the frequencies that these have. Those of real columns count
    /// `trust` times as much.
    pub fn tariff(&self, trust: f64) -> impl Fn(Day, Day) -> f64 + use<> {
        let all = self.kinds.iter().sum::<usize>() as f64;
        let cost = |count: usize, chance: f64, trust: f64| {
            ((all + trust) / (count as f64 + trust * chance)).ln()
        };
        let directions = [0, 1].map(|n| cost(self.directions[n], CHANCE_TO_RISE[n], 1.0));
        let kinds: [f64; 2 * SIZES] = std::array::from_fn(|kind| {
            cost(
                self.kinds[kind],
                CHANCE_OF_MONTHS[kind / SIZES] * chance_of(kind),
                2.0 + all * trust,
            )
        });
        move |from, to| {
            let step = Step::new(from, to);
            step.rises.map_or(0.0, |rises| directions[usize::from(rises)])
                + kinds[step.kind]
                + step.rest
        }
    }
}

/// Dates as drawn from a window, in no order. Returns their cost, and the part of it that only
/// says in which order they came.
pub fn draws(days: &[Day]) -> (f64, f64) {
    let Some(&any) = days.first() else { return (0.0, 0.0) };
    let [first, last] = days.iter().fold([&any; 2], |[first, last], day| {
        [min_by_key(first, day, |day| day.number), max_by_key(last, day, |day| day.number)]
    });
    let (first, last) = (*first, *last);
    // For each month, a bit for each day that has come, and how many those are.
    let mut by_month =
        vec![(0_u32, 0_u8); (last.month_number() - first.month_number() + 1) as usize];
    // At index n, how many months have more than n dates.
    let (mut fuller_than, mut by_day, mut repeated) = ([0_u32; 32], [0; 32], Vec::new());
    for day in days {
        let (bits, count) = &mut by_month[(day.month_number() - first.month_number()) as usize];
        if *bits >> day.fit.day & 1 == 1 {
            repeated.push(day.number);
            continue;
        }
        fuller_than[usize::from(*count)] += 1;
        (*bits, *count) = (*bits | 1 << day.fit.day, *count + 1);
        by_day[if day.is_month_end { 31 } else { day.fit.day as usize }] += 1;
    }
    repeated.sort_unstable();
    let often = repeated.chunk_by(i32::eq).filter(|same| same.len() > 1);
    let repeats: f64 = often.map(|same| rising(1.0, same.len())).sum();
    let distinct = days.len() - repeated.len();
    let count = distinct as f64;
    let any_trust = |trusts: [f64; 3], cost: &dyn Fn(f64) -> f64| cheapest(&trusts.map(cost)) + 1.1;
    // A date that has come once may well come again.
    let of_repeats = |trust: f64| rising(trust, days.len()) - count * trust.ln() - repeats;
    // Among many thousands, even the greatest of those trusts expects most dates to be repeats.
    let seldom = of_repeats((20.0 * days.len() as f64).max(3000.0)) + 1.1;
    let repeats = any_trust([3.0, 60.0, 3000.0], &of_repeats).min(seldom);
    let [width, months] = [last.days_after(first), last.month_number() - first.month_number()]
        .map(|span| f64::from(span + 1) * (1.0 + 1.0 / count));
    let evenly = |width: f64| rising(width - count + 1.0, distinct) - width.ln();
    let is_monthly = distinct > 2 && by_day.contains(&distinct);
    let monthly =
        if is_monthly { evenly(months) + day_of_monthly_series(days) } else { f64::INFINITY };
    // Or they crowd into some months, or onto some days of the month.
    let in_months = any_trust([3.0, 30.0, 3000.0], &|trust| {
        // This is `learned`, with a term for each count in place of one for each month.
        let counts = fuller_than.iter().zip(0_u8..).take_while(|(months, _)| **months > 0);
        let gains = counts.map(|(&all, n)| f64::from(all) * (trust / months + f64::from(n)).ln());
        rising(trust, distinct) - gains.sum::<f64>()
    });
    let on_days = any_trust([0.3, 10.0, 3000.0], &|trust| {
        learned(by_day.iter().map(|&count| (count, 1.0 / 30.0)), trust)
    });
    let crowded = in_months + on_days - width.ln();
    let ends = 2.3 + 2.0 * count.ln();
    let cost = repeats + ends + cheapest(&[evenly(width) + 0.5, monthly + 1.4, crowded + 1.0]);
    (cost, rising(1.0, distinct))
}
