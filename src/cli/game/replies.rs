//! `unriddle game replies`

use std::ffi::OsString;
use std::io::{self, Write};
use std::time::Instant;

use clap::Args;

use super::engine::{Engine, HuntArgs, LimitArgs};
use super::finding::Finding;
use super::lists::abridged;
use super::setup::Setup;
use super::{json, table};
use crate::cli::render::Format;
use crate::cli::reporter::Reporter;
use crate::game::history::History;
use crate::game::question::{self, DEFAULT_EFFORT};
use crate::game::search::Goal;
use crate::output::Output;
use crate::report::{Class, Code, counted};
use crate::{Error, limits};

/// Find an answer to each reply to an opening, in Sylver coinage
///
/// For each move of the position, it looks for a winning move after it, as `game moves --unbounded
/// --outcome` does, and prints a row: the answer, or how far it got.
///
/// The exit status is 3 if a reply is left open, and 4 if a limit or Ctrl-C stopped a search.
#[derive(Args)]
#[command(after_help = "Examples:
  unriddle game replies 16 --to 24
  unriddle game replies 16 --to 24 --store sylver.store --format json
  unriddle game replies 16 --from 40 --to 44 --plan")]
pub struct Replies {
    /// The numbers played so far, as `16` or '{16, 24}'
    #[arg(allow_negative_numbers = true)]
    played: Vec<OsString>,

    /// The least reply
    #[arg(long, value_name = "N", default_value = "2", value_parser = reply())]
    from: u32,

    /// The largest reply
    #[arg(long, value_name = "N", default_value = "100", value_parser = reply())]
    to: u32,

    /// Search nothing, and print the forecasts of time and memory
    #[arg(long)]
    plan: bool,

    /// How the result is written; JSON has one object a line
    #[arg(long, default_value = "text")]
    format: Format,

    /// The game never has a bound here, but `game moves` has taught the habit.
    #[arg(long, hide = true)]
    unbounded: bool,

    #[command(flatten)]
    hunt: HuntArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

fn reply() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(2..=i64::from(limits::GAME_NUMBER))
}

impl Replies {
    pub fn run(self, reporter: &mut Reporter) -> Result<(), Error> {
        let Self { from, to, .. } = self;
        if from > to {
            let message = format!("--from {from} is above --to {to}");
            return Err(Error::new(Code::UsageArguments, message).with_help("raise --to"));
        }
        let setup = Setup::unbounded(self.played.clone());
        let history = setup.with_history(reporter, |history, _| Ok(history))?;
        let mut engine = Engine::new(&self.limits, None);
        engine.hunt_with(&self.hunt, Some(DEFAULT_EFFORT))?;
        let mut out = Output::standard();
        if self.format == Format::Text {
            print(&mut out, |out| table::write_head(out, &history, self.plan))?;
        }
        let (mut open, mut first_stop) = (Vec::new(), None);
        for reply in history.available_up_to(to).available().filter(|&reply| reply >= from) {
            let (after, label) = (history.after(reply), format!("reply {reply}: "));
            if self.plan {
                self.print_plan(&mut out, reply, &after, &mut engine, reporter)?;
                continue;
            }
            let finding = engine.run(Instant::now(), reporter, &label, |solver| {
                Finding::new(solver, after, Goal::Outcome, None)
            })?;
            print(&mut out, |out| match self.format {
                Format::Text => table::write_row(out, reply, &finding, &engine),
                Format::Json => json::Report::of_reply(&finding, reply).write_line(out),
            })?;
            engine.check_store()?;
            open.extend(finding.answer.is_lost.is_none().then_some(reply));
            match finding.stopped() {
                Some(stop) if engine.is_interrupted(stop) => {
                    let left = format!("the replies from {reply} on are left open");
                    return Err(engine.stopped(stop, Goal::Outcome, &left));
                }
                Some(stop) if first_stop.is_none() => {
                    let left = format!("{reply} is the first reply that this left open");
                    first_stop = Some(engine.stopped(stop, Goal::Outcome, &left));
                }
                _ => {}
            }
        }
        out.finish()?;
        first_stop.or_else(|| left_open(&open)).map_or(Ok(()), Err)
    }

    fn print_plan(
        &self,
        out: &mut Output,
        reply: u32,
        after: &History,
        engine: &mut Engine,
        reporter: &Reporter,
    ) -> Result<(), Error> {
        let plan = engine.run(Instant::now(), reporter, "", |solver| question::plan(solver, after));
        let plan =
            plan.map_err(|stop| engine.stopped(stop, Goal::Outcome, "the plan ends here"))?;
        print(out, |out| match self.format {
            Format::Text => table::write_plan(out, reply, &plan),
            Format::Json => json::write_plan(out, reply, after, &plan),
        })
    }
}

/// The next row may take hours, so each is flushed.
fn print(out: &mut Output, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<(), Error> {
    write(out).and_then(|()| out.flush()).map_err(|cause| out.failed(cause))
}

fn left_open(open: &[u32]) -> Option<Error> {
    let count = counted(open.len() as u64, "move");
    let message = format!("no answer was found to {count}: {}", abridged(open));
    let error = Error::new(Code::GameUndecided, message).with_class(Class::Undecided);
    (!open.is_empty()).then(|| error.with_help("raise --effort, and keep the work with --store"))
}
