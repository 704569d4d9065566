//! `unriddle dates explain`

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Args;
use serde::Serialize;

use super::queries::{Queries, Query, Subject};
use crate::cli::json;
use crate::cli::render::Format;
use crate::cli::reporter::Reporter;
use crate::cli::table;
use crate::dates::ast::Split;
use crate::dates::explain::Explanation;
use crate::dates::order::Order;
use crate::dates::years::Years;
use crate::output::Output;
use crate::report::{Code, counted};
use crate::{Error, dates};

/// Show every reading of a date, with the split and order that give it
///
/// A day number, as `dates decode` prints it, is turned back into its date. Write it with its sign,
/// or give --days. Standard input has one date a line, with or without a count above them.
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle dates explain 01-02-03
  unriddle dates explain 010203 --order dmy,mdy --years 1950..2049
  unriddle dates explain -238 +7081
  printf '1\\n01-02-03\\n' | unriddle dates decode | unriddle dates explain --days")]
pub struct Explain {
    /// 3 to 8 digits, with one of - / \ . , twice or with no separator; without any, standard input
    #[arg(value_name = "DATE", allow_negative_numbers = true)]
    dates: Vec<OsString>,

    /// Read day numbers, which count from 2001-11-04, and not dates
    #[arg(long, conflicts_with_all = ["order", "years"])]
    days: bool,

    /// Only these orders: any of dmy, mdy, ymd, dym, myd and ydm [default: all]
    #[arg(long, value_name = "ORDERS", value_delimiter = ',')]
    order: Vec<Order>,

    /// Only these years, both ends included
    #[arg(long, value_name = "A..B", default_value_t = Years::PUZZLE)]
    years: Years,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,
}

#[derive(Serialize)]
struct Explained {
    input: String,
    readings: Vec<ShownReading>,
    rejected: Vec<Rejected>,
    #[serde(skip)]
    is_day_number: bool,
}

#[derive(Serialize)]
struct ShownReading {
    date: String,
    weekday: String,
    days: i32,
    sources: Vec<Source>,
}

#[derive(Serialize)]
struct Source {
    split: [String; 3],
    order: &'static str,
}

#[derive(Serialize)]
struct Rejected {
    split: [String; 3],
    orders: Vec<&'static str>,
    reason: String,
}

impl Explain {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let years = self.years.intersect(Years::PUZZLE);
        if years.first > years.last {
            let message = format!("--years {} leaves no year to read a date in", self.years);
            return Err(Error::new(Code::UsageYears, message)
                .with_help(format!("choose years within {}", Years::PUZZLE)));
        }
        let orders = if self.order.is_empty() { &Order::ALL[..] } else { &self.order };
        let Queries { accepted, errors } = Queries::read(&self.dates, self.days, reporter)?;
        let dates = accepted.into_iter().map(|query| Explained::new(query, orders, years));
        match self.format {
            Format::Json if dates.len() == 0 && !errors.is_empty() => {}
            Format::Json => Output::standard().write_with(|out| write_json(out, dates))?,
            Format::Text => Output::standard().write_with(|out| write_text(out, dates))?,
        }
        errors.iter().for_each(|error| reporter.report(error));
        Ok(())
    }
}

impl Explained {
    fn new(Query { text: input, subject }: Query, orders: &[Order], years: Years) -> Self {
        let explanation = match subject {
            Subject::Date(splits) => Explanation::new(&splits, orders, years),
            Subject::Day(day) => {
                let readings = vec![ShownReading::new(day, Vec::new())];
                return Self { input, readings, rejected: Vec::new(), is_day_number: true };
            }
        };
        let parts = |split: Split| split.parts.map(|part| part.to_string());
        let source =
            |(split, order): (Split, Order)| Source { split: parts(split), order: order.name() };
        let readings = explanation.readings.into_iter().map(|(reading, sources)| {
            ShownReading::new(reading, sources.into_iter().map(source).collect())
        });
        let rejected = explanation.rejections.into_iter().map(|rejection| Rejected {
            split: parts(rejection.split),
            orders: rejection.orders.into_iter().map(Order::name).collect(),
            reason: rejection.reason,
        });
        Self {
            input,
            readings: readings.collect(),
            rejected: rejected.collect(),
            is_day_number: false,
        }
    }
}

impl ShownReading {
    fn new(reading: dates::Reading, sources: Vec<Source>) -> Self {
        let (date, days) = (reading.date(), reading.days());
        Self { date: date.to_string(), weekday: date.strftime("%A").to_string(), days, sources }
    }
}

/// One date at a time, as the explanations of a long input would not all fit in memory.
fn write_json(out: &mut impl Write, dates: impl Iterator<Item = Explained>) -> io::Result<()> {
    out.write_all(br#"{"dates":["#)?;
    for (index, date) in dates.enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        json::write(&mut *out, &date)?;
    }
    out.write_all(b"]}\n")
}

fn write_text(out: &mut impl Write, dates: impl Iterator<Item = Explained>) -> io::Result<()> {
    let mut follows_day_number = false;
    for (index, date) in dates.enumerate() {
        if index > 0 && !(follows_day_number && date.is_day_number) {
            writeln!(out)?;
        }
        follows_day_number = date.is_day_number;
        if date.is_day_number {
            let ShownReading { date, weekday, days, .. } = &date.readings[0];
            writeln!(out, "day {days} is {date}, a {weekday}")?;
        } else if date.readings.is_empty() {
            writeln!(out, "{} has no reading\n", date.input)?;
            write_rejected(out, &date.rejected)?;
        } else {
            writeln!(
                out,
                "{} has {}\n",
                date.input,
                counted(date.readings.len() as u64, "reading")
            )?;
            write_readings(out, &date.readings)?;
        }
    }
    Ok(())
}

fn write_readings(out: &mut impl Write, readings: &[ShownReading]) -> io::Result<()> {
    let mut rows = vec![["date", "weekday", "day", "split and order"].map(String::from)];
    rows.extend(readings.iter().map(|reading| {
        let by_split = reading.sources.chunk_by(|a, b| a.split == b.split).map(|sources| {
            let orders: Vec<_> = sources.iter().map(|source| source.order).collect();
            format!("{} {}", sources[0].split.join("|"), orders.join(","))
        });
        let sources = by_split.collect::<Vec<_>>().join("; ");
        [reading.date.clone(), reading.weekday.clone(), reading.days.to_string(), sources]
    }));
    table::write(out, &rows, &[2])
}

fn write_rejected(out: &mut impl Write, rejected: &[Rejected]) -> io::Result<()> {
    let mut rows = vec![["split", "order", "why it fails"].map(String::from)];
    rows.extend(rejected.iter().map(|Rejected { split, orders, reason }| {
        let orders =
            if orders.len() == Order::ALL.len() { "any".to_owned() } else { orders.join(",") };
        [split.join("|"), orders, reason.clone()]
    }));
    table::write(out, &rows, &[])
}
