//! `unriddle game moves`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use clap::{ArgGroup, Args, ValueHint};

use super::engine::{Engine, HuntArgs, LimitArgs};
use super::finding::Finding;
use super::setup::Setup;
use super::{certificate, json, text};
use crate::cli::input::InputArg;
use crate::cli::render::Format;
use crate::cli::reporter::Reporter;
use crate::game::history::History;
use crate::game::search::Goal;
use crate::game::syntax;
use crate::output::Output;
use crate::source::Lines;
use crate::{Error, limits};

/// Replies to larger moves would fill pages.
const LAST_EXPLAINED_IN_TEXT: u32 = 1001;

/// Find every winning move after the given numbers were played
///
/// The numbers are those already PLAYED. To give those still available, as `game solve` takes
/// them, add --available. The game has the numbers 2 to 20, unless --max or --unbounded is given.
///
/// At a limit or at Ctrl-C it says which moves are decided, and the exit status is 4.
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle game moves 4 --explain
  unriddle game moves --available 2 3 5
  unriddle game moves --max 40
  unriddle game moves --unbounded '{9, 10, 12}'
  unriddle game moves --unbounded 8 30 34
  unriddle game moves --unbounded --outcome 16 1001
  unriddle game moves --unbounded --outcome 16 20 --store sylver.store --certificate 16-20.txt
  printf '4 6\\n8 10\\n' | unriddle game moves --unbounded --batch -")]
#[command(group(ArgGroup::new("long").args(["store", "effort"]).multiple(true).requires_all(["outcome", "unbounded"])))]
pub struct Moves {
    #[command(flatten)]
    setup: Setup,

    /// Stop at the first winning move, which is the least
    #[arg(long)]
    any: bool,

    /// Ask only who wins, by a theorem if one applies; not with --any or --explain
    #[arg(long, conflicts_with_all = ["any", "explain"])]
    outcome: bool,

    /// Also show the board, the reply to each losing move, and a line of best play
    #[arg(long)]
    explain: bool,

    /// Answer for each position in this file, one a line; `-` is standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "played")]
    batch: Option<PathBuf>,

    /// Write why the position is won or lost to this file, for `game verify`; with `-`, print only that
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "batch")]
    certificate: Option<PathBuf>,

    /// How the result is written
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    hunt: HuntArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

