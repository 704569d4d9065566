//! From the AST of a cell to the ways of reading every cell of its shape.

use super::clock::ClockFields;
use super::field::Field;
use super::fit::MINGUO_LAG;
use super::format::{CellFormat, Spelling};
use super::quick::Quick;
use super::rules::Rules;
use super::shapes::SHORTEST;
use super::variant::{Numbers, Parts, Variant};
use crate::dates::cell::ast::{Cell, Form, Part, Pieces};
use crate::dates::cell::fault::{Fault, FaultKind};
use crate::dates::cell::{self, names::Word};
use crate::dates::infer::{Calendar, Options, Years};
use crate::dates::order::{Order, Orders};
use crate::source::Span;
use crate::source::parse::Number;

/// The ways of reading the cells of one shape.
#[derive(Clone, Debug)]
pub struct Template {
    /// Of those without a meaning, the first that fits a cell reads it. Each with a meaning is
    /// weighed, as the language is not yet known.
    pub variants: Vec<Variant>,
    /// What is wrong with every cell of this shape, if there is no variant.
    pub fault: FaultKind,
    /// What is wrong with every cell of this shape, if its widths fit no order.
    pub(super) width_fault: Option<Fault>,
    /// How many bytes stand before the date and after it, such as `="` and `"`.
    pub margins: [u8; 2],
    /// The name of a zone, which stays after the converted date. It may be empty.
    pub zone_name: Box<[u8]>,
    /// The dates within a cell that is not one date. It then has no variant.
    pub pieces: Option<Pieces>,
    /// The short way to read the first variant. Whoever holds the reader sets it.
    pub quick: Option<Quick>,
    /// The variants under the usual orders, if the options leave some of those out.
    pub(super) usual: Vec<Variant>,
}

impl Template {
    /// Whether its date is all of a cell, with no marks around it and no zone's name.
    pub fn is_whole(&self) -> bool {
        self.margins == [0, 0] && self.zone_name.is_empty()
    }

    pub fn new(text: &[u8], rules: &Rules) -> Self {
        let options = &rules.options;
        let unread = |fault| Self {
            variants: Vec::new(),
            fault,
            width_fault: None,
            margins: [0; 2],
            zone_name: Box::default(),
            pieces: None,
            quick: None,
            usual: Vec::new(),
        };
        if let Some(given) = &options.format {
            let variant = variant(CellFormat::fixed(given.spelling()), Numbers::Given);
            return Self { variants: vec![variant], ..unread(FaultKind::NotInFormat) };
        }
        let parsed = cell::parse(text);
        let pieces = cell::pieces(text, parsed.as_ref().ok());
        let cell = match parsed {
            _ if pieces.is_some() => return Self { pieces, ..unread(FaultKind::TrailingText) },
            Ok(cell) if text.len() >= SHORTEST => cell,
            Ok(_) => return unread(FaultKind::Number),
            Err(fault) => return unread(fault.kind),
        };
        let is_narrowed = !Orders::USUAL.without(options.order_set()).is_empty();
        let variants = |options: &Options| {
            let mut all = variants(&cell, text, options);
            all.iter_mut().filter(|_| rules.is_switched).for_each(Variant::switch);
            all
        };
        let usual = || variants(&Options { orders: Vec::new(), ..options.clone() });
        Self {
            variants: variants(options),
            fault: number_fault(&cell),
            width_fault: Some(width_fault(&cell)),
            margins: margins(&cell, text),
            zone_name: cell.zone_name.map(|name| text[name.range()].into()).unwrap_or_default(),
            pieces,
            quick: None,
            usual: if is_narrowed { usual() } else { Vec::new() },
        }
    }
}

/// A spreadsheet's marks stay around a converted date. Invisible padding does not.
fn margins(cell: &Cell, text: &[u8]) -> [u8; 2] {
    let margins = [&text[..cell.span.start()], &text[cell.span.end()..]];
    let is_marked =
        !margins[0].trim_ascii().is_empty() && margins.iter().all(|margin| margin.is_ascii());
    margins.map(|margin| if is_marked { margin.len() as u8 } else { 0 })
}

fn variant(format: CellFormat, numbers: Numbers) -> Variant {
    Variant { format, meaning: None, group: None, numbers, clock: None, weekdays: 0 }
}

/// The fault of a number that is not read.
pub(super) fn number_fault(cell: &Cell) -> FaultKind {
    match cell.form {
        Form::Digits { digits, .. } if digits.span.len() == 5 && cell.clock.is_none() => {
            FaultKind::SerialNumber
        }
        _ => FaultKind::Number,
    }
}

