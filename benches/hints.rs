//! Measures how often `--guess` is right, declines, or is wrong, on seeded realistic columns.
//!
//! Columns that their rows prove need no guess, so they are counted apart. `SEED=2` draws other
//! columns.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Command;

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::{Date, date};

const COLUMNS: usize = 6000;
const TODAY: Date = date(2026, 6, 1);

/// Makes about `rows` dates, in the order that such a file usually has them.
type Kind = fn(&mut Rng, rows: usize) -> Vec<Date>;

const KINDS: [(&str, Kind); 5] = [
    ("logs", log),
    ("birthdays", birthdays),
    ("monthly reports", monthly),
    ("expiry dates", expiry),
    ("archives", archive),
];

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

/// A column's cells, and the order and the range that are true of it.
struct Column {
    cells: Vec<String>,
    order: &'static str,
    range: [String; 2],
}

fn column(rng: &mut Rng, kind: Kind) -> Column {
    let rows = rng.choice([3, 5, 8, 12, 30, 100, 400]).unwrap();
    let mut dates = kind(rng, rows);
    let (order, pattern) = rng
        .choice([
            ("dmy", "%d/%m/%Y"),
            ("mdy", "%m/%d/%Y"),
            ("dmy", "%d/%m/%y"),
            ("mdy", "%m/%d/%y"),
            ("ymd", "%y/%m/%d"),
        ])
        .unwrap();
    match rng.u8(..100) {
        0..15 => dates.reverse(),
        // Sorted as text, which can pass for sorted in another order.
        15..18 => dates.sort_by_key(|date| date.strftime(pattern).to_string()),
        _ => {}
    }
    let range = [dates.iter().min(), dates.iter().max()].map(|date| date.unwrap().to_string());
    Column {
        cells: dates.iter().map(|date| date.strftime(pattern).to_string()).collect(),
        order,
        range,
    }
}

/// Each column is judged on its own, so one wide table serves for all.
fn infer(columns: &[Column]) -> std::io::Result<serde_json::Value> {
    let mut file = tempfile::NamedTempFile::new()?;
    for row in 0..columns.iter().map(|column| column.cells.len()).max().unwrap_or(0) {
        let cells: Vec<&str> =
            columns.iter().map(|column| column.cells.get(row).map_or("", String::as_str)).collect();
        writeln!(file, "{}", cells.join(","))?;
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_unriddle"));
    command.args(["dates", "infer", "--no-header", "--delimiter", ",", "--format", "json"]);
    let seconds = TODAY.duration_since(date(1970, 1, 1)).as_secs();
    let output = command.arg(file.path()).env("SOURCE_DATE_EPOCH", seconds.to_string()).output()?;
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn main() -> std::io::Result<()> {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().expect("a number"));
    let mut rng = Rng::with_seed(seed);
    println!(
        "| kind | proved | left to hints | right | declined | wrong |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, kind) in KINDS {
        let columns: Vec<Column> = (0..COLUMNS).map(|_| column(&mut rng, kind)).collect();
        let report = infer(&columns)?;
        let mut outcomes = BTreeMap::<&str, usize>::new();
        for (index, column) in columns.iter().enumerate() {
            let found = &report["columns"][index];
            let has_range = found["range"]["first"] == column.range[0]
                && found["range"]["last"] == column.range[1];
            let outcome = match found["verdict"].as_str() {
                Some("proved") if has_range => "proved",
                Some("likely") if has_range && found["order"] == column.order => "right",
                Some("likely") => "wrong",
                Some("undecided") => "declined",
                _ => panic!("{found} is false of {:?}", column.cells),
            };
            *outcomes.entry(outcome).or_default() += 1;
        }
        let count = |outcome| outcomes.get(outcome).copied().unwrap_or(0);
        let open = COLUMNS - count("proved");
        let share = |outcome| format!("{:.2}%", 100.0 * count(outcome) as f64 / open as f64);
        println!(
            "| {name} | {} | {open} | {} | {} | {} |",
            count("proved"),
            share("right"),
            share("declined"),
            share("wrong")
        );
    }
    Ok(())
}
