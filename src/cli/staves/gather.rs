//! Gathers the messages of an input, and reports its errors and warnings.

use crate::Error;
use crate::cli::batch::report_all;
use crate::cli::input::Input;
use crate::cli::reporter::Reporter;
use crate::staves::Score;
use crate::staves::melody::Symbol;
use crate::staves::scheme::warnings::Warnings;

pub fn report_warnings(warnings: Warnings, input: &Input, reporter: &mut Reporter) {
    warnings.into_messages().for_each(|warning| reporter.warn(warning, &input.name));
}

/// All of `messages`, or `None` once their errors are reported.
pub fn gather(
    messages: impl Iterator<Item = Result<Vec<Symbol>, Error>>,
    input: &Input,
    reporter: &mut Reporter,
) -> Option<Score> {
    let mut score = Score::default();
    let errors = messages.filter_map(|symbols| symbols.and_then(|it| score.push(it)).err());
    report_all(errors, input, reporter);
    (!reporter.has_failed()).then_some(score)
}
