//! What follows a stamp: the rules `joint` and `separator` of `grammar/log.abnf`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while};
use nom::character::complete::{char, satisfy};
use nom::sequence::{preceded, terminated};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Follower {
    /// A mark with a letter or a digit right after it, as if the stamp went on.
    Joint(char),
    /// A mark that closes the stamp, or parts it from the message.
    Separator(char),
    /// The message itself, or nothing.
    #[default]
    Other,
}

impl Follower {
    /// `rest` is the line after the stamp.
    #[inline]
    pub fn of(rest: &[u8]) -> Self {
        let goes_on = satisfy(|letter| letter.is_ascii_alphanumeric());
        // Every line comes here, and `satisfy` is quicker than `one_of`.
        let mark = satisfy::<_, _, ()>(|mark| matches!(mark, ':' | '.' | ',' | '/' | '-'));
        let joint = terminated(mark, goes_on);
        let quote = satisfy(|mark| matches!(mark, '"' | '\''));
        let mark = satisfy(|mark| matches!(mark, ']' | ')' | '>' | '|' | ':' | ';' | ',' | '-'));
        let dash = alt((tag("–"), tag("—"))).map(|_| '-');
        let blanks = take_while(|byte| byte == b' ' || byte == b'\t');
        let separator = alt((quote, preceded(blanks, alt((mark, dash)))));
        let minus = (char(' '), char('-'), satisfy(|digit| digit.is_ascii_digit()));
        let mut follower = alt((
            joint.map(Self::Joint),
            minus.map(|_| Self::Other),
            separator.map(Self::Separator),
        ));
        follower.parse(rest).map_or(Self::Other, |(_, follower)| follower)
    }

    /// Whether it may follow a stamp in a file whose stamps mostly have `usual`.
    #[inline]
    pub fn fits(self, usual: Self) -> bool {
        match (self, usual) {
            (Self::Separator(own), Self::Joint(mark)) => own == mark,
            (Self::Separator(_), Self::Other) => true,
            _ => self == usual,
        }
    }
}
