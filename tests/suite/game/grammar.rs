//! The game's files in `grammar/` and the nom parsers accept the same texts.

use pretty_assertions::assert_eq;
use unriddle::dump;

use crate::support::{Grammar, mutations};

#[test]
fn lines_of_numbers() {
    let grammar = Grammar::load("game");
    let near = ["", "2", " 2 13\t5 "].iter().flat_map(|seed| mutations(seed, "0 \t,-x"));
    for text in near.flat_map(|text| mutations(&text, "0 ,")) {
        assert_eq!(
            dump::game_line(text.as_bytes()).is_ok(),
            grammar.matches("numbers", &text),
            "{text:?}"
        );
    }
}

#[test]
fn played_numbers() {
    let grammar = Grammar::load("game");
    let near = ["", "{}", "9 10,12", " { 9 , 10 12 } ", "[9;1],", "\"9\"", "(9)", "<9>"]
        .iter()
        .flat_map(|seed| mutations(seed, "0 ,{}]x"));
    for text in near.flat_map(|text| mutations(&text, "0 ,")) {
        assert_eq!(
            dump::game_played(text.as_bytes()).is_ok(),
            grammar.matches("played", &text),
            "{text:?}"
        );
    }
}

#[test]
fn lines_of_a_file_of_positions() {
    let grammar = Grammar::load("game");
    for text in ["# a", "9 10 # {", "{9, 10}#", "9,,", ",;#"]
        .iter()
        .flat_map(|seed| mutations(seed, "0 ,{}#x"))
    {
        assert_eq!(
            dump::game_listed(text.as_bytes()).is_ok(),
            grammar.matches("listed", &text),
            "{text:?}"
        );
    }
}

#[test]
fn commands_at_the_prompt() {
    let grammar = Grammar::load("game");
    let seeds = ["12", " hint ", "UNDO", "board", "help", "?", "quit", "exit", "q", "u"];
    for text in seeds.iter().flat_map(|seed| mutations(seed, "0 hb?")) {
        assert_eq!(
            dump::game_command(text.as_bytes()).is_some(),
            grammar.matches("command", &text),
            "{text:?}"
        );
    }
}

#[test]
fn certificates() {
    let grammar = Grammar::load("certificate");
    let seeds = [
        "position 4 6\nlost by layers\nlayer 2 rows 2 won with 3\nlayer 4 6 rows 9 period 2 lost",
        "position\nwon with 5 by hutchings\n\nlayer 2 rows 0",
        "position 4\t5\nwon by ender",
        "position 2 3\nlost by search",
        "position 6 9\nlost by pair",
    ];
    for seed in seeds {
        for text in mutations(&format!("sylver-certificate 1\n{seed}"), "1 \nxL") {
            let text = text + "\n";
            let result = unriddle::game::syntax::certificate::certificate(text.as_bytes());
            assert_eq!(result.is_ok(), grammar.matches("certificate", &text), "{text:?}");
        }
    }
}

#[test]
fn lines_of_a_store() {
    let grammar = Grammar::load("store");
    for text in mutations("lost 4 16 #0123abcF", "0 #gL") {
        let is_record = dump::is_game_record(text.as_bytes());
        assert_eq!(is_record, grammar.matches("record", &text), "{text:?}");
    }
    for text in mutations("unriddle-store 1", "01 U") {
        let is_header = dump::game_store(text.as_bytes()).is_ok();
        assert_eq!(is_header, grammar.matches("header", &text), "{text:?}");
    }
}
