//! The interpreter of played numbers: from a list of them to a game in progress.

use super::history::History;
use super::sums::Sums;
use super::{Position, errors, listing};
use crate::report::{Code, Message, grouped, shorten};
use crate::source::Line;
use crate::source::parse::Number;
use crate::{Error, limits};

#[doc(hidden)]
impl History {
    /// Plays `numbers`, which were parsed from `line` and are not above `bound`.
    ///
    /// `warn` gets a warning for each number that changes nothing.
    pub fn new(
        line: Line<'_>,
        numbers: &[Number],
        bound: Option<u32>,
        mut warn: impl FnMut(Message),
    ) -> Result<Self, Error> {
        let values = numbers.iter().map(|&number| in_range(line, number));
        let values: Vec<u32> = values.collect::<Result<_, _>>()?;
        let mut sums = Sums::new(values.iter().copied().max().unwrap_or(0));
        let mut played = Vec::new();
        for (number, value) in numbers.iter().zip(values) {
            if let Some(reason) = sums.explain(value, &[]) {
                let warning = Error::new(
                    Code::GameAlreadyForbidden,
                    format!("{value} changes nothing: {reason}"),
                );
                let label = line.label(number.span, "forbidden by the numbers before it");
                warn(warning.with_labels([label]).into_warning());
            } else {
                sums.add(value);
                played.push(value);
            }
        }
        Ok(Self::from_played(played, bound))
    }

    /// A game in which just `numbers`, which were parsed from `line`, are available.
    pub fn from_available(
        line: Line<'_>,
        numbers: &[Number],
        bound: Option<u32>,
    ) -> Result<Self, Error> {
        let position = listing::position(numbers, bound.unwrap_or(limits::GAME_NUMBER));
        Ok(Self::leading_to(position.map_err(|flaw| errors::flawed(line, flaw))?, bound))
    }

    /// The shortest game that leads to `position`.
    pub fn leading_to(position: Position, bound: Option<u32>) -> Self {
        // A number above this is the least taken one plus another that is taken.
        let top = bound.unwrap_or(2 * position.largest().unwrap_or(1) + 1);
        let (mut now, mut played) = (Position::up_to(top), Vec::new());
        for number in (2..=top).filter(|&number| !position.is_available(number)) {
            if now.is_available(number) {
                now.take(number, |_| ());
                played.push(number);
            }
        }
        Self { bound, played, position: Some(position) }
    }

    /// The available numbers up to `top`, which is within the bound.
    pub fn available_up_to(&self, top: u32) -> Position {
        Position::up_to(top).after_all(&self.played)
    }

    pub fn is_over(&self) -> bool {
        self.position.as_ref().is_some_and(Position::is_empty)
    }

    /// `number` if it may be taken, or else why not.
    pub fn check(&self, number: u64) -> Result<u32, String> {
        let top = self.bound.unwrap_or(u32::MAX);
        let Some(number) = u32::try_from(number).ok().filter(|number| (2..=top).contains(number))
        else {
            return Err(match self.bound {
                Some(bound) => format!("the numbers run from 2 to {bound}"),
                None if number < 2 => "the numbers run from 2 up".to_owned(),
                None if self.position.is_none() => {
                    format!("the largest number that I accept is {}", grouped(top.into()))
                }
                None => "every number that large is a sum of those played".to_owned(),
            });
        };
        let mut sums = Sums::new(number);
        self.played.iter().for_each(|&played| sums.add(played));
        match sums.explain(number, &self.played) {
            Some(reason) => Err(reason),
            None if self.after(number).searchable().is_ok() => Ok(number),
            None => Err("it leaves larger numbers than I can search".to_owned()),
        }
    }
}

fn in_range(line: Line<'_>, number: Number) -> Result<u32, Error> {
    let written = || shorten(line.slice(number.span));
    let error = match u32::try_from(number.value) {
        Ok(value @ 2..) => return Ok(value),
        Ok(_) => Error::new(Code::GameOutOfRange, format!("{} cannot be played", written()))
            .with_help("the numbers run from 2 up; a player who has only 1 left has lost"),
        Err(_) => Error::new(
            Code::LimitGameNumber,
            format!("{} is above {}", written(), grouped(u32::MAX.into())),
        )
        .with_help("play smaller numbers"),
    };
    Err(error.with_labels([line.label(number.span, "out of range")]))
}
