//! Reads the cells of a column whose layout is settled.

use super::read::field::small_number;
use super::read::fit::Fit;
use super::read::selection::{Selected, SelectedReader, Selection};
use super::{CellFormat, Fault, FaultKind, Order, Value};
use crate::dates::cell::ast::Pieces;

/// All that a [`Parser`] needs.
#[derive(Clone, Debug)]
pub struct Plan {
    pub selection: Selection,
    /// One for each group of the selection.
    pub groups: Vec<GroupPlan>,
    pub year_column: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupPlan {
    pub order: Order,
    /// Open years lie in the 100 years that start here, unless the year column gives them.
    pub first_year: i16,
    pub has_year_column: bool,
    /// Whether day and month are swapped back wherever they can be.
    pub is_unswapped: bool,
}

/// Reads the cells of a column whose layout is settled. Clone it for each thread.
///
/// [`Inference::resolve`](super::Inference::resolve) makes one; the [module](super) has an example.
#[derive(Clone, Debug)]
pub struct Parser {
    reader: SelectedReader,
    groups: Vec<GroupPlan>,
    year_column: Option<usize>,
    /// The first of the 100 years that open years lie in, if a cell's digits alone give its date.
    quick_years: Option<i16>,
}

impl Parser {
    pub(super) fn new(plan: Plan) -> Self {
        let is_plain = plan.selection.options.switches.is_empty()
            && plan.groups.iter().all(|group| !group.has_year_column && !group.is_unswapped);
        Self {
            quick_years: plan.groups.first().filter(|_| is_plain).map(|group| group.first_year),
            reader: SelectedReader::new(plan.selection),
            groups: plan.groups,
            year_column: plan.year_column,
        }
    }

    /// What `text` stands for, or `None` if it is a missing value.
    ///
    /// # Errors
    ///
    /// If it is no date in the column's layout, or needs the [year column](Self::year_column).
    #[inline]
    pub fn parse(&mut self, text: &str) -> Result<Option<Value>, Fault> {
        self.parse_with_year(text, "")
    }

    /// Says which row the next cells are in, numbered as they were pushed. It is needed only with
    /// [`Options::switches`](super::Options::switches).
    #[inline]
    pub fn seek(&mut self, row: u64) {
        self.reader.reader.seek(row);
    }

    /// The column that gives each row its century, by its index in the survey. If there is one, use
    /// [`Self::parse_with_year`].
    pub fn year_column(&self) -> Option<usize> {
        self.year_column
    }

    /// Like [`Self::parse`], with the text that the same row has in the year column.
    ///
    /// # Errors
    ///
    /// If `text` is no date in the column's layout, or `year` does not agree with it.
    ///
    /// ```
    /// use unriddle::dates::infer::{Column, Evidence, Options, Policy, Survey};
    ///
    /// let row = ["25/03/58", "1858"];
    /// let mut evidence = [0, 1].map(|_| Evidence::new(Options::new(2026)));
    /// evidence.iter_mut().zip(row).for_each(|(column, text)| column.push(text, 0));
    /// let columns = [Column::new(&evidence[0]), Column::new(&evidence[1]).named("year")];
    /// let mut survey = Survey::new(&columns, "");
    /// let mut relations = survey.relations().unwrap();
    /// relations.push_row(|column| row[column]);
    /// survey.weigh(&relations).unwrap();
    ///
    /// let mut parser = survey.finish()[0].resolve(Policy::Proof).unwrap();
    /// let value = parser.parse_with_year(row[0], row[1]).unwrap().unwrap();
    /// assert_eq!(value.to_string(), "1858-03-25");
    /// ```
    #[inline]
    pub fn parse_with_year(&mut self, text: &str, year: &str) -> Result<Option<Value>, Fault> {
        match self.read_quickly(text.as_bytes()) {
            Some(value) => Ok(Some(value)),
            None => match self.read(text.as_bytes(), || year.as_bytes()) {
                Some((value, _)) => Ok(Some(value)),
                None => self.fault(text.as_bytes()).map_or(Ok(None), Err),
            },
        }
    }

    /// Reads most cells of most columns, and leaves the rest to [`Self::read`].
    #[inline(always)]
    pub(crate) fn read_quickly(&mut self, text: &[u8]) -> Option<Value> {
        self.read_quickly_into(text, |value| value)
    }

    /// The same, with the value given to `take`. That is inlined twice, which makes it much
    /// shorter for a cell without a time.
    #[doc(hidden)]
    #[inline(always)]
    pub fn read_quickly_into<T>(
        &mut self,
        text: &[u8],
        take: impl FnOnce(Value) -> T,
    ) -> Option<T> {
        let (first_year, (templates, rules)) = (self.quick_years?, self.reader.reader.known(text)?);
        let quick = templates.value().quick.as_ref()?;
        match quick.has_clock() {
            true => Some(take(quick.value(quick.read::<true>(text, rules)?, first_year)?)),
            false => Some(take(quick.value(quick.read::<false>(text, rules)?, first_year)?)),
        }
    }

    /// Where the 100 years start for its open years, if it reads cells of `format` in `order` by
    /// their text alone.
    #[doc(hidden)]
    pub fn first_year_of(&self, format: CellFormat, order: Order) -> Option<i16> {
        let mut groups = self.reader.selection.groups.iter().zip(&self.groups);
        self.quick_years
            .filter(|_| groups.any(|(own, plan)| (own.0, plan.order) == (format, order)))
    }

    /// Whether a cell's text alone gives its date.
    #[doc(hidden)]
    pub fn is_plain(&self) -> bool {
        self.quick_years.is_some()
    }

    /// Whether it reads every cell as `other` does.
    #[doc(hidden)]
    pub fn reads_like(&self, other: &Self) -> bool {
        self.reader.selection == other.reader.selection && self.groups == other.groups
    }

    /// The value of a cell that is a date, and how many bytes stand before and after it in `text`.
    #[inline(never)]
    pub(crate) fn read<'a>(
        &mut self,
        text: &[u8],
        year: impl FnOnce() -> &'a [u8],
    ) -> Option<(Value, [u8; 2])> {
        let Selected { group, dated, margins } = self.reader.read(text)?;
        let plan = &self.groups[group];
        let date = match plan.has_year_column && dated.fit(plan.order).is_open() {
            true => {
                let year = small_number(year()).filter(|&year| year >= 1000)? as i16;
                dated.date(plan.order, year).filter(|date| date.year() == year)?
            }
            false => dated.date(plan.order, plan.first_year)?,
        };
        let date = if plan.is_unswapped { Fit::from(date).swapped() } else { date.into() };
        Some((Value { date, time: dated.time, is_month: dated.is_month }, margins))
    }

    /// The dates within a cell that is more than one date.
    #[doc(hidden)]
    pub fn pieces(&mut self, text: &[u8]) -> Option<Pieces> {
        self.reader.pieces(text)
    }

    /// The name of a zone in `text`, with any spaces before it. It is no part of the [`Value`].
    #[doc(hidden)]
    pub fn zone_name<'a>(&'a mut self, text: &'a [u8]) -> &'a [u8] {
        self.reader.zone_name(text)
    }

    /// Why [`Self::read`] gives nothing for `text`. `None` if it is a missing value.
    pub(crate) fn fault(&mut self, text: &[u8]) -> Option<Fault> {
        match self.reader.read(text) {
            Some(_) => Some(Fault::new(FaultKind::NotInferred, 0..text.len())),
            None => self.reader.fault(text),
        }
    }
}
