//! `game moves --certificate` and `game verify`.

use std::fs;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use unriddle::dump;
use unriddle::game::search::{Goal, Limits, Solver};

use crate::support::unriddle;

fn certificate(arguments: &str) -> String {
    unriddle(&format!("game moves {arguments} --certificate -")).output()
}

fn is_accepted(text: &str) -> bool {
    match dump::game_verify(text.as_bytes(), 100_000) {
        Ok(_) => true,
        Err(error) => {
            assert!(error.line().is_some(), "{error}");
            false
        }
    }
}

/// Whether all that an accepted certificate says of its position and its layers is true, by the
/// searches.
fn is_true(text: &str, solver: &mut Solver) -> bool {
    let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(' ').collect()).collect();
    let numbers = |words: &[&str]| words[1..].iter().map_while(|word| word.parse().ok()).collect();
    let mut holds = |mut played: Vec<u32>, words: &[&str]| {
        let mut is_lost = |played: &[u32]| {
            let answer = solver.analyse_unbounded(played, Goal::Outcome).unwrap();
            answer.is_lost().unwrap()
        };
        match words.iter().position(|&word| word == "with") {
            Some(at) => {
                let is_won = !is_lost(&played);
                played.push(words[at + 1].parse().unwrap());
                is_won && is_lost(&played)
            }
            None if words.contains(&"lost") => is_lost(&played),
            None => !words.contains(&"won") || !is_lost(&played),
        }
    };
    holds(numbers(&lines[1]), &lines[2]) && lines[3..].iter().all(|line| holds(numbers(line), line))
}

#[test]
fn each_kind_of_answer_has_a_certificate_that_names_what_it_trusts() {
    for (arguments, reason, lost, trusted) in [
        ("--unbounded 8 14", "layers", true, json!(["quiet_end"])),
        ("--unbounded 8 10 22", "layers", true, json!([])),
        ("--unbounded 8 30 34", "layers", false, json!([])),
        ("--unbounded 8 30 34 49337", "layers", true, json!([])),
        ("--unbounded --outcome 16 20", "layers", false, json!(["quiet_end"])),
        ("--unbounded --outcome 4 1000002", "layers", false, json!(["quiet_end"])),
        ("--unbounded 9 10 12", "search", false, json!([])),
        ("--max 20 4", "", false, json!([])),
        ("--available 2 3", "layers", true, json!([])),
        ("--unbounded --outcome 100003 100004", "ender", false, json!(["ender"])),
        ("--unbounded --outcome 32 16 26 1000001", "ender", false, json!(["ender"])),
        ("--unbounded --outcome 14 21", "hutchings", false, json!(["hutchings"])),
        ("--unbounded --outcome", "hutchings", false, json!(["hutchings"])),
        ("--unbounded 8 12", "pair", true, json!(["lost_pair"])),
    ] {
        let text = certificate(arguments);
        assert!(text.lines().nth(2).unwrap().ends_with(reason), "{arguments}: {text}");
        let report = unriddle("game verify --format json").stdin(text).output();
        let report: Value = serde_json::from_str(&report).unwrap();
        assert_eq!((&report["lost"], &report["trusted"]), (&json!(lost), &trusted), "{arguments}");
    }
}

#[test]
fn the_checker_agrees_with_the_searches_on_random_positions() {
    let mut rng = fastrand::Rng::with_seed(22);
    let (mut solver, mut lost) = (Solver::new(Limits::new(256 << 20)), 0);
    for round in 0..60 {
        let least = 2 * rng.u32(2..=5);
        let mut played = vec![least, least + 2 + 4 * rng.u32(..3) * u32::from(least == 8)];
        played.extend((0..rng.usize(..3)).map(|_| 2 * rng.u32(5..16)));
        played.extend((0..round % 3).map(|_| 2 * rng.u32(2..60) + 1));
        let typed = played.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
        let text = certificate(&format!("--unbounded --any {typed}"));
        assert!(is_accepted(&text) && is_true(&text, &mut solver), "{typed}");
        lost += usize::from(text.contains("by layers"));
    }
    assert!(lost > 20, "only {lost} certificates have layers");
}

/// With the rows of one certificate, the checker is asked about every cell with two odd numbers,
/// closed or not.
#[test]
fn a_cell_is_accepted_just_if_the_finite_search_finds_it_lost() {
    let layers: String = certificate("--unbounded 8 10 22").split_inclusive('\n').skip(3).collect();
    let (mut solver, mut lost) = (Solver::new(Limits::new(64 << 20)), 0);
    for (x, y) in (3..30).step_by(2).flat_map(|x| (x..x + 16).step_by(2).map(move |y| (x, y))) {
        let position = unriddle::game::Position::unbounded(&[8, 10, 22, x, y]).unwrap();
        let is_lost = solver.analyse(&position, Goal::Least).is_lost().unwrap();
        for (reason, layers) in [("layers", &layers[..]), ("search", "")] {
            let claim = format!("position 8 10 22 {x} {y}\nlost by {reason}\n{layers}");
            assert_eq!(is_accepted(&format!("sylver-certificate 1\n{claim}")), is_lost, "{x} {y}");
        }
        lost += usize::from(is_lost);
    }
    assert!(lost > 3, "only {lost} cells are lost");
}

