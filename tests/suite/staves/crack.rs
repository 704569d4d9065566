//! Cracking. These are spot checks; `cargo bench --bench crack` measures the rates.

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;
use unriddle::staves::{self, Key, Language, Octave};

use super::keys;
use crate::support::{fixture, unriddle};

pub const ENGLISH: &str = "WHEN THE LIGHTHOUSE KEEPER CAME DOWN FOR BREAKFAST HE FOUND THAT THE BOAT WAS GONE \
    AND THAT SOMEBODY HAD LEFT A SMALL WOODEN BOX ON THE STEPS\nINSIDE IT THERE WAS A MAP OF THE \
    ISLAND WITH EVERY PATH MARKED IN RED AND A LETTER WHICH ASKED HIM TO WAIT BY THE OLD CHURCH \
    UNTIL THE EVENING TIDE HAD TURNED";
const POLISH: &str = "KIEDY LATARNIK ZSZEDL RANO NA SNIADANIE ZOBACZYL ZE LODZ ZNIKNELA A NA SCHODACH KTOS \
    ZOSTAWIL MALE DREWNIANE PUDELKO\nW SRODKU BYLA MAPA WYSPY Z ZAZNACZONYMI SCIEZKAMI ORAZ LIST W \
    KTORYM PROSZONO GO ABY CZEKAL PRZY STARYM KOSCIELE DO WIECZORA I NIKOMU O TYM NIE MOWIL";
const SHUFFLED: &str = "QW_ERTYUIOPASDFGHJKL_ZXCVBNM";

/// The best reading of `text` under `key`, and whether it is a clear winner.
fn crack(text: &str, key: &str) -> (String, bool) {
    let score = staves::encode(text, &key.parse().unwrap(), Octave::Nearest).unwrap().score;
    let cracked = staves::crack(&score, Language::ALL);
    (score.decipher(&cracked.candidates[0].key).unwrap().join("\n"), cracked.is_confident())
}

#[test]
fn regular_keys_are_found() {
    let keys = keys::regular();
    assert_eq!(keys.iter().collect::<BTreeSet<_>>().len(), 672);
    // A step that is prime to 672 meets every order, rotation and direction.
    for key in keys.iter().step_by(5) {
        let key: Key = key.parse().unwrap();
        let score = staves::encode(&ENGLISH[..80], &key, Octave::Low).unwrap().score;
        let cracked = staves::crack(&score, &[Language::English]);
        assert_eq!((&cracked.candidates[0].key, cracked.is_confident()), (&key, true));
    }
}

#[test]
fn any_substitution_is_found_in_a_long_text() {
    let wide = "Q1W2E3R4T5Y6U7I8O9P0ASDFGHJKLZXCVBNM";
    for (text, key) in [
        (ENGLISH, SHUFFLED),
        (POLISH, SHUFFLED),
        (POLISH, wide),
        (&ENGLISH.replace(' ', ""), SHUFFLED),
    ] {
        let (read, confident) = crack(text, key);
        let right = read.chars().zip(text.chars()).filter(|(a, b)| a == b).count();
        assert!(right * 100 >= text.len() * 97 && (!confident || read == text), "{read}");
    }
}

#[test]
fn a_nearly_regular_key_is_not_taken_for_the_regular_one() {
    assert_eq!(crack(ENGLISH, "ABCDEFGHIJKLNMOPQRSTUVWXYZ__").0, ENGLISH);
}

#[test]
fn noise_repeats_and_digits_are_no_clear_winner() {
    let mut rng = fastrand::Rng::with_seed(7);
    for length in [1, 5, 12, 30, 300] {
        let noise: String =
            (0..length).map(|_| if rng.u8(..6) == 0 { ' ' } else { rng.uppercase() }).collect();
        assert!(!crack(&noise, SHUFFLED).1, "{noise}");
    }
    assert!(!crack(&"THE CAT ".repeat(200), SHUFFLED).1);
    assert!(!crack(&"A".repeat(500), SHUFFLED).1);
    assert!(!crack(&format!("{ENGLISH} AT 1745"), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789").1);
}

#[test]
fn each_printed_key_decodes_to_its_messages_and_a_rerun_prints_the_same() {
    let secret = unriddle(&format!("staves encode --key {SHUFFLED}")).stdin(&POLISH[..30]).output();
    for (input, status) in [(fixture("staves/ok/sample.in"), 0), (secret, 3)] {
        let crack = || unriddle("staves crack --top 4 --format json").stdin(&input).finish();
        let run = crack();
        let json: serde_json::Value = serde_json::from_slice(&run.stdout).unwrap();
        let candidates = json["candidates"].as_array().unwrap();
        assert_eq!(
            (run.status, json["confident"].as_bool(), candidates.len()),
            (status, Some(status == 0), 4)
        );
        assert!(candidates.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
        for candidate in candidates {
            let decoded = unriddle(&format!("staves decode --key {}", candidate["key"]))
                .stdin(&input)
                .output();
            assert_eq!(
                serde_json::json!(decoded.lines().collect::<Vec<_>>()),
                candidate["messages"]
            );
        }
        assert_eq!(crack().stdout, run.stdout);
    }
}

#[test]
fn rests_alone_are_undecided() {
    let run = unriddle("staves crack --format json").stdin("z z").finish();
    assert_eq!((run.status, run.text().trim()), (3, r#"{"confident":false,"candidates":[]}"#));
}

#[test]
fn a_regular_key_that_one_swap_improves_is_no_clear_winner() {
    let text = "THE QUEEN WAS IN THE GARDEN";
    assert_eq!(crack(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ__"), (text.to_owned(), true));
    for key in ["ABCDEGFHIJKLMNOPQRSTUVWXYZ__", "ABCDEFMHIJKLGNOPQRSTUVWXYZ__"] {
        assert!(!crack(text, key).1, "{key}");
    }
}

#[test]
fn a_reversed_or_shifted_alphabet_is_found_in_a_short_text() {
    let text = "MEET ME AT THE OLD BRIDGE";
    for key in [
        "ZYXWVUTSRQPONMLKJIHGFEDCBA__",
        "__ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "NOPQRSTUVWXYZABCDEFGHIJKLM__",
    ] {
        assert_eq!(crack(text, key), (text.to_owned(), true), "{key}");
    }
}

#[test]
fn a_rival_that_is_not_shown_can_be_asked_for() {
    let secret =
        unriddle("staves encode --key ABCDEGFHIJKLMNOPQRSTUVWXYZ__ THE QUEEN WAS IN THE GARDEN");
    let secret = secret.output();
    let errors =
        |top| unriddle(&format!("staves crack --top {top}")).stdin(&secret).finish().stderr;
    assert!(errors(1).contains("candidates 1 and 3"), "{}", errors(1));
    assert!(errors(2).contains("--top 3 shows both"), "{}", errors(2));
    assert!(!errors(3).contains("--top"), "{}", errors(3));
}
