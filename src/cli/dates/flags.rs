//! The flags that say how a table and its columns are to be read.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use encoding_rs::Encoding;

use crate::Error;
use crate::dates::infer::{Calendar, GivenFormat, Language, Serials, Years};
use crate::tables::commands::Command;
use crate::tables::csv::delimiter::Delimiter;
use crate::tables::driver::Job;
use crate::tables::layout::rule::OrderList;
use crate::tables::overrides::{FileSettings, Kind};
use crate::tables::settings::{Given, LineList, Scoped, Settings};

#[derive(Args)]
pub struct Files {
    /// The files or folders to read; without one, or with `-`, standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    files: Vec<PathBuf>,

    /// The files are parts of one export, so each is evidence for the others
    #[arg(long)]
    together: bool,
}

#[derive(Args)]
pub struct ReadingFlags {
    #[command(flatten)]
    columns: ColumnFlags,

    #[command(flatten)]
    file: FileFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Dates (inferred unless given)")]
struct ColumnFlags {
    /// A column to read, by name, number from 1 or JSON path; repeatable [default: all that are mostly dates]
    #[arg(long, value_name = "NAME|NUMBER", conflicts_with = "layout")]
    column: Vec<String>,

    /// The orders to consider: any of dmy, mdy, ymd, dym, myd and ydm [default: dmy,mdy,ymd]
    #[arg(long, value_name = "[COLUMN=]ORDERS")]
    order: Vec<Scoped<OrderList>>,

    /// The years that two-digit years lie in, both ends included
    #[arg(long, value_name = "[COLUMN=]A..B")]
    years: Vec<Scoped<Years>>,

    /// Accept a layout that hints clearly favour, though no row proves it
    #[arg(long)]
    guess: bool,

    /// Apply a layout that `dates infer --save-layout` wrote
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    layout: Option<PathBuf>,

    /// Swap day and month back where a spreadsheet in the wrong locale swapped them
    #[arg(long)]
    unswap: bool,

    /// From each of these lines on, day and month are the other way round, as where two files were joined
    #[arg(long, value_name = "[COLUMN=]LINES")]
    switch_at: Vec<Scoped<LineList>>,

    /// Read spreadsheet serial numbers, such as 44388
    #[arg(long, value_name = "HOW", value_parser = serials())]
    serials: Option<Serials>,

    /// How years are counted; a column in an `other` calendar is left as it is
    #[arg(long, value_name = "[COLUMN=]gregorian|buddhist|minguo|other")]
    calendar: Vec<Scoped<Calendar>>,

    /// The language of the months' names, such as hr, where languages differ
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,

    /// Read every cell with this strftime pattern, or as seconds or milliseconds since 1970
    #[arg(long, value_name = "[COLUMN=]PATTERN|unix|unix-ms", value_parser = Scoped::format)]
    from: Vec<Scoped<GivenFormat>>,
}

#[derive(Args)]
#[command(next_help_heading = "File (detected unless given)")]
struct FileFlags {
    /// The kind of file; a log, a chat export or an aligned table is text
    #[arg(long, value_name = "KIND", value_parser = kind())]
    input: Option<Kind>,

    /// The encoding, such as windows-1250 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,

    /// A sheet of a workbook, by name or by number from 1; repeatable [default: all]
    #[arg(long, value_name = "NAME|NUMBER")]
    sheet: Vec<String>,

    /// Read only this one of the tables that stand below each other, from 1
    #[arg(long, value_name = "NUMBER")]
    table: Option<NonZeroUsize>,

    /// The character between fields, `tab`, or `none` for one value a line
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<Delimiter>,

    /// The first row, after those that --skip skips, is the header
    #[arg(long, conflicts_with = "no_header")]
    header: bool,

    /// There is no header
    #[arg(long)]
    no_header: bool,

    /// The header's own cells are dates: read them as one more column
    #[arg(long, conflicts_with = "no_header")]
    header_dates: bool,

    /// How many title lines stand above the table
    #[arg(long, value_name = "LINES")]
    skip: Option<u64>,
}

impl ReadingFlags {
    pub fn into_job(self, command: Command, files: Files) -> Result<Job, Error> {
        let FileFlags {
            input,
            encoding,
            sheet,
            table,
            delimiter,
            header,
            no_header,
            header_dates,
            skip,
        } = self.file;
        let file = FileSettings {
            input,
            encoding,
            sheet,
            table,
            delimiter,
            header,
            no_header,
            header_dates,
            skip,
        };
        let ColumnFlags {
            column,
            order,
            years,
            guess,
            layout,
            unswap,
            switch_at,
            serials,
            calendar,
            language,
            from,
        } = self.columns;
        let given = Given {
            column,
            order,
            years,
            guess,
            layout,
            unswap,
            switch_at,
            serials,
            calendar,
            language,
            from,
            rules: Vec::new(),
        };
        Job::new(command, &files.files, files.together, Settings::of_each_layout(&given, &file)?)
    }
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(["csv", "json", "text", "workbook"]).map(|name| match &*name {
        "json" => Kind::Json,
        "text" => Kind::Text,
        "workbook" => Kind::Workbook,
        _ => Kind::Csv,
    })
}

fn serials() -> impl TypedValueParser<Value = Serials> {
    let values = [
        PossibleValue::new("plain").help("As the spreadsheet shows them"),
        PossibleValue::new("swapped").help(
            "With day and month swapped back, where a spreadsheet in the wrong locale made them",
        ),
    ];
    PossibleValuesParser::new(values)
        .map(|name| if name == "plain" { Serials::Plain } else { Serials::Swapped })
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    match Encoding::for_label_no_replacement(label.as_bytes()) {
        Some(encoding) if encoding == encoding_rs::ISO_2022_JP => {
            Err("its letters are made of bytes such as `,` and `\"`; save the file as UTF-8")
        }
        Some(encoding) => Ok(encoding),
        None => {
            Err("write a name that browsers know, such as utf-8, windows-1250, shift_jis or gbk")
        }
    }
}
