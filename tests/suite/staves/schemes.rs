//! Schemes: their grammar, the built-in ones, and `--scheme`.

use pretty_assertions::assert_eq;
use unriddle::dump;

use super::codes;
use crate::support::{Grammar, mutations, unriddle};

fn decode(scheme: &str, input: impl AsRef<[u8]>) -> String {
    let decode = unriddle(&format!("staves decode --top 1 --scheme '{scheme}'"));
    decode.stdin(input).output().trim_end().to_owned()
}

fn names() -> Vec<String> {
    let list = unriddle("staves schemes").output();
    list.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn each_built_in_scheme_reads_notes_worked_out_from_its_definition() {
    let cases = [
        ("unriddle", "A4:16 A4:8 r A4:8. E5:4", "AH OZ"),
        ("dcode", "C4:8 B5:8 C4:4 B5:4 r C4:2 C4:1 B5:1", "ANOb cq3"),
        ("dcode-2", "C4:8 G5:4 C4:2 E5:1", "AZ09"),
        ("dcode-3", "D4:8 C4:4 C4:2 E5:1", "1AO9"),
        ("dcode-4", "D4:8 E4:4 B5:2 C4:1", "12NO"),
        ("dcode-5", "B5:8 C4:4 C4:2 G5:1", "NOaz"),
        ("dcode-6", "A5:8 C4:4 C4:2 A5:1", "MNaz"),
        ("dcode-7", "A5:8 C4:4 C4:2 A5:1", "mnAZ"),
        ("dcode-8", "C4:8 E5:4 D5:2 D4:1", "TSI0"),
        ("solfa", "C4:4 E4:4 D4:8 r:4. F5:8 G4:8 F4:8 C4:8", "THISJMF"),
        ("wrap", "fa la mi", "THE"),
        ("wrap-length", "A4:2 A5:4 B3:8 E4:16", "AHPZ"),
        ("wrap-accidental", "F Fn E# Ab", "FTLV"),
        ("wrap-octave", "60 57 r 79 88", "JA UZ"),
        ("wrap-from-c", "C4:1 B4:1 C4:2 B4:4 G4:8", "CBHUZ"),
        ("names", "do la fa mi", "CAFE"),
        ("german", "D Es C H Bb", "DSCHB"),
        ("ascii", "72 105 32 123 126", "Hi {~"),
        ("white-keys", "45 60 88", "AJZ"),
        ("chromatic", "60 61 85", "ABZ"),
        ("porta", "D4:1 G5:1 G5:2 D4:2", "AMNZ"),
        ("white-digits", "60 76 r 60 62", "09 01"),
        ("digits", "A# A G#\nB A", "155 24"),
        ("octal", "62 62 60 62 69 62", "Hi"),
        ("decimal", "72 64 62 60 69", "Hi"),
        ("morse", "60 67 r 67 60 60 60 r r 60 60 67 67 67", "AB 2"),
        ("bacon", "60 60 67 67 67 67 67 60 60 67", "HZ"),
    ];
    assert_eq!(names(), cases.map(|case| case.0));
    for (scheme, list, message) in cases {
        assert_eq!(decode(scheme, list), message, "{scheme}");
    }
}

#[test]
fn a_printed_scheme_is_a_file_that_reads_what_its_name_writes() {
    let folder = tempfile::tempdir().unwrap();
    for name in names() {
        let text = match &*name {
            "digits" => "4455 0 12",
            "white-digits" => "052 19",
            "names" | "german" | "wrap" => "FACE",
            "solfa" => "THEQUICKBROWNFOXJUMPSOVERTHELAZYDOG",
            "porta" | "morse" => "THE LAZY DOG",
            "dcode" | "ascii" | "octal" | "decimal" => "The quick brown Fox 0123",
            _ => "THE QUICK BROWN FOX JUMPS OVER  THE LAZY DOG",
        };
        let file = folder.path().join("my.scheme");
        std::fs::write(&file, unriddle(&format!("staves schemes {name}")).output()).unwrap();
        for notation in ["abc", "midi"] {
            let run = unriddle(&format!("staves encode '{text}' --scheme {name} --to {notation}"))
                .finish();
            if (&*name, notation) == ("wrap-accidental", "midi") {
                assert_eq!((run.status, run.stdout.len()), (2, 0));
            } else {
                assert_eq!(decode(file.to_str().unwrap(), run.stdout), text, "{name} {notation}");
            }
        }
    }
}

#[test]
fn statements_change_a_built_in_scheme() {
    for (scheme, list, message) in [
        ("dCode", "C4:8 D4:8", "AB"),
        ("dcode; transpose 2; stretch 1/2", "D4:16 F#4:8", "AQ"),
        ("dcode; accidentals ignore; rest nothing", "F#4:8 r Bb4:8", "DG"),
        ("solfa; tonic E minor; unit 1/4; first-beat 3", "G4:2 F#4:4", "HI"),
        ("solfa; row beat 2: KZXQJ.,", "C4:8 B4:8 C4:8 C4:8", "T,RF"),
        ("dcode; transpose 3; stretch 2; transpose -1; stretch 2", "D4:2", "A"),
        ("digits; row: 123456789AB0; group 2; spell letter", "G# E G# F", "HI"),
        (r"notes C..F; row: \;\_\sż", "do re mi fa", ";_ ż"),
    ] {
        assert_eq!(decode(scheme, list), message, "{scheme}");
    }
}

#[test]
fn a_fault_in_a_scheme_is_shown_in_its_place() {
    for (scheme, column) in [
        ("dcod", 1),
        ("version 2", 1),
        ("notes A..G; row: ABC", 13),
        ("notes A..G; row 1/0: ABCDEFG", 17),
        ("notes A..G; row 1/4 1/8: ABCDEFG", 21),
        ("notes A..G; row long: ABCDEFG", 17),
        ("notes A B4; row: AB", 1),
        ("notes C# Db; row: AB", 1),
        ("notes C#..G; row: AB", 7),
        ("rest space; dcode", 13),
        ("dcode; transpose -9223372036854775808", 8),
        ("digits; base 8", 9),
    ] {
        let run =
            unriddle(&format!("staves decode --scheme '{scheme}' --error-format json")).finish();
        let error = &run.json_errors()[0];
        let found = (run.status, error["code"].as_str(), error["column"].as_u64());
        assert_eq!(found, (2, Some("staves::bad_scheme"), Some(column)), "{scheme}");
    }
    assert_eq!(codes("decode --scheme missing.scheme", ""), (1, vec!["io::read".into()]));
}

#[test]
fn a_scheme_file_needs_its_version_and_has_a_limit() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a");
    let long = format!("version 1\nnames\n{}", "# remark\n".repeat(8000));
    for (text, status, code) in [("names", 1, "staves::bad_scheme"), (&long, 4, "limit::scheme")] {
        std::fs::write(&file, text).unwrap();
        assert_eq!(
            codes(&format!("decode --scheme {}", file.display()), "do"),
            (status, vec![code.into()])
        );
    }
}

