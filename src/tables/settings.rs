//! How each column is to be read: the flags, over a layout if there is one.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::tz::Offset;

use super::columns::FileColumn;
use super::layout::file::{self, Layout};
use super::layout::rule::{OrderList, Rule};
use super::layout::scope::Scope;
use super::overrides::{FileSettings, Kind, Overrides};
use super::selector::{Selector, Wanted};
use super::store::{Purpose, SheetFacts, Unpacking};
use super::table::Table;
use crate::Error;
use crate::dates::infer::{
    Calendar, GivenFormat, Language, Options, Policy, Serials, Swaps, Years,
};
use crate::report::{Code, shorten};

/// What the user says about the dates. Each field is the flag of its name.
#[derive(Clone, Default)]
pub struct Given {
    pub column: Vec<String>,
    pub order: Vec<Scoped<OrderList>>,
    pub years: Vec<Scoped<Years>>,
    pub calendar: Vec<Scoped<Calendar>>,
    pub switch_at: Vec<Scoped<LineList>>,
    pub language: Option<Language>,
    pub serials: Option<Serials>,
    pub from: Vec<Scoped<GivenFormat>>,
    pub guess: bool,
    pub unswap: bool,
    pub layout: Option<PathBuf>,
    /// The same as rules, where the user has no flags but keywords.
    pub rules: Vec<Scoped<Rule>>,
}

/// Numbers of lines with commas between them.
#[derive(Clone)]
pub struct LineList(Vec<u64>);

impl FromStr for LineList {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let lines = text.split(',').map(|line| line.parse().ok().filter(|&line| line > 0));
        lines.collect::<Option<_>>().map(Self).ok_or("write the number of a line, from 1")
    }
}

/// A value for all columns, or with `COLUMN=` before it for one.
#[derive(Clone)]
pub struct Scoped<T> {
    pub column: Option<String>,
    pub value: T,
}

impl<T: FromStr<Err: Display>> FromStr for Scoped<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (column, value) =
            text.rsplit_once('=').map_or((None, text), |(column, value)| (Some(column), value));
        let value = value.parse().map_err(|error: T::Err| error.to_string())?;
        Ok(Self { column: column.map(str::to_owned), value })
    }
}

impl Scoped<GivenFormat> {
    /// A pattern may have `=` in it too, so the column ends at the first, and may be empty.
    pub fn format(text: &str) -> Result<Self, String> {
        let (column, format) =
            text.split_once('=').filter(|(column, _)| !column.contains('%')).unwrap_or(("", text));
        Ok(Self { column: (!column.is_empty()).then(|| column.to_owned()), value: format.parse()? })
    }
}

pub struct Settings {
    pub file: FileSettings,
    pub policy: Policy,
    pub layout: Option<PathBuf>,
    /// The files that they are for.
    pub(super) scope: Scope,
    /// The columns to read. With none, all that are mostly dates.
    chosen: Vec<Wanted>,
    chosen_texts: Vec<String>,
    /// For one column or for all. A later rule overrides an earlier one.
    rules: Vec<(Option<Wanted>, Rule)>,
    current_year: i16,
}

/// The settings, with their columns looked up in one file.
pub(super) struct Selected<'a> {
    /// For a sheet, whether its workbook counts days from 1904.
    is_1904: Option<bool>,
    settings: &'a Settings,
    chosen: Vec<Selector<'a>>,
    scopes: Vec<Option<Selector<'a>>>,
}

/// How one column is read.
#[derive(Clone)]
pub struct ColumnSettings {
    pub options: Options,
    /// Whether the user named it.
    pub is_chosen: bool,
    /// Whether the user named only others, so that it is at most evidence for those.
    pub is_left_out: bool,
    /// The only formats that the layout allows, if it lists any.
    pub formats: Option<Vec<String>>,
}

impl Settings {
    /// The flags over each layout of the layout file, and last the flags alone.
    pub fn of_each_layout(given: &Given, file: &FileSettings) -> Result<Vec<Self>, Error> {
        let layouts = given.layout.as_deref().map(file::read).transpose()?.into_iter().flatten();
        let all = layouts.chain([Layout::default()]);
        Ok(all.map(|layout| Self::new(given.clone(), file.clone(), layout)).collect())
    }

