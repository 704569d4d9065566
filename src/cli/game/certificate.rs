//! The file that `game moves --certificate` writes.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Instant;

use super::engine::Engine;
use super::finding::Finding;
use crate::Error;
use crate::cli::reporter::Reporter;
use crate::game::certificate;
use crate::game::search::Goal;
use crate::game::syntax::certificate::NAME;
use crate::output::Output;
use crate::report::Code;

/// Opens the output before the search, so that a bad name does not cost its result.
pub fn create(path: &Path) -> Result<Output, Error> {
    check_replaceable(path)?;
    Output::create(Some(path))
}

fn check_replaceable(path: &Path) -> Result<(), Error> {
    if path == "-" || !path.is_file() {
        return Ok(());
    }
    let mut start = Vec::new();
    let read = File::open(path).and_then(|f| f.take(NAME.len() as u64 + 2).read_to_end(&mut start));
    let is_own = matches!(start.strip_prefix(NAME.as_bytes()), Some([b' ' | b'\t', b'0'..=b'9']));
    if read.is_ok() && (start.is_empty() || is_own) {
        return Ok(());
    }
    let message = "this file is no certificate, so a certificate does not replace it";
    Err(Error::new(Code::UsageOverwrite, message)
        .with_help("give --certificate a name of its own")
        .in_file(&path.display().to_string()))
}

/// Writes why `finding`, which says who wins, is right.
pub fn write(
    (path, out): (&Path, Output),
    finding: &Finding,
    start: Instant,
    engine: &mut Engine,
    reporter: &Reporter,
) -> Result<(), Error> {
    let Finding { history, answer, .. } = finding;
    match engine.run(start, reporter, "", |solver| certificate::text(solver, history, answer)) {
        Ok(Some(text)) => {
            // Another file may have taken the name during a long search.
            check_replaceable(path)?;
            out.write_with(|out| out.write_all(text.as_bytes()))
        }
        Ok(None) => {
            Err(Error::new(Code::GameBadStore, "a new search contradicts the stored answer")
                .with_help("the store holds a position that is not lost: start another"))
        }
        Err(stop) => Err(engine.stopped(stop, Goal::Outcome, "no certificate is written")),
    }
}