impl Moves {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let start = Instant::now();
        let mut engine = Engine::new(&self.limits, None);
        engine.hunt_with(&self.hunt, None)?;
        if let Some(path) = &self.batch {
            return self.run_batch(&InputArg::from(path.clone()), &mut engine, reporter);
        }
        let out = self.certificate.as_deref().map(certificate::create).transpose()?;
        let finding = self.setup.with_history(reporter, |history, reporter| {
            self.find(history, start, &mut engine, reporter)
        })?;
        self.print(&finding)?;
        engine.check_store()?;
        let undecided = finding.undecided().map(|error| self.setup.at_arguments(error));
        if let Some(error) = undecided.or_else(|| finding.stop_error(&engine)) {
            return Err(error);
        }
        let out = self.certificate.as_deref().zip(out);
        out.map_or(Ok(()), |out| certificate::write(out, &finding, start, &mut engine, reporter))
    }

    fn print(&self, finding: &Finding) -> Result<(), Error> {
        match self.format {
            _ if self.certificate.as_ref().is_some_and(|path| path == "-") => Ok(()),
            Format::Json => crate::cli::json::print(&json::Report::new(finding, None)),
            // The error says all that there is to say.
            Format::Text if finding.undecided().is_some() => Ok(()),
            Format::Text => {
                Output::standard().write_with(|out| text::write_page(out, finding, self.explain))
            }
        }
    }

    /// Each answer names its position, so the run can go on after a bad line.
    fn run_batch(
        &self,
        input: &InputArg,
        engine: &mut Engine,
        reporter: &mut Reporter,
    ) -> Result<(), Error> {
        let input = input.open("positions, one a line", reporter)?;
        let in_file = |error: Error| error.in_file(&input.name);
        let mut lines = Lines::open(&input).map_err(in_file)?;
        let mut out = Output::standard();
        let (mut bad_lines_in_a_row, mut has_position) = (0, false);
        while let Some(line) = lines.next_filled().map_err(in_file)? {
            let start = Instant::now();
            let warn = |warning| reporter.warn(warning, &input.name);
            let history = syntax::listed(line).and_then(|numbers| {
                numbers.map(|numbers| self.setup.history(line, &numbers, warn)).transpose()
            });
            let history = match history {
                Ok(None) => continue,
                Ok(Some(history)) => history,
                Err(error) => {
                    let written = match self.format {
                        Format::Json => json::write_bad_line(&mut out, line.number, &error),
                        Format::Text => writeln!(out, "line {}: no position; {error}", line.number),
                    };
                    written.and_then(|()| out.flush()).map_err(|cause| out.failed(cause))?;
                    reporter.report(&in_file(error));
                    bad_lines_in_a_row += 1;
                    if bad_lines_in_a_row < limits::ERRORS_SHOWN {
                        continue;
                    }
                    reporter.note(&format!(
                        "stopped at line {}: {bad_lines_in_a_row} lines in a row are no positions",
                        line.number
                    ));
                    break;
                }
            };
            (bad_lines_in_a_row, has_position) = (0, true);
            let found = self.find(history.clone(), start, engine, reporter);
            // The next position may take hours, so each answer is flushed.
            let written = self.write_record(&mut out, line.number, &history, &found);
            written.and_then(|()| out.flush()).map_err(|cause| out.failed(cause))?;
            let stop = found.as_ref().ok().and_then(Finding::stopped);
            engine.check_store()?;
            let unfinished =
                |found: Finding| found.undecided().or_else(|| found.stop_error(engine));
            if let Some(error) = found.map_or_else(Some, unfinished) {
                reporter.report(&in_file(self.setup.located(error, line)));
            }
            if stop.is_some_and(|stop| engine.is_interrupted(stop)) {
                break;
            }
        }
        if !has_position && !reporter.has_failed() {
            reporter.note("the input has no position; write one a line, as `9 10 12`");
        }
        out.finish()
    }

    /// Writes what a batch prints for one position, which it does even if no search takes it.
    fn write_record(
        &self,
        out: &mut Output,
        line: u64,
        history: &History,
        found: &Result<Finding, Error>,
    ) -> io::Result<()> {
        match (self.format, found) {
            (Format::Json, Ok(finding)) => json::Report::new(finding, Some(line)).write_line(out),
            (Format::Json, Err(error)) => {
                json::Report::unanswered(history, self.goal(), line, error).write_line(out)
            }
            (Format::Text, Ok(finding)) if let Some(error) = finding.undecided() => {
                text::write_unanswered(out, history, &error)
            }
            (Format::Text, Ok(finding)) if self.explain => {
                text::write_page(out, finding, true).and_then(|()| writeln!(out))
            }
            (Format::Text, Ok(finding)) => text::write_line(out, finding),
            (Format::Text, Err(error)) => text::write_unanswered(out, history, error),
        }
    }

    fn goal(&self) -> Goal {
        match (self.outcome, self.any) {
            (true, _) => Goal::Outcome,
            (_, true) => Goal::Least,
            _ => Goal::All,
        }
    }

    fn find(
        &self,
        history: History,
        start: Instant,
        engine: &mut Engine,
        reporter: &Reporter,
    ) -> Result<Finding, Error> {
        let goal = self.goal();
        let explained_to = self.explain.then_some(match self.format {
            Format::Text => LAST_EXPLAINED_IN_TEXT,
            Format::Json => limits::GAME_NUMBER,
        });
        engine.run(start, reporter, "", |solver| Finding::new(solver, history, goal, explained_to))
    }
}