    fn new(given: Given, file: FileSettings, layout: Layout) -> Self {
        let mut chosen: Vec<_> = given.column.iter().map(|text| Wanted::from_flag(text)).collect();
        let mut rules = Vec::new();
        for rule in layout.columns {
            chosen.push(rule.wanted());
            // A layout vouches for the order, but not for what a spreadsheet did to a later file.
            let swaps = rule.swaps.or(Some(Swaps::Doubt));
            rules.push((Some(rule.wanted()), Rule { swaps, ..rule }));
        }
        let for_all = given.order.iter().filter(|order| order.column.is_none());
        let orders: Vec<_> = for_all.flat_map(|order| order.value.0.clone()).collect();
        let ordered = |order: OrderList| Rule {
            swaps: (order.0.len() == 1).then_some(Swaps::Keep),
            order: Some(order),
            ..Rule::default()
        };
        rules.extend((!orders.is_empty()).then(|| (None, ordered(OrderList(orders)))));
        let for_one = given.order.into_iter().filter(|order| order.column.is_some());
        rules.extend(scoped(for_one.collect(), ordered));
        rules.extend(scoped(given.years, |years| Rule { years: Some(years), ..Rule::default() }));
        rules.extend(scoped(given.calendar, |calendar| Rule {
            calendar: Some(calendar),
            ..Rule::default()
        }));
        rules
            .extend(scoped(given.switch_at, |lines| Rule { switches: lines.0, ..Rule::default() }));
        rules.extend(scoped(given.from, |from| Rule { from: Some(from), ..Rule::default() }));
        let Given { serials, language, .. } = given;
        let swaps = given.unswap.then_some(Swaps::Repair);
        rules.push((None, Rule { serials, language, swaps, ..Rule::default() }));
        rules.extend(scoped(given.rules, |rule| rule));
        Self {
            scope: layout.scope,
            file: file.or(layout.file),
            policy: if given.guess { Policy::Guess } else { Policy::Proof },
            layout: given.layout,
            chosen_texts: chosen.iter().map(|wanted| wanted.text.clone()).collect(),
            chosen,
            rules,
            current_year: current_year(),
        }
    }

    pub fn has_chosen_columns(&self) -> bool {
        !self.chosen.is_empty()
    }

    pub(super) fn switch_lines(&self) -> impl Iterator<Item = u64> {
        self.rules.iter().flat_map(|(_, rule)| rule.switches.iter().copied())
    }

    pub(super) fn unpacking(&self, purpose: Purpose) -> Unpacking {
        Unpacking {
            encoding: self.file.encoding,
            sheets: self.file.sheet.clone(),
            purpose,
            is_workbook: self.file.input.map(|kind| kind == Kind::Workbook),
        }
    }

