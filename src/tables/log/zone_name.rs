//! The `CET` of `Thu Mar 25 14:30:05 CET 2021`, as `date` and Java write it.
//!
//! A name gives no one offset. So the stamp is read without it, and it is written after the result.

use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::char;
use nom::combinator::{recognize, verify};
use nom::sequence::terminated;

/// ctime's fields have fixed widths.
const TIME_END: usize = "Thu Mar 25 14:30:05".len();

/// The name in the stamp at the start of `text`, with the space before it: the rule `inner-zone`.
#[inline]
pub fn find(text: &[u8]) -> Option<Range<usize>> {
    let (start, rest) = text.split_at_checked(TIME_END)?;
    if !start[0].is_ascii_alphabetic() || start[TIME_END - 3] != b':' {
        return None;
    }
    let capitals = take_while_m_n::<_, _, ()>(3, 5, |byte: u8| byte.is_ascii_uppercase());
    let name = verify(capitals, |name: &[u8]| name != b"UTC" && name != b"GMT");
    let century = (char(' '), alt((tag("19"), tag("20"))));
    let (_, name) = terminated(recognize((char(' '), name)), century).parse(rest).ok()?;
    Some(TIME_END..TIME_END + name.len())
}
