//! How often the model is right, stops or is wrong, on seeded columns that are sound or damaged.
//!
//! `SEED=2` draws other columns, and `--nocapture` prints the rates.

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::{Date, date};
use unriddle::dates::infer::{Evidence, Options, Policy, Swaps};

const TRIALS: usize = 1000;
const TODAY: Date = date(2026, 6, 1);
const DMY: &str = "%d/%m/%Y";
const MDY: &str = "%m/%d/%Y";

fn log(rng: &mut Rng, rows: usize) -> Vec<Date> {
    let days = rng.choice([5, 30, 90, 365, 1500, 5000]).unwrap();
    let last = TODAY - rng.i32(0..7000).days();
    let mut dates: Vec<Date> = (0..rows).map(|_| last - rng.i32(0..days).days()).collect();
    if rng.u8(..10) < 8 {
        dates.sort();
    }
    dates
}

/// Of a school, a workforce, a care home or a whole town, some years ago.
fn birthdays(rng: &mut Rng, rows: usize) -> Vec<Date> {
    let (youngest, oldest) =
        rng.choice([(6, 19), (18, 67), (18, 90), (65, 100), (0, 100)]).unwrap();
    let then = TODAY - rng.i32(0..3650).days();
    (0..rows).map(|_| then - rng.i32(youngest * 365..oldest * 365).days()).collect()
}

/// Each month or quarter, on its first day, its last, or some other.
fn monthly(rng: &mut Rng, rows: usize) -> Vec<Date> {
    let step = rng.choice([1, 1, 3]).unwrap();
    let any_day = rng.i8(2..=28);
    let day = rng.choice([1, 1, 31, any_day]).unwrap();
    let last = (TODAY - rng.i32(0..5000).days()).first_of_month();
    let months =
        (0..rows.min(360 / step) as i32).rev().map(|back| last - (back * step as i32).months());
    let mut dates: Vec<Date> = months
        .map(|month| date(month.year(), month.month(), day.min(month.days_in_month())))
        .collect();
    if rng.u8(..10) < 2 {
        rng.shuffle(&mut dates);
    }
    dates
}

fn expiry(rng: &mut Rng, rows: usize) -> Vec<Date> {
    let years = rng.choice([1, 3, 5, 10, 30]).unwrap();
    let first = TODAY + rng.i32(-1500..1000).days();
    (0..rows).map(|_| first + rng.i32(0..years * 365).days()).collect()
}

/// Up to 120 years of history, which no window of a hundred may fit.
fn archive(rng: &mut Rng, rows: usize) -> Vec<Date> {
    let years = rng.i32(20..=120);
    let last = TODAY - rng.i32(0..5000).days();
    let mut dates: Vec<Date> = (0..rows).map(|_| last - rng.i32(0..years * 365).days()).collect();
    dates.sort();
    dates
}

/// The cells of a trial, or `None` if these dates cannot have its damage.
type Writer = fn(&mut Rng, &[Date]) -> Option<Vec<String>>;

fn spelled(dates: &[Date], pattern: &str) -> Vec<String> {
    dates.iter().map(|date| date.strftime(pattern).to_string()).collect()
}

fn distinct(dates: &[Date], test: fn(&Date) -> bool) -> usize {
    dates.iter().filter(|date| test(date)).collect::<std::collections::BTreeSet<_>>().len()
}

fn highs(dates: &[Date]) -> usize {
    distinct(dates, |date| date.day() > 12)
}

fn swappable(dates: &[Date]) -> usize {
    distinct(dates, |date| date.day() <= 12 && date.day() != date.month())
}

/// Sorted, with three dates a year or more. In a sparser column, damage leaves no trace.
fn is_series(dates: &[Date]) -> bool {
    let years = (dates[0].year() - dates[dates.len() - 1].year()).unsigned_abs();
    (dates.is_sorted() || dates.iter().rev().is_sorted()) && dates.len() > 3 * usize::from(years)
}

fn either(rng: &mut Rng) -> [&'static str; 2] {
    if rng.bool() { [DMY, MDY] } else { [MDY, DMY] }
}

fn iso(_: &mut Rng, dates: &[Date]) -> Option<Vec<String>> {
    Some(spelled(dates, "%F"))
}

fn proved(rng: &mut Rng, dates: &[Date]) -> Option<Vec<String>> {
    (highs(dates) >= 2).then(|| spelled(dates, either(rng)[0]))
}

fn lone(rng: &mut Rng, dates: &[Date]) -> Option<Vec<String>> {
    (highs(dates) == 1).then(|| spelled(dates, either(rng)[0]))
}

