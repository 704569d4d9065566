//! Prints located ASTs as text, for the fixtures and the grammar tests.

pub mod containers;
pub mod staves;

use crate::source::parse::Number;
use crate::source::{Line, Lines};
use crate::{Error, dates, game};

/// Every split of one date, a line each.
pub fn date(text: &[u8]) -> Result<Vec<String>, Error> {
    let splits = dates::splits(Line::only(text))?;
    Ok(splits.iter().map(|split| located(&split.parts)).collect())
}

/// The numbers on one line of the game's batch format.
pub fn game_line(text: &[u8]) -> Result<Vec<String>, Error> {
    let mut numbers = Vec::new();
    game::syntax::numbers(Line::only(text), &mut numbers)?;
    Ok(vec![located(&numbers)])
}

/// The numbers of a position as `game moves` takes it.
pub fn game_played(text: &[u8]) -> Result<String, Error> {
    Ok(located(&game::syntax::played(Line::only(text))?))
}

/// The numbers on one line of `game moves --batch`.
pub fn game_listed(text: &[u8]) -> Result<Option<String>, Error> {
    Ok(game::syntax::listed(Line::only(text))?.map(|numbers| located(&numbers)))
}

/// A line typed at the prompt of `game play`.
pub fn game_command(text: &[u8]) -> Option<String> {
    game::syntax::command(Line::only(text)).map(|command| format!("{command:?}"))
}

/// Whether a line of a store is a record, whatever its checksum.
pub fn is_game_record(text: &[u8]) -> bool {
    game::syntax::store::record(Line::only(text)).is_ok()
}

/// Checks a certificate in little memory, and stops after `steps` rows or positions.
pub fn game_verify(text: &[u8], steps: usize) -> Result<Vec<&'static str>, Error> {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    let taken = AtomicUsize::new(0);
    let watch = |_| match taken.fetch_add(1, Relaxed) < steps {
        true => Ok(()),
        false => Err(Error::new(crate::report::Code::LimitTime, "too many steps").at_start()),
    };
    let (used, done) = Default::default();
    let budget = game::checker::Budget { threads: 1, memory: 64 << 20, used, done, watch: &watch };
    game::checker::verify(&game::syntax::certificate::certificate(text)?, &budget)
}

/// The positions in the text of a store.
pub fn game_store(text: &[u8]) -> Result<Vec<Vec<u32>>, Error> {
    Ok(game::store::parse(text)?.positions)
}

/// A date in a cell of a table.
pub fn cell(text: &[u8]) -> Option<String> {
    dates::cell::parse(text).ok().map(|cell| format!("{cell:?}"))
}

/// The rules of `grammar/cell.abnf` that derive a cell which is not one date.
pub fn other_cell(text: &[u8]) -> Vec<&'static str> {
    use dates::cell::syntax::{near_miss, pieces};
    [pieces(text).map(|_| "pieces"), near_miss(text).map(|_| "near-miss")]
        .into_iter()
        .flatten()
        .collect()
}

/// Each field of a table, quotes included, with its column.
pub fn fields(table: &[u8], delimiter: u8) -> Vec<(usize, &[u8])> {
    use crate::tables::csv::{delimiter::Delimiter, fields::Fields};
    Fields::new(table, Delimiter(delimiter))
        .map(|(column, field)| (column, &table[field]))
        .collect()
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