fn width_fault(cell: &Cell) -> Fault {
    let Form::Parts { parts, .. } = cell.form else {
        return Fault::new(FaultKind::Number, cell.span.range());
    };
    let mut numbers =
        parts.into_iter().filter(|part| !matches!(part, Part::Month(_))).map(Part::span);
    match numbers.clone().find(|span| !matches!(span.len(), 1 | 2 | 4)) {
        Some(span) => Fault::new(FaultKind::PartWidth, span.range()),
        None => {
            let lone_digit = numbers.next_back().filter(|span| span.len() == 1);
            Fault::new(FaultKind::YearWidth, lone_digit.unwrap_or(cell.span).range())
        }
    }
}

fn variants(cell: &Cell, text: &[u8], options: &Options) -> Vec<Variant> {
    let ambiguous =
        cell.month_name().map(|name| name.word).filter(|word| months(word, options).len() > 1);
    let mut variants = Vec::new();
    for month in cell.month_name().map_or(vec![0], |name| months(name.word, options)) {
        for format in formats(cell, options) {
            let numbers = match cell.form {
                Form::Digits { digits, fraction } if format.spelling == Spelling::Serial => {
                    let fraction = fraction.map_or(Span::default(), |fraction| fraction.span);
                    Numbers::Serial { digits: digits.span, fraction }
                }
                Form::DotNet { milliseconds, offset } => Numbers::DotNet { milliseconds, offset },
                _ => {
                    let orders = format.candidates(options.order_set()).iter();
                    Numbers::Parts(
                        orders.filter_map(|order| parts(cell, order, month, options)).collect(),
                    )
                }
            };
            variants.push(Variant {
                meaning: ambiguous.map(|word| (word.text.clone(), month)),
                clock: cell.clock.map(|clock| ClockFields::new(&clock, text)),
                weekdays: cell.weekday.map_or(0, |name| name.word.weekday_bits()),
                ..variant(format, numbers)
            });
        }
    }
    variants.shrink_to_fit();
    variants
}

/// The months that `word` may name.
fn months(word: &Word, options: &Options) -> Vec<i8> {
    let given = options.language.map_or(0, |language| language.bit());
    match word.months.iter().find(|(_, languages)| languages & given != 0) {
        Some(&(month, _)) => vec![month],
        None => word.months.iter().map(|&(month, _)| month).collect(),
    }
}

fn formats(cell: &Cell, options: &Options) -> Vec<CellFormat> {
    let allowed = options.order_set();
    let open = |spelling| CellFormat { spelling, evident_order: None };
    match cell.form {
        Form::Parts { parts, separator } => {
            let spelling = match parts.iter().position(|part| matches!(part, Part::Month(_))) {
                Some(at) => Spelling::Named { at: at as u8, separator },
                None => Spelling::Separated(separator.unwrap_or(' ')),
            };
            vec![CellFormat {
                spelling,
                evident_order: evident_order(cell, parts, open(spelling), options),
            }]
        }
        Form::Month { .. } => vec![CellFormat::fixed(Spelling::Month)],
        Form::DotNet { .. } => vec![CellFormat::fixed(Spelling::DotNet)],
        Form::Digits { digits, fraction } => match (digits.span.len(), fraction) {
            (4 | 5, _) if options.serials.is_some() && cell.clock.is_none() => {
                vec![CellFormat::fixed(Spelling::Serial)]
            }
            (6 | 7, None) if is_minguo(options) => vec![CellFormat::fixed(Spelling::Bare)],
            (5, None) => vec![open(Spelling::FiveDigits)],
            // `20210325` and `25032021` cannot be confused: no year starts with a month's number.
            (8, None) if !allowed.contains(Order::Ydm) => {
                vec![CellFormat::fixed(Spelling::Bare), open(Spelling::Bare)]
            }
            (6..=8, None) => vec![open(Spelling::Bare)],
            _ => Vec::new(),
        },
    }
}

