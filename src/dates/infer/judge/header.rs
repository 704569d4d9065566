//! What a column's header says about its cells.

use nom::Parser;
use nom::bytes::complete::{is_a, take_while_m_n};
use nom::combinator::{not, opt, verify};
use nom::sequence::{preceded, terminated};

use crate::dates::cell::names::{folded, words};
use crate::dates::order::Order;

// Words are in lower case and without accents. One with `*` also matches as a word's end, as in
// `Buchungsdatum` or `sortcode`.

const DATE: &str = "*date dates *datum data fecha *dato datetime timestamp dob born birthday when \
    paivamaara pvm tarih tanggal дата *日付 *日期 *날짜 *일자 *年月日";

/// These suggest a date beside cells that look like one, but also name counts and amounts.
const EVENT: &str = "day *tag dzien dia jour issued paid due created updated modified released \
    received signed opened closed posted expires expiry start end since until";

/// These turn `date` into something else: `date code`, `no date`.
const DENIAL: &str = "no not unknown missing invalid bad tbd tbc tba";

const VERSION: &str = "*version versions ver vers v wersja versione versao версия build rev \
    revision firmware sdk semver release patch *dependencies";

const IDENTIFIER: &str = "id ids no nr num *number *nummer numer numero номер *code kod codigo ref \
    reference sku cas isbn serial account acct phone tel zip lot batch ticket docket section \
    chapter clause part score sortcode blz iban key";

/// These lead the name of an identifier in many languages. The second kind also leads other names.
const LEADING_NUMBER: &str = "no nr num numer numero номер";
const LEADING_CODE: &str = "id code kod codigo ref";

const BIRTH: &str = "born birth birthday birthdate dob geburtsdatum geburtstag geboren naissance \
    nacimiento nascita nascimento urodzenia geboortedatum рождения 生年月日 出生日期 생년월일";

const TIME: &str = "time *zeit heure hora ora czas godzina tid klo время duration elapsed lap";
const YEAR: &str = "year yr yyyy yy *jahr annee an ano anno rok год jaar *年";
const MONTH: &str = "month mo mon mth mm *monat mois mes mese miesiac месяц maand *月";
const WEEKDAY: &str = "weekday day dow wochentag tag jour dia dzien";

/// A year or a month of these kinds does not follow the calendar.
const OFFSET: &str =
    "fiscal financial fin fy tax academic school accounting reporting period season";

/// These say nothing about which date is meant.
const FILLER: &str = "of the de du del name no nr num number abbr short long full calendar";

const START: &str = "born birth checkin admitted admission start started begin begins from since opened ordered von beginn debut desde inicio od";
const END: &str = "died death checkout discharged discharge end ended ends to until finish finished closed shipped delivered due bis ende fin hasta do";

/// A column's header, as its words.
#[derive(Clone, Debug, Default)]
pub struct Header {
    words: Vec<String>,
    /// As in `Date (dd/mm/yyyy)`.
    pub stated_order: Option<Order>,
}

