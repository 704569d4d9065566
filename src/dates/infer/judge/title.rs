//! What a table's title, or its file's name, says about its dates.

use crate::dates::cell::{self, names};
use crate::dates::infer::read::fit::Fit;
use crate::dates::infer::{CellFormat, Evidence, Options, Order};

/// Only the start of a long preamble is looked at.
const MOST_CHARACTERS: usize = 2000;

#[derive(Debug, Default)]
pub struct Title {
    pub years: Vec<i16>,
    months: Vec<i8>,
    /// The formats of its dates whose order is proved.
    pub proved: Vec<(CellFormat, Order)>,
}

impl Title {
    pub fn new(text: &str) -> Self {
        let text: String = text.chars().take(MOST_CHARACTERS).collect();
        let mut title = Self::default();
        let mut dates = Evidence::new(Options::new(0));
        let starts_number = |&(at, digit): &(usize, char)| {
            digit.is_ascii_digit() && !text[..at].ends_with(|c: char| c.is_ascii_digit())
        };
        let mut date_end = 0;
        for (at, _) in text.char_indices().filter(starts_number) {
            let rest = &text[at..];
            title.years.extend(year_at_start(rest));
            if let Some(date) = cell::parse_prefix(rest.as_bytes()).filter(|_| at >= date_end) {
                dates.push_unless(&rest.as_bytes()[date.span.range()], 0, 1, |_| false);
                date_end = at + date.span.end();
            }
        }
        let proved = dates.counts.groups.iter().filter(|group| group.fitting.len() == 1);
        title.proved =
            proved.filter_map(|group| Some((group.format, group.fitting.iter().next()?))).collect();
        let words = names::words(&text);
        let meanings =
            words.filter_map(names::look_up).filter(|word| !word.is_roman).flat_map(|word| {
                // A short word is a month in some language far too often.
                word.months
                    .iter()
                    .filter(|(_, languages)| languages & names::ENGLISH != 0 || word.text.len() > 5)
            });
        title.months = meanings.map(|&(month, _)| month).collect();
        title
    }

    /// Whether it names the year of most `dates`, and whether their month.
    pub fn names(&self, dates: impl Iterator<Item = Fit> + Clone) -> [bool; 2] {
        let is_most = |test: &dyn Fn(&Fit) -> bool| {
            2 * dates.clone().filter(test).count() > dates.clone().count()
        };
        // Years are compared by their endings, as the century may be open.
        let is_named = |date: &Fit| self.years.iter().any(|year| year % 100 == date.year % 100);
        [is_most(&is_named), is_most(&|date| self.months.contains(&date.month))]
    }
}

/// A year from 1900 to 2099, alone or leading `202103` or `20210325`, and not an amount.
fn year_at_start(text: &str) -> Option<i16> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let is_amount = matches!(text.as_bytes()[digits..], [b'.' | b',', b'0', b'0', ..]);
    let year = text.get(..4)?.parse().ok()?;
    (matches!(digits, 4 | 6 | 8) && !is_amount && (1900..2100).contains(&year)).then_some(year)
}
