//! Prints the answers of a batch, and reports its errors.

use std::io::{self, Write};

use super::input::Input;
use super::reporter::Reporter;
use crate::Error;
use crate::output::Output;
use crate::report::Class;
use crate::source::batch::{Batch, Records};
use crate::source::pieces::Print;

/// Each has its own tables, and the answers are written by one at a time.
const MOST_THREADS: usize = 4;

/// What the batch formats print where there is no answer: Polish for "none".
pub const NONE: &str = "BRAK";

/// Prints answers up to the first error and none after it, so that no answer shifts to another
/// record's place. Then it goes on checking, for as long as errors are shown.
pub fn print_answers<T>(
    mut answers: impl Iterator<Item = Result<T, Error>>,
    input: &Input,
    reporter: &mut Reporter,
    mut print: impl FnMut(&mut Output, T) -> io::Result<()>,
) -> Result<(), Error> {
    let mut first_error = None;
    Output::standard().write_with(|out| {
        for answer in answers.by_ref() {
            match answer {
                Ok(answer) => print(out, answer)?,
                Err(error) => {
                    first_error = Some(error);
                    break;
                }
            }
            if out.is_terminal() {
                out.flush()?;
            }
        }
        Ok(())
    })?;
    report_all(first_error.into_iter().chain(answers.filter_map(Result::err)), input, reporter);
    Ok(())
}

/// Like [`print_answers`], on all cores. Each answer is out before more input is waited for.
pub fn print_batch<R: Records + Default + Send>(
    mut batch: Batch<'_, R>,
    input: &Input,
    reporter: &mut Reporter,
    print: Print<'_, R::Record>,
) -> Result<(), Error> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let mut readers = Vec::from_iter(std::iter::repeat_with(R::default).take(threads));
    let (mut first_error, mut text) = (None, Vec::new());
    Output::standard().write_with(|out| {
        loop {
            batch.answer_arrived(&mut readers, print, &mut |answers| out.write_all(answers))?;
            if batch.may_wait() {
                out.flush()?;
            }
            text.clear();
            match batch.next() {
                Some(Ok(record)) => print(&mut text, record),
                last => {
                    first_error = last.and_then(Result::err);
                    return Ok(());
                }
            }
            out.write_all(&text)?;
        }
    })?;
    report_all(first_error.into_iter().chain(batch.filter_map(Result::err)), input, reporter);
    Ok(())
}

/// Reports `errors` for as long as they are shown, and up to the first limit.
pub fn report_all(errors: impl Iterator<Item = Error>, input: &Input, reporter: &mut Reporter) {
    for error in errors {
        let is_last = reporter.is_full() || error.class() == Class::Limit;
        reporter.report(&error.in_file(&input.name));
        if is_last {
            break;
        }
    }
}
