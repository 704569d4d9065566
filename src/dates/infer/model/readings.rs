//! The sound readings of a column: an order for each group, and a place for the two-digit years.

use std::cmp::Reverse;

use super::cost::{Day, age};
use super::sample::{Entry, Sample};
use crate::dates::infer::evidence::group::GroupCounts;
use crate::dates::infer::findings::Hint;
use crate::dates::infer::read::fit::placed_year;
use crate::dates::infer::{Options, Order, Spelling, Years};
use crate::dates::order::Orders;

/// The lead that makes a reading likely. The odds are then 20 to 1.
pub const CLEAR_LEAD: f64 = 3.0;

/// What a reading pays where the header, the title or another column speaks against it.
pub const CONTRADICTED: f64 = 4.5;

/// The widest gaps among the two-digit years at which a century may turn.
const GAPS: usize = 3;

/// What the model is told of one group.
pub struct Given<'a> {
    pub counts: &'a GroupCounts,
    /// The orders that are still possible. In a conflict there are none.
    pub contenders: Orders,
    /// The orders that something outside the column speaks for.
    pub signs: Vec<(Hint, Orders)>,
    /// The distinct dates that a neighbouring column agrees with only as written, and only swapped.
    pub restated: [u32; 2],
    /// The distinct dates that are out of order with a start or an end, unless both are swapped.
    pub mended: u32,
}

impl Given<'_> {
    /// What the neighbours say for exchanging its days and months. It may be negative.
    pub fn lead_of_exchange(&self) -> f64 {
        CONTRADICTED * (f64::from(self.restated[1]) - f64::from(self.restated[0]))
    }
}

pub struct Model<'a> {
    pub sample: &'a Sample<'a>,
    pub groups: Vec<Given<'a>>,
    pub options: &'a Options,
    pub title_years: &'a [i16],
    pub is_birth: bool,
}

#[derive(Clone, Debug)]
pub struct Reading {
    /// By group.
    pub orders: Vec<Order>,
    /// The span of the two-digit years, if some have an open century.
    pub years: Option<Years>,
    /// The cost of its dates alone, and whether they are cheap as a series.
    pub of_dates: (f64, bool),
    pub cost: f64,
}

impl Reading {
    pub fn first_year(&self) -> i16 {
        self.years.map_or(2000, |years| years.first)
    }

    #[inline(always)]
    pub fn day(&self, entry: &Entry<'_>) -> Option<Day> {
        entry.day(self.orders[entry.group], self.first_year())
    }
}

