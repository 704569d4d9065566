//! The arguments that say which game is played, and how far it has gone.

use std::ffi::OsString;

use clap::Args;

use crate::cli::reporter::Reporter;
use crate::game::history::History;
use crate::game::listing::BOUND;
use crate::game::syntax;
use crate::report::{Code, Message, shorten};
use crate::source::parse::Number;
use crate::source::{Line, cleaned};
use crate::{Error, limits};

#[derive(Args)]
pub struct Setup {
    /// The numbers played so far, as `9 10 12` or '{9, 10, 12}'
    #[arg(allow_negative_numbers = true)]
    played: Vec<OsString>,

    /// Read the numbers as those still available, as `game solve` does, and not as those played
    #[arg(long)]
    available: bool,

    /// The largest number that may be taken [default: 20]
    #[arg(long, value_name = "N", conflicts_with = "unbounded")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=i64::from(limits::GAME_NUMBER)))]
    max: Option<u32>,

    /// True Sylver coinage, with no bound; a search needs the numbers played to have gcd 1 or 2
    #[arg(long)]
    unbounded: bool,
}

impl Setup {
    /// Sylver coinage after the numbers `played`.
    pub fn unbounded(played: Vec<OsString>) -> Self {
        Self { played, available: false, max: None, unbounded: true }
    }

    /// Runs `then` on the game that the arguments give, and locates its error in them.
    pub fn with_history<T>(
        &self,
        reporter: &mut Reporter,
        then: impl FnOnce(History, &Reporter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let text = self.text();
        let line = Line::only(&text);
        let history = syntax::played(line).and_then(|numbers| {
            self.history(line, &numbers, |warning| reporter.warn(warning, self.name()))
        });
        let history = history.map_err(|error| self.named(error))?;
        then(history, reporter).map_err(|error| self.at_arguments(error))
    }

    /// Points an error about the whole position at the arguments.
    pub fn at_arguments(&self, error: Error) -> Error {
        self.named(self.located(error, Line::only(&self.text())))
    }

    fn text(&self) -> Vec<u8> {
        cleaned(self.played.join(" ".as_ref()).as_encoded_bytes())
    }

    /// What errors call the arguments, in place of a file.
    fn name(&self) -> &'static str {
        if self.available { "<available>" } else { "<played>" }
    }

    fn named(&self, error: Error) -> Error {
        if self.text().is_empty() { error } else { error.in_file(self.name()) }
    }

    /// The game that `numbers` stand for, which were parsed from `line`.
    pub fn history(
        &self,
        line: Line<'_>,
        numbers: &[Number],
        warn: impl FnMut(Message),
    ) -> Result<History, Error> {
        let bound = (!self.unbounded).then_some(self.max.unwrap_or(BOUND));
        let above = |bound: u32| Some((bound, numbers.iter().find(|n| n.value > bound.into())?));
        if let Some((bound, number)) = bound.and_then(above) {
            let message = format!("{} is outside 2..{bound}", shorten(line.slice(number.span)));
            return Err(Error::new(Code::GameOutOfRange, message)
                .with_labels([line.label(number.span, "out of range")])
                .with_help(
                    "raise the bound with --max, or play true Sylver coinage with --unbounded",
                ));
        }
        match self.available {
            true => History::from_available(line, numbers, bound),
            false => History::new(line, numbers, bound, warn),
        }
    }

    /// Points an error about a whole position at its line, and says what the program can do.
    pub fn located(&self, error: Error, line: Line<'_>) -> Error {
        let error = match error.kind() {
            Code::GameEndless => error.with_help(
                "a search can decide gcd 1 and 2 only, so play another number\n\
                 `game moves --unbounded --outcome` knows who wins some positions with a larger gcd",
            ),
            _ => error,
        };
        let label = if self.available { "the numbers available" } else { "the numbers played" };
        match line.text {
            [] => error.at_start(),
            _ => error.with_labels([line.label_all(label)]),
        }
    }
}