/// The order that a cell shows by itself, where other rows or the options must not override it.
fn evident_order(
    cell: &Cell,
    parts: [Part; 3],
    format: CellFormat,
    options: &Options,
) -> Option<Order> {
    let allowed = options.order_set();
    let is_long = |part: &Part| matches!(part, Part::Number(year) if year.span.len() == 4);
    if format.is_named() {
        let is_plain = parts
            .iter()
            .any(|part| is_long(part) || matches!(part, Part::Ordinal(_) | Part::Year(_)));
        let fits = |order: &Order| is_plain && self::parts(cell, *order, 1, options).is_some();
        let order = Order::ALL.into_iter().find(fits)?;
        return (is_long(&parts[0]) || !format.candidates(allowed).contains(order))
            .then_some(order);
    }
    match (parts[0], allowed.contains(Order::Ydm)) {
        (Part::Year(_) | Part::Era(..), _) => Some(Order::Ymd),
        (Part::Ordinal(_), _) => Some(Order::Dmy),
        (first, _) if is_minguo_year(first.span().len(), options) && !is_long(&parts[2]) => {
            Some(Order::Ymd)
        }
        _ if !is_long(&parts[0]) => None,
        (_, true) => (!allowed.contains(Order::Ymd)).then_some(Order::Ydm),
        (_, false) => Some(Order::Ymd),
    }
}

fn is_minguo(options: &Options) -> bool {
    options.calendar == Some(Calendar::Minguo)
}

/// Whether a first part of this `width` is a Minguo year. Without a calendar, that raises a doubt.
fn is_minguo_year(width: usize, options: &Options) -> bool {
    match width {
        2 => is_minguo(options) && options.order_set().contains(Order::Ymd),
        3 => is_minguo(options) || options.calendar.is_none(),
        _ => false,
    }
}

/// The year that is so many `written` after the year `before`.
fn counted_from(before: i16, [hundreds, ending]: [Field; 2]) -> [Field; 2] {
    [hundreds.plus((before / 100) as u8), ending.plus((before % 100) as u8)]
}

/// Where `order` has the day, the month and the year, if each has a width that it can have.
fn parts(cell: &Cell, order: Order, named_month: i8, options: &Options) -> Option<Parts> {
    let short = |number: Number| (number.span.len() <= 2).then(|| Field::new(number.span.range()));
    let (day, month, year) = match cell.form {
        Form::Parts { parts, .. } => match order.day_month_year(parts) {
            [Part::Number(day), Part::Number(month), Part::Era(before, year, _)] => {
                let first = [Field::default(), Field::constant(1)];
                let written = year.map_or(first, |year| Field::year(year.span.range()));
                let (year, years) = (counted_from(before, written), Some(Years::PUZZLE));
                return Some(Parts { order, day: short(day)?, month: short(month)?, year, years });
            }
            [
                Part::Number(day) | Part::Ordinal(day),
                month,
                Part::Number(year) | Part::Year(year),
            ] => (short(day)?, month, year),
            _ => return None,
        },
        Form::Month { month, year } => (Field::constant(1), month, year),
        Form::Digits { digits, .. } if digits.span.len() == 7 && is_minguo(options) => {
            let parts = cut(digits.span, order);
            return Some(Parts { year: counted_from(MINGUO_LAG, parts.year), ..parts });
        }
        Form::Digits { digits, .. } => return Some(cut(digits.span, order)),
        Form::DotNet { .. } => return None,
    };
    let (month, allowed) = match (month, cell.form) {
        // `12.5000` is a price.
        (Part::Number(month), Form::Month { .. }) => (short(month)?, Years::PUZZLE),
        (Part::Number(month), _) => (short(month)?, Years::FOUR_DIGIT),
        (Part::Month(_), _) => (Field::constant(named_month as u8), Years::FOUR_DIGIT),
        _ => return None,
    };
    let written = Field::year(year.span.range());
    let (year, years) = match year.span.len() {
        2 => (written, None),
        3 if order == Order::Ymd && is_minguo_year(3, options) => {
            // Unless the calendar is given, only today's years are likelier than a typo.
            let first = MINGUO_LAG + if is_minguo(options) { 1 } else { 100 };
            (counted_from(MINGUO_LAG, written), Some(Years { first, last: MINGUO_LAG + 150 }))
        }
        4 => (written, Some(allowed)),
        _ => return None,
    };
    Some(Parts { order, day, month, year, years })
}

/// Cuts bare digits from the right, so that a dropped leading zero changes nothing.
fn cut(digits: Span, order: Order) -> Parts {
    let has_long_year = digits.len() > 6;
    let year_at = order.day_month_year([0, 1, 2])[2];
    let (mut end, mut spans) = (digits.end(), [(0, 0); 3]);
    for at in (0..3).rev() {
        let width = if has_long_year && at == year_at { 4 } else { 2 };
        let start = end.saturating_sub(width).max(digits.start());
        (spans[at], end) = ((start, end), start);
    }
    let [day, month, year] = order.day_month_year(spans).map(|(start, end)| start..end);
    Parts {
        order,
        day: Field::new(day),
        month: Field::new(month),
        year: Field::year(year),
        years: has_long_year.then_some(Years::PUZZLE),
    }
}
