//! Melodies that the default cipher cannot hold: reading them, and writing them again.

use pretty_assertions::assert_eq;

use super::{codes, notes, read};
use crate::support::{repository, unriddle};

#[test]
fn abc_is_read_at_the_pitches_and_lengths_that_it_means() {
    for (music, expected) in [
        ("K:D\nF c G", "F#4/2 C#5/2 G4/2"),
        ("K:Gm\nB =B B | B e", "Bb4/2 B4/2 B4/2 Bb4/2 Eb5/2"),
        ("K:Edor\nF c", "F#4/2 C#5/2"),
        ("K:G =f\nF", "F4/2"),
        ("K:D exp _b\nF B", "F4/2 Bb4/2"),
        ("K:C\n^F f | F ^^C __B", "F#4/2 F#5/2 F4/2 C##4/2 Bbb4/2"),
        ("K:C\n^F-|F F", "F#4/4 F4/2"),
        ("K:C bass\nC,, c'8 D/4", "C2/2 C6/16 D4/0.5"),
        ("K:C octave=-1\nC", "C3/2"),
        ("K:C\n(3CDE F (3:2:2G2A", "C4/1.33 D4/1.33 E4/1.33 F4/2 G4/2.67 A4/1.33"),
        ("M:6/8\nK:C\n(2CD", "C4/3 D4/3"),
    ] {
        assert_eq!(notes("", format!("X:1\n{music}")), expected, "{music}");
    }
}

#[test]
fn spacing_that_abc_allows_is_read() {
    for music in ["T A B", ". A B", "A]|B"] {
        assert_eq!(read(format!("X:1\nK:C\n{music}")), ["HI"], "{music}");
    }
}

#[test]
fn a_choice_that_can_change_the_message_gets_one_warning() {
    let warning = vec!["staves::read_as_written".to_owned()];
    for music in ["|: A B :| c :|", "A {B}c", "A [Bc]", "A H c"] {
        let abc = format!("X:1\nK:C\n{music}");
        assert_eq!(codes("decode --scheme names", abc), (0, warning.clone()), "{music}");
    }
    assert_eq!(codes("decode", "X:1\nK:C\nA H c"), (0, warning));
}

#[test]
fn convert_refuses_notes_outside_the_cipher_until_the_flag_in_its_help_is_given() {
    for (music, code) in [
        ("A ^c", "pitch"),
        ("A C,", "pitch"),
        ("A8", "length"),
        ("(3ABc", "rhythm"),
        ("A {B}c", "rhythm"),
        ("[K:D] A", "key_signature"),
        ("[K:C bass] A", "clef"),
        ("|: A :|", "repeat"),
    ] {
        for notation in ["abc", "midi", "svg", "wav"] {
            let convert = format!("convert --to {notation}");
            assert_eq!(codes(&convert, music), (1, vec![format!("staves::{code}")]), "{music}");
            let run = unriddle(&format!("staves {convert}")).stdin(music).finish();
            assert!(run.stderr.contains("--any-melody"), "{}", run.stderr);
            let abc = format!("K:C\n{music}");
            assert_eq!(codes(&format!("{convert} --any-melody"), abc).0, 0, "{music}");
        }
    }
    assert_eq!(codes("convert --any-melody", "A [Bc]"), (1, vec!["staves::chord".into()]));
}

#[test]
fn convert_does_not_replace_a_tune_whose_repeats_it_would_lose() {
    let (folder, tune) = (tempfile::tempdir().unwrap(), "X:1\nK:D\n|: F2 A :|\n");
    let path = folder.path().join("a.abc");
    std::fs::write(&path, tune).unwrap();
    let run = unriddle("staves convert a.abc --any-melody -o a.abc").in_folder(&folder).finish();
    assert_eq!((run.status, std::fs::read_to_string(path).unwrap()), (1, tune.to_owned()));
}

