//! A solver under the user's limits, with a progress line and Ctrl-C.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use clap::{Args, ValueHint};
use jiff::SignedDuration;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Error;
use crate::cli::reporter::Reporter;
use crate::cli::usage::at_least_one;
use crate::game::candidates::Candidate;
use crate::game::known::Known;
use crate::game::search::{Control, Goal, Limits, Solver, Stop, Trial};
use crate::game::wording;
use crate::output::{interrupt, is_same_file};
use crate::report::{Code, counted, grouped, size};

/// What the process takes besides its search: code, stack and buffers.
const OWN_BYTES: u64 = 8 << 20;

/// The memory to use where the system does not say how much it has.
const FALLBACK_BYTES: u64 = 1 << 30;

/// How often the clock is read and the progress line drawn.
const TICK: Duration = Duration::from_millis(50);

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// The most memory to use, such as 64M or 2G [default: three quarters of what is available]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory: Option<u64>,

    /// How long one position may take, such as 5s or 2m [default: no limit, but for `play` 10s a move]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub time_limit: Option<Duration>,

    /// How many threads to search with [default: all cores]
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    threads: Option<NonZeroUsize>,
}

impl LimitArgs {
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(|| available_memory() / 4 * 3)
    }

    pub fn threads(&self) -> NonZeroUsize {
        self.threads.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Long searches")]
pub struct HuntArgs {
    /// Keep the lost positions that are found in this file, and build on those that it holds
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    store: Option<PathBuf>,

    /// Try only the moves that are forecast to take one core this long [default: 2m, but no limit for `moves` with gcd 1 or 2]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    effort: Option<Duration>,
}

pub struct Engine {
    solver: Solver,
    memory: u64,
    time_limit: Option<Duration>,
    /// Whether the last search ran to its time limit.
    is_out_of_time: bool,
}

impl Engine {
    pub fn new(limits: &LimitArgs, default_time_limit: Option<Duration>) -> Self {
        let memory = limits.memory();
        let bytes = usize::try_from(memory.saturating_sub(OWN_BYTES)).unwrap_or(usize::MAX);
        let solver = Solver::new(Limits::new(bytes).with_threads(limits.threads()));
        Self {
            solver,
            memory,
            time_limit: limits.time_limit.or(default_time_limit),
            is_out_of_time: false,
        }
    }

    pub fn hunt_with(
        &mut self,
        hunt: &HuntArgs,
        default_effort: Option<Duration>,
    ) -> Result<(), Error> {
        self.solver.effort = hunt.effort.or(default_effort);
        if let Some(path) = &hunt.store {
            if is_same_file(path, Path::new("/dev/stdout")) {
                let text = "the answer would be written into the store";
                return Err(Error::new(Code::UsageOverwrite, text)
                    .with_help("send the output to another file"));
            }
            self.solver.known = Known::in_store(path)?;
        }
        Ok(())
    }

    /// Fails if the last search could not write the store, which also stopped it.
    pub fn check_store(&mut self) -> Result<(), Error> {
        self.solver.known.take_failure().map_or(Ok(()), Err)
    }

    /// Runs `search`, and stops it at Ctrl-C or when the time limit has passed since `start`. The
    /// progress line starts with `label`.
    pub fn run<T>(
        &mut self,
        start: Instant,
        reporter: &Reporter,
        label: &str,
        search: impl FnOnce(&mut Solver) -> T,
    ) -> T {
        let control = self.solver.control();
        let (time_limit, progress) = (self.time_limit, reporter.progress());
        let time_left =
            move || time_limit.map_or(Duration::MAX, |limit| limit.saturating_sub(start.elapsed()));
        let is_out_of_time = move || time_left().is_zero();
        if is_out_of_time() {
            control.stop()
        } else {
            control.resume()
        }
        let on_interrupt = control.clone();
        let _guard = interrupt::instead_of_exit(move || on_interrupt.stop());
        let (running, ended) = mpsc::channel::<()>();
        let watch = move || {
            let wait = || if is_out_of_time() { TICK } else { TICK.min(time_left()) };
            while ended.recv_timeout(wait()) == Err(RecvTimeoutError::Timeout) {
                if is_out_of_time() {
                    control.stop();
                }
                progress.show(|| format!("{label}{}", progress_line(&control)));
            }
        };
        let result = thread::scope(|scope| {
            // With no room for one more thread, the search will run out of memory at once as well.
            _ = thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, watch);
            let result = search(&mut self.solver);
            drop(running);
            result
        });
        self.is_out_of_time = is_out_of_time();
        result
    }

    /// Whether it was Ctrl-C that stopped the last search.
    pub fn is_interrupted(&self, stop: Stop) -> bool {
        stop == Stop::Requested && !self.is_out_of_time
    }

    /// Says why the last search stopped, and what it `left` undone of `goal`.
    pub fn stopped(&self, stop: Stop, goal: Goal, left: &str) -> Error {
        let ask_less = match goal {
            Goal::All => "; --any and --outcome ask less, and may need less",
            Goal::Least => "; --outcome asks less, and may need less",
            Goal::Outcome => "",
        };
        let (code, cause, help) = match (stop, self.time_limit) {
            (Stop::Memory, _) => (
                Code::LimitMemory,
                format!(
                    "the search needs more memory than {}, or than the system would give",
                    size(self.memory)
                ),
                format!("raise --memory or the system's own limit{ask_less}"),
            ),
            (_, Some(limit)) if self.is_out_of_time => (
                Code::LimitTime,
                format!("the search reached the time limit of {limit:?}"),
                format!("raise --time-limit{ask_less}"),
            ),
            _ => (
                Code::LimitInterrupted,
                "the search was interrupted".to_owned(),
                "the moves shown as decided are right".to_owned(),
            ),
        };
        Error::new(code, format!("{cause}; {left}")).with_help(help)
    }
}

fn progress_line(control: &Control) -> String {
    let visited = grouped(control.visited());
    match control.trial() {
        Some(Trial { number, forecast, refuted }) => {
            let trying = wording::candidate(Candidate { forecast, number });
            format!("{refuted} refuted; trying {trying}; {visited} positions visited")
        }
        None => {
            let decided = counted(control.decided() as u64, "move");
            format!("{decided} decided, {visited} positions visited")
        }
    }
}

/// Free for this process, within its own cgroup and those above it.
fn available_memory() -> u64 {
    let Ok(mut system) = System::new() else { return FALLBACK_BYTES };
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing_more = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing_more);
        system.process(pid)?.cgroup_limits()
    });
    let in_cgroup = cgroup.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let known = [Some(system.available_memory()), in_cgroup].into_iter().flatten();
    known.filter(|&bytes| bytes > 0).min().unwrap_or(FALLBACK_BYTES)
}

fn memory(text: &str) -> Result<u64, &'static str> {
    let size = parse_size::Config::new().with_binary().parse_size(text).ok();
    // A small bare number is megabytes or gigabytes with the unit forgotten.
    let has_unit = text.contains(char::is_alphabetic);
    size.filter(|&size| has_unit || size >= 1 << 20)
        .ok_or("write a size with its unit, such as 64M or 2G")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let with_unit = || text.parse::<SignedDuration>().ok()?.try_into().ok();
    seconds.or_else(with_unit).ok_or("write a duration such as 500ms, 5s, 2m or 1h")
}