impl Model<'_> {
    /// The runs that are part of the series.
    pub fn entries(&self) -> impl Iterator<Item = &Entry<'_>> + Clone {
        self.sample.entries.iter().filter(|entry| !entry.is_placeholder)
    }

    pub fn days(&self, reading: &Reading) -> Vec<Day> {
        let mut days = Vec::with_capacity(self.sample.entries.len());
        days.extend(self.entries().filter_map(|entry| reading.day(entry)));
        days
    }

    /// The cheapest reading. A group in conflict gets the order that fits most of its rows.
    pub fn best(&self) -> Reading {
        let start = |Given { counts, contenders, .. }: &Given<'_>| {
            let rows = |&order: &Order| Reverse(counts.rows_where(|fits| fits.contains(order)));
            let widest = || counts.candidates.iter().min_by_key(rows);
            contenders.iter().next().or_else(widest).unwrap_or(Order::Ymd)
        };
        let mut best = self.placements(self.groups.iter().map(start).collect()).swap_remove(0);
        // Groups are few and seldom open together, so each is varied by itself, twice.
        let open = (0..self.groups.len()).filter(|&at| self.groups[at].contenders.len() > 1);
        for group in open.clone().chain(open.clone().rev().skip(1)) {
            let others = self.groups[group].contenders.without(Orders::only(best.orders[group]));
            for order in others.iter() {
                let other = self.varied(&best, group, order).swap_remove(0);
                best = if other.cost < best.cost { other } else { best };
            }
        }
        best
    }

    /// Like [`Self::placements`], for `reading` with another `order` in one `group`.
    pub fn varied(&self, reading: &Reading, group: usize, order: Order) -> Vec<Reading> {
        let mut orders = reading.orders.clone();
        orders[group] = order;
        self.placements(orders)
    }

    /// The readings in `orders` that differ in their centuries, the cheapest first. There is at
    /// least one. It costs infinitely much if no century agrees with the weekdays and the options.
    pub fn placements(&self, orders: Vec<Order>) -> Vec<Reading> {
        let extents = || {
            let each = self.groups.iter().zip(&orders);
            each.filter_map(|(group, &order)| Some(&group.counts.reading(order)?.extent))
        };
        let sampled =
            self.entries().filter(|entry| entry.dated.orders.contains(orders[entry.group]));
        let fits = sampled.map(|entry| entry.dated.fit(orders[entry.group]));
        let fits = fits.chain(extents().flat_map(|all| all.endings().map(|ending| ending.0[0])));
        let (mut endings, mut known) = (0_u128, None);
        for fit in fits {
            if fit.is_open() { endings |= 1 << fit.year } else { known = known.max(Some(fit.year)) }
        }
        let endings: Vec<i16> = (0..100).filter(|ending| endings >> ending & 1 == 1).collect();
        if endings.is_empty() {
            return vec![self.weighed(orders, None)];
        }
        let span = |first: i16| {
            let years = || endings.iter().map(|&ending| placed_year(ending, first));
            Years { first: years().min().unwrap_or(first), last: years().max().unwrap_or(first) }
        };
        let allowed = self.options.years.unwrap_or(Years::FOUR_DIGIT);
        let mut all: Vec<Reading> = Vec::new();
        let add = |all: &mut Vec<Reading>, first: i16| {
            let years = span(first);
            let is_possible = allowed.hull(years) == allowed
                && extents().all(|extent| extent.allows(years.first));
            if is_possible && all.iter().all(|other| other.years != Some(years)) {
                all.push(self.weighed(orders.clone(), Some(years)));
                all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            }
        };
        let before = endings.iter().cycle().skip(endings.len() - 1);
        let mut gaps: Vec<_> =
            endings.iter().zip(before).map(|(&b, a)| ((b - a + 99) % 100, b)).collect();
        gaps.sort_unstable();
        let now = self.options.this_year();
        let anchors = [now + 100, now, now - 100].into_iter().chain(known);
        for anchor in anchors.chain(self.options.years.map(|years| years.first + 99)) {
            let turns = gaps.iter().rev().take(GAPS).map(|&(_, ending)| ending);
            turns.for_each(|ending| add(&mut all, placed_year(ending, anchor - 99)));
        }
        add(&mut all, now - 99);
        let Some(best) = all.first().and_then(|best| best.years) else {
            let fallback = self.weighed(orders.clone(), Some(span(now - 99)));
            return vec![Reading { cost: f64::INFINITY, ..fallback }];
        };
        // The closest rivals move the one year at either end by a century.
        add(&mut all, best.first + 1);
        add(&mut all, best.last - 100);
        all
    }

    fn weighed(&self, orders: Vec<Order>, years: Option<Years>) -> Reading {
        let mut reading = Reading { orders, years, of_dates: (0.0, false), cost: 0.0 };
        let days = self.days(&reading);
        reading.of_dates = self.sample.cost(&days);
        let all = || days.iter().map(|day| day.fit.year - self.options.this_year());
        let [earliest, latest] = [all().min(), all().max()].map(|year| year.unwrap_or(0).into());
        let of_groups = self.groups.iter().zip(&reading.orders).map(|(group, &order)| {
            let against = group.signs.iter().filter(|(_, favoured)| !favoured.contains(order));
            rarity(group.counts, order) + CONTRADICTED * against.count() as f64
        });
        let is_untitled = !self.title_years.is_empty() && self.title_year(&reading).is_none();
        reading.cost = reading.of_dates.0
            + age(earliest, latest, self.is_birth)
            + of_groups.sum::<f64>()
            + if is_untitled && years.is_some() { CONTRADICTED } else { 0.0 };
        reading
    }

    /// The year in the title that lies among the reading's two-digit years. A title often has the
    /// year of printing, which falls somewhere in any long span.
    pub fn title_year(&self, reading: &Reading) -> Option<i16> {
        let years = reading.years.filter(|years| years.last - years.first <= 30)?;
        self.title_years.iter().copied().find(|&year| years.contains(year))
    }

    /// The terms in which `own` is clearly cheaper than `rival`, which differs in one `group`.
    pub fn hints(&self, group: usize, own: &Reading, rival: &Reading) -> Vec<Hint> {
        let (given, order, other) = (&self.groups[group], own.orders[group], rival.orders[group]);
        let favours = |orders: Orders| orders.contains(order) && !orders.contains(other);
        let mut hints: Vec<Hint> =
            given.signs.iter().filter(|sign| favours(sign.1)).map(|sign| sign.0).collect();
        if own.of_dates.0 + 1.0 < rival.of_dates.0 {
            let span = |reading| self.sample.shape(&self.days(reading)).map_or(0, |all| all.days());
            let (days, rival_days) = (span(own), span(rival));
            hints.push(match own.of_dates.1 {
                _ if 2 * days < rival_days => Hint::TighterSpan { rival: other, days, rival_days },
                true => Hint::Series { rival: other },
                false => Hint::Pattern { rival: other },
            });
        }
        let is_usual = rarity(given.counts, order) + 1.0 < rarity(given.counts, other);
        hints.extend(is_usual.then_some(Hint::Convention { rival: other }));
        hints
    }
}

/// The price of an order, by how seldom cells like these are written in it.
fn rarity(group: &GroupCounts, order: Order) -> f64 {
    match (order, group.format.spelling) {
        _ if group.format.evident_order.is_some() => 0.0,
        (Order::Mdy, Spelling::Separated('.')) => 2.0,
        (Order::Dmy | Order::Mdy, _) | (Order::Ymd, Spelling::Bare) => 0.0,
        (_, Spelling::Named { .. }) => 5.0,
        (Order::Ymd, _) => 1.5,
        _ => 3.0,
    }
}