#[test]
fn any_melody_survives_abc_and_midi() {
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..25 {
        let mut note = || {
            let length =
                rng.choice(["1", "2", "2.", "4", "4.", "8", "8.", "12", "16", "32"]).unwrap();
            let rest = if rng.u8(..5) == 0 { "r:4 " } else { "" };
            format!("{rest}{}:{length} ", rng.u8(..128))
        };
        let list: String = (0..12).map(|_| note()).collect();
        for notation in ["abc", "midi"] {
            let convert =
                unriddle(&format!("staves convert --any-melody --from list --to {notation}"));
            let written = convert.stdin(&list).finish().stdout;
            assert_eq!(notes("", written), notes("--from list", &list), "{notation} {list}");
        }
    }
}

#[test]
fn ascii_says_what_it_cannot_draw() {
    let run = unriddle("staves encode A --scheme dcode --to ascii").finish();
    assert!(
        run.stderr.contains("cannot draw C4") && run.stderr.contains("--to abc"),
        "{}",
        run.stderr
    );
    assert_eq!(codes("convert", "A ^c"), (1, vec!["staves::pitch".into()]));
}

#[test]
fn convert_can_keep_the_lengths_of_rests() {
    let rests = |flags| {
        notes("", unriddle(&format!("staves convert --to abc {flags}")).stdin("A z3 B").output())
    };
    assert_eq!(
        (rests(""), rests("--any-melody")),
        ("A4/2 r/1 B4/2".into(), "A4/2 r/6 B4/2".into())
    );
}

/// A file with 100 ticks to a quarter. A note is its number, its wait after the last, and its time.
fn midi(tracks: &[&[(u8, u16, u16)]]) -> Vec<u8> {
    let delta = |ticks: u16| [0x80 | (ticks >> 7) as u8, ticks as u8 & 0x7F];
    let mut file = [&b"MThd\0\0\0\x06\0\x01\0"[..], &[tracks.len() as u8, 0, 100]].concat();
    for notes in tracks {
        let events = notes.iter().flat_map(|&(key, wait, time)| {
            [&delta(wait)[..], &[0x90, key, 80], &delta(time), &[0x80, key, 0]].concat()
        });
        let events: Vec<u8> = events.chain([0, 0xFF, 0x2F, 0]).collect();
        file.extend([&b"MTrk"[..], &(events.len() as u32).to_be_bytes(), &events].concat());
    }
    file
}

#[test]
fn midi_played_by_hand_gets_estimated_lengths_and_a_warning() {
    let played =
        [(60, 37, 101), (62, 13, 47), (64, 7, 52), (65, 6, 197), (67, 27, 98), (69, 11, 99)];
    let file = midi(&[&played]);
    assert_eq!(notes("", &file), "C4/4 D4/2 E4/2 F4/8 G4/4 A4/4");
    assert_eq!(codes("decode --scheme dcode", &file), (0, vec!["staves::read_as_written".into()]));
    assert_eq!(codes("decode --scheme names", &file), (0, vec![]));
}

#[test]
fn midi_lengths_survive_a_fixed_pause_legato_and_a_long_note_let_go_early() {
    let paused = [(60, 0, 50), (62, 13, 200), (64, 113, 100), (65, 13, 50), (67, 13, 400)];
    assert_eq!(notes("", midi(&[&paused])), "C4/2 D4/8 r/4 E4/4 F4/2 G4/16");
    let early = [(60, 0, 45), (62, 7, 178), (64, 19, 176), (65, 126, 90), (67, 9, 181)];
    assert_eq!(notes("", midi(&[&early])), "C4/2 D4/8 E4/8 r/4 F4/4 G4/8");
    // Each note sounds for 110% of its length: a quarter, a half and a quarter.
    let events =
        b"\0\x90\x3C\x50\x28\x3E\x50\x04\x3C\0\x4C\x40\x50\x08\x3E\0\x24\x40\0\0\xFF\x2F\0";
    let head = b"MThd\0\0\0\x06\0\0\0\x01\0\x28MTrk\0\0\0";
    let legato = [&head[..], &[events.len() as u8], events].concat();
    assert_eq!(notes("", legato), "C4/4 D4/8 E4/4");
}

