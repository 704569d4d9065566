//! `--store`

use std::fs::{self, File};

use pretty_assertions::assert_eq;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::unriddle;

/// The checksums are those of Python's `zlib.crc32`.
const TWO_RECORDS: &str = "unriddle-store 1\nlost 4 6 #c7123cb8\nlost 16 38 72 #ed93261c\n";

fn with_store(text: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s"), text).unwrap();
    folder
}

fn stored(folder: &TempDir) -> String {
    fs::read_to_string(folder.path().join("s")).unwrap()
}

/// The exit status, and the report or else the error.
fn ask(folder: &TempDir, arguments: &str) -> (i32, Value) {
    let flags = "--unbounded --outcome --store s --format json --error-format json";
    let run = unriddle(&format!("game moves {flags} {arguments}")).in_folder(folder).finish();
    let report = serde_json::from_slice(&run.stdout);
    (run.status, report.unwrap_or_else(|_| run.json_errors().remove(0)))
}

#[test]
fn a_lost_position_answers_for_itself_and_for_each_that_leads_to_it() {
    let folder = with_store(TWO_RECORDS);
    for (played, winning) in
        [("16 38", json!([72])), ("72 16", json!([38])), ("38 72 16", json!([]))]
    {
        let (status, found) = ask(&folder, played);
        assert_eq!((status, &found["winning_moves"], &found["known"]), (0, &winning, &json!(true)));
        assert_eq!(found["positions_visited"], 0);
    }
    assert_eq!(stored(&folder), TWO_RECORDS);
}

#[test]
fn a_later_run_goes_on_where_one_has_stopped() {
    let folder = with_store("");
    let (status, first) = ask(&folder, "16 40 --effort 100ms");
    assert_eq!((status, &first["lost"]), (3, &Value::Null));
    assert_ne!(first["positions_visited"], 0);
    let kept = stored(&folder);
    let (_, second) = ask(&folder, "16 40 --effort 100ms");
    assert_eq!((&second["positions_visited"], &second["next"]), (&json!(0), &first["next"]));
    assert_eq!(stored(&folder), kept);

    let positions: Vec<_> = kept.lines().skip(1).map(|line| &line["lost".len()..]).collect();
    let run = unriddle("game moves --unbounded --any --batch -").stdin(positions.join("\n"));
    let lost = run.output().matches("no winning move").count();
    assert!(lost == positions.len() && lost > 5, "{kept}");
}

/// As a kill or a full disk leaves it.
#[test]
fn a_store_that_is_cut_off_anywhere_keeps_its_whole_lines() {
    for length in 0..TWO_RECORDS.len() {
        let folder = with_store(&TWO_RECORDS[..length]);
        assert_eq!(ask(&folder, "8 14").0, 0, "{length}");
        let whole = TWO_RECORDS[..=length].rfind('\n').unwrap_or(0).max("unriddle-store 1".len());
        assert_eq!(stored(&folder), format!("{}\nlost 8 14 #335c1bc5\n", &TWO_RECORDS[..whole]));
    }
}

#[test]
fn no_changed_byte_is_believed_and_a_damaged_store_is_left_as_it_is() {
    for at in 0..TWO_RECORDS.trim_end().len() {
        for byte in [b'0', b'7', b' ', b'\n', 0] {
            let mut text = TWO_RECORDS.as_bytes().to_vec();
            if std::mem::replace(&mut text[at], byte) != byte {
                assert!(unriddle::dump::game_store(&text).is_err(), "{at} {byte}");
            }
        }
    }
    for text in [&TWO_RECORDS.replace("38", "36"), "unriddle-store 2\n", "my notes", "lost 4"] {
        let folder = with_store(text);
        let (status, error) = ask(&folder, "16 36");
        assert_eq!((status, &error["code"]), (1, &json!("game::bad_store")));
        assert_eq!(stored(&folder), text);
    }
}

#[test]
fn a_store_in_use_is_refused() {
    let folder = with_store(TWO_RECORDS);
    let other = File::open(folder.path().join("s")).unwrap();
    other.lock().unwrap();
    let (status, error) = ask(&folder, "4");
    assert_eq!((status, &error["code"]), (1, &json!("game::store_in_use")));
    other.unlock().unwrap();
    assert_eq!(ask(&folder, "4").0, 0);
}

#[test]
fn a_certificate_does_not_take_the_store_on_trust() {
    let folder = with_store("unriddle-store 1\nlost 8 10 #3431dfdc\n");
    assert_eq!(ask(&folder, "8 10 --certificate c").0, 1);
    assert!(!folder.path().join("c").exists());
}

/// The limit on a file's size stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_store_that_cannot_be_written_stops_the_run_and_can_be_used_again() {
    let folder = with_store(format!("{TWO_RECORDS}{}", "\n".repeat(440)));
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" game replies 16 --to 24 --store s";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_unriddle")]).current_dir(&folder);
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the store"));
    assert_eq!(ask(&folder, "16 38").1["winning_moves"], json!([72]));
}

#[test]
fn a_false_record_gets_no_certificate() {
    let folder = with_store("unriddle-store 1\nlost 7 9 11 #c57f5d5a\n");
    assert_eq!(ask(&folder, "7 9 11 --certificate c").0, 1);
    assert!(!folder.path().join("c").exists());
}

#[test]
fn notes_that_start_like_a_certificate_are_not_replaced() {
    let (folder, notes) = (with_store(TWO_RECORDS), "sylver-certificates to ask for\n");
    fs::write(folder.path().join("c"), notes).unwrap();
    assert_eq!(ask(&folder, "4 6 --certificate c").0, 2);
    assert_eq!(fs::read_to_string(folder.path().join("c")).unwrap(), notes);
}

#[test]
#[cfg(target_os = "linux")]
fn the_answer_is_not_written_into_the_store() {
    let folder = with_store(TWO_RECORDS);
    let mut run =
        unriddle("game moves --unbounded --outcome 16 38 --store s").in_folder(&folder).command;
    run.stdout(File::options().append(true).open(folder.path().join("s")).unwrap());
    assert_eq!((run.output().unwrap().status.code(), &*stored(&folder)), (Some(2), TWO_RECORDS));
}
