//! Standard streams, files and exit statuses: what all commands share.

use std::io::{Read, Write};
use std::process::Stdio;

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::support::unriddle;

#[test]
fn a_json_error_has_its_code_place_and_labels() {
    let run = unriddle("--error-format json dates decode").stdin("1\n01-02/03\n").finish();
    let expected = json!({
        "severity": "error",
        "code": "dates::mixed_separators",
        "message": "the two separators differ",
        "file": "<stdin>",
        "line": 2,
        "column": 6,
        "help": "use the same one twice: `01-02-03`",
        "labels": [
            {"line": 2, "column": 6, "length": 1, "message": "expected `-` again"},
            {"line": 2, "column": 3, "length": 1, "message": "the first separator"},
        ],
    });
    assert_eq!((run.status, run.json_errors()), (1, vec![expected]));
}

#[test]
fn json_results_hold_nothing_that_a_terminal_would_obey() {
    let table = "paid\u{9B}\u{7F}\u{202E}on,n\n25/03/2021,1\n";
    let json = unriddle("dates infer --format json").stdin(table).output();
    assert!(json.contains(r"paid\u009b\u007f\u202eon"), "{json}");
}

#[test]
fn twenty_errors_are_shown_at_most() {
    let input = format!("31\n1700/1/1\n{}", "1-2\n".repeat(30));
    let run = unriddle("dates decode --error-format json").stdin(&input).finish();
    let lines: Vec<_> =
        run.json_errors().iter().map(|error| error["line"].as_u64().unwrap()).collect();
    assert_eq!((run.status, run.text().as_str(), lines), (1, "-110245\n\n", (3..23).collect()));

    let stderr = unriddle("dates decode").stdin(&input).finish().stderr;
    assert_eq!(stderr.lines().last(), Some("only the first 20 are shown; the next is on line 23"));
}

#[test]
fn a_label_far_into_a_long_line_is_cropped_but_true() {
    let input = format!("1\n{}1-2/3\n", " ".repeat(100_000));
    let stderr = unriddle("dates decode").stdin(input).finish().stderr;
    assert!(stderr.contains("[<stdin>:2:100004]") && stderr.len() < 1000, "{stderr}");
}

#[test]
fn usage_errors_exit_2_in_either_format() {
    assert_eq!(unriddle("dates explain --years").finish().status, 2);
    assert_eq!(unriddle("dates explain 123 --order '\x1b[2J'").finish().status, 2);
    let run = unriddle("dates explain 123 --order xyz --error-format json").finish();
    assert_eq!((run.status, &run.json_errors()[0]["code"]), (2, &json!("usage::arguments")));
}

#[test]
fn an_io_error_has_its_cause_as_its_source_and_shows_it_once() {
    use std::error::Error;
    use std::io;

    use unriddle::staves::{Notation, Score};

    let error = Score::default().write(Notation::Ascii, &mut [0u8; 0][..]).unwrap_err();
    let cause = error.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    assert_eq!(cause.map(io::Error::kind), Some(io::ErrorKind::WriteZero));
    assert!(unriddle::dates::readings("1").unwrap_err().source().is_none());
    let stderr = unriddle("dates decode not-there").finish().stderr;
    assert!(stderr.contains("cannot open") && !stderr.contains("os error"), "{stderr}");
}

