//! Times the game search on a ladder of positions and checks its answers, beside peers if named.
//!
//! Arguments pick rows by name, as in `cargo bench --bench ladder -- 16,19 60`. The slow rows run
//! only when picked.
//!
//! `SYLVER_PEER` is a program that takes `gens` and the numbers played. `BOUNDED_PEER` is one that
//! takes the bound and a tuning value, of which the fastest counts. The last list that a peer
//! prints in brackets is its winning moves, and `rss=<n>MB` is its peak memory.

use std::num::NonZeroUsize;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use unriddle::game::Position;
use unriddle::game::search::{Goal, Limits, Solver};

/// A row's name, which is a bound or the numbers played, and its winning moves.
type Row = (&'static str, &'static [u32]);

const ROWS: &[Row] = &[
    ("16,19", &[53]),
    ("16,26,41", &[33, 61]),
    ("16,21", &[156]),
    ("17,19", &[65]),
    ("50", &[34, 40, 44]),
    ("56", &[35, 42, 48]),
    ("60", &[11, 32, 46, 52, 53, 56, 59]),
];
const SLOW_ROWS: &[Row] =
    &[("16,26,62,95,98,102", &[]), ("20,21", &[113]), ("66", &[8, 34, 60]), ("72", &[38, 60, 68])];

const MEMORY: u64 = 14_000_000_000;
/// A program runs again, up to `ROUNDS` times, until it has had this long.
const TIME_PER_PROGRAM: Duration = Duration::from_secs(5);
const ROUNDS: usize = 9;
/// Makes this program solve one row, so that each has a process and a peak memory of its own.
const SOLVE: &str = "--solve";

fn main() {
    let arguments: Vec<_> = env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, name] = &arguments[..]
        && flag == SOLVE
    {
        return solve(name);
    }
    let mut rows = ROWS.to_vec();
    if !arguments.is_empty() {
        rows.extend(SLOW_ROWS);
        rows.retain(|(name, _)| arguments.iter().any(|argument| argument == name));
    }
    assert!(rows.len() >= arguments.len(), "not all of {arguments:?} name a row");
    for (name, winning) in rows {
        let mut this = Command::new(env::current_exe().expect("the bench has a path"));
        let own = measure(this.args([SOLVE, name]), winning);
        print!("{name:>18}  {own}");
        let peers = peers(name).into_iter().map(|mut peer| measure(&mut peer, winning));
        if let Some(peer) = peers.min_by_key(|peer| peer.time) {
            print!("   peer {peer}   ratios {:.3}", own.time.div_duration_f64(peer.time));
            if let Some((own, peer)) = own.mebibytes.zip(peer.mebibytes) {
                print!(" {:.2}", own / peer);
            }
        }
        println!();
    }
}

fn numbers(name: &str) -> Vec<u32> {
    name.split(',').map(|number| number.parse().expect("a row is named by numbers")).collect()
}

fn solve(name: &str) {
    let position = match numbers(name)[..] {
        [bound] => Position::opening(bound.try_into().expect("the bound is small")),
        ref played => Position::unbounded(played).expect("the numbers are coprime"),
    };
    let memory = MEMORY.try_into().unwrap_or(usize::MAX);
    let threads = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let analysis =
        Solver::new(Limits::new(memory).with_threads(threads)).analyse(&position, Goal::All);
    assert_eq!(analysis.stopped, None);
    println!("{:?}", analysis.winning);
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(kibibytes) = number_between(&status, "VmHWM:", "kB") {
        println!("rss={}MB", kibibytes / 1024.0);
    }
}

/// The ways to run a peer on a row.
fn peers(name: &str) -> Vec<Command> {
    let (variable, argument_lists) = match numbers(name)[..] {
        [bound @ ..=64] => {
            let third = bound / 3;
            (
                "BOUNDED_PEER",
                (third - 1..=(third + 2).min(22)).map(|k| format!("{name},{k}")).collect(),
            )
        }
        [_] => return Vec::new(),
        _ => ("SYLVER_PEER", vec![format!("gens,{name}")]),
    };
    let command = |arguments: String| {
        let mut command = Command::new(env::var_os(variable)?);
        command.args(arguments.split(','));
        Some(command)
    };
    argument_lists.into_iter().filter_map(command).collect()
}

struct Measurement {
    time: Duration,
    mebibytes: Option<f64>,
}

impl std::fmt::Display for Measurement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:7.3} s", self.time.as_secs_f64())?;
        self.mebibytes.map_or(Ok(()), |mebibytes| write!(f, " {mebibytes:5.0} MiB"))
    }
}

/// The fastest of some runs, each of which must give the answer `winning`.
fn measure(program: &mut Command, winning: &[u32]) -> Measurement {
    let start = Instant::now();
    let rounds = (0..ROUNDS).take_while(|_| start.elapsed() < TIME_PER_PROGRAM);
    let runs = rounds.map(|_| run(program, winning));
    runs.min_by_key(|run| run.time).expect("the first round always runs")
}

fn run(program: &mut Command, winning: &[u32]) -> Measurement {
    let start = Instant::now();
    let output = program.output().unwrap_or_else(|error| panic!("{program:?}: {error}"));
    let time = start.elapsed();
    assert!(output.status.success(), "{program:?}: {output:?}");
    let text = String::from_utf8_lossy(&output.stdout);
    let list = between(&text, "[", "]").unwrap_or_else(|| panic!("{program:?} lists no moves"));
    let moves: Vec<u32> = list.split([',', ' ']).filter_map(|word| word.parse().ok()).collect();
    assert_eq!(moves, winning, "{program:?}");
    Measurement { time, mebibytes: number_between(&text, "rss=", "MB") }
}

/// What follows the last `open` in `text`, up to the next `close`.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.rsplit_once(open)?.1.split_once(close)?.0)
}

fn number_between(text: &str, open: &str, close: &str) -> Option<f64> {
    between(text, open, close)?.trim().parse().ok()
}
