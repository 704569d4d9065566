//! Damaged columns through the program: each stops, and its way on gives the true dates.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use pretty_assertions::assert_eq;

use super::folder;
use crate::support::unriddle;

const DMY: &str = "%d/%m/%Y";
const MDY: &str = "%m/%d/%Y";

fn days(first: Date, count: usize) -> Vec<Date> {
    first.series(1.day()).take(count).collect()
}

/// A table in which `cell` writes each date, given its row from 0.
fn table(dates: &[Date], cell: impl Fn(usize, Date) -> String) -> String {
    let rows = dates.iter().enumerate().map(|(row, &day)| format!("r{row},{}\n", cell(row, day)));
    "id,day\n".to_owned() + &rows.collect::<String>()
}

fn written(dates: &[Date], pattern: impl Fn(usize, Date) -> &'static str) -> String {
    table(dates, |row, day| day.strftime(pattern(row, day)).to_string())
}

/// The exit status and the codes of the messages that are no remarks.
fn verdict(flags: &str, table: &str) -> (i32, Vec<String>) {
    let run = unriddle(&format!("dates convert --error-format json {flags}")).stdin(table).finish();
    let messages = run.json_errors().into_iter().filter(|message| message["severity"] != "remark");
    (run.status, messages.map(|message| message["code"].as_str().unwrap().to_owned()).collect())
}

fn stop(code: &str) -> (i32, Vec<String>) {
    (3, vec![format!("dates::{code}")])
}

fn warning(code: &str) -> (i32, Vec<String>) {
    (0, vec![format!("dates::{code}")])
}

/// What the last of the offered ways on makes of `table`.
fn followed(table: &str) -> String {
    let refusal = unriddle("dates convert --error-format json").stdin(table).finish().json_errors();
    let line = refusal[0]["help"].as_str().unwrap().lines().last().unwrap().trim().to_owned();
    let flags = line.split("  ").next().unwrap();
    let run = unriddle(&format!("dates convert {flags}")).stdin(table).finish();
    assert_eq!(run.status, 0, "{flags}: {}", run.stderr);
    run.text()
}

#[test]
fn a_typo_or_a_placeholder_proves_nothing() {
    let months: Vec<Date> = date(2019, 2, 1).series(1.month()).take(18).collect();
    for odd in ["01/17/2019", "12/31/9999", "12/30/1899"] {
        let with = |pattern| {
            table(&months, |row, day| {
                if row == 5 { odd.to_owned() } else { day.strftime(pattern).to_string() }
            })
        };
        assert_eq!(verdict("--guess", &with(DMY)), stop("weak_proof"));
        assert_eq!(followed(&with(DMY)), with("%F"));
    }
}

#[test]
fn each_part_of_a_join_is_converted_in_its_own_order() {
    let dates = days(date(2022, 4, 8), 90);
    // A short head, a short tail, two halves that rule each other out, and a middle.
    for other in [0..4, 85..90, 58..90, 25..56] {
        let joined = written(&dates, |row, _| if other.contains(&row) { MDY } else { DMY });
        assert_eq!(verdict("--guess", &joined), stop("joined"), "{other:?}");
        assert_eq!(followed(&joined), written(&dates, |_, _| "%F"), "{other:?}");
    }
}

#[test]
fn a_wrong_line_to_switch_at_still_stops() {
    let joined = written(&days(date(2022, 4, 8), 90), |row, _| if row < 58 { DMY } else { MDY });
    assert_eq!(verdict("--switch-at 60", &joined), (0, vec![]));
    assert_eq!(verdict("--switch-at 40", &joined).0, 3);
    assert_eq!(verdict("--switch-at 65", &joined).0, 3);
    assert_eq!(verdict("--switch-at 900", &joined).0, 2);
}

#[test]
fn damage_at_the_end_of_a_long_file_is_seen() {
    let hours = (0..200_000).map(|hour| date(2001, 3, 1) + (hour / 24).days());
    let mut dates: Vec<Date> = hours.take_while(|day| *day < date(2023, 10, 9)).collect();
    dates.retain(|day| day.day() != 20);
    let joined = written(&dates, |_, day| if day < date(2023, 10, 2) { MDY } else { DMY });
    assert_eq!(verdict("", &joined), stop("joined"));
    assert!(followed(&joined) == written(&dates, |_, _| "%F"));
}

#[test]
fn a_swap_is_repaired_whole_even_in_a_year_that_has_every_month() {
    let dates = days(date(2021, 1, 1), 365);
    let swapped = written(&dates, |_, day| if day.day() <= 12 { MDY } else { DMY });
    assert_eq!(verdict("", &swapped), stop("swapped_days"));
    assert_eq!(followed(&swapped), written(&dates, |_, _| "%F"));
    assert_eq!(verdict("--order dmy", &swapped), warning("swapped_days"));
}

