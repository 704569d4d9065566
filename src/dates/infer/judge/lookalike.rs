//! Tells a column of dates from one that has none, or whose cells only look like dates.
//!
//! The orders and years in the options play no part, so that options meant for one column never
//! make dates of another.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::header::Header;
use super::years::BUDDHIST;
use crate::dates::cell;
use crate::dates::infer::evidence::InvalidCounts;
use crate::dates::infer::evidence::group::{CellFeature, GroupCounts};
use crate::dates::infer::read::Dated;
use crate::dates::infer::{
    Evidence, FaultKind, Options, Order, Reason, Skipped, Spelling, Witness,
};

/// The serial numbers of 1982 to 2036. Under a header that does not say so, others are likelier ids.
const RECENT_SERIALS: std::ops::Range<f64> = 30_000.0..50_000.0;

/// From here on, a year is likelier a part of some code.
const FAR_YEAR: i16 = 2300;

/// A column's cells, with the language settled and nothing else.
pub struct Contents<'a> {
    pub groups: &'a [Cow<'a, GroupCounts>],
    pub invalid: &'a [InvalidCounts],
    /// Some of the dates, in the order of the rows.
    pub dates: &'a dyn Fn() -> Vec<Dated>,
    pub header: &'a Header,
    /// How dates are written under those of the table's headers that suggest dates.
    pub named: &'a BTreeSet<Spelling>,
}

/// Some cells: how many, and the first.
#[derive(Default)]
struct Share(u64, Option<Witness>);

impl Share {
    fn and(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1.into_iter().chain(other.1).min())
    }
}

impl Contents<'_> {
    /// Why a column that was not chosen is not taken for dates, if it is not.
    pub fn skipped(&self) -> Option<Skipped> {
        let is_date = |group: &GroupCounts| {
            !group.format.is_number() && group.format.spelling != Spelling::Month
        };
        let dates = self.valid(is_date).and(self.invalid(InvalidCounts::is_excluded));
        let serials = self
            .valid(|group| matches!(group.format.spelling, Spelling::Serial | Spelling::FiveDigits))
            .and(self.invalid(|cells| cells.kind == FaultKind::SerialNumber));
        let all = self.valid(|_| true).0 + self.invalid(|_| true).0;
        // A spreadsheet in the wrong locale turns many of a column's dates into serial numbers, so
        // those count for neither side. Above 20 for each date they count as other values.
        let neutral = if serials.0 <= 20 * dates.0 { serials.0 } else { 0 };
        let is_most = |part: &Share| part.0 > 0 && 2 * part.0 >= all;
        let skip = |reason, part: Share| Some(Skipped { reason, sample: part.1 });

        if dates.0 > 0 {
            return match self.lookalike(dates.0) {
                Some(reason) => skip(reason, dates),
                None if 2 * dates.0 >= all - neutral => None,
                None => skip(Reason::FewDates, dates),
            };
        }
        let spelled = |spelling| self.valid(|group| group.format.spelling == spelling);
        let bare = spelled(Spelling::Bare).and(spelled(Spelling::Timestamp));
        let is_named = self.header.says_date();
        let near = self.invalid(|cells| {
            2 * cells.witnesses.iter().filter(|cell| resembles_date(&cell.text, is_named)).count()
                > cells.witnesses.len()
        });
        let is_recent = |part: &Share| {
            let number = part.1.as_ref().and_then(|cell| cell.text.trim().parse().ok());
            number.is_some_and(|number: f64| RECENT_SERIALS.contains(&number))
        };
        if bare.0 > 0 && (bare.0 + spelled(Spelling::FiveDigits).0) * 10 >= all * 7 {
            skip(Reason::BareDigits, bare)
        } else if is_most(&serials)
            && (is_named || is_recent(&serials) || spelled(Spelling::Serial).0 > 0)
        {
            skip(Reason::SerialNumbers, serials)
        } else if is_most(&spelled(Spelling::Month)) {
            skip(Reason::Months, spelled(Spelling::Month))
        } else if is_most(&near) {
            skip(self.named_lookalike().unwrap_or(Reason::Unreadable), near)
        } else {
            skip(Reason::NoDates, Share::default())
        }
    }

    fn valid(&self, test: impl Fn(&GroupCounts) -> bool) -> Share {
        let passing = self.groups.iter().filter(|group| test(group));
        passing
            .map(|group| Share(group.rows(), Some(group.first())))
            .fold(Share::default(), Share::and)
    }

    fn invalid(&self, test: impl Fn(&InvalidCounts) -> bool) -> Share {
        let passing = self.invalid.iter().filter(|cells| test(cells));
        passing
            .map(|cells| Share(cells.rows, cells.witnesses.first().cloned()))
            .fold(Share::default(), Share::and)
    }

    fn named_lookalike(&self) -> Option<Reason> {
        match self.header {
            header if header.says_date() => None,
            header if header.says_version() => Some(Reason::Versions),
            header => header.may_say_identifier().then_some(Reason::Identifiers),
        }
    }

    /// What the column's `dates` cells are instead, if they only look like dates.
    fn lookalike(&self, dates: u64) -> Option<Reason> {
        // Cells that the options exclude are in no group, but their shape counts here.
        let mut excluded = Evidence::new(Options::new(0));
        let cells = self.invalid.iter().filter(|cells| cells.is_excluded());
        cells.flat_map(|cells| &cells.witnesses).for_each(|cell| excluded.push(&cell.text, 0));
        let all = self.groups.iter().map(Cow::as_ref).chain(&excluded.counts.groups);
        let groups = || all.clone().filter(|group| !group.format.is_number());
        if groups().any(|group| group.format.spelling == Spelling::Pattern) {
            return self.named_lookalike();
        }
        let any = |wanted| groups().any(|group| group.has(wanted));
        if !any(CellFeature::Plain)
            && (any(CellFeature::Size) || any(CellFeature::DayRange) && !self.header.says_date())
        {
            return Some(if any(CellFeature::Size) { Reason::Codes } else { Reason::DayRanges });
        }
        let is_bare_triple = |group: &GroupCounts| {
            matches!(group.format.spelling, Spelling::Separated(gap) if gap.is_ascii())
                && !group.times.has_time
        };
        if !groups().all(is_bare_triple) || self.header.says_date() {
            return None;
        }
        let is_with = |gap| groups().all(|group| group.format.spelling == Spelling::Separated(gap));
        let is_year_first = groups().all(|group| group.format.evident_order.is_some());
        let sample = LazyCell::new(self.dates);
        let may_be_far = self.groups.iter().any(|group| may_have_far_years(group))
            || self.invalid.iter().any(InvalidCounts::is_excluded);
        if may_be_far && has_implausible_years(&sample) {
            return Some(Reason::ImplausibleYears);
        }
        let is_iso =
            is_with('-') && is_year_first && any(CellFeature::Plain) && !any(CellFeature::Unpadded);
        // `release` and `build` also head columns of dates, such as `25.03.2021`.
        let may_be_version = !any(CellFeature::LongYear)
            || is_with('.') && (is_year_first || any(CellFeature::Unpadded));
        let is_borne_out = |reason: &Reason| match reason {
            Reason::Versions => may_be_version,
            _ => self.header.says_identifier() || may_be_version || counts_up(&sample),
        };
        if let Some(reason) = self.named_lookalike().filter(|why| !is_iso && is_borne_out(why)) {
            return Some(reason);
        }
        let is_short_dotted = is_with('.') && !any(CellFeature::LongYear);
        if is_short_dotted && self.header.says_time() && !sample.iter().any(is_past_last_hour) {
            return Some(Reason::Times);
        }
        if self.header.suggests_date() || is_iso || any(CellFeature::LongYear) && !is_year_first {
            return None;
        }
        // `5.4.14` under `Kernel`, in a table that writes its dates otherwise.
        let is_unlike_dates = !self.named.is_empty()
            && groups().all(|group| !self.named.contains(&group.format.spelling));
        if is_unlike_dates
            && self.header.is_unrelated()
            && any(CellFeature::Unpadded)
            && !any(CellFeature::LongYear)
            && (is_with('.') || is_with('-'))
        {
            return Some(if is_with('.') { Reason::Versions } else { Reason::Codes });
        }
        if is_unlike_dates && self.header.is_unrelated() && any(CellFeature::MinguoYear) {
            return Some(Reason::Codes);
        }
        let kinds = [
            FaultKind::NoSuchMonth,
            FaultKind::NoSuchYear,
            FaultKind::NoSuchDay,
            FaultKind::PartWidth,
            FaultKind::YearWidth,
        ];
        let impossible = self.invalid(|cells| kinds.contains(&cells.kind)).0;
        let has_many_impossible = 4 * impossible >= dates;
        if is_with('.') && any(CellFeature::Unpadded) {
            let is_conflict = groups().any(|group| group.fitting.is_empty());
            let has_small_first_part = dates >= 4 && !any(CellFeature::WideFirstPart);
            if has_many_impossible || is_conflict || has_small_first_part {
                return Some(Reason::Versions);
            }
        }
        (has_many_impossible && impossible >= 2).then_some(Reason::Codes)
    }
}

