//! What a whole text costs, in nats, as prose, as a flag such as `name{...}`, or as coordinates.

use std::f64::consts::{LN_2, LN_10};

use super::{EDGE, Language, Model, Spacing, symbol_of};

/// Digits and signs that flags write for letters.
const LEET: [(u8, u8); 11] = [
    (b'0', b'o'),
    (b'1', b'i'),
    (b'3', b'e'),
    (b'4', b'a'),
    (b'5', b's'),
    (b'6', b'g'),
    (b'7', b't'),
    (b'8', b'b'),
    (b'9', b'g'),
    (b'@', b'a'),
    (b'$', b's'),
];

/// The price of a word that is really several, with their spaces left out.
const RUN_TOGETHER: f64 = 2.5;

/// The price of a word whose case is unlike that of the word before.
const NEW_CASE: f64 = 2.0;

/// The cost of a usual mark of punctuation, and of any other character.
const USUAL_MARK: f64 = 3.5;
const ODD_MARK: f64 = 8.0;

/// The price of a flag or of coordinates, against prose.
const OTHER_KIND: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    Prose,
    Flag,
    Coordinates,
}

impl TextKind {
    pub fn name(self) -> &'static str {
        ["prose", "flag", "coordinates"][self as usize]
    }
}

/// Costs text in one language.
#[derive(Clone, Copy)]
pub struct TextModel {
    pub language: Language,
    /// A bit for each letter that the writer had, if those were few.
    pub only_letters: Option<u32>,
}

/// Where a word stands, which sets what is usual in it.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Prose,
    Flag,
}

impl TextModel {
    /// The least cost of `text`, and what it is at that cost.
    pub fn cost(self, text: &str) -> (f64, TextKind) {
        let text = text.trim_matches(' ').as_bytes();
        let others =
            [(self.flag(text), TextKind::Flag), (coordinates(text), TextKind::Coordinates)];
        let others = others.into_iter().filter_map(|(cost, kind)| Some((cost? + OTHER_KIND, kind)));
        let prose = (self.words(text, Within::Prose), TextKind::Prose);
        others.fold(prose, |least, other| if other.0 < least.0 { other } else { least })
    }

    /// `name{body}`, which may stand among prose.
    fn flag(self, text: &[u8]) -> Option<f64> {
        let open = text.iter().position(|&byte| byte == b'{')?;
        let close = open + text[open..].iter().position(|&byte| byte == b'}')?;
        let start = text[..open].iter().rposition(|byte| !byte.is_ascii_alphanumeric());
        let (before, name) = text[..open].split_at(start.map_or(0, |at| at + 1));
        let lower = name.to_ascii_lowercase();
        let own = lower.strip_suffix(b"ctf").or(lower.strip_suffix(b"flag")).unwrap_or(&lower);
        let name_cost = 2.0 + self.words(&name[..own.len()], Within::Flag);
        let around =
            self.words(before, Within::Prose) + self.words(&text[close + 1..], Within::Prose);
        let body = &text[open + 1..close];
        // A body of random digits may have dashes in it, as a UUID does.
        let random = body.split(|&byte| byte == b'-').map(random_cost).sum::<f64>();
        let body_cost = self.words(body, Within::Flag).min(random);
        (name.len() >= 2 && !body.is_empty()).then_some(name_cost + body_cost + around)
    }

    fn words(self, mut text: &[u8], within: Within) -> f64 {
        let is_in_word = |byte: &u8| {
            byte.is_ascii_alphanumeric() || within == Within::Flag && b"@$".contains(byte)
        };
        let (mut cost, mut last_case, mut is_after_space) = (0.0, None, true);
        while let Some(&first) = text.first() {
            let length = text.iter().take_while(|byte| is_in_word(byte)).count();
            let word;
            (word, text) = text.split_at(length.max(1));
            cost += match (length, first, within) {
                (1.., ..) => self.word(word, within) + case_cost(word, &mut last_case),
                (_, b' ', _) | (_, b'_', Within::Flag) => {
                    if is_after_space {
                        USUAL_MARK
                    } else {
                        0.0
                    }
                }
                // Punctuation follows a word, and a space follows it.
                (_, b'.' | b',' | b'!' | b'?' | b':' | b';', _)
                    if text.first().is_none_or(|&next| next == b' ') =>
                {
                    USUAL_MARK - 1.0
                }
                (_, b'\'' | b'-' | b'_', _) if !is_after_space => USUAL_MARK,
                (_, b'.' | b',' | b'!' | b'?' | b':' | b'"' | b'(' | b')' | b'/', _) => {
                    USUAL_MARK + 2.0
                }
                _ => ODD_MARK,
            };
            is_after_space = first == b' ' || first == b'_';
        }
        cost
    }

    fn word(self, word: &[u8], within: Within) -> f64 {
        let (leet, odd) = if within == Within::Flag { (0.7, 0.0) } else { (2.0, 4.0) };
        let as_letter = |byte: &u8| match byte.is_ascii_alphabetic() {
            true => Some(*byte),
            false => LEET.iter().find(|pair| pair.0 == *byte).map(|pair| pair.1),
        };
        let signs = word.iter().filter(|byte| !byte.is_ascii_alphabetic()).count();
        let letters = word.iter().map(as_letter).collect::<Option<Vec<u8>>>();
        let as_letters = letters.map_or(f64::INFINITY, |letters| self.letters(&letters));
        if signs == 0 {
            return as_letters.min(random_cost(word) + 2.0 * odd + 1.0);
        }
        let runs = word.chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
        let as_runs = runs.map(|run| match run[0].is_ascii_alphabetic() {
            true => self.letters(run) + 1.0,
            false => 4.0 + LN_10 * run.len() as f64,
        });
        (as_letters + odd + leet * signs as f64)
            .min(as_runs.sum())
            .min(random_cost(word) + 2.0 * odd)
    }

