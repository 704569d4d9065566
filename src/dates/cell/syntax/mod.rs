//! The grammar of `grammar/cell.abnf`: the date. [`time`] has the time of day.

mod near_miss;
mod tail;
mod time;
mod tokens;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_while_m_n};
use nom::character::complete::{char, one_of};
use nom::combinator::{consumed, eof, not, opt, recognize, success, verify};
use nom::sequence::{delimited, preceded, terminated};

pub use self::near_miss::near_miss;
pub use self::tail::{pieces, unread_clock};
use self::time::{
    after_t, basic_time, joined_time, spaced_time, time, zone, zone_abbreviation, zone_tail,
};
pub use self::tokens::{Expected, Stop, is_letter};
use self::tokens::{Parsed, digits, expecting, filler, keyword, name, number, spaces, spaces1};
use super::ast::{Cell, Clock, Form, Name, Part};
use crate::dates::syntax::SEPARATORS;
use crate::source::Span;
use crate::source::parse::{Located, Number, Text, span_of};

/// A [`Cell`] without its span.
type Stamp = (Option<Name>, Form, Option<Clock>);

/// The forms of three parts. Only these are looked for in running text.
const DATES: [fn(Text<'_>) -> Parsed<'_, Stamp>; 4] = [dated, after_weekday, time_first, ctime];

/// `cell = *SP (stamp / "=" quotes stamp quotes / "'" stamp ["'"]) *SP`
pub fn parse(text: &[u8]) -> Result<Cell, Stop> {
    let quotes = || take_while_m_n(1, 2, |byte| byte == b'"');
    let opening = preceded(spaces, opt(alt((terminated(char('='), quotes()), char('\'')))));
    let cell = opening.flat_map(|opening| {
        let closing = move |input| match opening {
            Some('=') => quotes().map(drop).parse(input),
            Some(_) => opt(char('\'')).map(drop).parse(input),
            None => Ok((input, ())),
        };
        let whole = move |form, at_end| {
            terminated(
                located(form).flat_map(with_zone_tail),
                expecting((closing, spaces, eof), at_end),
            )
        };
        // What follows a mere number is not "text after the date".
        let others =
            [month_year, serial, bare, dot_net].map(|form| whole(form as _, Expected::Part));
        alt((alt(DATES.map(|form| whole(form, Expected::End))), alt(others)))
    });
    nom::Finish::finish({ cell }.parse(Text::new(text))).map(|(_, cell)| cell)
}

/// The longest date at the start of `text` that does not end within a word or a number.
pub fn parse_prefix(text: &[u8]) -> Option<Cell> {
    let goes_on = |byte: u8| byte.is_ascii_alphanumeric();
    let cells = DATES.into_iter().filter_map(|form| {
        let mut whole_word = terminated(located(form), not(take_while_m_n(1, 1, goes_on)));
        whole_word.parse(Text::new(text)).ok().map(|(_, cell)| cell)
    });
    cells.max_by_key(|cell| cell.span.end())
}

fn located<'a>(
    form: fn(Text<'_>) -> Parsed<'_, Stamp>,
) -> impl Parser<Text<'a>, Output = Cell, Error = Stop> {
    consumed(form).map(|(text, (weekday, form, clock))| Cell {
        span: span_of(text),
        weekday,
        form,
        clock,
        zone_name: clock.and_then(|clock| clock.zone_name),
    })
}

/// `cell` with the name of a zone that follows it, if it has a time and no name yet.
fn with_zone_tail<'a>(cell: Cell) -> impl Parser<Text<'a>, Output = Cell, Error = Stop> {
    let clock = cell.clock.filter(|_| cell.zone_name.is_none());
    let tail = consumed(zone_tail(clock.is_some_and(|clock| clock.zone.is_some())));
    opt(verify(tail, move |_| clock.is_some())).map(move |tail| match tail {
        Some((text, zone_name)) => {
            Cell { span: Span::new(cell.span.start(), span_of(text).end()), zone_name, ..cell }
        }
        None => cell,
    })
}

