//! The damaged readings of a column, each weighed against the cheapest sound one.

use std::collections::BTreeMap;

use super::cost::{Day, cheapest, is_smooth, learned};
use super::readings::{CLEAR_LEAD, CONTRADICTED, Model, Reading};
use super::sample::{Entry, is_sorted};
use super::stretches::{self, Ways, differs};
use super::typos;
use crate::dates::infer::findings::{Damage, DamageKind, Shape};
use crate::dates::infer::{Order, Spelling};
use crate::dates::order::Orders;

/// The price of a swap of every day and month that could be swapped.
pub const SWAP: f64 = 4.0;

/// What it adds if the rows were sorted after the swap.
const SORTED_LATER: f64 = 6.0;

/// The price of a change of order, beside that of saying where it is.
const CHANGE: f64 = 2.0;

/// The same at a seam.
const CHANGE_AT_SEAM: f64 = 1.0;

/// The price of an order other than the one that was given, where every row fits both.
const NOT_AS_GIVEN: f64 = 9.0;

/// The lead over a reading that is impossible.
const CERTAIN: f64 = 1000.0;

/// In a column with up to this many runs, a few wrong dates can hide that it is a series.
const SHORT: usize = 200;

/// The trust in the usual steps, and the share of the price, with which stretches are searched for.
/// The second search is for damage so large that its own steps look usual in the column.
const SEARCHES: [(f64, f64); 2] = [(0.5, 1.0), (20.0, 0.5)];

/// How many times more a stretch of random dates gains by chance than one of a series.
const LUCK_AT_RANDOM: f64 = 5.0;

/// With more changes of order than this, a column is mixed and not joined.
const MOST_CHANGES: usize = 4;

/// A damaged reading.
pub struct Rival {
    /// How much cheaper it is than the sound reading. It may be negative.
    pub lead: f64,
    pub damage: Damage,
    /// By group, whether a swap has changed it.
    pub swapped: Vec<bool>,
}

/// The runs of a column under its cheapest sound reading.
pub struct Weighing<'a> {
    pub model: &'a Model<'a>,
    pub sound: &'a Reading,
    entries: Vec<&'a Entry<'a>>,
    written: Vec<Option<Day>>,
    /// The same, without the runs that have no date.
    days: Vec<Day>,
    /// The cost of those dates, and of the cells that have none as slips.
    cost: f64,
    /// Anywhere, and at a seam.
    prices_of_change: [f64; 2],
    /// A rival with no greater lead is of no interest, so its damage is not worked out.
    floor: f64,
}

impl<'a> Weighing<'a> {
    pub fn new(model: &'a Model<'a>, sound: &'a Reading, floor: f64) -> Self {
        let entries: Vec<_> = model.entries().collect();
        let written: Vec<_> = entries.iter().map(|entry| sound.day(entry)).collect();
        let days = present(&written);
        let cost = typos::cost(model, sound, typos::SELDOM).unwrap_or(f64::INFINITY);
        let seams = entries.iter().filter(|entry| entry.is_seam).count();
        let price = |least: f64, places: usize| least + (places.max(1) as f64).ln();
        let prices_of_change = [price(CHANGE, entries.len()), price(CHANGE_AT_SEAM, seams)];
        Self { model, sound, entries, written, days, cost, prices_of_change, floor }
    }

    /// Whether every cell is a date in the sound reading.
    pub fn fits_all(&self) -> bool {
        self.days.len() == self.written.len()
    }

    /// Readings in an order that a few cells, or the options, rule out.
    pub fn other_orders(&self) -> Vec<Rival> {
        let each = self.model.groups.iter().enumerate().flat_map(|(group, given)| {
            let fitting =
                self.own(group).fold(Orders::default(), |all, one| all.or(one.dated.orders));
            let taken = given.counts.fitting.or(Orders::only(self.sound.orders[group]));
            fitting.without(taken).iter().filter_map(move |order| self.other_order(group, order))
        });
        each.collect()
    }

