//! The samples, saved in the ways that people and their editors save them.

use pretty_assertions::assert_eq;

use crate::support::{Grammar, fixture, mutations, unriddle};

const COMMANDS: [(&str, &str); 3] = [("dates", "decode"), ("staves", "decode"), ("game", "solve")];

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn layouts(text: &str) -> Vec<(&'static str, String)> {
    vec![
        ("as it is", text.to_owned()),
        ("no final newline", text.trim_end().to_owned()),
        ("blank lines around", format!("\n \n\t\n{text}\n\n  \n")),
        ("trimmed", each_line(text, |line| line.trim_end().to_owned())),
        ("trailing spaces", each_line(text, |line| format!("{line}  \t"))),
        ("indented", each_line(text, |line| format!("    {line}"))),
        ("indented and trimmed", each_line(text, |line| format!("  {line}").trim_end().to_owned())),
        ("indented with a tab", each_line(text, |line| format!("\t{line}"))),
        ("no-break spaces", each_line(text, |line| format!(" {line} ").replace(' ', "\u{A0}"))),
    ]
}

fn encodings(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        ("UTF-8", text.into()),
        ("CR", text.replace('\n', "\r").into()),
        ("Latin-1", text.chars().map(|c| u8::try_from(c).unwrap()).collect()),
        ("UTF-16LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("CRLF with a mark", windows.into()),
    ]
}

#[test]
fn every_way_to_save_a_sample_gives_the_clean_result() {
    for (puzzle, verb) in COMMANDS {
        let expected = fixture(&format!("{puzzle}/ok/sample.out"));
        for (layout, text) in layouts(&fixture(&format!("{puzzle}/ok/sample.in"))) {
            for (encoding, bytes) in encodings(&text) {
                let run = unriddle(&format!("{puzzle} {verb} -")).stdin(bytes).finish();
                let actual = (run.status, run.text(), run.stderr.as_str());
                assert_eq!(actual, (0, expected.clone(), ""), "{puzzle}, {layout}, {encoding}");
            }
        }
    }
}

#[test]
fn an_error_keeps_its_place_in_every_encoding() {
    for (encoding, bytes) in encodings("\n2\n\n1-2-3\n\u{A0}\u{A0}01-02/03\n") {
        let errors =
            unriddle("dates decode --error-format json").stdin(bytes).finish().json_errors();
        let places: Vec<_> =
            errors.iter().map(|e| (e["line"].as_u64(), e["column"].as_u64())).collect();
        assert_eq!(places, [(Some(5), Some(8))], "{encoding}");
    }
}

#[test]
fn noise_gets_errors_and_never_a_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (puzzle, verb) in COMMANDS {
        let noise: Vec<u8> = (0..4096).map(|_| rng.u8(..)).collect();
        let run = unriddle(&format!("{puzzle} {verb} --error-format json")).stdin(noise).finish();
        assert_eq!(
            run.json_errors().iter().map(|e| &e["code"]).collect::<Vec<_>>(),
            ["input::not_text"]
        );

        for _ in 0..60 {
            let mut bytes = fixture(&format!("{puzzle}/ok/sample.in")).into_bytes();
            for _ in 0..rng.usize(1..6) {
                let at = rng.usize(..bytes.len());
                bytes[at] = rng.u8(..);
            }
            let run = unriddle(&format!("{puzzle} {verb}")).stdin(bytes).finish();
            assert_eq!(run.status == 0, run.stderr.is_empty());
        }
    }
}

#[test]
fn the_count_follows_its_grammar() {
    let grammar = Grammar::load("batch");
    for line in ["0", " 12 ", "007"].iter().flat_map(|seed| mutations(seed, "1 \t-+.x")) {
        let first = unriddle::dates::decode(line.as_bytes()).find_map(Result::err);
        let is_count = first.is_none_or(|error| error.code() == "input::count_mismatch");
        assert_eq!(is_count, grammar.matches("count", &line), "{line:?}");
    }
}
