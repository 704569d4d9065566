//! Settles the names that mean different months in different languages, by the column's other names.

use crate::dates::cell::names::{self, ENGLISH, Languages};
use crate::dates::infer::evidence::Counts;
use crate::dates::infer::read::Meaning;
use crate::dates::infer::{Doubt, Language};

/// What a column's names have settled.
#[derive(Debug, Default)]
pub struct Names {
    /// The meaning of each name that languages disagree on.
    pub meanings: Vec<Meaning>,
    /// The first language that has every name, unless that is English.
    pub language: Option<Language>,
    pub doubt: Option<Doubt>,
}

pub fn settle(counts: &Counts) -> Names {
    let words = || counts.words.iter().filter_map(|word| names::look_up(word));
    let shared = words().fold(Languages::MAX, |shared, word| shared & word.languages());
    let language = Language::first_of(shared).filter(|_| shared & ENGLISH == 0);
    let mut settled = Names { language, ..Names::default() };
    for word in words().filter(|word| word.months.len() > 1) {
        let is_own = |meaning: &Option<Meaning>| {
            meaning.as_ref().is_some_and(|(text, _)| *text == word.text)
        };
        let firsts =
            counts.groups.iter().filter(|group| is_own(&group.meaning)).map(|group| group.first());
        // A language in the options has left it one meaning.
        let Some(first) = firsts.min() else { continue };
        // Another name speaks for a meaning if only that meaning's languages have it.
        let has_support = |own: Languages| {
            let rivals = word.months.iter().fold(0, |all, meaning| all | meaning.1) & !own;
            words().any(|other| other.languages() & own != 0 && other.languages() & rivals == 0)
        };
        let supported: Vec<_> =
            word.months.iter().filter(|meaning| has_support(meaning.1)).collect();
        // Nobody means `Mar` for November unless other names say so.
        let english = word.months.iter().find(|meaning| meaning.1 & ENGLISH != 0);
        let month = match (&supported[..], english) {
            (&[&(month, _)], _) | (&[], Some(&(month, _))) => month,
            _ => {
                let each = word.months.iter().filter_map(|meaning| Language::first_of(meaning.1));
                settled.doubt.get_or_insert(Doubt::Language(first, each.collect()));
                word.months[0].0
            }
        };
        settled.meanings.push((word.text.clone(), month));
    }
    settled
}
