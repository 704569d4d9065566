//! Times `game moves --unbounded` on positions with an even gcd and checks its answers, beside a peer if
//! one is named.
//!
//! Arguments pick rows by name, as in `cargo bench --bench gcd2 -- 16,26 16,38,72`. The slow rows
//! run only when picked, and `all` picks every row.
//!
//! `EVEN_PEER` is a program that takes the largest odd move to look at, and the numbers played. It
//! prints its winning moves as `even[...] odd[...]`, and ends with `s <n> MB`, its peak memory.

mod search_timing;

use std::env;
use std::process::{Command, ExitCode};

use search_timing::{between, measure, number_between, picked, print_peak_memory, print_row};

/// The numbers played, our flags, the largest odd move that the peer needs if it takes the
/// position, and the winning moves that are printed.
type Row = (&'static str, &'static [&'static str], Option<u32>, &'static [u32]);

const ALL_MOVES: &[&str] = &[];
const OUTCOME: &[&str] = &["--outcome"];

const ROWS: &[Row] = &[
    ("16,1001", OUTCOME, None, &[]),
    ("8,30,34", ALL_MOVES, Some(60_001), &[49_337]),
    ("6,44,82", ALL_MOVES, Some(6_000_001), &[4, 5_993_171]),
    ("16,26,82,88", ALL_MOVES, Some(1201), &[701]),
    ("16,28,58", OUTCOME, Some(1401), &[]),
    ("16,30,56", OUTCOME, Some(1401), &[]),
    ("16,26", OUTCOME, Some(1401), &[88]),
    ("16,26,82,88,701", OUTCOME, None, &[]),
    ("16,28", OUTCOME, None, &[50]),
    ("16,36", OUTCOME, None, &[23]),
    ("16,56", OUTCOME, None, &[30]),
    ("16,88", OUTCOME, None, &[26]),
    ("16,156", OUTCOME, None, &[21]),
];
const SLOW_ROWS: &[Row] = &[
    ("20,22,24,26,28,36", ALL_MOVES, Some(4_000_001), &[]),
    ("16,40,44,66", OUTCOME, Some(1401), &[]),
    ("16,38,72", OUTCOME, None, &[]),
    ("16,42,72", OUTCOME, None, &[]),
    ("16,38", OUTCOME, None, &[72]),
    ("16,72", OUTCOME, None, &[38]),
    ("16,38,68,72,257", OUTCOME, None, &[]),
    ("16,38,72,100,245", OUTCOME, None, &[]),
];

fn main() -> ExitCode {
    // For each run this program stands in for `unriddle`, so that it can tell its own peak memory.
    if env::args().nth(1).is_some_and(|argument| argument == "game") {
        let status = unriddle::cli::run(&env::args_os().collect::<Vec<_>>());
        print_peak_memory();
        return status;
    }
    for (name, flags, last_odd, winning) in picked(ROWS, SLOW_ROWS, |row| row.0) {
        let mut this = Command::new(env::current_exe().expect("the bench has a path"));
        this.args(["game", "moves", "--unbounded", "--format=json", "--memory=8G", name]);
        let own = measure(this.args(flags), read_own, winning);
        let peer = env::var_os("EVEN_PEER").zip(last_odd).map(|(path, last_odd)| {
            let mut peer = Command::new(path);
            measure(peer.arg(last_odd.to_string()).args(name.split(',')), read_peer, winning)
        });
        print_row(name, &own, peer);
    }
    ExitCode::SUCCESS
}

fn read_own(output: &str) -> Option<(String, Option<f64>)> {
    let winning = between(output, "\"winning_moves\":[", "]")?;
    Some((winning.to_owned(), number_between(output, "rss=", "MB")))
}

fn read_peer(output: &str) -> Option<(String, Option<f64>)> {
    let winning = [between(output, "even[", "]")?, between(output, "odd[", "]")?].join(" ");
    Some((winning, number_between(output, " s ", "MB")))
}