#[test]
fn tracks_that_play_together_are_chosen_by_number_and_crack_tries_each() {
    let hidden: Vec<_> = b"flag{under_the_old_stone}".iter().map(|&code| (code, 0, 50)).collect();
    let file = midi(&[&[(48, 0, 400), (55, 0, 400), (48, 0, 400)], &hidden]);
    let run = unriddle("staves notes").stdin(&file).finish();
    assert!(
        run.stderr.contains("2 (25 notes)") && run.stderr.contains("--track"),
        "{}",
        run.stderr
    );
    assert_eq!(notes("--track 1", &file), "C3/16 G3/16 C3/16");
    assert_eq!(codes("notes --track 3", &file), (1, vec!["staves::no_notes".into()]));
    let found = unriddle("staves crack --top 1").stdin(&file).output();
    assert!(found.starts_with("1. --scheme ascii --track 2 "), "{found}");
}

#[test]
fn a_riff_file_may_have_other_chunks_before_its_data() {
    let file = midi(&[&[(69, 0, 50)]]);
    let size = (file.len() as u32).to_le_bytes();
    let riff = [&b"RIFF\0\0\0\0RMIDDISP\x03\0\0\0abc\0data"[..], &size, &file].concat();
    assert_eq!(read(riff), ["H"]);
}

#[test]
fn a_damaged_or_unknown_picture_or_recording_is_named() {
    for (start, code) in [
        (&b"\x89PNG\r\n\x1A\n\0\0"[..], "staves::bad_picture"),
        (b"\xFF\xD8\xFF\xE0\0\x10JFIF\0", "staves::bad_picture"),
        (b"ID3\x04\0\0", "staves::bad_recording"),
        (b"RIFF\0\0\0\0WAVEfmt ", "staves::bad_recording"),
        (b"GIF89a\x01\0", "input::not_text"),
        (b"<svg>", "staves::unknown_notation"),
    ] {
        assert_eq!(super::codes("crack", start), (1, vec![code.to_owned()]));
    }
}

#[test]
fn explain_shows_every_note_of_a_melody_outside_the_cipher() {
    let run = unriddle("staves explain --format json").stdin("A ^c B8 d").finish();
    let json: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
    let glyphs = json["staves"][0]["glyphs"].as_array().unwrap();
    let letters: Vec<_> = glyphs.iter().map(|glyph| glyph["letter"].as_str()).collect();
    assert_eq!((run.status, letters), (1, vec![Some("H"), None, None, Some("K")]));
}

#[test]
fn the_errors_of_the_library_name_no_flags() {
    use miette::Diagnostic;
    let files = std::fs::read_dir(repository("fixtures/staves/err"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let inputs = files.filter(|path| path.extension().is_some_and(|extension| extension == "in"));
    let mut inputs: Vec<_> = inputs.map(|path| std::fs::read(path).unwrap()).collect();
    inputs.push(midi(&[&[(69, 0, 50)], &[(71, 0, 50)]]));
    let key = Default::default();
    let unspelled = ["a!", "1"]
        .map(|text| unriddle::staves::encode(text, &key, Default::default()).unwrap_err());
    let errors = inputs
        .iter()
        .flat_map(|input| unriddle::staves::decode(&input[..]))
        .filter_map(Result::err);
    let texts: Vec<_> =
        errors.chain(unspelled).map(|error| format!("{error} {}", error.help().unwrap())).collect();
    assert!(texts.len() > 30);
    for text in texts {
        assert!(
            !text
                .split("--")
                .skip(1)
                .any(|after| after.starts_with(char::is_lowercase) && !after.starts_with('o')),
            "{text}"
        );
    }
}

#[test]
fn exact_midi_whose_silences_are_taken_for_staccato_gets_a_warning() {
    let file = midi(&[&[(60, 0, 10), (62, 15, 10), (64, 15, 10), (65, 15, 10)]]);
    assert_eq!(codes("notes", &file), (0, vec!["staves::read_as_written".into()]));
}
