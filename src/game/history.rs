//! The interpreter of played numbers: from a list of them to a game in progress.

use super::Position;
use super::sums::Sums;
use crate::Error;
use crate::report::{Class, grouped, shorten};
use crate::source::Line;
use crate::source::parse::Number;

/// The numbers played, and the position that they lead to.
#[derive(Clone, Debug)]
pub struct History {
    /// `None` in unbounded Sylver coinage.
    pub bound: Option<u32>,
    pub played: Vec<u32>,
    pub position: Position,
}

impl History {
    /// Plays `numbers`, which were parsed from `line`. `warn` hears of those that change nothing.
    pub fn new(
        line: Line<'_>,
        numbers: &[Number],
        bound: Option<u32>,
        mut warn: impl FnMut(Error),
    ) -> Result<Self, Error> {
        let values = numbers.iter().map(|&number| in_range(line, number, bound));
        let values: Vec<u32> = values.collect::<Result<_, _>>()?;
        let mut sums = Sums::new(values.iter().copied().max().unwrap_or(0));
        let mut played = Vec::new();
        for (number, value) in numbers.iter().zip(values) {
            if let Some(reason) = sums.explain(value) {
                let warning = Error::new(
                    "game::already_forbidden",
                    format!("{value} changes nothing: {reason}"),
                );
                warn(
                    warning.with_class(Class::Warning).with_labels([
                        line.label(number.span, "forbidden by the numbers before it")
                    ]),
                );
            } else {
                sums.add(value);
                played.push(value);
            }
        }
        let position = match bound {
            Some(bound) => {
                played.iter().fold(Position::from_available(2..=bound), |position, &number| {
                    position.after(number)
                })
            }
            None => Position::unbounded(&played).map_err(|error| match numbers {
                [] => error.at_start(),
                _ => error.with_labels([line.label_all("the numbers played")]),
            })?,
        };
        Ok(Self { bound, played, position })
    }

    /// The game after `number`, which is available.
    pub fn after(&self, number: u32) -> Self {
        let played = [&self.played[..], &[number]].concat();
        Self { bound: self.bound, played, position: self.position.after(number) }
    }

    /// `number` if it may be taken, or else why not.
    pub fn check(&self, number: u64) -> Result<u32, String> {
        let top = self.bound.unwrap_or(u32::MAX);
        let Some(number) = u32::try_from(number).ok().filter(|number| (2..=top).contains(number))
        else {
            return Err(match self.bound {
                Some(bound) => format!("the numbers run from 2 to {bound}"),
                None if number < 2 => "the numbers run from 2 up".to_owned(),
                None => "every number that large is a sum of those played".to_owned(),
            });
        };
        if self.position.is_available(number) {
            return Ok(number);
        }
        let mut sums = Sums::new(number);
        self.played.iter().for_each(|&played| sums.add(played));
        Err(sums.explain(number).unwrap_or_default())
    }
}

fn in_range(line: Line<'_>, number: Number, bound: Option<u32>) -> Result<u32, Error> {
    let written = shorten(line.slice(number.span));
    let error = match (u32::try_from(number.value), bound) {
        (Ok(value @ 2..), _) if bound.is_none_or(|bound| value <= bound) => return Ok(value),
        (Ok(0 | 1), _) => Error::new("game::out_of_range", format!("{written} cannot be played"))
            .with_help("the numbers run from 2 up; who has only 1 left has lost"),
        (_, Some(bound)) => {
            Error::new("game::out_of_range", format!("{written} is outside 2..{bound}")).with_help(
                "raise the bound with --max, or play true Sylver coinage with --unbounded",
            )
        }
        (_, None) => Error::limit(
            "limit::game_number",
            format!("{written} is above {}", grouped(u32::MAX.into())),
        )
        .with_help("play smaller numbers"),
    };
    Err(error.with_labels([line.label(number.span, "out of range")]))
}
