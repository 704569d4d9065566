//! What `dates infer` and `dates convert` share: their flags, and opening and surveying a table.

use clap::Args;
use jiff::Timestamp;
use jiff::tz::Offset;

use crate::cli::input::{Input, InputArg};
use crate::cli::progress::Progress;
use crate::cli::reporter::Reporter;
use crate::dates::column::cautions::cautions;
use crate::dates::column::findings::Findings;
use crate::dates::column::rules::{Digits, Rules, Serials};
use crate::dates::column::survey::Survey;
use crate::dates::column::verdict::Column;
use crate::dates::order::{Order, Orders};
use crate::dates::table::Table;
use crate::dates::table::fields::Delimiter;
use crate::dates::table::layout::Overrides;
use crate::dates::table::store::Store;
use crate::dates::years::Years;
use crate::report::size;
use crate::{Error, limits};

const FILE: &str = "File layout (detected unless given)";

#[derive(Args)]
pub struct ColumnArgs {
    #[command(flatten)]
    pub input: InputArg,

    /// A column to read, by name or by number from 1; repeatable [default: all that are mostly dates]
    #[arg(long, value_name = "NAME|NUMBER")]
    column: Vec<String>,

    /// The orders to consider: any of dmy, mdy, ymd, dym, myd and ydm [default: dmy,mdy,ymd]
    #[arg(long, value_name = "ORDERS", value_delimiter = ',')]
    order: Vec<Order>,

    /// The years that two-digit years lie in, both ends included
    #[arg(long, value_name = "A..B")]
    years: Option<Years>,

    /// Let `convert` accept a layout that hints clearly favour, though no row proves it
    #[arg(long)]
    pub guess: bool,

    /// Read spreadsheet serial numbers, such as 44388
    #[arg(long, value_name = "HOW")]
    serials: Option<Serials>,

    /// The character between fields, `tab`, or `none` for one value a line
    #[arg(long, value_name = "CHAR", value_parser = delimiter, help_heading = FILE)]
    delimiter: Option<Delimiter>,

    /// The first row, after those that --skip skips, is the header
    #[arg(long, conflicts_with = "no_header", help_heading = FILE)]
    header: bool,

    /// There is no header
    #[arg(long, help_heading = FILE)]
    no_header: bool,

    /// How many title lines stand above the table
    #[arg(long, value_name = "LINES", help_heading = FILE)]
    skip: Option<u64>,
}

/// A surveyed table, and the means to report on it.
pub struct Session<'a, 't> {
    pub table: Table<'t>,
    pub survey: &'a Survey,
    pub progress: &'a Progress,
    reporter: &'a mut Reporter,
    name: &'a str,
    is_one_of_several: bool,
    this_year: i16,
}

impl ColumnArgs {
    /// Surveys the table, and runs `command` on it. Errors get the file's name.
    pub fn survey(
        &self,
        reporter: &mut Reporter,
        command: impl FnOnce(Session<'_, '_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Input { name, file } = self.input.open("a table, or one date a line", reporter)?;
        let progress = reporter.progress();
        let show = |done: u64, all: u64| {
            progress.show(|| format!("{}% of {}", done * 100 / all, size(all)))
        };
        let run = || {
            let store =
                file.map_or_else(|| Store::from_stream(std::io::stdin().lock()), Store::from_file)?;
            let mut table = Table::open(store, &self.overrides(), &show)?;
            let named = self
                .column
                .iter()
                .map(|wanted| table.layout.find(wanted))
                .collect::<Result<Vec<_>, _>>()?;
            let this_year = this_year();
            let survey = Survey::take(&mut table, &named, self.rules(), this_year)?;
            if survey.columns.is_empty() {
                return Err(survey.no_date_column(&table));
            }
            let is_one_of_several = survey.columns.len() > 1;
            let mut session = Session {
                table,
                survey: &survey,
                progress: &progress,
                reporter,
                name: &name,
                is_one_of_several,
                this_year,
            };
            for caution in cautions(&mut session.table, &survey, limits::ERRORS_SHOWN)? {
                session.report(caution);
            }
            command(session)
        };
        run().map_err(|error| error.in_file(&name))
    }

    fn overrides(&self) -> Overrides<'_> {
        let is_name = |wanted: &&str| wanted.parse::<usize>().is_err();
        Overrides {
            delimiter: self.delimiter,
            has_header: (self.header || self.no_header).then_some(self.header),
            skip: self.skip,
            names: self.column.iter().map(String::as_str).filter(is_name).collect(),
        }
    }

    fn rules(&self) -> Rules {
        let orders = if self.order.is_empty() {
            Orders::USUAL
        } else {
            self.order.iter().copied().collect()
        };
        let digits = if self.column.is_empty() { Digits::None } else { Digits::FiveApart };
        Rules { orders, years: self.years, serials: self.serials, digits }
    }
}

impl<'t> Session<'_, 't> {
    pub fn findings<'s>(&'s mut self, column: &'s Column) -> Findings<'s, 't> {
        Findings {
            table: &mut self.table,
            column,
            is_one_of_several: self.is_one_of_several,
            this_year: self.this_year,
        }
    }

    pub fn reporter(&mut self) -> &mut Reporter {
        self.reporter
    }

    pub fn in_file(&self, error: Error) -> Error {
        error.in_file(self.name)
    }

    pub fn report(&mut self, error: Error) {
        self.progress.suspend(|| self.reporter.report(&error.in_file(self.name)));
    }
}

/// `SOURCE_DATE_EPOCH` stands in for the clock, so that a guess can be reproduced.
fn this_year() -> i16 {
    let fixed = std::env::var("SOURCE_DATE_EPOCH")
        .ok()
        .and_then(|seconds| Timestamp::from_second(seconds.parse().ok()?).ok());
    Offset::UTC.to_datetime(fixed.unwrap_or_else(Timestamp::now)).year().clamp(1900, 2900)
}

fn delimiter(text: &str) -> Result<Delimiter, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Delimiter::new(b'\t'),
        b"none" => Some(Delimiter::NONE),
        &[byte] => Delimiter::new(byte),
        _ => None,
    }
    .ok_or("write one punctuation mark other than `\"`, a space, `tab` or `none`")
}