#[test]
fn a_scheme_says_why_a_note_spells_nothing() {
    for (scheme, list, code) in [
        ("dcode", "do re", "staves::pitch"),
        ("dcode", "C#4:4", "staves::pitch"),
        ("dcode", "60 62", "staves::length"),
        ("dcode", "C4:16", "staves::length"),
        ("solfa", "C4:16 D4:8", "staves::rhythm"),
        ("solfa", "C4:8 B4:8", "staves::no_letter"),
        ("octal", "62 62 60 62", "staves::no_letter"),
    ] {
        assert_eq!(
            codes(&format!("decode --scheme {scheme}"), list),
            (1, vec![code.into()]),
            "{list}"
        );
    }
}

#[test]
fn several_readings_are_ranked_and_never_given_in_silence() {
    let abc = unriddle("staves encode 'happy birthday' --scheme wrap").output();
    let run = unriddle("staves decode --scheme wrap --top 3").stdin(&abc).finish();
    assert!(run.text().starts_with("1. HAPPY BIRTHDAY\n2. "), "{}", run.text());
    assert_eq!(run.text().lines().count(), 3);
    assert_eq!(
        codes("decode --scheme wrap --top 1", abc),
        (0, vec!["staves::several_readings".into()])
    );
}

#[test]
fn ranked_pitches_may_lack_a_digit() {
    // In octal this text has no 3, so its seven pitches could be any seven of the eight digits.
    let text = "not at the old gate";
    let digits: String = text.bytes().map(|code| format!("{code:03o}")).collect();
    assert!(!digits.contains('3') && "014567".chars().all(|digit| digits.contains(digit)));
    let list: String = digits.bytes().map(|digit| format!("{} ", digit + 13)).collect();
    assert_eq!(decode("octal", &list), text);
    assert_eq!(codes("decode --scheme octal", list), (0, vec!["staves::several_readings".into()]));
}

