//! The words that mark a row as a total, a title or a footer.

use std::sync::LazyLock;

use foldhash::HashSet;

use crate::dates::cell::names::{folded, words};

const TOTAL: &str = "total totals subtotal subtotals sum average balance count summe gesamt \
    gesamtsumme zwischensumme saldo kontostand razem suma ogolem totale totaal totalt summa solde \
    yhteensa celkem итого всего сальдо 合計 合计 小計 小计 總計 总计 합계";

const STAMP: &str = "printed exported generated created prepared produced downloaded extracted \
    updated report run period page source as erstellt gedruckt exportiert stand zeitraum imprime \
    genere edite periode impreso generado periodo wygenerowano wydrukowano okres";

/// These stand in a label beside the words above.
const JOINING: &str =
    "on at of by for date time grand sub opening closing last am um le el al dnia";

static TOTALS: LazyLock<HashSet<String>> = LazyLock::new(|| word_set(TOTAL));
static STAMPS: LazyLock<HashSet<String>> = LazyLock::new(|| word_set(STAMP));

/// Whether `text` may be a total's label, such as `Subtotal` or `Total for March`.
pub fn is_total(text: &str) -> bool {
    starts_or_ends_with(text, &TOTALS)
}

/// Whether `text` may say what the value after it is, as `Printed by Ann` and `From:` do.
pub fn is_label(text: &str) -> bool {
    text.ends_with(':') || is_total(text) || starts_or_ends_with(text, &STAMPS)
}

/// Whether `text` is a label and could be nothing else. `Total Gas Ltd` could be a name.
pub fn is_only_label(text: &str) -> bool {
    let is_known = |word: String| {
        TOTALS.contains(&word)
            || STAMPS.contains(&word)
            || JOINING.split(' ').any(|own| own == word)
    };
    text.ends_with(':') || is_label(text) && words(text).map(folded).all(is_known)
}

/// Whether `text` says only how the dates under it are written, as `(UTC)` and `dd/mm/yyyy` do.
pub fn is_unit(text: &str) -> bool {
    let is_pattern = text
        .chars()
        .all(|letter| !letter.is_alphabetic() || "dmyhs".contains(letter.to_ascii_lowercase()));
    text.starts_with(['(', '[']) && text.ends_with([')', ']'])
        || is_pattern && words(text).count() >= 3
}

fn word_set(words: &str) -> HashSet<String> {
    words.split_whitespace().map(folded).collect()
}

fn starts_or_ends_with(text: &str, known: &HashSet<String>) -> bool {
    let mut words = words(text);
    !text.starts_with(char::is_numeric)
        && [words.next(), words.next_back()]
            .into_iter()
            .flatten()
            .any(|word| known.contains(&folded(word)))
}

/// Whether the header `text` is `name`, in any case and with any spacing.
pub fn is_named(text: &str, name: &str) -> bool {
    fn tidy(name: &str) -> impl Iterator<Item = char> {
        let words = name.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        words.filter(|&letter| letter != '"').flat_map(char::to_lowercase)
    }
    tidy(text).eq(tidy(name))
}
