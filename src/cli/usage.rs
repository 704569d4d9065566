//! Reports what clap makes of bad arguments, and prints its help.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::render::Format;
use super::reporter::Reporter;
use crate::Error;
use crate::output::Output;
use crate::report::{Code, is_invisible};

/// Each problem, the name that the other problems suggest for its batch command, and the true one.
const BATCH_COMMANDS: [(&str, &str, &str); 3] =
    [("dates", "solve", "decode"), ("staves", "solve", "decode"), ("game", "decode", "solve")];

pub fn report(mut error: clap::Error, arguments: &[OsString]) -> ExitCode {
    name_the_meant_command(&mut error, arguments);
    let format = requested_format(arguments);
    let mut reporter = Reporter::new(format);
    // Help and the version were asked for, and go to standard output.
    if !error.use_stderr() {
        if let Err(cause) = error.print() {
            reporter.report(&Output::standard().failed(cause));
        }
        return reporter.status();
    }
    let is_help = error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand;
    if format == Format::Text && (is_help || !quotes_invisible_text(&error)) {
        // With no stream left to write to, the status is all that can be said.
        _ = error.print();
        return ExitCode::from(error.exit_code() as u8);
    }
    let text = error.to_string();
    let (message, help) = match text.split_once("\n\n") {
        Some((message, help)) if !is_help => (message.trim_start_matches("error: "), help),
        _ => ("a command is missing", &*text),
    };
    let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
    reporter.report(&Error::new(Code::UsageArguments, message).with_help(help.trim()));
    reporter.status()
}

/// Parses a count, with a plainer complaint than Rust's own.
pub fn at_least_one(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "write a whole number from 1 up")
}

/// clap suggests only names that are spelled alike.
fn name_the_meant_command(error: &mut clap::Error, arguments: &[OsString]) {
    let Some(ContextValue::String(given)) = error.get(ContextKind::InvalidSubcommand) else {
        return;
    };
    let meant = BATCH_COMMANDS.iter().find(|(problem, mistaken, _)| {
        given == mistaken && arguments.iter().skip(1).any(|argument| argument == problem)
    });
    if let Some((problem, _, command)) = meant {
        let tip = format!("the command that solves this problem is 'unriddle {problem} {command}'");
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
}

/// `--error-format`, read from arguments that clap has refused.
fn requested_format(arguments: &[OsString]) -> Format {
    let is_json = arguments.iter().any(|argument| argument == "--error-format=json")
        || arguments.windows(2).any(|pair| pair[0] == "--error-format" && pair[1] == "json");
    if is_json { Format::Json } else { Format::Text }
}

/// clap echoes a bad argument as it is, control characters included.
fn quotes_invisible_text(error: &clap::Error) -> bool {
    error.context().any(
        |(_, value)| matches!(value, ContextValue::String(text) if text.contains(is_invisible)),
    )
}
