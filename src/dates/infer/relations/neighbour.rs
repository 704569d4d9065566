//! A column that restates the year, the month or the weekday of another's dates.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::distinct::Distinct;
use crate::dates::cell::is_missing;
use crate::dates::cell::names::{self, Word};
use crate::dates::infer::judge::header::Header;
use crate::dates::infer::read::Dated;
use crate::dates::infer::read::field::small_number as number;
use crate::dates::infer::read::fit::Fit;
use crate::dates::infer::{DateField, Years};
use crate::dates::order::{Order, Orders};

/// The centuries that a weekday is tried in, for a two-digit year.
const RECENT: Years = Years { first: 1900, last: 2099 };

/// A column about other dates, such as `Fiscal month`, must agree in this many different values.
const MANY_VALUES: u32 = 6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Neighbour {
    pub column: usize,
    pub field: DateField,
    /// Whether its header names the field.
    is_named: bool,
    /// Whether its header may name a part of these dates, and not of others.
    pub may_restate: bool,
    /// The orders that have agreed with it in every row.
    agreeing: Orders,
    /// By order, the dates that it contradicts.
    contradicted: [Distinct; 6],
    values: Distinct,
    /// Whether a date's year had two digits.
    has_open_date: bool,
    /// Whether a row here had no value, or one that gives no century.
    lacks_century: bool,
    /// By order, the earliest date and the latest, with its years.
    ranges: [Option<(Fit, Fit)>; 6],
    /// By order, how it agrees with the dates as they are written and swapped.
    #[serde(default)]
    agreements: [Agreement; 6],
    #[serde(skip)]
    words: Vec<(Vec<u8>, u16)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Agreement {
    rows: u64,
    /// The distinct dates that it agrees with in either way, and the rows where it does in neither.
    explained: Distinct,
    unexplained: u64,
    /// The rows that it agrees with only as they are written, and only swapped.
    pub only: [OneWay; 2],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OneWay {
    pub rows: u64,
    pub dates: Distinct,
    /// The earliest of those dates as it is written, and the neighbour's text beside it.
    pub example: Option<(Fit, String)>,
}

impl Neighbour {
    /// If its `first` cell could be a year, a month or a weekday.
    pub fn new(column: usize, first: &[u8], header: &Header) -> Option<Self> {
        // A bare number from 1 to 12 may as well be the day, which is the month of a rival order.
        let (field, is_named) = match (number(first), word(first)) {
            (Some(1..=12), _) if header.says_month() => (DateField::Month, true),
            (Some(0..=99), _) if header.says_year() => (DateField::Year, true),
            (Some(1500..=2299), _) => (DateField::Year, header.says_year()),
            (_, Some(word))
                if !word.months.is_empty()
                    && (word.weekdays.is_empty() || !header.says_weekday()) =>
            {
                (DateField::Month, header.says_month())
            }
            (_, Some(word)) if !word.weekdays.is_empty() => {
                (DateField::Weekday, header.says_weekday())
            }
            _ => return None,
        };
        Some(Self {
            column,
            field,
            is_named,
            may_restate: true,
            agreeing: Orders::ALL,
            contradicted: Default::default(),
            values: Distinct::default(),
            has_open_date: false,
            lacks_century: false,
            ranges: [None; 6],
            agreements: Default::default(),
            words: Vec::new(),
        })
    }

    pub fn is_possible(&self) -> bool {
        !self.agreeing.is_empty() || self.field != DateField::Year
    }

    pub fn is_whole(&self) -> bool {
        let is_date = |fit: &Fit| fit.has_real_day() && Years::FOUR_DIGIT.contains(fit.year);
        let mut examples =
            self.agreements.iter().flat_map(|one| &one.only).flat_map(|way| &way.example);
        self.ranges.iter().flatten().all(|(first, last)| is_date(first) && is_date(last))
            && examples.all(|(fit, _)| fit.has_real_day() && (0..10_000).contains(&fit.year))
    }

    pub fn push(&mut self, dated: &Dated, text: &[u8]) {
        if is_missing(text) {
            self.lacks_century = true;
            return;
        }
        let value = match self.field {
            DateField::Year => number(text).and_then(|year| i16::try_from(year).ok()),
            _ => Some(self.named_bits(text) as i16),
        };
        let Some(value) = value else {
            self.agreeing = Orders::default();
            return;
        };
        self.values.add(Fit { year: value, month: 0, day: 0 });
        self.lacks_century |= value < 1000;
        let mut agreeing = Orders::default();
        for order in dated.orders.iter() {
            let fit = dated.fit(order);
            self.has_open_date |= fit.is_open();
            let agrees = match self.field {
                DateField::Year if value < 100 => fit.year % 100 == value,
                DateField::Year => {
                    dated.date(order, value).is_some_and(|date| self.add_date(order, date, value))
                }
                field => {
                    let agrees = |fit: Fit| match field {
                        DateField::Month => value >> fit.month & 1 == 1,
                        _ => value != 0 && fit.years(Some(RECENT), value as u8).next().is_some(),
                    };
                    let written = agrees(fit);
                    let swapped =
                        if fit.swapped() == fit { written } else { agrees(fit.swapped()) };
                    // A misspelt name says nothing about its row.
                    if value != 0 {
                        self.agreements[order as usize].add(fit, [written, swapped], text);
                    }
                    written
                }
            };
            match agrees {
                true => agreeing = agreeing.or(Orders::only(order)),
                false => self.contradicted[order as usize].add(fit),
            }
        }
        self.agreeing = self.agreeing.and(agreeing);
    }

    /// Whether `date` is in `year`. If so, it counts towards the range.
    fn add_date(&mut self, order: Order, date: Date, year: i16) -> bool {
        if date.year() == year {
            widen(&mut self.ranges[order as usize], Some((date.into(), date.into())));
        }
        date.year() == year
    }

    /// The months or the weekdays that `text` can name, as bits from 1.
    fn named_bits(&mut self, text: &[u8]) -> u16 {
        if let Some((_, bits)) = self.words.iter().find(|(known, _)| known == text) {
            return *bits;
        }
        let bits = match (self.field, word(text)) {
            (DateField::Month, Some(word)) => {
                word.months.iter().fold(0, |bits, (month, _)| bits | 1 << month)
            }
            (DateField::Month, None) => number(text)
                .filter(|&month| self.is_named && month <= 12)
                .map_or(0, |month| 1 << month),
            (_, word) => word.map_or(0, |word| word.weekday_bits().into()),
        };
        self.words.truncate(31);
        self.words.push((text.to_vec(), bits));
        bits
    }

    pub fn append(&mut self, next: &mut Self) {
        self.agreeing = self.agreeing.and(next.agreeing);
        self.contradicted
            .iter_mut()
            .zip(&mut next.contradicted)
            .for_each(|(own, next)| own.take(next));
        self.agreements.iter_mut().zip(&mut next.agreements).for_each(|(own, next)| own.take(next));
        self.values.take(&mut next.values);
        self.has_open_date |= next.has_open_date;
        self.lacks_century |= next.lacks_century;
        self.ranges.iter_mut().zip(next.ranges).for_each(|(own, next)| widen(own, next));
    }

    /// Those of `orders` that it agrees with in every row, if chance cannot explain that.
    pub fn leaves(&self, orders: Orders) -> Option<Orders> {
        let agreeing = self.agreeing.and(orders);
        let rules_out = |rival: Order| self.contradicted[rival as usize].count() >= self.fewest();
        (self.is_telling()
            && !agreeing.is_empty()
            && orders.without(agreeing).iter().all(rules_out))
        .then_some(agreeing)
    }

    /// How it agrees with `order`, if it restates those dates in nearly every row, as they are
    /// written or swapped.
    pub fn restating(&self, order: Order) -> Option<&Agreement> {
        let own = &self.agreements[order as usize];
        let is_rare = own.unexplained <= 1 + own.rows / 10
            && own.only.iter().all(|way| way.rows == 0 || way.rows > own.unexplained);
        let fewest = self.fewest() + 2 * own.unexplained.min(1) as u32;
        (self.is_telling() && is_rare && own.explained.count() >= fewest).then_some(own)
    }

    /// The distinct dates with which chance agrees less than once in a hundred times.
    fn fewest(&self) -> u32 {
        match self.field {
            DateField::Year => 1,
            DateField::Month => 2,
            DateField::Weekday => 3 + u32::from(self.has_open_date),
        }
    }

    /// One value in every row may be a name or a code: `May`, `1920`.
    fn is_telling(&self) -> bool {
        self.values.count()
            >= if self.may_restate { 1 + u32::from(!self.is_named) } else { MANY_VALUES }
    }

    /// The earliest date and the latest in `order`, if it gives every row its century.
    pub fn range(&self, order: Order) -> Option<(Fit, Fit)> {
        self.ranges[order as usize].filter(|_| !self.lacks_century)
    }
}

impl Agreement {
    fn add(&mut self, fit: Fit, agrees: [bool; 2], text: &[u8]) {
        self.rows += 1;
        if agrees == [false; 2] {
            self.unexplained += 1;
            return;
        }
        self.explained.add(fit);
        if agrees[0] != agrees[1] {
            let way = &mut self.only[usize::from(agrees[1])];
            way.rows += 1;
            way.dates.add(fit);
            if way.example.as_ref().is_none_or(|known| (fit, text) < (known.0, known.1.as_bytes()))
            {
                way.example = Some((fit, String::from_utf8_lossy(text).into_owned()));
            }
        }
    }

    /// Moves all of `next` here.
    fn take(&mut self, next: &mut Self) {
        let mut next = std::mem::take(next);
        self.rows = self.rows.saturating_add(next.rows);
        self.unexplained = self.unexplained.saturating_add(next.unexplained);
        self.explained.take(&mut next.explained);
        for (own, mut next) in self.only.iter_mut().zip(next.only) {
            own.rows = own.rows.saturating_add(next.rows);
            own.dates.take(&mut next.dates);
            own.example = own.example.take().into_iter().chain(next.example).min();
        }
    }
}

fn widen(range: &mut Option<(Fit, Fit)>, more: Option<(Fit, Fit)>) {
    *range = range.zip(more).map(|(a, b)| (a.0.min(b.0), a.1.max(b.1))).or(*range).or(more);
}

fn word(text: &[u8]) -> Option<&'static Word> {
    names::look_up(str::from_utf8(text).ok()?.trim().trim_end_matches('.'))
        .filter(|word| !word.is_roman)
}