fn open(rng: &mut Rng, dates: &[Date]) -> Option<Vec<String>> {
    let patterns = ["%d/%m/%y", "%m/%d/%y", "%d/%m/%y", "%m/%d/%y", "%y/%m/%d", DMY, MDY];
    let pattern = patterns[rng.usize(..if highs(dates) > 0 { 5 } else { 7 })];
    // Two digits cannot stand for more than a hundred years.
    let years = || dates.iter().map(|date| date.year());
    (years().max()? - years().min()? < 100).then(|| spelled(dates, pattern))
}

fn typo(rng: &mut Rng, dates: &[Date]) -> Option<Vec<String>> {
    let ([pattern, other], row) = (either(rng), rng.usize(..dates.len()));
    let mut cells = spelled(dates, pattern);
    cells[row] = match rng.u8(..5) {
        0 => date(9999, 12, 31).strftime(other).to_string(),
        _ => dates[row].strftime(&pattern.replace("%m", &rng.u8(13..=28).to_string())).to_string(),
    };
    (highs(dates) == 0 && swappable(dates) >= 6 && is_series(dates)).then_some(cells)
}

fn swap(rng: &mut Rng, dates: &[Date]) -> Option<Vec<String>> {
    let swap = |&day: &Date| Date::new(day.year(), day.day(), day.month()).unwrap_or(day);
    let swapped: Vec<Date> = dates.iter().map(swap).collect();
    (is_series(dates) && highs(dates) >= 3 && swappable(dates) >= 3)
        .then(|| spelled(&swapped, rng.choice([DMY, MDY, "%F"]).unwrap()))
}

fn join(rng: &mut Rng, dates: &[Date]) -> Option<Vec<String>> {
    let (first, second) = dates.split_at(dates.iter().rposition(|date| date.day() > 12)? + 1);
    let [own, other] = either(rng);
    (is_series(dates) && highs(dates) >= 3 && swappable(second) >= 3)
        .then(|| [spelled(first, own), spelled(second, other)].concat())
}

fn column(rng: &mut Rng) -> Vec<Date> {
    let kind = rng.choice([log, log, log, birthdays, monthly, expiry, archive]).unwrap();
    let rows = rng.choice([8, 8, 12, 12, 20, 50, 150]).unwrap();
    let mut dates = kind(rng, rows);
    if rng.u8(..100) < 15 {
        dates.reverse();
    }
    dates
}

/// How many trials come out right, and how many wrong. The others stop.
fn trials(
    name: &str,
    write: Writer,
    policy: Policy,
    swaps: Option<Swaps>,
    is_ordered: bool,
) -> (usize, usize) {
    let mut rng = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let (mut done, mut right, mut wrong) = (0, 0, 0);
    while done < TRIALS {
        let dates = column(&mut rng);
        let Some(cells) = write(&mut rng, &dates).filter(|_| distinct(&dates, |_| true) >= 5)
        else {
            continue;
        };
        done += 1;
        let mut options = Options::new(TODAY.year());
        options.swaps = swaps;
        let mut evidence = Evidence::new(options);
        if !is_ordered {
            evidence.forget_row_order();
        }
        cells.iter().zip(0..).for_each(|(text, row)| evidence.push(text, row));
        let inference = evidence.finish();
        let Some(mut parser) = inference.resolve(policy).filter(|_| inference.invalid.is_empty())
        else {
            continue;
        };
        let read = cells.iter().map(|text| parser.parse(text).unwrap().unwrap().date());
        *(if read.eq(dates) { &mut right } else { &mut wrong }) += 1;
    }
    println!("{name}: {right} right, {} stopped, {wrong} wrong", TRIALS - right - wrong);
    (right, wrong)
}

#[test]
fn sound_columns_are_converted_and_never_wrongly() {
    for (name, write, least) in
        [("iso", iso as Writer, 990), ("proved", proved, 990), ("lone", lone, 960)]
    {
        for is_ordered in [true, false] {
            let (right, wrong) = trials(name, write, Policy::Proof, None, is_ordered);
            assert!(right >= least && wrong == 0, "{name}: {right} right, {wrong} wrong");
        }
    }
}

#[test]
fn a_guess_finishes_most_columns_and_is_seldom_wrong() {
    let (right, wrong) = trials("guess", open, Policy::Guess, None, true);
    assert!(right >= 780 && wrong <= 8, "{right} right, {wrong} wrong");
}

#[test]
fn damage_to_a_series_stops_the_run() {
    for (name, write, most) in
        [("typo", typo as Writer, 25), ("swap", swap, 25), ("join", join, 45)]
    {
        let (_, wrong) = trials(name, write, Policy::Guess, None, true);
        assert!(wrong <= most, "{name}: {wrong} wrong");
    }
}

#[test]
fn a_repair_is_whole_or_stops() {
    let (right, wrong) = trials("unswap", swap, Policy::Proof, Some(Swaps::Repair), true);
    assert!(right >= 970 && wrong <= 10, "{right} right, {wrong} wrong");
}
