//! Finds the header, and so the titles above it, among a table's first rows.
//!
//! A data row taken for a title would go unconverted, while a title taken for data only makes a
//! located error. So where the signs are weak, the earlier row wins.

use super::labels::{is_label, is_named, is_unit};
use super::sample::{Row, Sample};
use crate::dates::cell::Look;
use crate::dates::infer::Header;

/// Rows in which a header is looked for where no date shows the way.
const MOST_UNDATED_ROWS: usize = 50;

/// Titles that may look just like data.
const MOST_DATED_TITLES: usize = 3;

/// Where a table starts, as indexes of rows.
#[derive(Clone, Copy, Default)]
pub struct Start {
    pub header: Option<usize>,
    /// A title with a date that nothing but the header below it tells from data.
    pub weak_title: Option<usize>,
}

/// `names` are the columns that the user asked for by name.
pub fn find(sample: &Sample<'_>, names: &[&str]) -> Start {
    let rows = &sample.rows;
    let has_all_names = |row: &Row| {
        let has = |name: &&str| {
            (0..row.cells.len()).any(|column| is_named(&sample.text(row, column), name))
        };
        !names.is_empty() && row.count(Look::Date) == 0 && names.iter().all(has)
    };
    if let Some(header) = rows.iter().position(has_all_names) {
        return Start { header: Some(header), weak_title: None };
    }
    let Some(look) = sample.date_look() else {
        return Start {
            header: best(sample, 0..rows.len().min(MOST_UNDATED_ROWS), &[], None),
            weak_title: None,
        };
    };
    let (mut from, mut weak_title) = (0, None);
    loop {
        let Some(dated) = (from..rows.len()).find(|&index| rows[index].count(look) > 0) else {
            return Start::default();
        };
        let columns: Vec<usize> = rows[dated].columns_of(look).collect();
        let header = best(sample, from..dated, &columns, Some(&rows[dated]));
        match header_below(sample, dated, look, header.map(|header| &rows[header])) {
            Some((below, is_weak)) => {
                (from, weak_title) = (below, weak_title.or(is_weak.then_some(dated)))
            }
            None => return Start { header, weak_title },
        }
    }
}

/// The header of a table whose columns are named by dates.
pub fn find_with_dates(sample: &Sample<'_>) -> Option<usize> {
    let (rows, width) = (&sample.rows, sample.width().0);
    // Bare digits are left out, as the amounts under a header look the same.
    let dates = |row: &Row| -> Vec<usize> {
        let is_month = |column: &usize| sample.text(row, *column).parse::<f64>().is_err();
        row.columns_of(Look::Date).chain(row.columns_of(Look::Digits).filter(is_month)).collect()
    };
    let is_title = |row: &Row, below: &Row| {
        let last_filled = row.cells.iter().rposition(|cell| !cell.0.is_empty());
        let dates_below = dates(below);
        dates_below.len() >= dates(row).len() && dates_below.into_iter().max() > last_filled
    };
    let candidates = (0..rows.len()).filter(|&index| {
        let row = &rows[index];
        row.count(Look::Date) + row.count(Look::Digits) > 0 && row.filled() * 2 > width
    });
    let mut candidates = candidates.take(MOST_DATED_TITLES + 1);
    let first = candidates.next()?;
    Some(candidates.fold(
        first,
        |header, below| {
            if is_title(&rows[header], &rows[below]) { below } else { header }
        },
    ))
}