    fn other_order(&self, group: usize, order: Order) -> Option<Rival> {
        let (model, sound, given) = (self.model, self.sound, &self.model.groups[group]);
        let is_left_out = !given.counts.candidates.contains(order);
        let is_exchange = order == sound.orders[group].swapped();
        let mut rival = sound.clone();
        rival.orders[group] = order;
        let (kind, lead) = match typos::price(model, &rival, typos::OFTEN) {
            Some(_) => {
                rival = model.varied(sound, group, order).swap_remove(0);
                let (kind, price) = match (is_left_out, self.fits_all()) {
                    (false, _) => (DamageKind::Slips(order), 0.0),
                    (true, true) => (DamageKind::OtherOrder(order), NOT_AS_GIVEN),
                    (true, false) => (DamageKind::OtherOrder(order), CLEAR_LEAD),
                };
                let own = rival.cost - rival.of_dates.0 + typos::cost(model, &rival, typos::OFTEN)?;
                let lead = sound.cost - sound.of_dates.0 + self.cost - own - price
                    + if is_exchange { given.lead_of_exchange() } else { 0.0 };
                (kind, if self.cost.is_finite() { lead } else { CLEAR_LEAD })
            }
            None if is_left_out && is_exchange && self.cost.is_infinite() => {
                (DamageKind::Mixed(order), CLEAR_LEAD)
            }
            None => return None,
        };
        (lead > self.floor).then_some(())?;
        let meant: Vec<_> = self.entries.iter().map(|entry| rival.day(entry)).collect();
        let mut damage = self.describe(kind, &meant)?;
        let unread = if is_left_out { sound.orders[group] } else { order };
        let misfits = || self.own(group).filter(|entry| !entry.dated.orders.contains(unread));
        let counted = given.counts.cells(|fits| !is_left_out && !fits.contains(order));
        damage
            .causes
            .extend(misfits().next().map(Entry::witness).or(counted.map(|cells| cells.first)));
        damage.is_placeholder =
            misfits().next().is_some() && misfits().all(|entry| entry.is_placeholder);
        Some(Rival { lead, damage, swapped: Vec::new() })
    }