#[test]
fn a_repair_leaves_a_sound_column_and_refuses_a_half_swapped_one() {
    let dates = days(date(2021, 1, 1), 365);
    let sound = unriddle("dates convert --unswap").stdin(written(&dates, |_, _| DMY)).output();
    assert_eq!(sound, written(&dates, |_, _| "%F"));
    for end in [100, 180, 300] {
        let half = written(&dates, |row, day| if day.day() <= 12 && row < end { MDY } else { DMY });
        assert_eq!(verdict("--unswap", &half), stop("swapped_days"), "{end}");
    }
}

#[test]
fn evidence_against_a_given_order_stops_it() {
    let dates = days(date(2023, 5, 8), 9);
    let american = written(&dates, |_, _| MDY);
    assert_eq!(verdict("--order dmy", &american).0, 1);
    assert_eq!(verdict("--order dmy --invalid keep", &american).0, 3);
    let with_weekdays = table(&dates[..4], |_, day| day.strftime("%m/%d/%Y,%a").to_string());
    let with_weekdays = with_weekdays.replace("id,day", "id,sold,weekday");
    assert_eq!(verdict("--order dmy", &with_weekdays), stop("neighbour"));
    assert_eq!(verdict("--order dmy --column sold", &with_weekdays), stop("neighbour"));
    assert_eq!(verdict("--from %d/%m/%Y --column sold", &with_weekdays).0, 0);
}

#[test]
fn one_file_of_an_export_in_the_other_order_is_doubted() {
    let [first, second] = [(date(2021, 3, 10), 22, DMY), (date(2021, 4, 1), 9, MDY)]
        .map(|(start, count, pattern)| written(&days(start, count), |_, _| pattern));
    let folder = folder(&[("in/a.csv", &first), ("in/b.csv", &second)]);
    let run = unriddle("dates convert in --together --out-dir out").in_folder(&folder).finish();
    assert_eq!((run.status, run.stderr.contains("dates::joined")), (3, true));
}

#[test]
fn slips_that_leave_valid_dates_get_a_warning() {
    let dates = days(date(2023, 12, 1), 70);
    let changed = |change: fn(Date) -> Option<Date>| {
        table(&dates, |_, day| change(day).unwrap_or(day).strftime(DMY).to_string())
    };
    let transposed = changed(|day| (day == date(2024, 1, 9)).then(|| date(2024, 9, 1)));
    let old_year = changed(|day| (day.month() == 1 && day.day() < 5).then(|| day - 1.year()));
    let week_year = changed(|day| (day.month() == 12 && day.day() > 29).then(|| day + 1.year()));
    // Either year could be the slip.
    let jump = table(&days(date(2023, 12, 28), 8), |_, day| day.strftime("%d/%m/2023").to_string());
    for table in [transposed, old_year, week_year, jump] {
        assert_eq!(verdict("", &table), warning("out_of_line"));
    }
    let bare_year = changed(|day| (day.day() == 20).then(|| date(1905, 7, 15)));
    assert_eq!(verdict("", &bare_year), warning("far_year"));
    assert_eq!(verdict("", "born\n17/02/1971\n23/09/2259\n"), warning("far_year"));
}

#[test]
fn a_column_in_another_calendar_stops_and_can_be_left_as_it_is() {
    for (name, cell) in [("a", "1399/07/21"), ("miti", "2079/11/14"), ("民國", "85/04/19")] {
        let table = format!("{name},paid\n{cell},25/03/2021\n");
        assert_eq!(verdict("--guess", &table), stop("calendar"));
        let left = unriddle("dates convert --calendar 1=other").stdin(&table).output();
        assert_eq!(left, table.replace("25/03/2021", "2021-03-25"));
    }
}

#[test]
fn damage_in_the_middle_of_a_long_file_is_seen() {
    let dates = days(date(1998, 1, 1), 9000);
    let is_middle = |row| (4000..4400).contains(&row);
    let swapped =
        written(&dates, |row, day| if is_middle(row) && day.day() <= 12 { MDY } else { DMY });
    assert_eq!(verdict("", &swapped), stop("swapped_days"));
    let others =
        written(&dates, |row, day| if !is_middle(row) && day.day() <= 12 { MDY } else { DMY });
    assert_eq!(verdict("--unswap", &others), stop("swapped_days"));
    let joined = written(&dates, |row, _| if is_middle(row) { MDY } else { DMY });
    assert_eq!(verdict("--order dmy --invalid keep", &joined).0, 3);
}

#[test]
fn stays_that_end_before_they_start_show_a_swap() {
    let mut rng = fastrand::Rng::with_seed(5);
    let starts: Vec<Date> = (0..150).map(|_| date(2024, 1, 1) + rng.i32(0..360).days()).collect();
    let stays = |pattern: fn(Date) -> &'static str| {
        let cell = |day: Date| day.strftime(pattern(day)).to_string();
        table(&starts, |_, day| format!("{},{}", cell(day), cell(day + 3.days())))
            .replace("id,day", "id,start,end")
    };
    let swapped = stays(|day| if day.day() <= 12 { MDY } else { DMY });
    assert_eq!(verdict("", &swapped).0, 3);
    assert_eq!(followed(&swapped), stays(|_| "%F"));
    assert_eq!(verdict("", &stays(|_| DMY)), (0, vec![]));
}

