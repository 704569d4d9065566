//! The second pass, made only for unproved columns: how the dates run under each reading.

use std::ops::{ControlFlow, Range};

use jiff::civil::Date;

use super::evidence::hull;
use super::rules::Rules;
use super::scan::{Cell, Scanner, Visitor};
use super::source::Source;
use crate::Error;
use crate::dates::Reading;
use crate::dates::cell::Time;
use crate::dates::order::Order;
use crate::dates::table::{Chunk, Table};
use crate::dates::years::Years;

/// One way to read the cells of one source in one column.
#[derive(Clone, Copy)]
pub struct Track {
    pub column: usize,
    pub rules: Rules,
    pub source: Source,
    pub order: Order,
    pub years: Option<Years>,
}

/// The dates of a [`Track`], in brief.
#[derive(Clone, Copy, Default)]
pub struct Series {
    /// The first and the last in file order.
    ends: Option<(Date, Date)>,
    pub range: Option<(Date, Date)>,
    pub rises: u64,
    pub falls: u64,
    /// Rows that are no date in the track's years, such as 29 February 1900.
    pub misfits: u64,
    /// Bit n is set if a date is day n of its month.
    days: u32,
    has_day_before_month_end: bool,
    pub rows_by_month: [u64; 12],
    /// A one-word filter of the dates seen.
    seen: u128,
}

impl Series {
    fn push(&mut self, date: Option<Date>) {
        let Some(date) = date else {
            self.misfits += 1;
            return;
        };
        self.follow((date, date));
        self.range = hull(self.range, Some((date, date)));
        self.days |= 1 << date.day();
        self.has_day_before_month_end |= date.day() < date.days_in_month();
        self.rows_by_month[date.month() as usize - 1] += 1;
        let serial =
            (i32::from(date.year()) * 12 + i32::from(date.month())) * 31 + i32::from(date.day());
        self.seen |= 1 << (serial % 127);
    }

    fn follow(&mut self, (next, last): (Date, Date)) {
        let (first, previous) = self.ends.unwrap_or((next, next));
        self.rises += u64::from(next > previous);
        self.falls += u64::from(next < previous);
        self.ends = Some((first, last));
    }

    /// Appends the rows that come next in the file.
    fn append(&mut self, next: &Self) {
        next.ends.into_iter().for_each(|ends| self.follow(ends));
        self.range = hull(self.range, next.range);
        self.rises += next.rises;
        self.falls += next.falls;
        self.misfits += next.misfits;
        self.days |= next.days;
        self.has_day_before_month_end |= next.has_day_before_month_end;
        self.rows_by_month
            .iter_mut()
            .zip(next.rows_by_month)
            .for_each(|(rows, more)| *rows += more);
        self.seen |= next.seen;
    }

    /// There are at least this many different dates.
    pub fn distinct(&self) -> u32 {
        self.seen.count_ones()
    }

    /// Days from the earliest date to the latest, both counted.
    pub fn span(&self) -> i32 {
        self.range
            .map_or(0, |(first, last)| Reading::new(last).days() - Reading::new(first).days() + 1)
    }

    pub fn is_one_day_of_the_month(&self) -> bool {
        self.days.count_ones() == 1
    }

    pub fn is_month_starts(&self) -> bool {
        self.days == 1 << 1
    }

    pub fn is_month_ends(&self) -> bool {
        !self.has_day_before_month_end
    }
}

/// Follows `tracks`, which are sorted by column and source, through the table.
pub fn follow(table: &mut Table<'_>, tracks: &[Track]) -> Result<Vec<Series>, Error> {
    let mut rules = vec![None; tracks.last().map_or(0, |track| track.column + 1)];
    tracks.iter().for_each(|track| rules[track.column] = Some(track.rules));
    let mut all = vec![Series::default(); tracks.len()];
    let start = || {
        Scanner::new(Follower {
            tracks,
            rules: &rules,
            series: vec![Series::default(); tracks.len()],
        })
    };
    table.stream(start, Scanner::scan, |scanner| {
        let chunks = all.iter_mut().zip(&mut scanner.visitor.series);
        chunks.for_each(|(all, next)| all.append(&std::mem::take(next)));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(all)
}

struct Follower<'a> {
    tracks: &'a [Track],
    /// By column.
    rules: &'a [Option<Rules>],
    /// Of the current chunk, by track.
    series: Vec<Series>,
}

/// One cell's date on each of its source's tracks.
#[derive(Clone, Copy, Default)]
struct Steps {
    first_track: u32,
    count: u8,
    dates: [Option<Date>; 6],
}

impl Visitor for Follower<'_> {
    type Memo = Steps;

    fn wants(&mut self, _: Chunk<'_>, column: usize, _: Range<usize>) -> bool {
        self.rules.get(column).is_some_and(Option::is_some)
    }

    fn learn(&mut self, chunk: Chunk<'_>, cell: &Cell, _: bool) -> Option<Steps> {
        let dated = self.rules[cell.column]?.read_text(cell.text(chunk))?;
        let against_cell =
            |track: &Track| (track.column, track.source).cmp(&(cell.column, dated.source));
        let first = self.tracks.partition_point(|track| against_cell(track).is_lt());
        let own = self.tracks[first..].iter().take_while(|track| against_cell(track).is_eq());
        let mut steps = Steps { first_track: first as u32, ..Steps::default() };
        for (track, date) in own.zip(&mut steps.dates) {
            *date = dated.fit(track.order).and_then(|fit| fit.date(track.years));
            steps.count += 1;
        }
        self.recall(chunk, cell, &steps, None);
        Some(steps)
    }

    fn recall(&mut self, _: Chunk<'_>, _: &Cell, steps: &Steps, _: Option<Time>) {
        let own = self.series[steps.first_track as usize..].iter_mut().take(steps.count.into());
        own.zip(steps.dates).for_each(|(series, date)| series.push(date));
    }
}
