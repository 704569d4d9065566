//! `grammar/dates.abnf` and the nom parser find the same number of splits.

use pretty_assertions::assert_eq;
use unriddle::dump;

use crate::support::{Grammar, mutations};

fn seeds() -> Vec<String> {
    let mut seeds: Vec<String> = (0..=10).map(|width| "1".repeat(width)).collect();
    for separator in ["-", "/", "\\", ".", ","] {
        for widths in 0..7 * 7 * 7 {
            let widths = [widths / 49, widths / 7 % 7, widths % 7];
            if widths.iter().sum::<usize>() <= 9 {
                seeds.push(widths.map(|width| "1".repeat(width)).join(separator));
            }
        }
    }
    seeds
}

#[test]
fn the_parser_yields_a_split_for_each_derivation() {
    let grammar = Grammar::load("dates");
    let mut most_splits = 0;
    for text in seeds().iter().flat_map(|seed| mutations(seed, "0-/ x")) {
        let derivations = grammar.derivations("date", &text);
        let expected = (derivations > 0 && grammar.matches("length", &text)).then_some(derivations);
        let splits = dump::date(text.as_bytes()).ok().map(|splits| splits.len() as u64);
        assert_eq!(splits, expected, "{text:?}");
        most_splits = most_splits.max(splits.unwrap_or(0));
    }
    assert_eq!(most_splits, 21, "eight digits have 7 × 6 / 2 splits");
}