    pub fn overrides(&self) -> Overrides<'_> {
        let with_format = self.rules.iter().rfind(|(_, rule)| rule.from.is_some());
        Overrides {
            file: &self.file,
            columns: &self.chosen_texts,
            format: with_format.and_then(|(_, rule)| rule.from.as_ref()),
            is_format_for_one: with_format.is_some_and(|(column, _)| column.is_some()),
        }
    }

    /// Fails if a column that the user named is in none of `tables`, which are one file or its sheets.
    pub(super) fn check_names(&self, tables: &[&Table<'_>]) -> Result<(), Error> {
        let sheets =
            tables.iter().map(|own| (own.columns.in_order(), own.store.origin.sheet.as_ref()));
        let sheets = Vec::from_iter(sheets);
        let all = || sheets.iter().flat_map(|(columns, _)| columns);
        // A layout is for the whole workbook, of which `--sheet` may pick a part.
        let is_unread = |sheet: &Option<String>| {
            let mut read = sheets.iter().filter_map(|(_, facts)| *facts);
            sheet.as_ref().is_some_and(|name| {
                read.clone().any(|own| own.all_names.contains(name))
                    && read.all(|own| own.name != *name)
            })
        };
        let rules = self.rules.iter().filter(|(_, rule)| !is_unread(&rule.sheet));
        let has_years =
            rules.clone().any(|(_, rule)| rule.years.is_some() && rule.formats.is_none());
        let mut years = rules.clone().filter_map(|(_, rule)| rule.year_column.as_ref());
        if let Some(name) =
            years.find(|&name| !has_years && !all().any(|(_, own)| own.name.name == *name))
        {
            let text = format!("there is no column `{}`, which gives the centuries", shorten(name));
            return Err(Error::new(Code::TableNoSuchColumn, text).with_help("say --years instead"));
        }
        let origin = if self.layout.is_some() { "the layout" } else { "--column" };
        let chosen = self.chosen.iter().map(|wanted| (wanted, origin));
        let scopes = rules.filter_map(|(wanted, _)| Some((wanted.as_ref()?, "COLUMN=")));
        let is_present = |wanted: &Wanted| {
            sheets.iter().any(|(columns, sheet)| {
                let found = wanted.among(columns, *sheet);
                found.is_ok_and(|found| columns.iter().any(|(_, column)| found.matches(column)))
            })
        };
        match chosen.chain(scopes).find(|(own, _)| !is_unread(&own.sheet) && !is_present(own)) {
            Some((wanted, origin)) => {
                Err(wanted.not_found(&Vec::from_iter(all().cloned()), origin))
            }
            None => Ok(()),
        }
    }

    /// `known` are the columns that the file's first rows have.
    pub(super) fn in_file(
        &self,
        known: &[(u32, FileColumn)],
        sheet: Option<&SheetFacts>,
    ) -> Result<Selected<'_>, Error> {
        let chosen = self.chosen.iter().map(|wanted| wanted.among(known, sheet));
        let scopes =
            self.rules.iter().map(|(scope, _)| scope.as_ref().map(|one| one.among(known, sheet)));
        let selected = Selected {
            settings: self,
            is_1904: sheet.map(|sheet| sheet.is_1904),
            chosen: chosen.collect::<Result<_, _>>()?,
            scopes: scopes.map(Option::transpose).collect::<Result<_, _>>()?,
        };
        // A real date reaches the cell grammar as ISO text, so nothing else protects it.
        let is_misread = |column: &&FileColumn| {
            let has_dates = sheet
                .zip(column.name.number)
                .is_some_and(|(sheet, number)| sheet.date_columns.contains(&number));
            has_dates && selected.of(column).options.misreads_iso()
        };
        match known.iter().map(|(_, column)| column).find(is_misread) {
            Some(column) => Err(real_dates_misread(&column.name.name)),
            None => Ok(selected),
        }
    }
}

impl Selected<'_> {
    pub fn of(&self, column: &FileColumn) -> ColumnSettings {
        let mut is_chosen =
            column.is_chosen || self.chosen.iter().any(|selector| selector.matches(column));
        let is_left_out = !is_chosen && !self.chosen.is_empty();
        let (mut options, mut formats) = (Options::new(self.settings.current_year), None);
        for (scope, (_, rule)) in self.scopes.iter().zip(&self.settings.rules) {
            if !is_left_out && scope.as_ref().is_none_or(|selector| selector.matches(column)) {
                rule.apply(&mut options);
                formats = rule.formats.clone().or(formats);
                // A format for just this column says that it has dates.
                is_chosen |= scope.is_some() && (rule.from.is_some() || rule.serials.is_some());
            }
        }
        // Each is set only where it matters, as the files of one export need the same options.
        options.serials_from_1904 = options.serials.is_some() && self.is_1904 == Some(true);
        options.has_real_dates = options.format.is_some() && self.is_1904.is_some();
        ColumnSettings { options, is_chosen, is_left_out, formats }
    }
}

fn real_dates_misread(column: &str) -> Error {
    let text =
        format!("`{}` has real dates, which must not be read as year, day, month", shorten(column));
    Error::new(Code::UsageArguments, text).with_help("give that order to columns of text only, as in --order NAME=ydm;\nif the real dates are swapped, say --unswap")
}

/// A rule for each value of a flag. Those for one column come last, so that they override.
fn scoped<T>(mut values: Vec<Scoped<T>>, rule: impl Fn(T) -> Rule) -> Vec<(Option<Wanted>, Rule)> {
    values.sort_by_key(|value| value.column.is_some());
    let each = values.into_iter();
    each.map(|Scoped { column, value }| (column.as_deref().map(Wanted::from_flag), rule(value)))
        .collect()
}

/// `SOURCE_DATE_EPOCH` stands in for the clock, so that a guess can be reproduced.
fn current_year() -> i16 {
    let fixed = std::env::var("SOURCE_DATE_EPOCH")
        .ok()
        .and_then(|seconds| Timestamp::from_second(seconds.parse().ok()?).ok());
    Offset::UTC.to_datetime(fixed.unwrap_or_else(Timestamp::now)).year()
}