/// Every text that differs in one word, in one line's verdict, or by the lack of a line.
fn forgeries(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().collect();
    let mut all = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let words: Vec<&str> = line.split(' ').collect();
        let mut changed = Vec::new();
        for (index, word) in words.iter().enumerate() {
            let others = match word.parse::<i64>() {
                Ok(n) => [0, 1, n - 2, n - 1, n + 1, n + 2, 2 * n].map(|n| n.to_string()).to_vec(),
                Err(_) => ["layers", "search", "hutchings", "pair"].map(String::from).to_vec(),
            };
            let with = |other| [&words[..index], other, &words[index + 1..]].concat().join(" ");
            changed.push(with(&[]));
            changed.extend(others.iter().map(|other| {
                [&words[..index], &[&other[..]], &words[index + 1..]].concat().join(" ")
            }));
        }
        let start = line.split("won").next().unwrap().split("lost").next().unwrap().trim_end();
        let reason = line.find(" by ").map_or("", |at| &line[at..]);
        for verdict in ["lost", "won with 2", "won with 3", "won with 4", "won with 7"] {
            changed.push(format!("{start} {verdict}{reason}").trim_start().to_owned());
        }
        changed.extend((at == 2).then(|| "won by ender".to_owned()));
        let with = |line: &[&str]| [&lines[..at], line, &lines[at + 1..]].concat().join("\n");
        all.push(with(&[]));
        all.extend(changed.iter().map(|line| with(&[line])));
    }
    all
}

#[test]
fn no_forgery_that_says_something_false_is_accepted() {
    let mut solver = Solver::new(Limits::new(256 << 20));
    let (mut accepted, mut refused) = (0, 0);
    for played in ["8 10 12 14", "8 10", "6 16", "4 6 101 103", "5 7 9", "4 5", "10 15", "8", "7"] {
        let text = certificate(&format!("--unbounded --outcome {played}"));
        assert!(is_accepted(&text), "{played}");
        for forged in forgeries(&text) {
            if is_accepted(&forged) {
                assert!(is_true(&forged, &mut solver), "{forged}");
                accepted += 1;
            } else {
                refused += 1;
            }
        }
    }
    assert!(refused > 1000 && refused > accepted, "{refused} refused, {accepted} accepted");
}

/// All even moves of {8, 30, 34} lose, and so do its odd ones up to 49335.
#[test]
fn no_number_of_rows_short_of_a_proof_passes_for_one() {
    let text = certificate("--unbounded 8 30 34");
    let (rest, own) = text.trim_end().rsplit_once('\n').unwrap();
    assert_eq!(own, "layer 8 30 34 rows 24669");
    let layers: String = rest.split_inclusive('\n').skip(3).collect();
    let head = "sylver-certificate 1\nposition 8 30 34\nwon with 49337 by layers\n";
    let error = |own: &str| {
        let text = format!("{head}{layers}\nlayer 8 30 34 {own}\n");
        dump::game_verify(text.as_bytes(), usize::MAX).unwrap_err().to_string()
    };
    assert!(error("rows 24668").contains("do not show"));
    assert!(error("rows 24669 period 8").contains("the move 49337 wins"));
    assert!(error("rows 20000 period 8").contains("repeat"));
    assert!(error("rows 9999999").contains("too few rows"));
}

#[test]
fn a_period_must_be_shown_in_full_and_a_quiet_end_must_apply() {
    let text = certificate("--unbounded 8 10 22");
    let (rest, own) = text.trim_end().rsplit_once('\n').unwrap();
    assert_eq!(own, "layer 8 10 22 rows 21 period 4 lost");
    for (own, reason) in [
        ("rows 21 lost", "quiet end theorem does not apply"),
        ("rows 21 period 2 lost", "repeat"),
        ("rows 12 period 4 lost", "repeat"),
        ("rows 21 period 0 lost", "does not fit"),
        ("rows 0 period 4 lost", "needs rows"),
    ] {
        let run = unriddle("game verify").stdin(format!("{rest}\nlayer 8 10 22 {own}\n")).finish();
        assert!(run.status == 1 && run.stderr.contains(reason), "{own}: {}", run.stderr);
    }
}

#[test]
fn a_check_beyond_its_limits_is_neither_accepted_nor_refuted() {
    for (flags, claim) in [
        ("", "position 2 3\nlost by layers\nlayer 2 rows 99999999999999999999"),
        ("", "position 100 101\nlost by search"),
        ("--memory 1M", "position 2 3\nlost by layers\nlayer 2 rows 1000000000"),
        ("--time-limit 10ms", "position 16 37 62\nlost by search"),
    ] {
        let run = unriddle(&format!("game verify {flags}"));
        let run = run.stdin(format!("sylver-certificate 1\n{claim}\n")).finish();
        assert_eq!((run.status, run.text()), (4, String::new()), "{claim}");
    }
}

#[test]
fn a_certificate_replaces_only_a_certificate_and_only_when_it_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let status = |arguments: &str| {
        let run = unriddle(&format!("game moves --unbounded --outcome {arguments}"));
        run.in_folder(&folder).finish().status
    };
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("notes"), "mine").unwrap();
    assert_eq!((status("4 6 --certificate notes"), read("notes")), (2, "mine".into()));
    assert_eq!(status("4 6 --certificate same --store same"), 2);
    assert_eq!((status("4 6 --certificate c"), status("8 14 --certificate c")), (0, 0));
    assert_eq!(status("16 38 72 --time-limit 10ms --certificate c"), 4);
    assert_eq!(status("27 --certificate c"), 3);
    assert!(read("c").contains("position 8 14\n"));
}
