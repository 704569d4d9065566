//! `crack` names the scheme. These are spot checks; `cargo bench --bench schemes` measures rates.

use fastrand::Rng;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::crack::ENGLISH;
use super::puzzles;
use crate::support::unriddle;

fn crack(input: &str) -> Value {
    serde_json::from_slice(&unriddle("staves crack --format json").stdin(input).finish().stdout)
        .unwrap()
}

/// The best messages. Every candidate's arguments must make `decode` print its messages.
fn best(input: &str) -> Value {
    let report = crack(input);
    for candidate in report["candidates"].as_array().unwrap() {
        let mut decode = unriddle("staves decode").stdin(input);
        decode
            .command
            .args(candidate["arguments"].as_array().unwrap().iter().filter_map(Value::as_str));
        assert_eq!(json!(decode.output().lines().collect::<Vec<_>>()), candidate["messages"]);
    }
    report["candidates"][0]["messages"].clone()
}

#[test]
fn each_family_is_found_with_no_hint() {
    let mut rng = Rng::with_seed(1);
    for (families, text) in [
        (puzzles::REGULAR, "THE BOX IS UNDER THE THIRD STEP"),
        (puzzles::SHUFFLED, &*ENGLISH.replace('\n', " ")),
    ] {
        for family in families {
            let (input, message) = (family.set)(text, &mut rng);
            let found = best(&input)[0].as_str().unwrap().to_owned();
            let wrong = found.chars().zip(message.chars()).filter(|(a, b)| a != b).count();
            assert!(
                found.len() == message.len() && wrong <= message.len() / 50,
                "{}: {found}",
                family.name
            );
        }
    }
}

#[test]
fn a_candidate_names_its_scheme_and_its_kind_of_text() {
    for (scheme, text, family, kind) in [
        ("dcode", "Look behind the piano", "dcode", "prose"),
        ("ascii", "CTF{h1dd3n_1n_th3_n0t3s}", "ascii", "flag"),
        ("decimal", "N 52 12.345 E 021 01.234", "decimal", "coordinates"),
        ("unriddle", "MEET ME AT THE OLD BRIDGE", "unriddle", "prose"),
    ] {
        let report =
            crack(&unriddle(&format!("staves encode '{text}' --scheme {scheme}")).output());
        let best = &report["candidates"][0];
        let key = if scheme == "unriddle" { "ABCDEFGHIJKLMNOPQRSTUVWXYZ__" } else { "" };
        assert_eq!(
            json!([
                report["confident"],
                best["family"],
                best["kind"],
                best["messages"],
                best["key"]
            ]),
            json!([true, family, kind, [text], key])
        );
    }
}

#[test]
fn a_text_that_is_both_abc_and_a_list_is_tried_both_ways() {
    // The white keys from A2 up are the alphabet.
    let note = |letter: u8| {
        format!("{}{} ", char::from(b'A' + (letter - b'A') % 7), (letter - b'A' + 19) / 7)
    };
    assert_eq!(
        best(&String::from_iter(b"LOOKBEHINDTHEPAINTING".map(note))),
        json!(["LOOKBEHINDTHEPAINTING"])
    );
    // The wrap by length: halves, quarters, eighths and sixteenths, with a digit on every note.
    let note = |letter: u8| {
        format!("{}{} ", char::from(b'A' + (letter - b'A') % 7), 8 >> ((letter - b'A') / 7))
    };
    assert_eq!(
        best(&String::from_iter(b"LOOKBEHINDTHEPAINTING".map(note))),
        json!(["LOOKBEHINDTHEPAINTING"])
    );
}

#[test]
fn decimal_codes_may_count_from_one_and_stand_a_line_each() {
    let names = ["F#", "A", "A#", "B", "C", "C#", "D", "D#", "E", "F"];
    let line = |code: u8| {
        let notes = Vec::from_iter(code.to_string().bytes().map(|d| names[usize::from(d - b'0')]));
        notes.join(" ") + "\n"
    };
    let text = "Look behind the old piano";
    assert_eq!(best(&String::from_iter(text.bytes().map(line))), json!([text]));
}

#[test]
fn the_numbers_of_letters_may_stand_a_line_each() {
    let names = ["C4", "D4", "E4", "F4", "G4", "A4", "B4", "C5", "D5", "E5"];
    let line = |letter: u8| {
        let number = (letter - b'A' + 1).to_string();
        Vec::from_iter(number.bytes().map(|d| names[usize::from(d - b'0')])).join(" ") + "\n"
    };
    let text = "LOOKBEHINDTHEPAINTINGUPSTAIRS";
    assert_eq!(best(&String::from_iter(text.bytes().map(line))), json!([text]));
}