    /// Letters as one word, or as several that run together.
    fn letters(self, letters: &[u8]) -> f64 {
        let [alone, together] = [Spacing::Words, Spacing::Unspaced].map(|spacing| {
            let model = Model::of(self.language, spacing);
            let (mut cost, mut context) = (0.0, [EDGE; 3]);
            for symbol in letters.iter().map(|&letter| symbol_of(letter.into())) {
                cost += model.nats(context, symbol) + self.share_of_letters(model, context);
                context = [context[1], context[2], symbol];
            }
            cost + if spacing == Spacing::Words { model.nats(context, EDGE) } else { RUN_TOGETHER }
        });
        alone.min(together)
    }

    /// A writer with few letters picks among those, so each is likelier by this logarithm.
    fn share_of_letters(self, model: &Model, context: [u8; 3]) -> f64 {
        self.only_letters.map_or(0.0, |letters| {
            let symbols = (0..=EDGE).filter(|&symbol| symbol == EDGE || letters >> symbol & 1 == 1);
            symbols.map(|symbol| (-model.nats(context, symbol)).exp()).sum::<f64>().ln()
        })
    }
}

/// As characters drawn at random from the smallest usual set that has them all.
fn random_cost(word: &[u8]) -> f64 {
    let choices: f64 = match word {
        _ if word.iter().all(u8::is_ascii_hexdigit) => 16.0,
        _ if word.iter().all(u8::is_ascii_alphanumeric) => 36.0,
        _ => 95.0,
    };
    4.0 + choices.ln() * word.len() as f64
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Small,
    Capitals,
}

/// What it costs to say which letters of `word` are capitals. A first capital is cheap.
fn case_cost(word: &[u8], last: &mut Option<Case>) -> f64 {
    let letters = || word.iter().filter(|byte| byte.is_ascii_alphabetic());
    let (count, capitals) =
        (letters().count(), letters().filter(|c| c.is_ascii_uppercase()).count());
    let (case, cost) = match capitals {
        0 if count == 0 => return 0.0,
        0 => (Case::Small, 0.0),
        1 if count == 1 => return if *last == Some(Case::Small) { 1.0 } else { 0.0 },
        1 if word[0].is_ascii_uppercase() => (Case::Small, if last.is_some() { 1.5 } else { 0.3 }),
        _ if capitals == count => (Case::Capitals, 0.0),
        _ => {
            let each = (count as f64 / capitals.min(count - capitals) as f64).ln() + 1.0;
            return NEW_CASE
                + (each * capitals.min(count - capitals) as f64).min(LN_2 * count as f64);
        }
    };
    cost + if last.replace(case).is_some_and(|last| last != case) { NEW_CASE } else { 0.0 }
}

/// A latitude and a longitude: `N 52 12.345 E 021 01.234`, or only their digits, in two numbers.
fn coordinates(text: &[u8]) -> Option<f64> {
    let text = text.to_ascii_uppercase();
    let is_mark = |byte: &u8| b" .,'\"-".contains(byte);
    let kept: Vec<u8> = text.iter().copied().filter(|byte| !is_mark(byte)).collect();
    let runs = |text: &[u8]| -> Vec<Vec<u8>> {
        text.split(|byte| !byte.is_ascii_digit())
            .filter(|run| !run.is_empty())
            .map(Vec::from)
            .collect()
    };
    let letters: Vec<u8> = kept.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
    let is_valid = match (&letters[..], &runs(&kept)[..], &runs(&text)[..]) {
        ([b'N' | b'S', b'E' | b'W'], [north, east], _) => {
            (4..=9).contains(&north.len()) && (4..=10).contains(&east.len())
        }
        // Degrees, minutes and thousandths of a minute, as geocaches have them.
        ([], _, [north, east]) => north.len() >= 7 && is_place(north, east),
        ([], _, all @ [_, _, thousandths, _, _, more])
            if [thousandths.len(), more.len()] == [3; 2] =>
        {
            is_place(&all[..3].concat(), &all[3..].concat())
        }
        // Decimal degrees.
        ([], _, [north, _, east, _]) => {
            north.len() <= 2
                && east.len() <= 3
                && text.iter().filter(|&&byte| byte == b'.').count() == 2
        }
        _ => false,
    };
    let marks = text.len() - kept.len();
    is_valid.then(|| {
        LN_10 * (kept.len() - letters.len()) as f64 + LN_2 * (marks + letters.len()) as f64 - 2.0
    })
}

/// Whether these digits are the degrees, minutes and thousandths of a latitude and a longitude.
fn is_place(north: &[u8], east: &[u8]) -> bool {
    [(north, 90), (east, 180)].into_iter().all(|(digits, most_degrees)| {
        let value = || digits.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
        (6..=8).contains(&digits.len())
            && value() / 100_000 < most_degrees
            && value() / 1000 % 100 < 60
    })
}
