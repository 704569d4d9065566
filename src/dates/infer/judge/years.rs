//! Signs that a column's years are not what they seem.

use jiff::civil::{DateTime, date};

use super::header::Header;
use crate::dates::infer::model::sample::Entry;
use crate::dates::infer::read::fit::Fit;
use crate::dates::infer::{Doubt, GivenFormat, Options, Warning, Witness, Years};

/// 1857 to 2157 in the Gregorian calendar.
pub const BUDDHIST: Years = Years { first: 2400, last: 2700 };

/// From about 1880 to 2120, by the lunar count or the solar one.
const HIJRI: Years = Years { first: 1300, last: 1500 };

/// Nepali years are this far ahead. They show as dates that all lie well in the future.
const NEPALI_LEAD: i16 = 57;

/// Other calendars, and the words by which a header names each.
const NAMED: [(&str, &str); 3] = [
    ("Hijri", "hijri hijrah hijra shamsi jalali هجري هجری شمسی"),
    ("Nepali", "miti bikram sambat nepali"),
    ("Minguo", "minguo *民國 *民国 民國年"),
];

/// A lone year must be at least this far from the others.
const FAR: i16 = 10;

/// A date whose century is known, and its cell.
pub type Dated<'a> = (Fit, &'a dyn HasWitness);

/// Few cells become a [`Witness`], which allocates.
pub trait HasWitness {
    fn witness(&self) -> Witness;
}

impl HasWitness for Witness {
    fn witness(&self) -> Witness {
        self.clone()
    }
}

impl HasWitness for Entry<'_> {
    fn witness(&self) -> Witness {
        Entry::witness(self)
    }
}

/// `dates` are sorted. `short` is a cell with a two-digit year, if there is one.
pub fn calendar(
    dates: &[Dated<'_>],
    short: Option<&Witness>,
    is_thai: bool,
    header: &Header,
    options: &Options,
) -> Option<Doubt> {
    let within = |years: Years| dates.iter().filter(move |(fit, _)| years.contains(fit.year));
    let first = |years: Years| within(years).map(|(_, cell)| cell.witness()).min();
    let now = options.this_year();
    // Thai files often mix the two counts, so one cell is enough if it then falls near the others.
    let is_near = |year: i16| (year - 543 - dates[dates.len() / 2].0.year).abs() <= 2 * FAR;
    let is_buddhist = 4 * within(BUDDHIST).count() >= dates.len()
        || within(BUDDHIST).take(1).any(|(fit, _)| is_near(fit.year));
    if let Some(cell) =
        first(BUDDHIST).filter(|_| is_buddhist).or(short.filter(|_| is_thai).cloned())
    {
        return Some(Doubt::BuddhistYears(cell));
    }
    let nepali = Years { first: now + FAR, last: now + NEPALI_LEAD + FAR };
    // No month in the second half of a Nepali year has 31 days.
    let is_nepali = within(nepali).count() == dates.len()
        && dates.last().is_some_and(|(last, _)| last.year >= now + NEPALI_LEAD / 2)
        && dates.iter().all(|(fit, _)| fit.month < 7 || fit.day < 31);
    let is_most = |years: Years| 2 * within(years).count() > dates.len();
    // A header may name a calendar beside dates that have been converted from it.
    let is_usual = is_most(Years { first: 1900, last: now });
    let named =
        NAMED.iter().find(|(name, words)| header.has(words) && (!is_usual || *name == "Nepali"));
    match named {
        _ if is_most(HIJRI) => Some(Doubt::OtherCalendar("Hijri", first(HIJRI)?)),
        _ if is_nepali => Some(Doubt::OtherCalendar("Nepali", first(nepali)?)),
        Some(("Minguo", _)) => Some(Doubt::MinguoYears(short?.clone())),
        Some((name, _)) => {
            Some(Doubt::OtherCalendar(name, short.cloned().or(first(Years::FOUR_DIGIT))?))
        }
        None => None,
    }
}

/// Twelve digits are read as a long year and no seconds. They may have a short year and seconds.
pub fn two_digit_rival(mut cells: impl Iterator<Item = Witness> + Clone) -> Option<Doubt> {
    let fits = |pattern: &&str| {
        let fits = |cell: Witness| {
            cell.text.len() == 12
                && cell.text.bytes().all(|byte| byte.is_ascii_digit())
                && DateTime::strptime(pattern, &cell.text).is_ok()
        };
        cells.clone().all(fits)
    };
    let pattern = ["%y%m%d%H%M%S", "%d%m%y%H%M%S", "%m%d%y%H%M%S"].into_iter().find(fits)?;
    Some(Doubt::OtherPattern(pattern, cells.next()?))
}

/// `dates` are sorted.
pub fn warnings(dates: &[Dated<'_>], header: &Header, options: &Options) -> Vec<Warning> {
    let (Some(first), Some(last)) = (dates.first(), dates.last()) else { return Vec::new() };
    let mut warnings = Vec::new();
    if last.0.year == 1970 && options.format.as_ref().is_some_and(GivenFormat::is_milliseconds) {
        // The latest, as a zero often stands for a missing value.
        warnings.push(Warning::LooksLikeSeconds(last.1.witness()));
    }
    let is_unborn = header.says_birth() && last.0.year > options.this_year();
    warnings.extend(is_unborn.then(|| Warning::BornInFuture(last.1.witness())));
    let early = dates.partition_point(|(fit, _)| fit.year == first.0.year);
    let late = dates.partition_point(|(fit, _)| fit.year < last.0.year);
    for (lone, others) in [(&dates[..early], &dates[early..]), (&dates[late..], &dates[..late])] {
        let [(earliest, _), .., (latest, _)] = others else { continue };
        let (others_span, (fit, cell)) =
            (Years { first: earliest.year, last: latest.year }, lone[0]);
        let gap = (earliest.year - fit.year).max(fit.year - latest.year);
        let is_few = others.len() > 2 && lone.len() < others.len();
        match bare_year(fit).filter(|_| lone.iter().all(|one| bare_year(one.0).is_some())) {
            Some(year) if gap > 2 * FAR => warnings.push(Warning::BareYear(cell.witness(), year)),
            _ if is_few && gap >= FAR && gap > 2 * (latest.year - earliest.year) => {
                warnings.push(Warning::FarYear(cell.witness(), others_span))
            }
            _ => {}
        }
    }
    let is_outside =
        |(fit, _): &&Dated<'_>| options.years.is_some_and(|given| !given.contains(fit.year));
    let outside = [first, last].into_iter().find(is_outside);
    warnings.extend(outside.map(|(fit, cell)| Warning::OutsideYears(cell.witness(), fit.year)));
    warnings
}

/// The year that a spreadsheet shows as `fit`, having taken it for a serial number.
fn bare_year(fit: Fit) -> Option<i16> {
    let days = fit.date(0)?.duration_since(date(1899, 12, 30)).as_hours() / 24;
    (1900..2100).contains(&days).then_some(days as i16)
}
