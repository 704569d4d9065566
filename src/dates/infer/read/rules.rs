//! The options in the form that reading a cell needs.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::fit::{BUDDHIST_LEAD, MINGUO_LAG, NO_YEAR};
use crate::dates::infer::{Calendar, CellFormat, Options, Order, Years};

#[derive(Clone, Debug)]
pub struct Rules {
    pub options: Options,
    /// For each two-digit year as written: the year, its ending if that is open, or [`NO_YEAR`].
    short_years: Cow<'static, [i16]>,
    first_buddhist_year: i16,
    /// Whether the rows that are being read have day and month the other way round.
    pub is_switched: bool,
}

impl Rules {
    pub fn new(options: Options) -> Self {
        let is_buddhist = options.calendar == Some(Calendar::Buddhist);
        /// Most columns of a wide table share this.
        static ALL_OPEN: LazyLock<Vec<i16>> = LazyLock::new(|| (0..100).collect());
        let year = |written: i16| {
            let ending = (written - if is_buddhist { BUDDHIST_LEAD } else { 0 }).rem_euclid(100);
            let mut years = options.years.unwrap_or(Years::FOUR_DIGIT).ending_in(ending);
            years.next().map_or(NO_YEAR, |year| if years.next().is_some() { ending } else { year })
        };
        let short_years = match is_buddhist || options.years.is_some() {
            _ if options.calendar == Some(Calendar::Minguo) => (MINGUO_LAG..).take(100).collect(),
            true => (0..100).map(year).collect(),
            false => Cow::from(&*ALL_OPEN),
        };
        Self {
            options,
            short_years,
            first_buddhist_year: if is_buddhist { 2300 } else { i16::MAX },
            is_switched: false,
        }
    }

    /// The order that cells of `format` stand in, here, if their column is in `order`.
    pub fn as_written(&self, format: CellFormat, order: Order) -> Order {
        if self.is_switched && format.is_numeric() { order.swapped() } else { order }
    }

    /// The year that `written` stands for. `allowed` is `None` if it has two digits.
    #[inline(always)]
    pub fn year(&self, written: u16, allowed: Option<Years>) -> i16 {
        let Some(allowed) = allowed else {
            return self.short_years[usize::from(written).min(99)];
        };
        let written = written as i16;
        // The years 2999, 3000 and 9999 mean "never" in any calendar.
        let is_buddhist = (self.first_buddhist_year..2999).contains(&written);
        let year = written - if is_buddhist { BUDDHIST_LEAD } else { 0 };
        if allowed.contains(year) { year } else { NO_YEAR }
    }
}
