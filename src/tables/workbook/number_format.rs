//! What a cell's number format makes of its number. The grammar is that of ECMA-376, 18.8.31.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag_no_case, take_while1};
use nom::character::complete::{anychar, char, none_of, one_of};
use nom::combinator::opt;
use nom::multi::{many0, separated_list0};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Number,
    /// A whole number with leading zeros to this width, as a postcode has.
    Padded(usize),
    Date,
    TimeOfDay,
    Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// A place for a digit, or `General`.
    Digit,
    /// The letter of a part of a date or a time, in lower case.
    Part(char),
    /// Hours, minutes or seconds in brackets, which do not wrap around.
    Elapsed,
    /// Text, padding, a colour, a condition or a locale.
    Other,
}

impl Shown {
    /// For a built-in format, whose code depends on the reader's locale.
    pub fn of_id(id: u32) -> Self {
        match id {
            14..=17 | 22 | 27..=31 | 34..=36 | 50..=58 | 71..=74 | 77 | 81 => Self::Date,
            18..=21 | 32 | 33 | 45 | 47 | 75 | 76 | 78 | 80 => Self::TimeOfDay,
            46 | 79 => Self::Duration,
            _ => Self::Number,
        }
    }

    pub fn of_code(code: &str) -> Self {
        let zeros = code.split(';').next().unwrap_or_default().replace(['\\', '-', ' '], "");
        // No format is longer, and each cell would be as long.
        if (2..=255).contains(&zeros.len()) && zeros.bytes().all(|byte| byte == b'0') {
            return Self::Padded(zeros.len());
        }
        let sections = separated_list0(char(';'), many0(token)).parse(code);
        let sections = sections.map(|(_, all)| all).unwrap_or_default();
        // An earlier section may only hide zeros.
        sections.iter().find_map(|tokens| of_section(tokens)).unwrap_or(Self::Number)
    }
}

fn of_section(tokens: &[Token]) -> Option<Shown> {
    let has = |letters: &str| letters.chars().any(|letter| tokens.contains(&Token::Part(letter)));
    let has_run = |letter: char, length: usize| {
        tokens.windows(length).any(|run| run.iter().all(|&token| token == Token::Part(letter)))
    };
    match () {
        () if has_run('y', 2) || has_run('a', 3) => Some(Shown::Date),
        // The letters in `0.0 kg` and `#,##0 EUR` are a unit.
        () if tokens.contains(&Token::Digit) => Some(Shown::Number),
        () if tokens.contains(&Token::Elapsed) => Some(Shown::Duration),
        () if has("yd") => Some(Shown::Date),
        () if has("hs") => Some(Shown::TimeOfDay),
        () => has("meb").then_some(Shown::Date),
    }
}

fn token(input: &str) -> IResult<&str, Token> {
    let is_elapsed = |inner: &str| inner.chars().all(|letter| "hmsHMS".contains(letter));
    let seconds = (take_while1(|letter| "sS".contains(letter)), fraction());
    let bracket = (delimited(char('['), is_not("]"), char(']')), fraction());
    alt((
        delimited(char('"'), opt(is_not("\"")), opt(char('"'))).map(|_| Token::Other),
        preceded(one_of("\\_*"), anychar).map(|_| Token::Other),
        bracket.map(|(inner, _)| if is_elapsed(inner) { Token::Elapsed } else { Token::Other }),
        alt((tag_no_case("AM/PM"), tag_no_case("A/P"))).map(|_| Token::Part('h')),
        tag_no_case("General").map(|_| Token::Digit),
        seconds.map(|_| Token::Part('s')),
        one_of("0#?").map(|_| Token::Digit),
        none_of(";").map(|letter| Token::Part(letter.to_ascii_lowercase())),
    ))
    .parse(input)
}

/// The zeros after seconds are no places of a number.
fn fraction<'a>() -> impl Parser<&'a str, Output = (), Error = nom::error::Error<&'a str>> {
    opt((one_of(".,"), take_while1(|digit| digit == '0'))).map(drop)
}

#[cfg(test)]
mod tests {
    use super::Shown::{self, Date, Duration, Number, Padded, TimeOfDay};

    #[test]
    fn a_format_is_classified_by_its_grammar() {
        for (code, shown) in [
            ("#,##0.00 EUR", Number),
            ("0.0 kg", Number),
            ("0.00E+00", Number),
            ("[Red]General\\ \"days\"", Number),
            ("@", Number),
            ("00000", Padded(5)),
            ("00000\\-0000", Padded(9)),
            ("[=0]\"\";dd/mm/yyyy", Date),
            ("[$-409]mmmm;@", Date),
            ("yyyy-mm-dd\\Thh:mm:ss.000", Date),
            ("yyyy-mm-dd 00:00:00", Date),
            ("aaa", Date),
            ("0 days", Number),
            ("h:mm AM/PM", TimeOfDay),
            ("mm:ss.0", TimeOfDay),
            ("[h]:mm", Duration),
            ("[ss].00", Duration),
        ] {
            assert_eq!(Shown::of_code(code), shown, "{code}");
        }
        assert_eq!(Shown::of_id(71), Date);
    }
}
