//! Times `dates decode` and `game solve` on a million records each, beside a peer if one is named.
//!
//! `BATCH_PEER` is a program that takes `dates` or `game` and reads the batch on standard input.
//! `BATCH_INPUTS` is a folder with `dates.in` and `game.in`, to use in place of generated ones.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;
use unriddle::game::Position;

const RECORDS: usize = 1_000_000;
const ROUNDS: usize = 9;

fn main() -> std::io::Result<()> {
    let scratch = tempfile::tempdir()?;
    let folder = match std::env::var_os("BATCH_INPUTS") {
        Some(folder) => PathBuf::from(folder),
        None => {
            fs::write(scratch.path().join("dates.in"), batch(date))?;
            fs::write(scratch.path().join("game.in"), batch(position))?;
            scratch.path().to_owned()
        }
    };
    for (puzzle, verb) in [("dates", "decode"), ("game", "solve")] {
        let input = folder.join(puzzle).with_extension("in");
        let mut programs = vec![Command::new(env!("CARGO_BIN_EXE_unriddle"))];
        programs[0].args([puzzle, verb]);
        if let Some(peer) = std::env::var_os("BATCH_PEER") {
            programs.push(Command::new(peer));
            programs[1].arg(puzzle);
        }
        let best = race(&mut programs, &input)?;
        print!("{puzzle} {verb}: {:.0?}", best[0]);
        if let Some(&peer) = best.get(1) {
            print!(", peer {peer:.0?}, ratio {:.2}", best[0].div_duration_f64(peer));
        }
        println!();
    }
    Ok(())
}

/// Checks that the programs agree, and returns each one's best time over alternating rounds.
fn race(programs: &mut [Command], input: &Path) -> std::io::Result<Vec<Duration>> {
    let mut answers = Vec::new();
    for program in programs.iter_mut() {
        answers.push(program.stdin(File::open(input)?).output()?.stdout);
    }
    assert!(answers.iter().all(|answer| *answer == answers[0]), "the answers differ");
    let mut best = vec![Duration::MAX; programs.len()];
    for _ in 0..ROUNDS {
        for (program, best) in programs.iter_mut().zip(&mut best) {
            let start = Instant::now();
            assert!(program.stdin(File::open(input)?).stdout(Stdio::null()).status()?.success());
            *best = start.elapsed().min(*best);
        }
    }
    Ok(best)
}

fn batch(record: fn(&mut Rng) -> String) -> String {
    let mut rng = Rng::with_seed(1);
    (0..RECORDS).fold(format!("{RECORDS}\n"), |text, _| text + &record(&mut rng) + "\n")
}

/// A real date in a random order and width, half of the time with separators.
fn date(rng: &mut Rng) -> String {
    let year = rng.u32(1950..2025);
    let year = if rng.bool() { year.to_string() } else { format!("{:02}", year % 100) };
    let mut short = |most| format!("{:01$}", rng.u32(1..=most), rng.usize(1..=2));
    let mut parts = [short(28), short(12), year];
    rng.shuffle(&mut parts);
    parts.join(if rng.bool() { "" } else { ["-", "/", "\\", ".", ","][rng.usize(..5)] })
}

/// The position after up to five random moves.
fn position(rng: &mut Rng) -> String {
    let moves = 0..rng.usize(0..=5);
    let position = moves.fold(Position::opening(20), |position, _| position.after(rng.u32(2..=20)));
    let numbers: Vec<String> = position.available().map(|number| number.to_string()).collect();
    format!("{}\n{}", numbers.len(), numbers.join(" "))
}