/// If the row at `dated` is a title, the header under it, and whether the signs are weak.
fn header_below(
    sample: &Sample<'_>,
    dated: usize,
    look: Look,
    above: Option<&Row>,
) -> Option<(usize, bool)> {
    let rows = &sample.rows;
    let names_dates = |header: &Row, data: &Row| {
        data.columns_of(look).map(|column| naming(sample, header, column)).max()
    };
    let above = above.filter(|above| above.filled() >= rows[dated].filled());
    if above.is_some_and(|above| names_dates(above, &rows[dated]) >= Some(Naming::DateWord)) {
        return None;
    }
    (dated + 1..rows.len()).filter(|&index| rows[index].is_all_words()).find_map(|index| {
        let header = &rows[index];
        let data = rows[index + 1..]
            .iter()
            .filter(|row| row.filled() > 0)
            .take(8)
            .find(|row| row.count(look) > 0)?;
        let is_over_dates = data.columns_of(look).any(|column| header.look(column) == Look::Word);
        if !is_over_dates || header.filled() * 2 <= data.filled() {
            return None;
        }
        let titles: Vec<&Row> =
            rows[dated..index].iter().filter(|row| row.count(look) > 0).collect();
        let is_sparse = |row: &Row| row.filled() * 2 <= header.filled().min(data.filled());
        let is_plain_title = |row: &&Row| is_sparse(row) || is_label(&sample.first_text(row));
        let is_named = names_dates(header, data) >= Some(Naming::DateWord);
        let is_apart = rows[index - 1].filled() == 0;
        let is_wider = titles.iter().all(|row| header.filled() > row.filled());
        if titles.iter().all(is_plain_title)
            && (is_named || is_apart || above.is_none() && is_wider)
        {
            return Some((index, false));
        }
        let is_dated_elsewhere = |row: &&Row| {
            row.columns_of(look).all(|column| data.look(column) != look)
                && data.columns_of(look).all(|column| row.look(column) == Look::Word)
        };
        let is_title = above.is_none()
            && titles.len() <= MOST_DATED_TITLES
            && (is_named || is_apart && is_wider || titles.iter().all(is_dated_elsewhere));
        is_title.then_some((index, true))
    })
}

/// The row in `range` that looks most like the header of `data`, whose dates are in `columns`.
fn best(
    sample: &Sample<'_>,
    range: std::ops::Range<usize>,
    columns: &[usize],
    data: Option<&Row>,
) -> Option<usize> {
    let width = sample.width().0.min(data.map_or(usize::MAX, |data| data.cells.len()));
    let mut best: Option<(usize, HeaderRank)> = None;
    for index in range {
        let row = &sample.rows[index];
        let names_a_column = columns.iter().any(|&column| row.look(column) == Look::Word);
        let rank = HeaderRank {
            is_wide: row.cells.len() >= width
                && row.filled() * 2 >= data.map_or(width, Row::filled),
            naming: columns
                .iter()
                .map(|&column| naming(sample, row, column))
                .max()
                .unwrap_or(Naming::Other),
            words: row.count(Look::Word),
        };
        let is_apart = index > 0 && sample.rows[index - 1].filled() == 0 && row.is_all_words();
        let is_better = match best {
            _ if !names_a_column && !row.is_all_words() => false,
            None => true,
            // Where the first rows lack their dates, they are no names for that column.
            Some((_, best)) if best.is_wide && !names_a_column && !columns.is_empty() => false,
            Some((above, best))
                if best.is_wide
                    && above + 1 == index
                    && columns.iter().any(|&at| is_unit(&sample.text(row, at))) =>
            {
                false
            }
            // `Ann,up to date,Sales` under a header has a bad date, and is no better header.
            Some((above, _))
                if above + 1 == index
                    && sample.rows[above].count(Look::Word) + 1 >= width.max(3)
                    && rank.naming < Naming::JustDate
                    && data.is_some_and(|data| !names_numbers(row, data)) =>
            {
                false
            }
            Some((_, best)) => rank > best || is_apart && rank.is_wide && !best.is_settled(),
        };
        if is_better {
            best = Some((index, rank));
        }
    }
    best.map(|(index, _)| index)
}

/// Whether `row` has a word above a number in `data`.
fn names_numbers(row: &Row, data: &Row) -> bool {
    data.columns_of(Look::Number)
        .chain(data.columns_of(Look::Digits))
        .any(|at| row.look(at) == Look::Word)
}

/// How much a row looks like the header. The fields are in falling order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HeaderRank {
    is_wide: bool,
    naming: Naming,
    words: usize,
}

impl HeaderRank {
    fn is_settled(self) -> bool {
        self.is_wide
            && (self.naming == Naming::JustDate
                || self.naming == Naming::DateWord && self.words > 1)
    }
}

/// What a row calls a column of dates.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Other,
    /// As in `Order date`, but also in the title `Sales data`.
    DateWord,
    JustDate,
}

fn naming(sample: &Sample<'_>, row: &Row, column: usize) -> Naming {
    match Header::new(&sample.text(row, column)) {
        _ if row.look(column) != Look::Word => Naming::Other,
        header if header.is_just_date() => Naming::JustDate,
        header if header.says_date() => Naming::DateWord,
        _ => Naming::Other,
    }
}
