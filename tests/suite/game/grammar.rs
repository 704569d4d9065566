//! `grammar/game.abnf` and the nom parser accept the same texts.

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
