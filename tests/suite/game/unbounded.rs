//! `game moves --unbounded` and `game play --unbounded` where infinitely many moves are left.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::{numbers, report};
use crate::support::unriddle;

fn batch(flags: &str, lines: &[String]) -> Vec<Value> {
    let run = unriddle(&format!("game moves --unbounded --format json --batch - {flags}"));
    let output = run.stdin(lines.join("\n")).output();
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_reason_that_no_other_odd_move_wins() {
    for (played, winning, odd) in [
        ("8 14", json!([]), json!({"reason": "quiet_end", "above": 17})),
        ("8 10 22", json!([]), json!({"reason": "periodic", "start": 33, "period": 8})),
        ("8 30 34", json!([49337]), json!({"reason": "refuted", "reply": 49337, "above": 49389})),
    ] {
        let (status, found) = report(&format!("--unbounded {played}"));
        assert_eq!((status, &found["complete"]), (0, &json!(true)));
        assert_eq!(found["lost"], winning == json!([]));
        assert_eq!((&found["winning_moves"], &found["odd_moves"]), (&winning, &odd));
    }
}

#[test]
fn published_results_of_large_positions() {
    for (arguments, winning) in [
        ("--outcome 16 28 38 40", json!([])),
        ("--outcome 16 28 58", json!([])),
        ("--outcome 16 26", json!([88])),
        ("--any 16 26 82 88", json!([701])),
        ("16 26 82 88 701", json!([])),
        ("--outcome 8 30 34 49337", json!([])),
    ] {
        let (status, found) = report(&format!("--unbounded {arguments}"));
        assert_eq!((status, &found["winning_moves"]), (0, &winning), "{arguments}");
        assert_eq!(found["lost"], winning == json!([]));
    }
}

/// Its least winning odd move is 5,993,171, so the first millions of odd moves all lose.
#[test]
fn a_limit_never_passes_for_a_proof() {
    let (status, partial) = report("--unbounded 6 44 82 --memory 12M");
    assert_eq!((status, &partial["complete"]), (4, &json!(false)));
    assert_eq!((&partial["winning_moves"], &partial["lost"]), (&json!([4]), &json!(false)));
    assert_eq!(partial["odd_moves"]["reason"], "open");
    assert!((1001..5_993_171).contains(&partial["odd_moves"]["decided_to"].as_u64().unwrap()));
    assert_eq!(report("--unbounded 6 44 82").1["winning_moves"], json!([4, 5_993_171]));

    let (status, partial) = report("--unbounded 16 38 72 --time-limit 50ms");
    assert_eq!((status, &partial["lost"]), (4, &Value::Null));
}

#[test]
fn each_reply_leaves_a_lost_position() {
    for played in ["8 10 22", "10 16 24", "8 30 34 52"] {
        let (_, explained) = report(&format!("--unbounded --explain {played}"));
        let pairs = explained["refutations"].as_array().unwrap();
        let moves = numbers(&pairs.iter().map(|pair| pair["move"].clone()).collect());
        let even: Vec<_> = moves.iter().copied().filter(|number| number % 2 == 0).collect();
        assert_eq!(even, numbers(&explained["losing_moves"]));
        assert!(moves.contains(&3) && moves.contains(&9));
        let lines: Vec<_> = pairs
            .iter()
            .map(|pair| format!("{played} {} {}", pair["move"], pair["reply"]))
            .collect();
        for found in batch("--any", &lines) {
            assert_eq!(found["lost"], true, "{}", found["played"]);
        }
    }
}

#[test]
fn theorems_answer_who_wins() {
    for (played, theorem, lost, winning) in [
        ("16 1001", json!("ender"), false, json!([])),
        ("100003 100004", json!("ender"), false, json!([])),
        ("32 16 26 1000001", json!("ender"), false, json!([])),
        ("7", json!("hutchings"), true, json!([])),
        ("14 21", json!("hutchings"), false, json!([7])),
        ("8 12", json!("lost_pair"), true, json!([])),
        ("6", json!("lost_pair"), false, json!([9])),
        ("4 1000002", Value::Null, false, json!([6])),
        ("3", Value::Null, false, json!([2])),
        ("4", Value::Null, false, json!([6])),
    ] {
        let (status, found) = report(&format!("--unbounded --outcome {played}"));
        assert_eq!((status, &found["theorem"]), (0, &theorem), "{played}");
        assert_eq!((&found["lost"], &found["winning_moves"]), (&json!(lost), &winning), "{played}");
    }
    let open = unriddle("game moves --unbounded --outcome 16 --effort 50ms").finish();
    assert_eq!((open.status, open.text()), (3, String::new()));
}

#[test]
fn under_a_bound_the_outcome_is_that_of_the_full_search() {
    let lines: String =
        (2..=24).flat_map(|a| (a..=24).map(move |b| format!("{a} {b}\n"))).collect();
    let lost = |flag: &str| -> Vec<Value> {
        let run = unriddle(&format!("game moves --max 24 --format json --batch - {flag}"));
        let lost = |line| serde_json::from_str::<Value>(line).unwrap()["lost"].clone();
        run.stdin(&lines).output().lines().map(lost).collect()
    };
    assert_eq!(lost("--outcome"), lost(""));
}

/// Here the three questions take different ways to their answers.
#[test]
fn long_positions_get_one_answer_however_they_are_asked() {
    let evens = ["8 30 34", "10 14", "14 20 24 26 30 32", "6 44 82", "14 22"];
    let odds = [221, 223, 393, 645, 49_399, 1_000_001];
    let lines: Vec<_> =
        evens.iter().flat_map(|even| odds.map(|odd| format!("{even} {odd}"))).collect();
    for (line, all) in lines.iter().zip(batch("", &lines)) {
        let winning = numbers(&all["winning_moves"]);
        let least = numbers(&report(&format!("--unbounded --any {line}")).1["winning_moves"]);
        assert_eq!(least.first(), winning.first(), "{line}");
        let (_, outcome) = report(&format!("--unbounded --outcome {line}"));
        assert_eq!(outcome["lost"], winning.is_empty(), "{line}");
        assert!(numbers(&outcome["winning_moves"]).iter().all(|n| winning.contains(n)), "{line}");
    }
}

#[test]
fn a_batch_reuses_work_and_answers_as_single_runs_do() {
    let lines =
        ["12 16 22", "12 16 22 26", "9 10 12", "8 10 22 1001", "12 16 22"].map(String::from);
    let found = batch("", &lines);
    for (index, line) in lines.iter().enumerate() {
        let single = report(&format!("--unbounded {line}")).1;
        assert_eq!(found[index]["winning_moves"], single["winning_moves"], "{line}");
        assert_eq!(found[index]["line"], index + 1);
    }
    assert_ne!(found[0]["positions_visited"], 0);
    assert_eq!(found[4]["positions_visited"], 0);
}

#[test]
fn every_position_of_a_batch_gets_its_object_however_many_lines_fail() {
    let input = "27\n4 8 6\nhello\n".repeat(30);
    let run = unriddle("game moves --unbounded --outcome --format json --batch -");
    let run = run.stdin(input).finish();
    let parse = |line| serde_json::from_str(line).unwrap();
    let found: Vec<Value> = run.text().lines().map(parse).collect();
    assert_eq!((run.status, found.len()), (1, 90));
    assert_eq!(
        (&found[87]["error"], &found[87]["lost"]),
        (&json!("game::undecided"), &Value::Null)
    );
    assert_eq!((&found[88]["line"], &found[88]["lost"]), (&json!(89), &json!(true)));
    assert_eq!(found[89], json!({"line": 90, "error": "game::bad_position"}));
}

#[test]
fn a_file_that_holds_no_positions_is_not_read_to_its_end() {
    let input = "hello\n".repeat(1000) + "4 6\n";
    let run = unriddle("game moves --batch -").stdin(input).finish();
    assert_eq!((run.status, run.text().lines().count()), (1, 20));
    assert!(run.text().lines().all(|line| line.contains("no position")));
}

/// The person starts in a lost position, so no moves can beat the engine.
#[test]
fn the_engine_wins_from_gcd_2_against_any_moves() {
    let mut rng = fastrand::Rng::with_seed(11);
    for first in ["4", "12", "14", "101", "4001", "1000001"] {
        let mut typed = format!("{first}\n");
        typed.extend((0..3000).map(|_| format!("{}\n", rng.u32(2..=30))));
        let transcript = unriddle("game play --unbounded 8 10 22").stdin(typed).output();
        assert_eq!(transcript.lines().last(), Some("You cannot move. I win."), "{first}");
    }
}

#[test]
fn the_library_answers_as_the_program_does_and_ignores_forbidden_numbers() {
    use unriddle::game::search::{Goal, Limits, Solver};

    let mut solver = Solver::new(Limits::new(64 << 20));
    for played in [&[8, 14, 8, 22][..], &[10, 5], &[6, 12], &[9, 10, 12], &[4, 6, 200_001, 200_005]]
    {
        let answer = solver.analyse_unbounded(played, Goal::Outcome).unwrap();
        let typed = played.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let (_, found) = report(&format!("--unbounded --outcome {typed}"));
        assert_eq!(json!(answer.is_lost()), found["lost"], "{typed}");
        assert_eq!(json!(answer.winning_moves()), found["winning_moves"], "{typed}");
    }
    for (played, code) in [(&[4, 0][..], "game::out_of_range"), (&[9, 12], "game::endless")] {
        assert_eq!(solver.analyse_unbounded(played, Goal::All).unwrap_err().code(), code);
    }
}

#[test]
fn the_odd_moves_below_the_least_winning_one_are_explained() {
    for (played, least, odd) in
        [("4 2002", 6, vec![3, 5]), ("16 40 94", 21, (3..21).step_by(2).collect())]
    {
        let (_, found) = report(&format!("--unbounded --any --explain {played}"));
        assert_eq!(found["winning_moves"][0], least);
        let pairs = found["refutations"].as_array().unwrap();
        let moves = numbers(&pairs.iter().map(|pair| pair["move"].clone()).collect());
        assert!(odd.iter().all(|number| moves.contains(number)), "{played}: {moves:?}");
    }
}

#[test]
fn a_position_is_read_as_spreadsheets_and_programs_write_it() {
    let lines = ["8,14,,", "[8, 14]", ",,,", "(8,14)", "<8, 14>", "8;14;", "\"8,14\",", "{8,14},"];
    let played: Vec<_> =
        batch("", &lines.map(String::from)).iter().map(|found| found["played"].clone()).collect();
    assert_eq!(played, vec![json!([8, 14]); 7]);
}

#[test]
fn a_theorem_that_a_position_is_lost_answers_for_all_its_moves() {
    for played in ["7", "8 12", "6 9 --explain"] {
        let (status, found) = report(&format!("--unbounded {played}"));
        assert_eq!(
            (status, &found["lost"], &found["winning_moves"]),
            (0, &json!(true), &json!([]))
        );
    }
}
