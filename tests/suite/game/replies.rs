//! `game replies`, and `--outcome` where it searches the moves one by one.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::{numbers, report};
use crate::support::unriddle;

fn rows(arguments: &str) -> (i32, Vec<Value>) {
    let run = unriddle(&format!("game replies --format json {arguments}")).finish();
    (run.status, run.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

/// Holds that the search of the whole position, which keeps no list of lost ones, finds each lost.
fn check_lost(positions: &[Vec<u32>]) {
    let lines: String = positions.iter().map(|played| format!("{played:?}\n")).collect();
    let output = unriddle("game moves --unbounded --any --batch -").stdin(lines).output();
    assert_eq!(output.matches("no winning move").count(), positions.len(), "{output}");
}

#[test]
fn each_reply_gets_a_theorem_or_a_move_to_a_lost_position() {
    let (status, found) = rows("16 --to 24");
    let replies: Vec<u32> = (2..=24).filter(|&reply| reply != 16).collect();
    assert_eq!(numbers(&found.iter().map(|row| row["reply"].clone()).collect()), replies);
    assert!(status == 0 && found.iter().all(|row| row["lost"] == false));
    let searched = found.iter().filter(|row| row["theorem"].is_null());
    let after = |row: &Value| [numbers(&row["played"]), numbers(&row["winning_moves"])].concat();
    check_lost(&searched.map(after).collect::<Vec<_>>());
}

#[test]
fn one_lost_position_answers_both_of_its_numbers() {
    let (_, found) = rows("16 --from 20 --to 34 --effort 200ms");
    let (first, last) = (&found[0], found.last().unwrap());
    assert_eq!((&first["winning_moves"], &first["known"]), (&json!([34]), &Value::Null));
    assert_eq!((&last["winning_moves"], &last["known"]), (&json!([20]), &json!(true)));
}

#[test]
fn the_replies_that_have_no_answer_are_the_winning_moves() {
    let (_, found) = rows("9 10 12");
    let winning = found.iter().filter(|row| row["lost"] == true).map(|row| row["reply"].clone());
    assert_eq!(numbers(&winning.collect()), [11, 13, 14, 17]);
}

#[test]
fn published_answers_are_found_unaided() {
    for (played, winning) in [("16 36", 23), ("16 156", 21), ("16 58", 11), ("16 40 94", 21)] {
        let (status, found) = report(&format!("--unbounded --outcome {played}"));
        assert_eq!((status, &found["winning_moves"]), (0, &json!([winning])), "{played}");
    }
}

#[test]
fn an_open_position_is_never_called_lost_and_its_refutations_hold() {
    for played in ["16 44", "16 54", "16 28 58", "16 37 62"] {
        let (status, found) = report(&format!("--unbounded --outcome --effort 50ms {played}"));
        assert_eq!((status, &found["lost"], &found["complete"]), (3, &Value::Null, &json!(false)));
        assert_eq!(found["error"], "game::undecided");
        let pairs = found["refuted"].as_array().unwrap().iter().filter(|p| !p["reply"].is_null());
        let after = |pair: &Value| {
            [numbers(&found["played"]), numbers(&json!([pair["move"], pair["reply"]]))].concat()
        };
        let positions: Vec<_> = pairs.map(after).collect();
        assert!(positions.len() > 5, "{played}");
        check_lost(&positions);
    }
}

#[test]
fn a_limit_leaves_a_reply_open_and_the_table_goes_on() {
    for limit in ["--time-limit 20ms", "--memory 10M"] {
        let (status, found) = rows(&format!("16 --from 44 --to 45 {limit}"));
        assert_eq!(
            (status, &found[0]["lost"], &found[1]["lost"]),
            (4, &Value::Null, &json!(false))
        );
    }
}

#[test]
fn a_plan_forecasts_the_cheapest_moves_first() {
    let (status, found) = rows("16 --from 38 --to 38 --plan");
    let candidates = found[0]["candidates"].as_array().unwrap().iter();
    let even = candidates.filter(|one| one["move"].as_u64().is_some_and(|number| number % 2 == 0));
    let (moves, seconds): (Vec<_>, Vec<_>) =
        even.map(|one| (one["move"].as_u64().unwrap(), one["seconds"].as_f64().unwrap())).unzip();
    assert!(status == 0 && found[0]["lost"].is_null());
    assert!(seconds.is_sorted() && !moves.is_sorted() && moves.contains(&72), "{moves:?}");
}
