//! The names of months and weekdays in many languages, from the generated table `names.txt`.

use std::cell::RefCell;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

const TABLE: &str = include_str!("names.txt");

const ROMAN: [&str; 12] =
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"];

/// A language of month names. It parses from its ISO 639-1 code, and prints as that.
///
/// ```
/// use unriddle::dates::infer::Language;
///
/// assert_eq!("hr".parse::<Language>()?.code(), "hr");
/// assert!(Language::all().count() >= 30);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Language(u8);

/// A set of languages, as bits.
pub type Languages = u64;

/// English comes first in the table.
pub const ENGLISH: Languages = 1;

/// All that one word means, in any language.
#[derive(Debug, Default)]
pub struct Word {
    /// In lower case and without accents.
    pub text: String,
    /// Each month that it names, from 1, and in which languages.
    pub months: Vec<(i8, Languages)>,
    /// Each weekday that it names, from 1 for Monday, and in which languages.
    pub weekdays: Vec<(i8, Languages)>,
    /// The hours that it adds to a time: 0 or 12.
    pub meridiem: Option<u8>,
    /// The languages in which it does so.
    pub half_languages: Languages,
    /// Such as `de` in `3 de mayo`.
    pub is_filler: bool,
    /// Such as `r` in `25.03.2021 r.`
    pub is_suffix: bool,
    pub is_roman: bool,
}

impl Word {
    /// The languages in which it names a month or a weekday.
    pub fn languages(&self) -> Languages {
        self.months.iter().chain(&self.weekdays).fold(0, |all, (_, languages)| all | languages)
    }

    /// The weekdays that it can name, as bit 1 to bit 7. An English name has just its own.
    pub fn weekday_bits(&self) -> u8 {
        let is_english = self.weekdays.iter().any(|(_, languages)| languages & ENGLISH != 0);
        let meanings = self.weekdays.iter().filter(|(_, of)| !is_english || of & ENGLISH != 0);
        meanings.fold(0, |bits, (day, _)| bits | 1 << day)
    }
}

fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('|'))
}

pub fn look_up(word: &str) -> Option<&'static Word> {
    static WORDS: LazyLock<HashMap<String, Word>> = LazyLock::new(index);
    // The grammar asks about each word of a cell several times in a row, and folding is slow.
    thread_local!(static LAST: RefCell<(String, Option<&'static Word>)> = RefCell::default());
    LAST.with_borrow_mut(|(last, meaning)| {
        if last != word {
            word.clone_into(last);
            *meaning = WORDS.get(&folded(word));
        }
        *meaning
    })
}

/// The same for a half of the day, which may have dots and spaces inside, as `π. μ.` has.
pub fn look_up_half(text: &[u8]) -> Option<&'static Word> {
    look_up(&str::from_utf8(text).ok()?.replace(['.', ' '], ""))
}

fn index() -> HashMap<String, Word> {
    fn entry<'a>(words: &'a mut HashMap<String, Word>, name: &str) -> &'a mut Word {
        words
            .entry(folded(name))
            .or_insert_with_key(|text| Word { text: text.clone(), ..Word::default() })
    }
    fn add(meanings: &mut Vec<(i8, Languages)>, value: i8, languages: Languages) {
        match meanings.iter_mut().find(|meaning| meaning.0 == value) {
            Some(meaning) => meaning.1 |= languages,
            None => meanings.push((value, languages)),
        }
    }
    let mut words = HashMap::default();
    for (language, (_, groups)) in rows().enumerate() {
        for (kind, names) in groups.split('|').filter_map(|group| group.split_once(' ')) {
            for name in names.split(' ') {
                let word = entry(&mut words, name);
                match (kind, kind[1..].parse()) {
                    (_, Ok(n)) if kind.starts_with('m') => add(&mut word.months, n, 1 << language),
                    (_, Ok(n)) => add(&mut word.weekdays, n, 1 << language),
                    ("am" | "pm", _) => {
                        word.meridiem = Some(if kind == "am" { 0 } else { 12 });
                        word.half_languages |= 1 << language;
                    }
                    ("filler", _) => word.is_filler = true,
                    _ => word.is_suffix = true,
                }
            }
        }
    }
    for (numeral, month) in ROMAN.into_iter().zip(1..) {
        let word = entry(&mut words, numeral);
        word.is_roman = true;
        add(&mut word.months, month, Languages::MAX);
    }
    words
}

/// The runs of letters in `text`.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// In lower case, without accents, and without the dots inside Thai abbreviations.
pub fn folded(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    let simplify = |letter| match letter {
        '\u{300}'..='\u{36F}' | '.' => None,
        // Each of these shares its capital with the other.
        'ı' => Some('i'),
        'ς' => Some('σ'),
        _ => Some(letter),
    };
    word.nfd().flat_map(char::to_lowercase).filter_map(simplify).collect()
}

impl Language {
    /// Every language that is read.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..rows().count() as u8).map(Self)
    }

    /// Its ISO 639-1 code.
    pub fn code(self) -> &'static str {
        rows().nth(self.0.into()).map_or("", |(code, _)| code)
    }

    pub(crate) fn first_of(languages: Languages) -> Option<Self> {
        let first = languages.trailing_zeros() as usize;
        rows().nth(first).map(|_| Self(first as u8))
    }

    pub(crate) fn bit(self) -> Languages {
        1 << self.0
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::all().find(|language| language.code().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let mut codes: Vec<&str> = Self::all().map(Self::code).collect();
            codes.sort_unstable();
            format!("write one of {}", codes.join(" "))
        })
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.to_string()
    }
}

impl TryFrom<String> for Language {
    type Error = String;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
