//! dCode's alphabets, Morse code and Bacon's cipher, and typed notes that run together.

use pretty_assertions::assert_eq;

use super::{codes, cracked, notes};
use crate::support::unriddle;

fn encoded(text: &str, scheme: &str) -> String {
    unriddle(&format!("staves encode '{text}' --scheme '{scheme}'")).output()
}

/// A typed list, with the item that `signs` has for each character of `code`.
fn typed(code: &str, signs: &[(char, &str)]) -> String {
    let item = |sign| signs.iter().find(|entry| entry.0 == sign).unwrap().1;
    code.chars().map(item).collect::<Vec<_>>().join(" ")
}

#[test]
fn digits_in_a_dcode_alphabet_never_lose_clearly_to_letters() {
    for text in ["MEET ME IN ROOM 214 AT NOON", "THE LOCKER IS NUMBER 6 IN THE HALL"] {
        let found = cracked(encoded(text, "dcode-2"));
        let rank = (0..3).find(|&rank| found["candidates"][rank]["messages"][0] == text);
        assert!(rank == Some(0) || rank.is_some() && found["confident"] == false, "{found}");
    }
}

#[test]
fn morse_code_is_found_by_pitch_and_by_length() {
    let code = ".-.. --- --- -.-/..- -. -.. . .-./- .... ./-... .-. .. -.. --. .";
    for signs in [
        [('.', "G4:4"), ('-', "C4:4"), (' ', "r:4"), ('/', "r:2")],
        [('.', "C4:4"), ('-', "E5:4"), (' ', "G4:4"), ('/', "A3:4")],
        // A telegraph's timing, with a silence after every sign.
        [('.', "A4:8 r:8"), ('-', "A4:4. r:8"), (' ', "r:4"), ('/', "r:2.")],
    ] {
        let found = cracked(typed(code, &signs));
        assert_eq!(found["candidates"][0]["messages"][0], "LOOK UNDER THE BRIDGE", "{signs:?}");
    }
    let six_dashes = "G4:4 ".repeat(6) + "r C4:4";
    assert_eq!(codes("decode --scheme morse", six_dashes), (1, vec!["staves::no_letter".into()]));
}

#[test]
fn bacon_counts_from_zero_in_both_alphabets() {
    for alphabet in ["ABCDEFGHIJKLMNOPQRSTUVWXYZ", "ABCDEFGHIKLMNOPQRSTUWXYZ"] {
        let text = "SEARCHBEHINDTHEOLDSTONEWALL";
        let bits = text.chars().map(|letter| format!("{:05b}", alphabet.find(letter).unwrap()));
        let found = cracked(typed(&bits.collect::<String>(), &[('0', "E5:4"), ('1', "A4:4")]));
        assert_eq!(found["candidates"][0]["messages"][0], text);
    }
}

#[test]
fn notes_at_random_are_not_offered_as_coordinates() {
    let mut dice = fastrand::Rng::with_seed(1);
    for _ in 0..8 {
        let names = ["C4", "D4", "E4", "F4", "G4", "A4", "B4", "D5", "F5", "G5"];
        let mut number = || [(); 7].map(|()| format!("{}:4", names[dice.usize(..10)])).join(" ");
        let found = cracked(format!("{} r {}", number(), number()));
        // Only the built-in numbering may be offered, and then as no better than chance.
        for it in found["candidates"].as_array().unwrap() {
            let is_modest = it["scheme"] == "digits" && it["score"].as_f64().unwrap() < 0.0;
            assert!(it["kind"] != "coordinates" || is_modest, "{found}");
        }
    }
}

#[test]
fn names_may_run_together_and_count_past_nine() {
    assert_eq!(notes("", "CDEC#FA GAB"), "C D E C# F A G A B");
    assert_eq!(notes("", "CDE"), "C4/2 D4/2 E4/2");
    let scheme = "notes chromatic C..B; row: 123456789ABC; base 13; group 1";
    assert_eq!(
        unriddle(&format!("staves decode --scheme '{scheme}'")).stdin("CC#AB").output(),
        "121012\n"
    );
}

#[test]
fn a_printed_list_reads_as_the_same_notes() {
    let abc = "X:1\nK:D\nF2 =c z/ B,3 (3ABA G5 E32\n";
    let list = unriddle("staves notes --format list").stdin(abc).output();
    assert_eq!(list, "F#4:4 Cn5:8 r:16 B3:4. A4:12 B4:12 A4:12 G4:5/8 E4:4/1\n");
    assert_eq!(notes("", list), notes("", abc));
}

#[test]
fn abc_has_its_voice_with_notes_at_the_pitch_that_sounds() {
    assert_eq!(notes("", "X:1\nK:C clef=treble-8\nc [K:clef=treble] c"), "C4/2 C5/2");
    let head = "X:1\nV:1 treble\nV:2 bass\nK:G\n";
    for body in ["V:1\nz F\nV:2\nz4\nV:1\nG", "V:2\nz4\nV:1\nz\n[V:2] z [V:1] F G\nV:2\nz"] {
        assert_eq!(notes("", format!("{head}{body}")), "r/2 F#4/2 G4/2");
    }
    assert_eq!(codes("notes", format!("{head}V:1\nF\nV:2\nG")), (1, vec!["staves::voices".into()]));
}
