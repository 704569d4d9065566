//! `encode`, `convert` and `explain`, and the round trip through every notation.

use std::fs;

use pretty_assertions::assert_eq;
use unriddle::staves::{self, Key, Notation, Octave, Score};

use super::{read, written};
use crate::support::{fixture, unriddle};

const READABLE: [Notation; 3] = [Notation::Ascii, Notation::Abc, Notation::Midi];
const WIDE_KEY: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

#[test]
fn the_sample_comes_back_byte_for_byte() {
    let sample = fixture("staves/ok/sample.in");
    for notation in ["ascii", "abc", "midi"] {
        let there = unriddle(&format!("staves convert --to {notation}")).stdin(&sample).finish();
        assert_eq!(unriddle("staves convert").stdin(there.stdout).output(), sample, "{notation}");
    }
}

#[test]
fn any_notes_rests_and_messages_survive_every_notation() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (key, alphabet): (Key, Vec<char>) =
        (WIDE_KEY.parse().unwrap(), format!("{WIDE_KEY:60}").chars().collect());
    for _ in 0..1000 {
        let mut message = || {
            let longest = rng.choice([1, 4, 60]).unwrap();
            (0..rng.usize(..longest))
                .map(|_| alphabet[rng.usize(..alphabet.len())])
                .collect::<String>()
                + "\n"
        };
        let text = [message(), message(), message()].concat();
        let score = staves::encode(&text, &key, Octave::Nearest).unwrap().score;
        assert_eq!(score.decipher(&key).unwrap(), text.lines().collect::<Vec<_>>());
        for notation in READABLE {
            let mut bytes = Vec::new();
            score.write(notation, &mut bytes).unwrap();
            assert_eq!(Score::read(&bytes[..]).unwrap(), score, "{notation:?} {text:?}");
        }
    }
}

#[test]
fn the_octave_is_the_one_asked_for() {
    for (octave, notes) in
        [("low", "G E F d E F"), ("high", "G e f d e f"), ("nearest", "G E F d e f")]
    {
        let abc = unriddle(&format!("staves encode gefdef --to abc --octave {octave}")).output();
        assert_eq!(abc.lines().last().unwrap(), format!("{notes} |]"));
    }
}

#[test]
fn accents_fold_unless_the_key_has_them() {
    for text in ["Zażółć gęś Straße", "Zaz\u{307}o\u{301}łc\u{301} gęś Straße"] {
        let run = unriddle("staves encode --error-format json").stdin(text).finish();
        assert_eq!(read(&run.stdout), ["ZAZOLC GES STRASSE"]);
        assert_eq!((run.status, run.json_errors().len()), (0, 1));
    }
    let key = "AĄBCĆDEĘFGHIJKLŁMNŃOÓPRSŚTUWYZŹŻ____".parse().unwrap();
    let score = staves::encode("Zaz\u{307}ółć é", &key, Octave::Low).unwrap().score;
    assert_eq!(score.decipher(&key).unwrap(), ["ZAŻÓŁĆ E"]);
    let warning = |text| staves::encode(text, &key, Octave::Low).unwrap().warnings.pop();
    assert!(warning("Zażółć").is_none());
    let lost = warning("Zażółć é").unwrap();
    assert_eq!((lost.code(), lost.column()), ("staves::accent", Some(8)));
    assert_eq!(read(written("a\u{A0}b", Notation::Abc)), ["A B"]);
    for foreign in ["aЖ", "a€", "a_", "a×", "a\t"] {
        let error = staves::encode(foreign, &Key::default(), Octave::Low).unwrap_err();
        assert_eq!((error.code(), error.column()), ("staves::unspellable", Some(2)));
    }
}

#[test]
fn the_extension_picks_the_notation_and_a_failure_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str, input: &str| {
        unriddle(&format!("staves {arguments}")).in_folder(&folder).stdin(input).finish().status
    };
    for (name, start) in [
        ("a.txt", "1\n"),
        ("a.abc", "%abc"),
        ("a.MID", "MThd"),
        ("a.svg", "<svg"),
        ("a.wav", "RIFF"),
    ] {
        assert_eq!(run(&format!("encode hi -o {name}"), ""), 0);
        let bytes = fs::read(folder.path().join(name)).unwrap();
        assert!(bytes.starts_with(start.as_bytes()), "{name}");
        assert_eq!(run(&format!("convert -o {name}"), "A B\n\nA&B"), 1);
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), bytes);
    }
    assert_eq!(run("encode -o long.wav", &"V".repeat(20_000)), 4);
    assert_eq!(run("encode -o wide.txt", &"A".repeat(1_000_000)), 4);
    assert_eq!(run("encode -o long.mid", &("A".repeat(600_000) + "\n").repeat(2)), 4);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 5);
}

#[test]
fn no_notation_gives_the_message_away() {
    for notation in [Notation::Ascii, Notation::Abc, Notation::Midi, Notation::Svg, Notation::Wav] {
        let bytes = written("Treasure", notation).to_ascii_uppercase();
        assert!(!bytes.windows(8).any(|window| window == b"TREASURE"), "{notation:?}");
    }
}

#[test]
fn explain_folds_to_the_width_and_loses_no_letter() {
    let mut run = unriddle("staves explain").stdin(fixture("staves/ok/sample.in"));
    run.command.env("COLUMNS", "40");
    let text = run.output();
    assert!(text.lines().all(|line| line.len() <= 40), "{text}");
    let letters =
        text.lines().filter_map(|line| line.strip_prefix("letter")).flat_map(str::split_whitespace);
    assert_eq!(
        letters.collect::<String>(),
        fixture("staves/ok/sample.out").replace([' ', '\n'], "")
    );
}