#[test]
fn punctuation_is_dropped_only_on_request() {
    let run = unriddle("staves encode 'Hi, “Ann”!'").finish();
    assert!(run.status == 1 && run.stderr.contains("--drop-punctuation"), "{}", run.stderr);
    let dropped = unriddle("staves encode 'Hi, “Ann”!' --drop-punctuation").output();
    assert_eq!(dropped, unriddle("staves encode 'Hi Ann'").output());
    assert_eq!(codes("encode 'Hi 5' --drop-punctuation", "").0, 1);
}

#[test]
fn the_parser_accepts_what_the_grammar_does() {
    let grammar = Grammar::load("scheme");
    let seeds = [
        "solfa; tonic Eb minor",
        "notes A..G C#4 chromatic C4..B-1",
        r"row 1/8 sharp: A_\sż; unit 1",
        "row beat 2 octave 3:",
        " # row",
        "version 1;about it ",
        "transpose -2; stretch 3/2",
        "group 3; spell code; base 8",
        "rest space; pitches exact",
        "accidentals count; notation any; first-beat 2",
    ];
    // ABNF cannot say that the name of a built-in scheme is no keyword.
    let is_bare_keyword = |statement: &str| {
        let mut keywords = seeds
            .iter()
            .flat_map(|seed| seed.split(';'))
            .filter_map(|it| it.trim().split_once(' '));
        keywords.any(|(keyword, _)| keyword == statement.trim())
    };
    for text in seeds.iter().flat_map(|seed| mutations(seed, r"Aab1#-/.:;\_ ")) {
        let is_comment = text.trim_start().starts_with('#');
        let expected = grammar.matches("scheme-line", &text)
            && (is_comment || !text.split(';').any(is_bare_keyword));
        assert_eq!(dump::staves::is_scheme_line(text.as_bytes()), expected, "{text}");
    }
}

#[test]
fn a_notation_that_lacks_what_a_scheme_needs_is_refused_or_read_with_a_warning() {
    for (scheme, notation) in
        [("wrap-accidental", "ascii"), ("wrap-accidental", "midi"), ("solfa; unit 1/16", "ascii")]
    {
        let encode = format!("encode STOP --scheme '{scheme}' --to {notation}");
        assert_eq!(codes(&encode, ""), (2, vec!["usage::arguments".into()]));
        let file = unriddle(&format!("staves encode A --to {notation}")).finish().stdout;
        for command in ["decode", "explain"] {
            assert_eq!(
                codes(&format!("{command} --scheme '{scheme}'"), &file),
                (0, vec!["staves::read_as_written".into()])
            );
        }
    }
}

#[test]
fn a_text_that_would_not_decode_as_itself_is_refused_or_warned_of() {
    for (text, scheme, status, code) in [
        ("021", "digits", 1, "staves::unspellable"),
        ("AA", "notes C; row 1/16 beat 1: A; row beat 2: B", 1, "staves::unspellable"),
        ("A A", "notes C; row: 1; spell letter", 0, "staves::spaces"),
    ] {
        let encode = format!("encode '{text}' --scheme '{scheme}'");
        assert_eq!(codes(&encode, ""), (status, vec![code.into()]), "{scheme}");
    }
}

#[test]
fn many_readings_of_a_long_message_are_refused() {
    let list = "do ".repeat(501);
    assert_eq!(codes("decode --scheme wrap --top 100", list), (4, vec!["limit::tune".into()]));
}

#[test]
fn columns_that_are_given_twice_are_refused() {
    for scheme in ["notes C D; notes F G; row: AB", "solfa; tonic G; notes C..B"] {
        let decode = format!("decode --scheme '{scheme}'");
        assert_eq!(codes(&decode, "F"), (2, vec!["staves::bad_scheme".into()]));
    }
}

#[test]
fn encode_does_not_replace_its_scheme_file() {
    let (folder, scheme) = (tempfile::tempdir().unwrap(), "version 1\nnotes C D\nrow: AB\n");
    let path = folder.path().join("my.scheme");
    std::fs::write(&path, scheme).unwrap();
    let encode = unriddle("staves encode AB --scheme my.scheme --to abc -o ./my.scheme");
    assert_eq!(encode.in_folder(&folder).finish().status, 2);
    assert_eq!(std::fs::read_to_string(path).unwrap(), scheme);
}
