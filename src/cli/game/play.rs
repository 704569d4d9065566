//! `unriddle game play`

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::time::{Duration, Instant};

use clap::Args;

use super::board;
use super::engine::{Engine, LimitArgs};
use super::lists::{abridged, spaced};
use super::setup::Setup;
use crate::Error;
use crate::cli::reporter::Reporter;
use crate::game::answer::Answer;
use crate::game::history::History;
use crate::game::search::{Analysis, Goal};
use crate::game::syntax::{self, Command};
use crate::limits::PROMPT_BYTES;
use crate::output::Output;
use crate::report::{Code, shorten};
use crate::source::{Line, cleaned};

const TIME_A_MOVE: Duration = Duration::from_secs(10);

const RULES: &str = "Take numbers in turn. Every sum of multiples of taken numbers is forbidden, and a player who cannot move loses.";
const COMMANDS: &str = "Type a number, or hint, undo, board, help or quit.";

/// Play against the engine at a prompt
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle game play
  unriddle game play --unbounded 8 30 34
  printf 'hint\\n5\\nundo\\nquit\\n' | unriddle game play --max 30 --second")]
pub struct Play {
    #[command(flatten)]
    setup: Setup,

    /// Let the engine move first
    #[arg(long)]
    second: bool,

    #[command(flatten)]
    limits: LimitArgs,
}

struct Match<'a> {
    engine: Engine,
    reporter: &'a Reporter,
    out: Output,
    now: History,
    /// The game before each of the person's moves.
    earlier: Vec<History>,
}

/// How a turn ended.
enum Turn {
    Moved,
    NoMoveLeft,
    Quit,
}

impl Play {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let now =
            self.setup.with_history(reporter, |now, _| now.searchable().map(drop).and(Ok(now)))?;
        let engine = Engine::new(&self.limits, Some(TIME_A_MOVE));
        let mut game =
            Match { engine, reporter, out: Output::standard(), now, earlier: Vec::new() };
        game.say(&format!("{RULES}\n{COMMANDS}"))?;
        let mut is_engine_to_move = self.second;
        let ending = loop {
            match if is_engine_to_move { game.engine_turn()? } else { game.person_turn()? } {
                Turn::Moved => is_engine_to_move = !is_engine_to_move,
                Turn::NoMoveLeft if is_engine_to_move => break "I cannot move. You win.",
                Turn::NoMoveLeft => break "You cannot move. I win.",
                Turn::Quit => break "The game is left unfinished.",
            }
        };
        game.say(ending)?;
        game.out.finish()
    }
}

impl Match<'_> {
    fn engine_turn(&mut self) -> Result<Turn, Error> {
        // Where the moves are endless, to show that a winning one is the least can take long.
        let answer =
            self.answer(if self.now.position.is_some() { Goal::Least } else { Goal::Outcome })?;
        let Some(number) = answer.choose() else {
            return Ok(Turn::NoMoveLeft);
        };
        let is_guess = answer.moves.stopped.is_some() && answer.moves.winning.is_empty();
        let caveat = if is_guess { " My search stopped early, so this is a guess." } else { "" };
        self.now = self.now.after(number);
        self.say(&format!("I take {number}.{caveat}"))?;
        Ok(Turn::Moved)
    }

    fn person_turn(&mut self) -> Result<Turn, Error> {
        if self.now.is_over() {
            return Ok(Turn::NoMoveLeft);
        }
        self.show_board()?;
        while let Some(text) = self.ask()? {
            match syntax::command(Line::only(&text)) {
                Some(Command::Take(number)) => match self.now.check(number.value) {
                    Ok(number) => {
                        let next = self.now.after(number);
                        self.earlier.push(std::mem::replace(&mut self.now, next));
                        return Ok(Turn::Moved);
                    }
                    Err(reason) => self.say(&format!(
                        "You cannot take {}: {reason}.",
                        shorten(text.trim_ascii())
                    ))?,
                },
                Some(Command::Hint) => self.hint()?,
                Some(Command::Undo) => self.undo()?,
                Some(Command::Board) => self.show_board()?,
                Some(Command::Help) => self.say(&format!(
                    "{RULES}\n{COMMANDS}\nOn the board, (n) was played and . is forbidden."
                ))?,
                Some(Command::Quit) => break,
                None if text.is_empty() => {}
                None => self.say(&format!(
                    "I do not understand `{}`. {COMMANDS}",
                    shorten(text.trim_ascii())
                ))?,
            }
        }
        Ok(Turn::Quit)
    }

    fn hint(&mut self) -> Result<(), Error> {
        let Analysis { winning, losing, stopped, .. } = self.answer(Goal::All)?.moves;
        self.say(&match (&winning[..], stopped) {
            ([], None) => "Every move loses against best play.".to_owned(),
            (_, None) => format!("Winning moves: {}.", spaced(&winning)),
            (_, Some(_)) => format!(
                "My search stopped early. Winning so far: {}. Losing so far: {}.",
                spaced(&winning),
                abridged(&losing)
            ),
        })
    }

    fn undo(&mut self) -> Result<(), Error> {
        let Some(earlier) = self.earlier.pop() else {
            return self.say("You have no move to take back.");
        };
        let undone = spaced(&self.now.played[earlier.played.len()..]);
        self.now = earlier;
        self.say(&format!("Taken back: {undone}."))?;
        self.show_board()
    }

    /// Always by a search, as a theorem may not name the move.
    fn answer(&mut self, goal: Goal) -> Result<Answer, Error> {
        let position = self.now.searchable()?;
        Ok(self.engine.run(Instant::now(), self.reporter, "", |solver| {
            Answer::by_search(solver, &self.now, &position, goal)
        }))
    }

    fn show_board(&mut self) -> Result<(), Error> {
        self.print(|out, now| {
            writeln!(out)?;
            board::write(out, now, None)?;
            writeln!(out)
        })
    }

    /// Prompts for a line. `None` is the end of the input.
    fn ask(&mut self) -> Result<Option<Vec<u8>>, Error> {
        self.print(|out, _| write!(out, "Your move: "))?;
        let mut line = Vec::new();
        io::stdin()
            .lock()
            .take(PROMPT_BYTES as u64)
            .read_until(b'\n', &mut line)
            .map_err(Error::reading)?;
        if line.len() == PROMPT_BYTES {
            let error = Error::new(
                Code::LimitLine,
                format!("a line at the prompt is longer than {PROMPT_BYTES} bytes"),
            );
            return Err(error.with_help(COMMANDS));
        }
        let text = cleaned(line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&line));
        // A terminal echoes what is typed. Over a pipe the transcript has to.
        if !io::stdin().is_terminal() || !line.ends_with(b"\n") {
            self.say(&shorten(&text))?;
        }
        Ok((!line.is_empty()).then_some(text))
    }

    fn say(&mut self, text: &str) -> Result<(), Error> {
        self.print(|out, _| writeln!(out, "{text}"))
    }

    fn print(
        &mut self,
        write: impl FnOnce(&mut Output, &History) -> io::Result<()>,
    ) -> Result<(), Error> {
        write(&mut self.out, &self.now)
            .and_then(|()| self.out.flush())
            .map_err(|cause| self.out.failed(cause))
    }
}