fn may_have_far_years(group: &GroupCounts) -> bool {
    let is_near = |order: Order| {
        let ends = group.reading(order).and_then(|own| own.extent.known.as_ref());
        ends.is_some_and(|[_, last]| last.0.year < FAR_YEAR)
    };
    group.has(CellFeature::ShortYear) || !group.fitting.iter().any(is_near)
}

fn has_implausible_years(dates: &[Dated]) -> bool {
    let fits = dates.iter().filter_map(|dated| Some(dated.fit(dated.orders.iter().next()?)));
    let years: Vec<i16> = fits.filter(|fit| !fit.is_placeholder()).map(|fit| fit.year).collect();
    let far = || years.iter().filter(|&&year| year >= FAR_YEAR);
    2 * far().count() >= years.len()
        && 3 * far().filter(|&&year| !BUDDHIST.contains(year)).count() > far().count()
}

/// Whether the first part mostly goes up by one, as a running number does.
fn counts_up(dates: &[Dated]) -> bool {
    let first = |dated: &Dated| dated.fit(Order::Dmy).day;
    let steps = dates.windows(2).filter(|pair| first(&pair[1]) == first(&pair[0]) + 1);
    2 * steps.count() + 1 >= dates.len()
}

fn is_past_last_hour(dated: &Dated) -> bool {
    dated.orders.contains(Order::Dmy) && dated.fit(Order::Dmy).day >= 24
}

/// Whether a person would take this invalid cell for a date. Under a header that says so, any two
/// numbers will do.
fn resembles_date(text: &str, is_named: bool) -> bool {
    let mut numbers = text.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty());
    let translated = cell::with_ascii_digits(text.as_bytes());
    cell::near_miss(translated.as_deref().unwrap_or(text.as_bytes())).is_some()
        || is_named && numbers.next().is_some_and(|run| run.len() >= 6 || numbers.next().is_some())
}
