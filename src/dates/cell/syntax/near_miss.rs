//! The grammar of `grammar/cell.abnf`: what a person would take for a date, though it is none.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::{eof, not, opt, verify};
use nom::multi::fold_many_m_n;
use nom::sequence::{preceded, terminated};

use super::tokens::{Parsed, digits, is_letter, name, number, spaces, spaces1};
use super::{DAY, MONTH, day, gap, mark};
use crate::dates::cell::ast::NearMiss;
use crate::source::parse::{Number, Text};

/// `near-miss = *mark [word *mark] (mistyped / unknown-month / no-year) *2(*other word) *other`
pub fn near_miss(text: &[u8]) -> Option<NearMiss> {
    let marks = || take_while(|byte: u8| !is_letter(byte) && !byte.is_ascii_digit());
    let whole = || {
        let others = || take_while(|byte| !is_letter(byte));
        let rest = (fold_many_m_n(0, 2, (others(), word), || (), |(), _| ()), others(), eof);
        terminated(alt((mistyped, unknown_month, no_year)), rest)
    };
    let mut all = preceded(marks(), alt((whole(), preceded((word, marks()), whole()))));
    all.parse(Text::new(text)).ok().map(|(_, miss)| miss)
}

/// `mistyped = 1*4DIGIT 2(("/" / "." / "-") ["W"] 1*4DIGIT)`, with at most one part above two digits.
fn mistyped(input: Text<'_>) -> Parsed<'_, NearMiss> {
    let more = || preceded((one_of("/.-"), opt(one_of("Ww"))), number);
    let is_like_date = |&(a, b, c): &(Number, Number, Number)| {
        let mut widths = [a, b, c].map(|part| part.span.len());
        widths.sort_unstable();
        widths[1] <= 2 && widths[2] <= 4
    };
    let parts = verify((number, more(), more()), is_like_date);
    terminated(parts, not(more())).map(|_| NearMiss::Mistyped).parse(input)
}

/// `unknown-month = 1*2DIGIT [gap] 3*letter [gap] 4DIGIT`
fn unknown_month(input: Text<'_>) -> Parsed<'_, NearMiss> {
    let month = verify(word, |word: &Text<'_>| word.len() >= 3);
    let all = (digits(1, 2), opt(gap), month, opt(gap), digits(4, 4), not(number));
    all.map(|_| NearMiss::UnknownMonth).parse(input)
}

/// `no-year`, in the five ways that the ABNF lists.
fn no_year(input: Text<'_>) -> Parsed<'_, NearMiss> {
    let month = || name(|word| !word.months.is_empty() && !word.is_roman);
    let day = || verify(day, |day| day.span().len() <= 2);
    let short = || digits(1, 2);
    let all = alt((
        (month(), opt(gap), day()).map(drop),
        (day(), opt(gap), month()).map(drop),
        (short(), char('.'), spaces, short(), char('.'), not(number)).map(drop),
        (short(), one_of("/.-"), short(), spaces1, short(), char(':')).map(drop),
        (short(), mark(MONTH), spaces, short(), mark(DAY)).map(drop),
    ));
    all.map(|()| NearMiss::NoYear).parse(input)
}

fn word(input: Text<'_>) -> Parsed<'_, Text<'_>> {
    take_while1(is_letter).parse(input)
}
