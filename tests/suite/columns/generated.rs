//! Seeded columns of known dates: each is converted exactly or declined, and never wrong.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use pretty_assertions::assert_eq;

use crate::support::unriddle;

struct Case {
    cells: Vec<String>,
    iso: Vec<String>,
}

fn case(rng: &mut fastrand::Rng) -> Case {
    let order = rng.choice(["dmy", "mdy", "ymd"]).unwrap();
    let separator = rng.choice(["/", "-", ".", ". ", " ", "\\", ","]).unwrap();
    let year = rng.choice(["%Y", "%y"]).unwrap();
    let (day, month) = rng.choice([("%d", "%m"), ("%-d", "%-m"), ("%d", "%b")]).unwrap();
    let parts: Vec<&str> =
        order.chars().map(|part| [day, month, year]["dmy".find(part).unwrap()]).collect();
    let first = date(1950, 1, 1) + rng.i32(0..25_000).days();
    let span = rng.choice([1, 10, 400, 10_000]).unwrap();
    let dates: Vec<Date> = (0..rng.usize(1..12)).map(|_| first + rng.i32(0..span).days()).collect();
    Case {
        cells: dates.iter().map(|date| date.strftime(&parts.join(separator)).to_string()).collect(),
        iso: dates.iter().map(Date::to_string).collect(),
    }
}

fn column(cells: &[String]) -> String {
    format!("date\n{}\n", cells.join("\n"))
}

#[test]
fn a_column_is_converted_exactly_or_declined() {
    let mut rng = fastrand::Rng::with_seed(8);
    let (mut converted, mut declined) = (0, 0);
    for _ in 0..600 {
        let Case { cells, iso } = case(&mut rng);
        let command =
            format!("dates convert {}", if rng.bool() { "--years 1950..2049" } else { "" });
        let run = unriddle(&command).stdin(column(&cells)).finish();
        let expected = if run.status == 0 { (0, column(&iso)) } else { (3, String::new()) };
        assert_eq!((run.status, run.text()), expected, "{cells:?}\n{}", run.stderr);
        *(if run.status == 0 { &mut converted } else { &mut declined }) += 1;
    }
    assert!(converted > 200 && declined > 100, "{converted} converted, {declined} declined");
}

#[test]
fn the_flags_that_accept_a_guess_prove_the_same_dates() {
    let mut rng = fastrand::Rng::with_seed(9);
    let mut likely = 0;
    for _ in 0..300 {
        let input = column(&case(&mut rng).cells);
        let report = unriddle("dates infer --format json").stdin(&input).finish().stdout;
        let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
        if let Some(flags) = report["columns"][0]["accept_with"].as_str() {
            likely += 1;
            let guessed = unriddle("dates convert --guess").stdin(&input).output();
            assert_eq!(unriddle(&format!("dates convert {flags}")).stdin(&input).output(), guessed);
            assert_eq!(unriddle(&format!("dates infer {flags}")).stdin(&input).finish().status, 0);
        }
    }
    assert!(likely > 30, "only {likely} columns were likely");
}

/// A date is remembered apart from its time, so the same few dates come with many times.
#[test]
fn each_row_keeps_its_own_time() {
    let mut rng = fastrand::Rng::with_seed(11);
    let (mut cells, mut iso) =
        (vec!["0000-00-00 00:00".to_owned()], vec!["0000-00-00 00:00".to_owned()]);
    for _ in 0..5000 {
        let (day, hour, minute) = (rng.u8(12..15), rng.u8(..26), rng.u8(..60));
        let (written, kept) =
            rng.choice([("", ":00"), (":07", ":07"), (":07.25Z", ":07.25Z")]).unwrap();
        let cell = format!("{day}/3/2021 {hour}:{minute:02}{written}");
        let is_valid = hour < 24 || (hour, minute, written) == (24, 0, "");
        iso.push(if is_valid {
            format!("2021-03-{day}T{hour:02}:{minute:02}{kept}")
        } else {
            cell.clone()
        });
        cells.push(cell);
    }
    assert_eq!(
        unriddle("dates convert --invalid keep").stdin(column(&cells)).output(),
        column(&iso)
    );
}

#[test]
fn the_command_that_a_refusal_offers_finishes_the_job() {
    let mut rng = fastrand::Rng::with_seed(12);
    let mut offers = 0;
    for _ in 0..150 {
        let columns: Vec<Vec<String>> =
            (0..rng.usize(2..5)).map(|_| case(&mut rng).cells).collect();
        let row = |row: usize| {
            let cells = columns.iter().map(|cells| cells.get(row).map_or("", String::as_str));
            cells.collect::<Vec<_>>().join("|") + "\n"
        };
        let table: String = (0..12).map(row).collect();
        let refusal = unriddle("dates convert --delimiter '|'").stdin(&table).finish();
        if let Some((_, command)) = refusal.stderr.split_once("finishes the job:\n  unriddle ") {
            offers += 1;
            let run = unriddle(command).stdin(&table).finish();
            assert_eq!(run.status, 0, "{table}\n{command}\n{}", run.stderr);
        } else {
            let is_all_likely = refusal.stderr.matches("dates::").count()
                == refusal.stderr.matches("dates::likely").count();
            assert!(
                refusal.status == 0 || !is_all_likely || refusal.stderr.contains("also, on"),
                "{table}\n{}",
                refusal.stderr
            );
        }
    }
    assert!(offers > 20, "only {offers} refusals");
}
