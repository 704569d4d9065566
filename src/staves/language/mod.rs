//! What each letter costs after the three before it. `examples/letter_tables.rs` makes the tables.

pub mod readings;
pub mod text;

use std::sync::OnceLock;

/// A to Z are 0 to 25. Then come the edge of a word, and anything else, such as a digit.
pub const EDGE: u8 = 26;
pub const OTHER: u8 = 27;
const SYMBOLS: usize = 28;

/// Costs are whole numbers, so that a search adds them exactly and alike on every machine.
pub const STEPS_A_NAT: f64 = 6.0;
const CHEAPEST: u8 = b'!';

/// The tables know no digits. These are the costs of starting a number, going on, and ending it.
const NUMBER_COSTS: [u8; 3] = [66, 21, 6];

/// A language that [`crack()`](super::crack()) knows the letters of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// English.
    English,
    /// Polish, written without its accents.
    Polish,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[Self::English, Self::Polish];

    /// Its two-letter code in ISO 639-1, such as `en`.
    ///
    /// # Example
    ///
    /// ```
    /// assert_eq!(unriddle::staves::Language::Polish.code(), "pl");
    /// ```
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Polish => "pl",
        }
    }
}

/// Whether rests separate the words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Words,
    Unspaced,
}

/// The symbol of a character. Case does not matter.
pub fn symbol_of(character: char) -> u8 {
    match character.to_ascii_uppercase() {
        letter @ 'A'..='Z' => letter as u8 - b'A',
        ' ' => EDGE,
        _ => OTHER,
    }
}

pub struct Model {
    costs: Vec<[u8; SYMBOLS]>,
}

impl Model {
    pub fn of(language: Language, spacing: Spacing) -> &'static Self {
        static MODELS: [[OnceLock<Model>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
        let table = match (language, spacing) {
            (Language::English, Spacing::Words) => include_str!("tables/en-words.txt"),
            (Language::English, Spacing::Unspaced) => include_str!("tables/en-unspaced.txt"),
            (Language::Polish, Spacing::Words) => include_str!("tables/pl-words.txt"),
            (Language::Polish, Spacing::Unspaced) => include_str!("tables/pl-unspaced.txt"),
        };
        MODELS[language as usize][spacing as usize].get_or_init(|| Self::parse(table))
    }

    /// The cost of the last symbol after the three before it.
    #[inline]
    pub fn cost(&self, [first, second, third, last]: [u8; 4]) -> u8 {
        self.costs[row([first, second, third])][usize::from(last)]
    }

    /// [`Self::cost`] in nats.
    pub fn nats(&self, [first, second, third]: [u8; 3], last: u8) -> f64 {
        f64::from(self.cost([first, second, third, last])) / STEPS_A_NAT
    }

    /// Each line fills every row that ends in its context. Longer contexts come later, and win.
    fn parse(table: &str) -> Self {
        let [start, go_on, end] = NUMBER_COSTS;
        let mut costs = vec![[start; SYMBOLS]; SYMBOLS.pow(3)];
        let lines = table.lines().filter(|line| !line.starts_with('#'));
        for (context, written) in lines.filter_map(|line| line.split_once(' ')) {
            let [thirds, seconds, firsts] =
                [0, 1, 2].map(|back| match context.bytes().nth_back(back) {
                    None => 0..=OTHER,
                    Some(b'_') => EDGE..=OTHER,
                    Some(letter) => letter - b'a'..=letter - b'a',
                });
            for (first, second) in
                firsts.flat_map(|first| seconds.clone().map(move |second| (first, second)))
            {
                for third in thirds.clone() {
                    let row = &mut costs[row([first, second, third])];
                    row.iter_mut()
                        .zip(written.bytes())
                        .for_each(|(cost, mark)| *cost = mark - CHEAPEST);
                    if third == OTHER {
                        (row[usize::from(OTHER)], row[usize::from(EDGE)]) = (go_on, end);
                    }
                }
            }
        }
        Self { costs }
    }
}

#[inline]
fn row([first, second, third]: [u8; 3]) -> usize {
    (usize::from(first) * SYMBOLS + usize::from(second)) * SYMBOLS + usize::from(third)
}