#[test]
fn a_scheme_with_several_readings_is_named_but_is_no_clear_winner() {
    let text = "WHEN THE KEEPER CAME DOWN FOR BREAKFAST HE FOUND THAT THE BOAT WAS GONE";
    let report = crack(&unriddle(&format!("staves encode '{text}' --scheme wrap")).output());
    assert_eq!(
        json!([report["confident"], report["candidates"][0]["scheme"]]),
        json!([false, "wrap"])
    );
}

#[test]
fn ordinary_tunes_are_no_clear_winner() {
    let mut rng = Rng::with_seed(2);
    for notes in [1, 8, 20, 40, 120] {
        let tune = puzzles::ordinary_tune(notes, &mut rng);
        assert_eq!(crack(&tune)["confident"], false, "{tune}");
    }
}

#[test]
fn bits_that_spell_no_words_score_low() {
    let morse = "--.- -..- ...- --.. .--- -.- --.- .-- -..- ..-. --.. .--- ...-";
    let list = morse.replace(' ', "r ").replace('.', "69:8 ").replace('-', "69:2 ");
    let score = crack(&list)["candidates"][0]["score"].as_f64().unwrap();
    assert!(score < 1.0, "{score}");
}

#[test]
fn groups_of_digits_are_found_in_several_messages() {
    let lines = ["Look under the stairs", "and take the red box", "then go to the garden", "Bye"];
    for scheme in ["octal", "decimal"] {
        let encode = unriddle(&format!("staves encode --scheme {scheme}")).stdin(lines.join("\n"));
        assert_eq!(best(&encode.output()), json!(lines), "{scheme}");
    }
}

#[test]
fn where_a_scheme_beats_the_keys_the_best_key_is_still_listed() {
    let text = "WHEN THE KEEPER CAME DOWN FOR BREAKFAST HE FOUND THAT THE BOAT WAS GONE";
    let abc = unriddle(&format!("staves encode '{text}' --scheme wrap")).output();
    let run = unriddle("staves crack --format json --top 99").stdin(abc).finish();
    let report: Value = serde_json::from_slice(&run.stdout).unwrap();
    let candidates = report["candidates"].as_array().unwrap();
    let keys = Vec::from_iter(candidates.iter().map(|it| it["key"].as_str().unwrap().len()));
    assert!(keys[0] == 0 && keys.iter().any(|&length| length >= 28), "{keys:?}");
}

#[test]
fn bits_may_be_two_pitches_or_two_lengths_either_way_round() {
    let text = "flag{two_notes}";
    for notes in [["60", "67"], ["67", "60"], ["69:8", "69:4"], ["69:2", "69:8"]] {
        let bits = text.bytes().flat_map(|code| (0..8).rev().map(move |bit| code >> bit & 1));
        let list = Vec::from_iter(bits.map(|bit| notes[usize::from(bit)])).join(" ");
        assert_eq!(best(&list), json!([text]), "{notes:?}");
    }
}

#[test]
fn a_repeated_figure_is_never_read_as_blanks() {
    for figure in ["C E G ", "G#3 C#4 E4 ", "60 ", "E4 G4 B4 r "] {
        let report = crack(&figure.repeat(6));
        let mut candidates = report["candidates"].as_array().unwrap().iter();
        assert_eq!(report["confident"], false, "{figure}");
        assert!(candidates.all(|it| it["messages"][0].as_str().unwrap().trim() != ""), "{figure}");
    }
}

#[test]
fn ascii_codes_come_first_even_where_they_spell_no_words() {
    for text in ["flag{a}", "https://example.com/x7Qp2", "ZmxhZ3ttdXNpY19pc19mdW59"] {
        let list = Vec::from_iter(text.bytes().map(|code| code.to_string())).join(" ");
        assert_eq!(best(&list), json!([text]));
    }
}

#[test]
fn coordinates_on_the_white_keys_come_first_but_are_no_clear_winner() {
    let names = ["C4", "D4", "E4", "F4", "G4", "A4", "B4", "C5", "D5", "E5"];
    for text in ["4736123 12219456", "51 23 456 000 12 789", "5123456 00012789"] {
        let note = |c: char| c.to_digit(10).map_or("r", |digit| names[digit as usize]);
        let list = Vec::from_iter(text.chars().map(note)).join(" ");
        assert_eq!((best(&list), &crack(&list)["confident"]), (json!([text]), &json!(false)));
    }
}

#[test]
fn octaves_in_a_list_are_not_taken_for_lengths_of_five_and_seven() {
    let note = |letter: u8| {
        let step = letter - b'A';
        format!("{}{} ", char::from(b"CDEFGAB"[usize::from(step % 7)]), 4 + step / 7)
    };
    let report = crack(&String::from_iter(b"MEETMEBEHINDTHEOLDLIBRARY".map(note)));
    assert_eq!(report["candidates"][0]["arguments"][3], "list");
}