impl Header {
    pub fn new(name: &str) -> Self {
        // A space before the capital of `orderDate`.
        let mut spaced = String::new();
        for character in name.chars().take(200) {
            if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push(' ');
            }
            spaced.push(character);
        }
        let words = words(&spaced.replace('#', " no ")).map(folded).collect();
        Self { words, stated_order: stated_order(&spaced) }
    }

    /// Whether it has one of the `known` words, which have spaces between them.
    pub fn has(&self, known: &str) -> bool {
        self.words.iter().any(|word| is_among(word, known))
    }

    /// Whether it calls the column dates in so many words.
    pub fn says_date(&self) -> bool {
        self.has(DATE) && !self.has(DENIAL) || self.stated_order.is_some()
    }

    /// Whether it is one word, which says that the column has dates or times.
    pub fn is_just_date(&self) -> bool {
        self.words.len() == 1 && (self.says_date() || self.has("day time"))
    }

    pub fn suggests_date(&self) -> bool {
        self.says_date() || self.has(EVENT) && !self.has(DENIAL)
    }

    /// Whether it has words, none of which has to do with dates or times.
    pub fn is_unrelated(&self) -> bool {
        !self.words.is_empty()
            && !self.suggests_date()
            && !self.has(START)
            && !self.has(END)
            && !self.says_time()
    }

    pub fn says_version(&self) -> bool {
        self.has(VERSION)
    }

    /// The noun of a header is its last word in English and its first in many other languages.
    pub fn says_identifier(&self) -> bool {
        self.words.last().is_some_and(|word| is_among(word, IDENTIFIER))
            || self.is_led_by(LEADING_NUMBER)
    }

    /// `Code client` names an identifier, but `code freeze` does not.
    pub fn may_say_identifier(&self) -> bool {
        self.says_identifier() || self.is_led_by(LEADING_CODE)
    }

    fn is_led_by(&self, known: &str) -> bool {
        self.words.first().is_some_and(|word| is_among(word, known))
            && !self.words.last().is_some_and(|word| is_among(word, EVENT))
    }

    pub fn says_birth(&self) -> bool {
        self.has(BIRTH)
    }

    pub fn says_time(&self) -> bool {
        self.has(TIME)
    }

    pub fn says_year(&self) -> bool {
        self.has(YEAR)
    }

    pub fn says_month(&self) -> bool {
        self.has(MONTH)
    }

    pub fn says_weekday(&self) -> bool {
        self.has(WEEKDAY)
    }

    /// Whether this may head the year, the month or the weekday of the dates under `dates`.
    /// `Fiscal month` may not, nor may `Payment month` beside `Invoice date`.
    pub fn may_restate(&self, dates: &Self) -> bool {
        let (own, other) = (self.subject(), dates.subject());
        !self.has(OFFSET)
            && (own.is_empty() || other.is_empty() || own.iter().any(|word| other.contains(word)))
    }

    /// The start of each word that says which date is meant, so that `ship` matches `shipped`.
    fn subject(&self) -> Vec<String> {
        let is_general = |word: &str| {
            word.chars().count() < 3
                || [DATE, TIME, YEAR, MONTH, WEEKDAY, FILLER].iter().any(|all| is_among(word, all))
        };
        let words = self.words.iter().filter(|word| !is_general(word));
        words.map(|word| word.chars().take(3).collect()).collect()
    }

    /// Whether this names the start of something and `other` its end.
    pub fn comes_before(&self, other: &Self) -> bool {
        self.has(START) && other.has(END) && !self.has(END)
    }
}

fn is_among(word: &str, known: &str) -> bool {
    known.split_ascii_whitespace().any(|known| match known.strip_prefix('*') {
        // `update` and `candidate` do not name dates.
        Some("date") => {
            word.ends_with("date")
                && !["update", "idate", "mandate"].iter().any(|end| word.ends_with(end))
        }
        Some(ending) => word.ends_with(ending),
        None => word == known,
    })
}

/// The letters for day, month and year: English, German, French, Spanish, Polish, Italian, Dutch
/// and Russian.
const LETTERS: [[char; 3]; 8] = [
    ['d', 'm', 'y'],
    ['t', 'm', 'j'],
    ['j', 'm', 'a'],
    ['d', 'm', 'a'],
    ['d', 'm', 'r'],
    ['g', 'm', 'a'],
    ['d', 'm', 'j'],
    ['д', 'м', 'г'],
];

fn stated_order(name: &str) -> Option<Order> {
    let name = name.to_lowercase().replace(' ', "\t");
    let is_start = |at: &usize| !name[..*at].ends_with(char::is_alphabetic);
    let mut starts = name.char_indices().map(|(at, _)| at).filter(is_start);
    starts.find_map(|at| {
        let mut all =
            LETTERS.into_iter().flat_map(|letters| Order::ALL.map(|order| (letters, order)));
        all.find(|&(letters, order)| states(&name[at..], letters, order)).map(|(_, order)| order)
    })
}

/// Whether `text` starts with a picture such as `dd/mm/yyyy` in `order`.
fn states(text: &str, letters: [char; 3], order: Order) -> bool {
    let run = |at: usize| {
        let letter = letters
            [order.day_month_year([0, 1, 2]).iter().position(|&part| part == at).unwrap_or(0)];
        take_while_m_n::<_, &str, ()>(1, 4, move |c| c == letter)
    };
    let gap = || opt(is_a("-/._\t"));
    let picture = terminated(
        (run(0), preceded(gap(), run(1)), preceded(gap(), run(2))),
        not(take_while_m_n(1, 1, char::is_alphabetic)),
    );
    // Single letters spell words such as `jam` and `mad`, but not in English's own three.
    verify(picture, |(a, b, c): &(&str, &str, &str)| {
        letters[2] == 'y' || [a, b, c].iter().all(|run| run.chars().count() > 1)
    })
    .parse(text)
    .is_ok()
}
