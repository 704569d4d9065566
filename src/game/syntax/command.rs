//! What a player types at the prompt.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{alpha1, char, space0};
use nom::combinator::eof;
use nom::sequence::delimited;

use crate::source::Line;
use crate::source::parse::{Number, Text, number, parse_line};

#[derive(Clone, Copy, Debug)]
pub enum Command {
    Take(Number),
    Hint,
    Undo,
    Board,
    Help,
    Quit,
}

/// `command = *WSP (number / word / "?") *WSP`
pub fn command(line: Line<'_>) -> Option<Command> {
    let word = alpha1.map_opt(|word: Text<'_>| match &word.to_ascii_lowercase()[..] {
        b"hint" | b"h" => Some(Command::Hint),
        b"undo" | b"u" => Some(Command::Undo),
        b"board" | b"b" => Some(Command::Board),
        b"help" => Some(Command::Help),
        b"quit" | b"q" | b"exit" => Some(Command::Quit),
        _ => None,
    });
    let any = alt((number::<()>.map(Command::Take), word, char('?').map(|_| Command::Help)));
    parse_line(line, delimited(space0, any, (space0, eof))).ok()
}