#[test]
fn another_problems_name_for_the_batch_command_leads_to_the_right_one() {
    for (given, meant) in [
        ("dates solve", "dates decode"),
        ("staves solve a.txt --error-format json", "staves decode"),
        ("game decode", "game solve"),
    ] {
        let run = unriddle(given).finish();
        assert!(
            run.status == 2 && run.stderr.contains(&format!("'unriddle {meant}'")),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_missing_file_or_a_directory_is_named() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("a-directory")).unwrap();
    for name in ["not-there", "a-directory"] {
        let run = unriddle(&format!("game solve {name}")).in_folder(&folder).finish();
        assert!(run.status == 1 && run.stderr.contains(&format!("{name}: ")), "{}", run.stderr);
    }
}

#[test]
fn a_command_stops_reading_once_it_has_nothing_more_to_say() {
    for (command, first, line, status) in [
        ("dates decode", "", "x\n", 1),
        ("dates explain", "", "x\n", 1),
        ("dates explain", "", "1-2-3\n", 4),
        ("game solve", "", "x\n", 1),
        ("staves decode", "", "some words\n", 4),
        ("staves decode", "X:1\nK:C\nA B $\n", "some words\n", 1),
        ("staves decode --from list", "", "some words\n", 1),
        ("staves encode", "", "HELLO\n", 4),
        ("staves encode", "#\n", "HELLO\n", 4),
    ] {
        let mut run = unriddle(command).command;
        let piped = run.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = piped.spawn().unwrap();
        let (mut stdin, block) = (child.stdin.take().unwrap(), line.repeat(10_000));
        stdin.write_all(first.as_bytes()).unwrap();
        let is_closed = (0..200).any(|_| stdin.write_all(block.as_bytes()).is_err());
        drop(stdin);
        assert_eq!((is_closed, child.wait().unwrap().code()), (true, Some(status)), "{command}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut command = unriddle("dates decode").command;
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();
    let input = format!("5000\n{}", "1-2-3\n".repeat(5000));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 1]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for command in ["dates explain 1-2-3", "--help", "--version"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = unriddle(command).command.stdout(full).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && stderr.contains("io::write"), "{stderr}");
    }
}

/// Many pieces' worth of records, and the number of lines that each takes.
fn long_batches() -> [(&'static str, Vec<String>, usize); 2] {
    let mut random = fastrand::Rng::with_seed(1);
    let mut date = |_| format!("{}-{}-{}\n", random.u8(..32), random.u8(..14), random.u8(..99));
    let dates = Vec::from_iter((0..30_000).map(&mut date));
    let position = |_| {
        let numbers = Vec::from_iter((2..random.u8(3..21)).map(|number| number.to_string()));
        format!("{}\n{}\n", numbers.len(), numbers.join(" "))
    };
    [("dates decode", dates, 1), ("game solve", (0..30_000).map(position).collect(), 2)]
}

#[test]
fn a_long_batch_gives_the_answers_of_its_records_one_by_one() {
    for (command, records, _) in long_batches() {
        let input = format!("{}\n{}", records.len(), records.concat());
        // With CR for a line break, a batch is not cut into pieces.
        let serial = unriddle(command).stdin(input.replace('\n', "\r")).output();
        assert!(unriddle(command).stdin(&input).output() == serial, "{command}");
        assert!(unriddle(command).stdin(input.replace('\n', "\r\n\r\n")).output() == serial);
    }
}

#[test]
fn a_long_batch_is_answered_up_to_its_first_error_which_has_its_line() {
    for (command, records, height) in long_batches() {
        let run = |count: usize, text: &str| {
            let command = format!("{command} --error-format json");
            unriddle(&command).stdin(format!("{count}\n{text}")).finish()
        };
        let (before, after) = (records[..20_000].concat(), records[20_000..].concat());
        let sound = run(20_000, &before).stdout;
        let broken = run(30_001, &format!("{before}{}x\n{after}", "1\n".repeat(height - 1)));
        assert_eq!(broken.json_errors()[0]["line"], 1 + 20_001 * height);
        let miscounted = run(20_000, &records.concat());
        assert_eq!((broken.status, miscounted.status), (1, 1));
        assert!(broken.stdout == sound && miscounted.stdout == sound, "{command}");
    }
}

#[test]
fn a_slow_pipe_gets_each_answer_before_the_next_record() {
    for (command, records, _) in long_batches() {
        let mut run = unriddle(command).command;
        let mut child = run.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        writeln!(input, "3").unwrap();
        for record in &records[..3] {
            let expected = unriddle(command).stdin(format!("1\n{record}")).output();
            input.write_all(record.as_bytes()).unwrap();
            let mut answer = vec![0; expected.len()];
            output.read_exact(&mut answer).unwrap();
            assert_eq!(answer, expected.as_bytes());
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}
