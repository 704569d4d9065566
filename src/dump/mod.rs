//! Prints located ASTs as text, for the fixtures and the grammar tests.

pub mod staves;

use crate::source::parse::Number;
use crate::source::{Line, Lines};
use crate::{Error, dates, game};

/// Every split of one date, a line each.
pub fn date(text: &[u8]) -> Result<Vec<String>, Error> {
    let splits = dates::syntax::splits(Line::only(text))?;
    Ok(splits.iter().map(|split| located(&split.parts)).collect())
}

/// The numbers on one line of the game's batch format.
pub fn game_line(text: &[u8]) -> Result<Vec<String>, Error> {
    let mut numbers = Vec::new();
    game::syntax::numbers(Line::only(text), &mut numbers)?;
    Ok(vec![located(&numbers)])
}

/// Applies `dump` to each line after the count.
pub fn lines(input: &[u8], dump: fn(&[u8]) -> Result<Vec<String>, Error>) -> Result<String, Error> {
    let mut lines = Lines::open(input)?;
    lines.next_filled()?;
    let mut text = String::new();
    while let Some(line) = lines.next_filled()? {
        text += &format!("line {}\n", line.number);
        text.extend(dump(line.text)?.iter().map(|node| format!("  {node}\n")));
    }
    Ok(text)
}

fn located(numbers: &[Number]) -> String {
    let each: Vec<String> = numbers.iter().map(|n| format!("{}@{}", n.value, n.span)).collect();
    each.join(" ")
}
