//! The short way to count cells: a streak of plain dates in a group that has one order left.
//!
//! That is most cells of a long column. What they share is looked up once.

use super::Evidence;
use super::group::Counter;
use super::runs::Runs;
use super::witness::PushedCells;
use crate::dates::infer::read::Template;
use crate::dates::infer::read::quick::Quick;
use crate::dates::infer::read::rules::Rules;
use crate::dates::infer::read::shapes::Cursor;
use crate::dates::infer::{CellFormat, Order, Time, Value};

/// A cell's text, its row, and whatever its caller knows it by.
type Keyed<'a, K> = (&'a [u8], u64, K);

impl Evidence {
    /// Counts `cells`, whose rows must grow, and returns the first that it leaves to
    /// [`Self::push_unless`].
    ///
    /// If `first_year` says where the 100 years start for cells of a format in an order, `take` is
    /// given the value of each such cell that is a date and nothing else.
    #[inline(always)]
    pub(crate) fn push_streak<'a, K>(
        &mut self,
        cells: &mut impl Iterator<Item = Keyed<'a, K>>,
        first_year: impl FnOnce(CellFormat, Order) -> Option<i16>,
        take: impl FnMut(K, Value),
    ) -> Option<Keyed<'a, K>> {
        let (input, Self { reader, counts, runs, .. }) = (self.input, self);
        let cell = cells.next()?;
        let known = reader.known(cell.0).filter(|_| runs.all_precede(input, cell.1));
        let Some((templates, rules)) = known else { return Some(cell) };
        let Some(first) = &templates.value().quick else { return Some(cell) };
        let Some(counter) = counts.groups[first.group as usize].counter(first.order) else {
            return Some(cell);
        };
        let first_year = first_year(first.format, first.order);
        let streak = Streak { first, templates, rules, counter, runs, input, first_year };
        match first.has_clock() {
            true => streak.run::<true, K>(cell, cells, take),
            false => streak.run::<false, K>(cell, cells, take),
        }
    }

    /// Like [`Self::push`] for each of `texts`, in the rows from `first_row` on.
    #[doc(hidden)]
    pub fn push_all(&mut self, texts: &[&str], first_row: u64) {
        let end = first_row.saturating_add(texts.len() as u64);
        if std::mem::replace(&mut self.next_row, end) != first_row {
            self.interrupt(false);
        }
        let mut cells =
            texts.iter().zip(first_row..end).map(|(text, row)| (text.as_bytes(), row, ()));
        while let Some((text, row, ())) = self.push_streak(&mut cells, |_, _| None, |(), _| {}) {
            self.push_any(text, row, 1, |_| false);
        }
    }
}

/// What the cells of a streak share.
struct Streak<'e> {
    first: &'e Quick,
    templates: Cursor<'e, Template>,
    rules: &'e Rules,
    counter: Counter<'e>,
    runs: &'e mut Runs,
    input: u32,
    first_year: Option<i16>,
}