    fn own(&self, group: usize) -> impl Iterator<Item = &'a Entry<'a>> + use<'a> {
        self.model.sample.entries.iter().filter(move |entry| entry.group == group)
    }

    /// The cheapest reading in which a spreadsheet has swapped all that it could: in every group,
    /// or in those that have no day above 12. Its lead has not yet paid [`SWAP`].
    pub fn swap(&self, is_in_spreadsheet: bool) -> Option<Rival> {
        let groups = &self.model.groups;
        let any: Vec<bool> =
            groups.iter().map(|group| has_days(group.counts.format.spelling)).collect();
        let mut lows = any.clone();
        self.dated().filter(|(_, day)| day.fit.day > 12).for_each(|(e, _)| lows[e.group] = false);
        let sets = [Some(any.clone()), (lows != any).then_some(lows)];
        let rival = |swapped: Vec<bool>| {
            let meant = self
                .changed(|entry, day| Some(if swapped[entry.group] { day.swapped() } else { day }));
            let restated = groups.iter().zip(&swapped).filter(|(_, is_swapped)| **is_swapped);
            let lead = self.sound.of_dates.0 - self.cost_of_swapped(present(&meant))
                + restated
                    .map(|(group, _)| {
                        group.lead_of_exchange() + CONTRADICTED * f64::from(group.mended)
                    })
                    .sum::<f64>()
                + self.parting_at_day_12(is_in_spreadsheet);
            // Unless a repair is asked for, which has no floor, the caller takes off that price.
            (lead - SWAP > self.floor).then_some(())?;
            let damage = self.describe(DamageKind::Swapped, &meant)?;
            Some(Rival { lead: lead - chance_gain(&damage), damage, swapped })
        };
        sets.into_iter().flatten().filter_map(rival).max_by(|a, b| a.lead.total_cmp(&b.lead))
    }

    /// A column that is sorted as it is written may have been sorted after the swap.
    fn cost_of_swapped(&self, mut days: Vec<Day>) -> f64 {
        let (sample, written) = (self.model.sample, &self.days);
        let cost = sample.cost(&days).0;
        // The sign is then that swapped dates fill the gaps among days above 12, so it needs many.
        let highs = written.iter().filter(|day| day.fit.day > 12).count();
        if !sample.is_ordered || !is_sorted(written) || 4 * highs < written.len() {
            return cost;
        }
        let sign = if written.is_sorted_by_key(|day| day.fit) { 1 } else { -1 };
        days.sort_by_key(|day| sign * day.fit.key());
        cost.min(sample.cost(&days).0 + SORTED_LATER)
    }

    /// Whether some day is above 12. Without one, a swap is no more than another order.
    pub fn has_high_day(&self) -> bool {
        self.dated().any(|(_, day)| day.fit.day > 12)
    }

    /// What a sound reading pays for cells that are written in one way up to day 12, and in
    /// another above it. A swap explains that.
    fn parting_at_day_12(&self, is_in_spreadsheet: bool) -> f64 {
        let told = self.dated().filter(|(_, day)| day.fit.day != day.fit.month);
        let (mut sides, mut counts, mut changes, mut last) = (BTreeMap::new(), [0; 2], 0, None);
        for (entry, day) in told {
            let is_high = day.fit.day > 12;
            if *sides.entry((entry.group, entry.style.clock)).or_insert(is_high) != is_high {
                return 0.0;
            }
            counts[usize::from(is_high)] += 1;
            changes += usize::from(last.replace(is_high).is_some_and(|last| last != is_high));
        }
        if counts.contains(&0) {
            return 0.0;
        }
        let at_random = learned(counts.into_iter().map(|count| (count, 0.5)), 1.0);
        let in_blocks = changes as f64 * (1.0 + ((counts[0] + counts[1]) as f64).ln());
        let in_blocks = if self.model.sample.is_ordered { in_blocks } else { f64::INFINITY };
        // A spreadsheet keeps as text just the dates that it cannot read.
        let is_real = |group: usize| self.model.groups[group].counts.format.is_iso();
        let is_refused = sides.iter().all(|(&(group, _), &is_high)| is_real(group) != is_high);
        cheapest(&[at_random, in_blocks])
            + if is_in_spreadsheet && is_refused { 2.0 * SWAP } else { 0.0 }
    }

    /// Whether it has many runs, each a date, that are no series.
    fn is_random(&self) -> bool {
        !self.sound.of_dates.1 && self.fits_all() && self.entries.len() > SHORT
    }

    /// Readings in which only some stretches are in the other order, or were swapped.
    pub fn stretches(&self) -> Vec<Rival> {
        let is_confirmed = |&[written, swapped]: &[u32; 2]| written > 0 && swapped == 0;
        let groups = &self.model.groups;
        // Among many random dates some stretch gains by chance, so there only seams are tried.
        let may_change = |index: usize| !self.is_random() || self.entries[index].is_seam;
        if !(0..self.entries.len()).any(may_change)
            || self.fits_all() && is_smooth(&self.days)
            || !self.model.sample.is_ordered
            || groups.iter().all(|one| is_confirmed(&one.restated))
        {
            return Vec::new();
        }
        let joined = self.entries.iter().zip(&self.written).map(|(entry, &written)| {
            let other = self.sound.orders[entry.group].swapped();
            if entry.format.is_numeric() {
                entry.day(other, self.sound.first_year())
            } else {
                written
            }
        });
        let swapped = self.changed(|entry, day| {
            Some(if has_days(entry.format.spelling) { day.swapped() } else { day })
        });
        let kinds = [(DamageKind::Joined, joined.collect()), (DamageKind::PartlySwapped, swapped)];
        let mut rivals = Vec::new();
        for ((kind, second), extra) in kinds.into_iter().zip([0.0, CLEAR_LEAD]) {
            if kind == DamageKind::PartlySwapped && self.cost.is_infinite() {
                break;
            }
            let runs = self.ways(&second);
            for (trust, share) in SEARCHES {
                let taken = stretches::propose(&runs.1, trust, |at| match may_change(runs.0[at]) {
                    true => share * self.price_of_change(runs.0[at]),
                    false => f64::INFINITY,
                });
                rivals.extend(self.stretch(kind, &runs, taken, extra));
            }
        }
        rivals
    }

    fn stretch(
        &self,
        kind: DamageKind,
        (indexes, runs): &(Vec<usize>, Vec<Ways>),
        mut taken: Vec<bool>,
        extra: f64,
    ) -> Option<Rival> {
        let entry = |at: usize| self.entries[indexes[at]];
        // A stretch that changes one cell is a slip, which only gets a warning.
        let mut start = 0;
        for same in taken.clone().chunk_by(|a, b| a == b) {
            let stretch = start..start + same.len();
            let rows =
                stretch.clone().filter(|&at| differs(&runs[at])).map(|at| entry(at).run.rows);
            let is_lone = rows.map(u64::from).sum::<u64>() <= 1 && !entry(start).is_seam;
            if is_lone && stretch.clone().all(|at| runs[at][0].is_some()) {
                taken[stretch].fill(false);
            }
            start += same.len();
        }
        let changes: Vec<usize> =
            (1..taken.len()).filter(|&at| taken[at] != taken[at - 1]).collect();
        let cost = |taken: &[bool]| {
            let changes = (1..taken.len()).filter(|&at| taken[at] != taken[at - 1]);
            let price: f64 = changes.map(|at| self.price_of_change(indexes[at])).sum();
            Some(self.model.sample.cost(&stretches::days(runs, taken)?).0 + price)
        };
        (!changes.is_empty()).then_some(())?;
        let own = cost(&taken).filter(|own| self.cost - own > self.floor)?;
        // A change is placed if moving it past the next date that it matters to costs clearly more.
        let is_placed = |&at: &usize| {
            let after = (at..taken.len()).find(|&at| differs(&runs[at])).map(|end| at..end + 1);
            let before = (0..at).rfind(|&at| differs(&runs[at])).map(|start| start..at);
            let is_worse = |moved: std::ops::Range<usize>| {
                let mut other = taken.clone();
                other[moved].iter_mut().for_each(|is_second| *is_second ^= true);
                cost(&other).is_none_or(|cost| cost >= own + CLEAR_LEAD)
            };
            let place = (entry(at).run.input, entry(at).run.row);
            self.model.sample.gap.is_none_or(|[first, last]| place <= first || last < place)
                && after.into_iter().chain(before).all(is_worse)
        };
        let mut meant = self.written.clone();
        for ((&index, ways), &is_second) in indexes.iter().zip(runs).zip(&taken) {
            meant[index] = ways[usize::from(is_second)];
        }
        // Cells that rule the order out are a source of their own only if there are several.
        let has_body = taken.chunk_by(|a, b| a == b).all(|stretch| stretch.len() >= 3);
        let is_few = changes.len() <= MOST_CHANGES && (has_body || self.fits_all());
        let mut damage = self.describe(kind, &meant).filter(|_| is_few || self.fits_all())?;
        let lead = if self.cost.is_finite() { self.cost - own } else { CERTAIN }
            - extra * changes.len() as f64
            - chance_gain(&damage) * if self.is_random() { LUCK_AT_RANDOM } else { 1.0 };
        damage.causes = changes.iter().take(MOST_CHANGES).map(|&at| entry(at).witness()).collect();
        damage.is_placed = is_few && lead > 0.0 && changes.iter().all(is_placed);
        Some(Rival { lead, damage, swapped: Vec::new() })
    }

    fn price_of_change(&self, index: usize) -> f64 {
        let [anywhere, at_seam] = self.prices_of_change;
        if self.entries[index].is_seam { at_seam } else { anywhere }
    }

    /// The runs that have a date as written or in `second`, and their indexes.
    fn ways(&self, second: &[Option<Day>]) -> (Vec<usize>, Vec<Ways>) {
        let all = self.written.iter().zip(second).map(|(&a, &b)| [a, b]).enumerate();
        all.filter(|(_, ways)| ways.iter().any(Option::is_some)).unzip()
    }

    fn dated(&self) -> impl Iterator<Item = (&Entry<'_>, Day)> {
        self.entries.iter().zip(&self.written).filter_map(|(entry, day)| Some((*entry, (*day)?)))
    }

    fn changed(&self, change: impl Fn(&Entry<'_>, Day) -> Option<Day>) -> Vec<Option<Day>> {
        self.entries.iter().zip(&self.written).map(|(entry, day)| change(entry, (*day)?)).collect()
    }

    /// What `meant` changes. `None` if it gives no cell another date, and so decides nothing.
    fn describe(&self, kind: DamageKind, meant: &[Option<Day>]) -> Option<Damage> {
        let pairs = self.entries.iter().zip(self.written.iter().zip(meant));
        let pairs =
            pairs.filter_map(|(entry, (a, b))| Some((entry, a.map(Day::date), (*b)?.date())));
        let changed: Vec<_> =
            pairs.filter(|(_, written, meant)| *written != Some(*meant)).collect();
        let both = changed.iter().find(|(_, written, _)| written.is_some());
        let &(entry, written, date) =
            both.or(changed.first().filter(|_| kind == DamageKind::Joined))?;
        let mut dates: Vec<_> = changed.iter().map(|(.., date)| *date).collect();
        dates.sort_unstable();
        dates.dedup();
        // Both plots show the same rows, around the first that differs.
        let at = self.entries.iter().position(|other| std::ptr::eq(*other, *entry))?;
        let start =
            at.saturating_sub(Shape::WIDTH / 3).min(meant.len().saturating_sub(Shape::WIDTH));
        let shape = |days: &[Option<Day>]| {
            let near = self
                .model
                .sample
                .shape(&present(&days[start..days.len().min(start + Shape::WIDTH)]))?;
            Some(Shape { levels: near.levels, ..self.model.sample.shape(&present(days))? })
        };
        Some(Damage {
            kind,
            dates: dates.len() as u64,
            example: entry.witness(),
            written,
            meant: date,
            shapes: [shape(&self.written), shape(meant)],
            causes: Vec::new(),
            is_placeholder: false,
            is_placed: false,
        })
    }
}

/// What changing so many dates at random may gain. One or two fall into line by luck.
pub fn chance_gain(damage: &Damage) -> f64 {
    (0.5 * (damage.dates as f64).sqrt()).max(3.0 / damage.dates as f64)
}

fn present(days: &[Option<Day>]) -> Vec<Day> {
    let mut present = Vec::with_capacity(days.len());
    present.extend(days.iter().flatten());
    present
}

fn has_days(spelling: Spelling) -> bool {
    !matches!(spelling, Spelling::Month | Spelling::Timestamp | Spelling::DotNet)
}
