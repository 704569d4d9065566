//! Finds the header among a table's first rows.
//!
//! A data row taken for a title would go unconverted, while a title taken for data only makes a
//! located error. So where the signs are weak, the earlier row wins.

use super::sample::{Look, Row, Sample};
use crate::dates::cell;

/// Title rows that may stand above a header.
pub const MOST_TITLE_ROWS: usize = 50;

/// Those of them that may look just like data.
const MOST_DATED_TITLES: usize = 3;

/// Words that name a date column in the five languages of month names.
const DATE_WORDS: [&str; 8] =
    ["date", "dates", "data", "datum", "fecha", "day", "time", "timestamp"];

/// Words that make `no date` a cell and not a name.
const DENIALS: [&str; 7] = ["no", "not", "unknown", "missing", "invalid", "bad", "tbd"];

/// The index of the header row. `names` are the columns that the user asked for by name.
pub fn find(sample: &Sample<'_>, names: &[&str]) -> Option<usize> {
    let rows = || sample.rows.iter().enumerate().take(MOST_TITLE_ROWS + 1);
    let dated = sample.dated_columns();
    let looks = |row: &Row| dated.iter().map(|&column| row.look(column)).collect::<Vec<_>>();
    let is_data =
        |row: &Row| looks(row).iter().any(|&look| look != Look::Word && look != Look::Missing);
    let has_all_names =
        |row| names.iter().all(|name| sample.texts(row).any(|text| is_named(text, name)));
    let named = rows().find(|(_, row)| {
        !names.is_empty() && has_all_names(row) && !looks(row).contains(&Look::Date)
    });
    if let Some((index, _)) = named {
        return Some(index);
    }
    let mut best: Option<(usize, Merit)> = None;
    let mut is_after_blank = false;
    let (mut data_rows, mut widest_data) = (0, 0);
    for (index, row) in rows() {
        let is_all_words = row.count(Look::Word) == row.filled();
        if row.filled() == 0 {
            is_after_blank = true;
            continue;
        }
        let is_apart = std::mem::take(&mut is_after_blank) && is_all_words;
        if is_data(row) {
            let above = best.filter(|&(index, best)| {
                best.is_wide || sample.rows[index].cells.len() == row.cells.len()
            });
            let is_full = row.cells.len() >= sample.width && row.filled() * 2 > sample.width;
            let has_label = sample.texts(row).next().is_some_and(|text| text.ends_with(b":"));
            data_rows += usize::from((above.is_some() || is_full) && !has_label);
            widest_data = row.filled().max(widest_data);
            if data_rows > MOST_DATED_TITLES
                || above.is_some_and(|(_, best)| best.names_dates_plainly())
            {
                break;
            }
        } else if is_all_words || looks(row).contains(&Look::Word) {
            let merit = Merit::of(sample, row, &dated);
            let is_header = match best {
                // What looked like data can be a title, as `Exported,19/05/2014` is.
                _ if data_rows > 0 => {
                    is_apart
                        && (merit.naming > Naming::Other
                            || best.is_none() && row.filled() > widest_data)
                        || best.is_none() && is_all_words && merit.naming == Naming::DateWord
                }
                Some((_, best)) => {
                    let is_settled = best.is_wide && best.names_dates_plainly();
                    merit > best || is_apart && merit.is_wide && !is_settled
                }
                None => true,
            };
            if is_header {
                best = Some((index, merit));
            }
        }
    }
    best.map(|(index, _)| index)
}

/// How much a row looks like the header. The fields are in falling order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_wide: bool,
    naming: Naming,
    words: usize,
}

/// What a row calls a column of dates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Other,
    /// As in `Order date`, but also in the title `Sales data`.
    WithDateWord,
    DateWord,
}

impl Merit {
    fn of(sample: &Sample<'_>, row: &Row, dated: &[usize]) -> Self {
        let names = dated.iter().filter_map(|&column| row.cells.get(column));
        let naming = names.map(|(text, _)| naming(&sample.head[text.clone()])).max();
        Self {
            is_wide: row.cells.len() >= sample.width && row.filled() * 2 >= sample.width,
            naming: naming.unwrap_or(Naming::Other),
            words: row.count(Look::Word),
        }
    }

    fn names_dates_plainly(self) -> bool {
        self.naming == Naming::DateWord || self.naming > Naming::Other && self.words > 1
    }
}

/// Whether the header cell `text` is `name`, in any case and any code page.
pub fn is_named(text: &[u8], name: &str) -> bool {
    let tidy = |name: &str| name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    cell::decodings(text).any(|text| tidy(&text.replace("\"\"", "\"")) == tidy(name))
}

fn naming(text: &[u8]) -> Naming {
    let is_among = |word: &[u8], known: &[&str]| {
        known.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
    };
    let has_any =
        |known| text.split(|byte| !byte.is_ascii_alphabetic()).any(|word| is_among(word, known));
    if is_among(text, &DATE_WORDS) {
        Naming::DateWord
    } else if has_any(&DATE_WORDS[..]) && !has_any(&DENIALS[..]) {
        Naming::WithDateWord
    } else {
        Naming::Other
    }
}