#[test]
fn explain_folds_its_heading_between_words() {
    let mut run = unriddle("staves explain").stdin(fixture("staves/ok/sample.in"));
    run.command.env("COLUMNS", "25");
    assert!(run.output().contains("stave 3: PROGRAMOWANIE\nJEST JAK MUZYKA\n"));
}

#[test]
fn explain_shows_a_note_that_spells_nothing_and_carries_on() {
    let run = unriddle("staves explain --format json").stdin("A\n\nB G2\n\nc").finish();
    let json: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
    let glyph = &json["staves"][1]["glyphs"][1];
    assert_eq!((run.status, glyph["letter"].is_null()), (1, true));
    assert_eq!((glyph["pitch"].as_str(), glyph["line"].as_u64()), (Some("G4"), Some(3)));
    assert_eq!((&json["staves"][2]["message"], &json["complete"]), (&"J".into(), &true.into()));
}

#[test]
fn explain_says_when_a_malformed_stave_cuts_it_short() {
    let explain = unriddle("staves explain --format json --error-format json");
    let run = explain.stdin("G2\n\nG2\n\nA&B\n\nG2").finish();
    let json: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
    assert_eq!((json["staves"].as_array().unwrap().len(), &json["complete"]), (2, &false.into()));
    assert_eq!(run.json_errors().len(), 4);
}

#[test]
fn a_score_names_the_note_that_its_key_leaves_unused() {
    let error = Score::read(&b"A\n\nB z G2"[..]).unwrap().decipher(&Key::default()).unwrap_err();
    assert_eq!(error.code(), "staves::no_letter");
    assert_eq!(error.to_string(), "message 2, glyph 3: the quarter note on G4 spells nothing");
}

#[test]
fn the_input_is_replaced_only_by_what_can_be_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.abc");
    fs::write(&path, "A B").unwrap();
    for (notation, status) in [("wav", 2), ("svg", 2), ("midi", 0), ("ascii", 0), ("abc", 0)] {
        let convert = unriddle(&format!("staves convert a.abc --to {notation} -o ./a.abc"));
        assert_eq!(convert.in_folder(&folder).finish().status, status, "{notation}");
        assert_eq!(read(fs::read(&path).unwrap()), ["HI"], "{notation}");
    }
}

#[test]
fn text_is_not_replaced_by_its_notes_alone() {
    let folder = tempfile::tempdir().unwrap();
    let staves = String::from_utf8(written("Hi", Notation::Ascii)).unwrap();
    for (text, status) in [
        ("X:1\nT:My song\nK:C\nA B\n", 2),
        ("X:1\nK:C\nA B\nw: la la\n", 2),
        ("X:1\nK:C\n\"Am\"A B\n", 2),
        ("A B % slowly\n", 2),
        ("X:1\rT:Song\rK:C\rA B\r", 2),
        ("X:1 My title\nK:C\nA B\n", 2),
        ("X:1\nK:C\nA B\n\n1924-2001\n", 2),
        ("# a bad egg\nA4:16 E4:8\n", 2),
        ("X:1\r\nK:C\r\nA B |]\r\n", 0),
        (&staves, 0),
    ] {
        fs::write(folder.path().join("a.abc"), text).unwrap();
        let run = unriddle("staves convert a.abc -o a.abc").in_folder(&folder).finish();
        let is_kept = fs::read_to_string(folder.path().join("a.abc")).unwrap() == text;
        assert_eq!((run.status, is_kept), (status, status == 2), "{text}");
    }
}

#[test]
fn midi_is_not_replaced_by_its_notes_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut midi = written("Hi", Notation::Midi);
    let note_on = midi.iter().position(|&byte| byte == 0x90).unwrap();
    midi[note_on + 2] += 1;
    fs::write(folder.path().join("a.mid"), &midi).unwrap();
    assert_eq!(unriddle("staves convert a.mid -o a.mid").in_folder(&folder).finish().status, 2);
    assert_eq!(fs::read(folder.path().join("a.mid")).unwrap(), midi);
}

#[test]
fn morse_that_would_not_read_back_is_not_written() {
    let status = |text| unriddle("staves encode --scheme morse").stdin(text).finish().status;
    assert_eq!([status("A B C"), status("A BC")], [1, 0]);
}

#[test]
fn svg_is_refused_by_name() {
    assert_eq!(read(written("Hi", Notation::Svg)), ["staves::unknown_notation"]);
}

#[test]
fn no_messages_are_written_only_where_they_can_be_read_back() {
    assert_eq!(unriddle("staves convert").stdin("0").output(), "0\n");
    for notation in ["abc", "midi"] {
        let run = unriddle(&format!("staves convert --to {notation}")).stdin("0").finish();
        assert_eq!((run.status, run.stdout.len()), (1, 0), "{notation}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_picture_does_not_replace_redirected_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tune");
    std::fs::write(&path, "A B c").unwrap();
    let mut command = unriddle("staves convert --to SVG -o tune").in_folder(&folder).command;
    let run = command.stdin(std::fs::File::open(&path).unwrap()).output().unwrap();
    assert!(run.stderr.starts_with(b"usage::overwrite"), "{run:?}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "A B c");
}
