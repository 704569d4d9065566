//! Prints the answers of a batch, and reports its errors.

use std::io::{self, Write};

use super::input::Input;
use super::reporter::Reporter;
use crate::Error;
use crate::output::Output;
use crate::report::Class;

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
