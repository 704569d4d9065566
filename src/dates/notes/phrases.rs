//! Short phrases for formats, dates and spans.

use jiff::civil::Date;

use crate::dates::infer::{CellFormat, DateField, Order, PatternLimit, Shape, Spelling, Years};
use crate::report::counted;

/// How cells are written, to follow "rows".
pub fn format(format: CellFormat) -> String {
    let kind = match format.spelling {
        Spelling::Serial => return "with serial numbers".to_owned(),
        Spelling::DotNet => return "with /Date(…)/".to_owned(),
        Spelling::Month => return "with a month and a year".to_owned(),
        Spelling::Pattern | Spelling::Timestamp => return "in the given format".to_owned(),
        Spelling::Separated(' ') => "spaces".to_owned(),
        Spelling::Separated(separator) => format!("`{separator}`"),
        Spelling::Named { at, separator } => {
            let place = ["first", "second", "last"][usize::from(at)];
            let mark = separator.filter(char::is_ascii_punctuation);
            let mark = mark.map(|mark| format!(" and `{mark}`")).unwrap_or_default();
            format!("the month's name {place}{mark}")
        }
        Spelling::Bare | Spelling::FiveDigits => "bare digits".to_owned(),
    };
    let is_year_first = matches!(format.evident_order, Some(Order::Ymd | Order::Ydm));
    format!("with {kind}{}", if is_year_first { " and the year first" } else { "" })
}

/// A cell's date under one reading, then the column's dates by row, and their range.
pub fn reading(example: Option<Date>, shape: Option<Shape>) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let day = example.map_or("no date".to_owned(), |day| day.strftime("%e %b %Y").to_string());
    let Some(Shape { range: (first, last), levels }) = shape.filter(|all| all.days() > 1) else {
        return day;
    };
    let bars: String = levels.iter().flatten().map(|&level| BARS[usize::from(level)]).collect();
    format!("{day}  {first}..{last}  {bars}").trim_end().to_owned()
}

/// "1952..1964", or "2014".
pub fn years(years: Years) -> String {
    if years.first() == years.last() { years.first().to_string() } else { years.to_string() }
}

pub fn field(field: DateField) -> &'static str {
    match field {
        DateField::Year => "year",
        DateField::Month => "month",
        DateField::Weekday => "weekday",
    }
}

pub fn duration(days: u32) -> String {
    match days {
        ..=730 => counted(days.into(), "day"),
        _ => counted(u64::from(days) / 365, "year"),
    }
}

/// Why another tool may not read the column with the pattern.
pub fn pattern_limit(limit: PatternLimit) -> &'static str {
    match limit {
        PatternLimit::NoDirective => "strftime has no directive for some of these cells",
        PatternLimit::SeveralPatterns => "no one pattern reads every cell",
        PatternLimit::TwoDigitYears => "other tools may give %y another century",
        PatternLimit::DroppedZero => {
            "some cells lost a leading zero, and other tools would read another date"
        }
        PatternLimit::Locale => "other tools read only English names and ASCII digits",
        PatternLimit::Fraction => "tools differ in the directive for a fraction of a second",
        PatternLimit::Offset => "tools differ in which offsets they read, and some convert to UTC",
        PatternLimit::UnusualTime => "other tools refuse some of these times",
        PatternLimit::Corrected => "the dates were corrected, which no pattern does",
    }
}