/// `dated = date [*SP "(" weekday ")"] [joined-time] / to-digit "T" time / marked …`
fn dated(input: Text<'_>) -> Parsed<'_, Stamp> {
    let in_brackets = || preceded(spaces, delimited(char('('), weekday, char(')')));
    let (input, (parts, separator)) = three_parts(input)?;
    let form = Form::Parts { parts, separator };
    let ends_in_digit = matches!(parts[2], Part::Number(_) | Part::Year(_));
    let (input, (weekday, clock)) = if separator == Some('年') {
        let weekday = alt((in_brackets(), preceded(spaces, weekday)));
        (opt(weekday), opt(preceded(spaces, time))).parse(input)?
    } else {
        let iso = verify(after_t(time), |_| ends_in_digit).map(|clock| (None, Some(clock)));
        alt((iso, preceded(suffix, (opt(in_brackets()), opt(joined_time))))).parse(input)?
    };
    Ok((input, (weekday, form, clock)))
}

/// `after-weekday = leading-weekday dated`
fn after_weekday(input: Text<'_>) -> Parsed<'_, Stamp> {
    let both = (leading_weekday, verify(dated, |stamp| stamp.0.is_none()));
    both.map(|(weekday, (_, form, clock))| (Some(weekday), form, clock)).parse(input)
}

/// `time-first = time [","] 1*SP date`, where the time has a colon.
fn time_first(input: Text<'_>) -> Parsed<'_, Stamp> {
    let has_colon = |clock: &Clock| input.get(clock.hour.span.end() - input.at()) == Some(&b':');
    let time = terminated(verify(time, has_colon), (opt(char(',')), spaces1));
    let both = (time, terminated(three_parts, suffix));
    both.map(|(clock, (parts, separator))| (None, Form::Parts { parts, separator }, Some(clock)))
        .parse(input)
}

/// `ctime = [leading-weekday] month 1*SP number 1*SP time [zone-abbreviation] 1*SP 4DIGIT [zone]`
fn ctime(input: Text<'_>) -> Parsed<'_, Stamp> {
    let rest = || {
        let (day, year) = (preceded(spaces1, number), preceded(spaces1, digits(4, 4)));
        let all = (month, day, preceded(spaces1, time), opt(zone_abbreviation), year).flat_map(
            |(month, day, clock, zone_name, year)| {
                let parts = [month, Part::Number(day), Part::Number(year)];
                let zone = opt(verify(zone, move |_| clock.zone.is_none()));
                zone.map(move |zone| {
                    (parts, Clock { zone: clock.zone.or(zone), zone_name, ..clock })
                })
            },
        );
        all.map(|(parts, clock)| (Form::Parts { parts, separator: Some(' ') }, Some(clock)))
    };
    let all = alt(((leading_weekday.map(Some), rest()), (success(None), rest())));
    all.map(|(weekday, (form, clock))| (weekday, form, clock)).parse(input)
}

/// `month-year`, in the four ways that the ABNF lists.
fn month_year(input: Text<'_>) -> Parsed<'_, Stamp> {
    let (short, long) = (|| digits(1, 2).map(Part::Number), || digits(4, 4));
    let named = (month, alt((preceded(opt(gap), marked_year), preceded(opt(gap), long()))));
    let year_first = alt((
        (long(), preceded(one_of("-/"), digits(2, 2).map(Part::Number))),
        (long(), preceded(opt(gap), month)),
        (terminated(long(), mark(YEAR)), delimited(spaces, short(), mark(MONTH))),
    ));
    let all = alt((
        terminated(named, suffix),
        (terminated(short(), one_of("-/.")), long()),
        year_first.map(|(year, month)| (month, year)),
    ));
    all.map(|(month, year)| (None, Form::Month { month, year }, None)).parse(input)
}

/// `serial = number ("." / ",") fraction`
fn serial(input: Text<'_>) -> Parsed<'_, Stamp> {
    let both = (number, time::fraction.map(Some));
    both.map(|(digits, fraction)| (None, Form::Digits { digits, fraction }, None)).parse(input)
}

/// `bare = 8DIGIT [" " / "_" / "-"] basic-time / number [spaced-time / "T" (time / basic-time)]`
fn bare(input: Text<'_>) -> Parsed<'_, Stamp> {
    let clock = delimited(opt(one_of(" _-")), basic_time, not(digits(1, 1)));
    let compact = (digits(8, 8), clock.map(Some));
    let both = alt((compact, (number, opt(alt((spaced_time, after_t(alt((time, basic_time)))))))));
    both.map(|(digits, clock)| (None, Form::Digits { digits, fraction: None }, clock)).parse(input)
}

/// `dot-net = ["\"] "/Date(" ["-"] number [("+" / "-") 4DIGIT] ")" ["\"] "/"`
fn dot_net(input: Text<'_>) -> Parsed<'_, Stamp> {
    let slash = || (opt(char('\\')), char('/'));
    let milliseconds = recognize((opt(char('-')), digits(1, 18))).map(span_of);
    let offset = opt(recognize((one_of("+-"), digits(4, 4))).map(span_of));
    delimited((slash(), tag_no_case("Date(")), (milliseconds, offset), (char(')'), slash()))
        .map(|(milliseconds, offset)| (None, Form::DotNet { milliseconds, offset }, None))
        .parse(input)
}

/// The parts, and the separator after the first.
type Parts = ([Part; 3], Option<char>);

fn three_parts(input: Text<'_>) -> Parsed<'_, Parts> {
    alt((numeric, named, marked, vietnamese, camera)).parse(input)
}

/// `numeric = number SEP number (SEP number / [SEP] *SP marked-year)`
fn numeric(input: Text<'_>) -> Parsed<'_, Parts> {
    let separator = || alt((delimited(spaces, one_of(SEPARATORS), spaces), spaces1.map(|_| ' ')));
    let (input, (first, used, second)) = (number, separator(), number).parse(input)?;
    let again = || verify(separator(), move |&again| again == used);
    let (input, third) = alt((
        preceded(expecting(again(), Expected::SameSeparator), number.map(Part::Number)),
        preceded((opt(again()), spaces), marked_year.map(Part::Year)),
    ))
    .parse(input)?;
    Ok((input, ([Part::Number(first), Part::Number(second), third], Some(used))))
}

/// Three parts of which one is a month's name. Digits and letters need no gap between them.
fn named(input: Text<'_>) -> Parsed<'_, Parts> {
    let year = || preceded(opt(gap), marked_year.map(Part::Year));
    let first = (month, opt(gap), day, alt((year(), preceded(gap, day))));
    let second = (day, opt(gap), month, alt((year(), preceded(opt(gap), day))));
    let third = (day, gap.map(Some), day, preceded(opt(gap), month));
    alt((first, second, third)).map(|(a, separator, b, c)| ([a, b, c], separator)).parse(input)
}

const ERAS: [(&str, i16); 7] = [
    ("令和", 2018),
    ("平成", 1988),
    ("昭和", 1925),
    ("大正", 1911),
    ("中華民國", 1911),
    ("民國", 1911),
    ("民国", 1911),
];
const YEAR: [&str; 2] = ["年", "년"];
const MONTH: [&str; 2] = ["月", "월"];
const DAY: [&str; 2] = ["日", "일"];

/// `marked = (number / era-year) *SP "年" *SP number *SP "月" *SP number *SP "日"`, or the same in Korean.
fn marked(input: Text<'_>) -> Parsed<'_, Parts> {
    let part = |marks| delimited(spaces, number, mark(marks));
    let era = alt(ERAS.map(|(name, before)| tag(name).map(move |_| before)));
    let of_era = consumed((era, spaces, alt((digits(1, 3).map(Some), tag("元").map(|_| None)))));
    let of_era = of_era.map(|(text, (before, _, year))| Part::Era(before, year, span_of(text)));
    let all =
        (terminated(alt((number.map(Part::Year), of_era)), mark(YEAR)), part(MONTH), part(DAY));
    all.map(|(y, m, d)| ([y, Part::Number(m), Part::Number(d)], Some('年'))).parse(input)
}

fn mark<'a>(marks: [&'static str; 2]) -> impl Parser<Text<'a>, Output = Text<'a>, Error = Stop> {
    preceded(spaces, alt(marks.map(tag)))
}

/// `vietnamese = ["ngày" 1*SP] number 1*SP ("tháng" / "thg") 1*SP number [","] 1*SP ["năm" 1*SP] number`
fn vietnamese(input: Text<'_>) -> Parsed<'_, Parts> {
    let word = |word| (tag_no_case(word), spaces1);
    let year = preceded((opt(char(',')), spaces1, opt(word("năm"))), number);
    let all = (
        preceded(opt(word("ngày")), number),
        preceded((spaces1, alt((word("tháng"), word("thg")))), number),
        year,
    );
    all.map(|(d, m, y)| ([Part::Ordinal(d), Part::Number(m), Part::Year(y)], Some(' ')))
        .parse(input)
}

/// `camera = 4DIGIT ":" 2DIGIT ":" 2DIGIT`
fn camera(input: Text<'_>) -> Parsed<'_, Parts> {
    let two = || preceded(char(':'), digits(2, 2));
    let all = (digits(4, 4), two(), two());
    all.map(|(y, m, d)| ([y, m, d].map(Part::Number), Some(':'))).parse(input)
}

/// `day = number [ordinal]`
fn day(input: Text<'_>) -> Parsed<'_, Part> {
    let ordinal = (opt(char('-')), keyword(&["st", "nd", "rd", "th", "er", "o", "go"]));
    let (input, (number, ordinal)) = (number, opt(ordinal)).parse(input)?;
    Ok((input, if ordinal.is_some() { Part::Ordinal(number) } else { Part::Number(number) }))
}

/// `marked-year = "'" 2DIGIT`
fn marked_year(input: Text<'_>) -> Parsed<'_, Number> {
    preceded(char('\''), verify(number, |year| year.span.len() == 2)).parse(input)
}

fn month(input: Text<'_>) -> Parsed<'_, Part> {
    name(|word| !word.months.is_empty()).map(Part::Month).parse(input)
}

/// Two capitals are likelier the prefix of a code, as in `PO 12-03-21`.
fn weekday(input: Text<'_>) -> Parsed<'_, Name> {
    let is_code = |span: Span| span.len() == 2 && input[..2].iter().all(u8::is_ascii_uppercase);
    verify(name(|word| !word.weekdays.is_empty()), |name| !is_code(name.span)).parse(input)
}

/// `leading-weekday = weekday ["."] [","] 1*SP [filler]`
fn leading_weekday(input: Text<'_>) -> Parsed<'_, Name> {
    terminated(weekday, (opt(char('.')), opt(char(',')), spaces1, opt(filler))).parse(input)
}

/// `gap = 1*(SP / separator) [filler]`, as its first character.
fn gap(input: Text<'_>) -> Parsed<'_, char> {
    terminated(is_a(" -/\\.,").map(|gap: Text<'_>| char::from(gap[0])), opt(filler)).parse(input)
}

/// `suffix = [*SP suffix-word] ["."]`
fn suffix(input: Text<'_>) -> Parsed<'_, ()> {
    // In running text, `R2` is another word.
    let word = terminated(name(|word| word.is_suffix), not(digits(1, 1)));
    (opt(preceded(spaces, word)), opt(char('.'))).map(drop).parse(input)
}