#[test]
fn neither_a_misspelt_name_nor_a_switch_silences_a_neighbour() {
    let dates = days(date(2021, 8, 1), 12);
    let rows = table(&dates, |row, day| {
        format!(
            "{},{}",
            day.strftime(DMY),
            if row < 2 {
                "August"
            } else if row < 4 {
                "Agust"
            } else {
                "Aug"
            }
        )
    });
    let rows = rows.replace("id,day", "id,sold,month");
    assert_eq!(verdict("--order mdy", &rows), stop("neighbour"));
    assert_eq!(verdict("--order mdy --switch-at 11", &rows), stop("neighbour"));
}

#[test]
fn a_given_order_makes_no_dates_of_codes() {
    let table = "d,x\n25/03/2021,03-25-5021\n26/03/2021,04-17-6310\n27/03/2021,11-19-4482\n";
    for table in [table, &table.replace("03-25-5021", "03-04-2021")] {
        let converted = unriddle("dates convert --order dmy").stdin(table).finish().text();
        assert!(converted.ends_with("2021-03-27,11-19-4482\n"), "{converted}");
    }
}

#[test]
fn a_swapped_part_is_seen_in_the_middle_of_a_long_table_that_repeats_its_dates() {
    for (pattern, swapped) in [(DMY, MDY), (MDY, DMY), ("%F", "%Y-%d-%m")] {
        let dates = days(date(2021, 1, 1), 365).repeat(40);
        assert_eq!(verdict("", &written(&dates, |_, _| pattern)), (0, vec![]));
        let is_swapped = |row: usize, day: Date| row / 365 == 20 && day.day() <= 12;
        let table =
            written(&dates, |row, day| if is_swapped(row, day) { swapped } else { pattern });
        assert_eq!(verdict("", &table).0, 3, "{pattern}");
    }
}

#[test]
fn each_slip_of_the_year_is_blamed_on_its_own_cells() {
    let dates = days(date(2021, 12, 1), 427);
    let table = table(&dates, |_, day| {
        let off = match (day.year(), day.month(), day.day()) {
            (2022, 1, ..5) => -1,
            (2022, 12, 30..) => 1,
            _ => 0,
        };
        (day + off.years()).strftime(DMY).to_string()
    });
    let run = unriddle("dates convert").stdin(table).finish();
    let meant = ["2022-01-01", "2022-12-30"].map(|day| run.stderr.contains(day));
    assert_eq!(
        (meant, run.stderr.matches("out_of_line").count()),
        ([true; 2], 2),
        "{}",
        run.stderr
    );
}

#[test]
fn a_series_in_two_formats_is_sound_whichever_way_it_runs() {
    let mut dates = Vec::from_iter(days(date(2021, 3, 1), 30).into_iter().flat_map(|day| [day; 3]));
    for _ in 0..2 {
        assert_eq!(verdict("", &written(&dates, |row, _| [DMY, "%F"][row % 2])), (0, vec![]));
        dates.reverse();
    }
}

#[test]
fn minguo_years_stand_where_the_given_order_has_them() {
    let run =
        unriddle("dates convert --calendar minguo --order dmy").stdin("d\n25/12/10\n14/7/05\n");
    assert_eq!(run.finish().text(), "d\n1921-12-25\n1916-07-14\n");
}

#[test]
fn random_dates_are_sound_however_many_follow_a_change_of_style() {
    for (years, rows, seeds) in [(20, 1_500_000, 2), (3, 6_000, 40), (8, 4_000, 40)] {
        let pool = days(date(2000, 1, 1), 365 * years);
        let pool = Vec::from_iter(pool.iter().map(|day| format!("{}\n", day.strftime(DMY))));
        for seed in 0..seeds {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut table = "day\n25/03/2001 10:11:12\n".to_owned();
            table.extend((0..rows).map(|_| pool[rng.usize(..pool.len())].as_str()));
            assert_eq!(verdict("", &table), (0, vec![]), "{years} years, seed {seed}");
        }
    }
}

#[test]
fn of_files_with_random_dates_only_a_swapped_one_stops_the_export() {
    let status = |span: usize, swapped: Option<usize>, seed: u64| {
        let (pool, mut rng) = (days(date(2000, 1, 1), span), fastrand::Rng::with_seed(seed));
        let export = tempfile::tempdir().unwrap();
        for file in 0..12 {
            let cell = |day: &Date| {
                let pattern = if swapped == Some(file) && day.day() <= 12 { MDY } else { DMY };
                format!("{}\n", day.strftime(pattern))
            };
            let (cells, mut table) = (Vec::from_iter(pool.iter().map(cell)), "day\n".to_owned());
            table.extend((0..50_000).map(|_| cells[rng.usize(..span)].as_str()));
            std::fs::write(export.path().join(format!("{file:02}.csv")), table).unwrap();
        }
        unriddle(&format!("dates infer --together '{}'", export.path().display())).finish().status
    };
    for seed in 0..6 {
        assert_eq!(status(3 * 365, None, seed), 0, "seed {seed}");
        assert_eq!(status(180, Some(6), seed), 3, "seed {seed}");
    }
}