impl Streak<'_> {
    #[inline(always)]
    fn run<'a, const HAS_CLOCK: bool, K>(
        self,
        mut cell: Keyed<'a, K>,
        cells: &mut impl Iterator<Item = Keyed<'a, K>>,
        mut take: impl FnMut(K, Value),
    ) -> Option<Keyed<'a, K>> {
        let Self { first, mut templates, rules, mut counter, runs, input, first_year } = self;
        let (group, format_number) = (first.group, first.format.number());
        loop {
            let (text, row, _) = cell;
            let pushed = PushedCells { input, row, text, count: 1 };
            let quick = templates.find(text).and_then(|template| template.quick.as_ref());
            let Some(quick) = quick.filter(|own| own.group == group) else { break };
            let Some(read @ (fit, time)) = quick.read::<HAS_CLOCK>(text, rules) else { break };
            let Some((orders, key)) = quick.orders(text, rules, fit) else { break };
            let Some(()) = counter.add(fit, orders, pushed) else { break };
            if let Some(first_year) = first_year.filter(|_| quick.is_whole)
                && let Some(value) = quick.value(read, first_year)
            {
                take(cell.2, value);
            }
            runs.push_next(pushed, format_number | key, time.map_or(0, Time::minute_of_day));
            cell = cells.next()?;
        }
        Some(cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dates::infer::{Calendar, Options, Policy, Swaps};

    const PATTERNS: [&str; 8] = [
        "%d/%m/%Y",
        "%-m/%-d/%Y %-I:%M %p",
        "%d.%m.%y",
        "%y-%m-%d %T",
        "%m/%d/%y",
        "%F",
        "%FT%T%.3f+05:30",
        "%d %b %Y",
    ];

    #[test]
    fn streaks_count_mixed_cells_and_rows_in_any_order_as_single_cells_do() {
        let mut random = fastrand::Rng::with_seed(2);
        for calendar in [None, Some(Calendar::Buddhist), Some(Calendar::Minguo)] {
            let options = Options { calendar, ..Options::new(2026) };
            let (mut quick, mut general) = (Evidence::new(options.clone()), Evidence::new(options));
            for first_row in [0, 2000, 4000, 1000, 5000] {
                let cell = |_| {
                    let (day, month, year) =
                        (random.u8(1..32), random.u8(1..13), random.u16(2400..2600));
                    match random.u8(..20) {
                        0 => format!("{}-{month:02}-{day:02}", year - 543),
                        1 => format!("{}.{month}.{day}", year - 2400),
                        2..6 => format!("{day}/{month}/{year} {}:30", random.u8(..26)),
                        _ => format!("{day}/{month}/{year}"),
                    }
                };
                let texts = Vec::from_iter((0..900).map(cell));
                quick.push_all(&Vec::from_iter(texts.iter().map(String::as_str)), first_row);
                general.interrupt(false);
                for (row, text) in (first_row..).zip(&texts) {
                    general.push_any(text.as_bytes(), row, 1, |_| false);
                }
            }
            assert!(quick.to_bytes() == general.to_bytes(), "{calendar:?}");
        }
    }

    #[test]
    fn the_short_way_counts_and_reads_as_the_general_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for (pattern, is_sorted) in PATTERNS.into_iter().flat_map(|one| [(one, false), (one, true)])
        {
            let (years, swaps) = ("1930..2029".parse().ok(), is_sorted.then_some(Swaps::Repair));
            let options = Options { years, swaps, ..Options::new(2026) };
            let (mut quick, mut general) = (Evidence::new(options.clone()), Evidence::new(options));
            let mut seconds = Vec::from_iter((0..12_000).map(|_| random.i64(0..1 << 30)));
            seconds.sort_by_key(|&second| is_sorted.then_some(second));
            let write = |&second| jiff::Timestamp::from_second(second).unwrap().strftime(pattern);
            let texts = Vec::from_iter(seconds.iter().map(|second| write(second).to_string()));
            let all = || (0..).zip(&texts).map(|(row, text)| (text.as_bytes(), row, text));
            let (mut cells, mut taken) = (all(), Vec::new());
            while let Some((text, row, _)) = quick.push_streak(
                &mut cells,
                |_, _| Some(1930),
                |text, value| taken.push((text, value)),
            ) {
                quick.push_any(text, row, 1, |_| false);
            }
            all().for_each(|(text, row, _)| general.push_any(text, row, 1, |_| false));
            assert!(taken.len() > 8000 && quick.to_bytes() == general.to_bytes(), "{pattern}");
            let mut parser = quick.finish().resolve(Policy::Proof).unwrap();
            for (text, value) in taken {
                assert_eq!(parser.read(text.as_bytes(), || &[]), Some((value, [0, 0])), "{text}");
                assert_eq!(parser.read_quickly(text.as_bytes()), Some(value), "{text}");
            }
        }
    }
}
