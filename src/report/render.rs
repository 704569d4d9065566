//! Turns an error into text for people or JSON for programs.

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme};
use serde::Serialize;

use super::{Class, Error};

/// How the reader's screen looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub colour: bool,
    /// Prose is wrapped to this. With none, as in a log, each message stays on one line.
    pub width: Option<usize>,
}

/// The whole diagnostic, as standard error shows it.
pub fn text(error: &Error, style: Style) -> String {
    match error.class() {
        Class::Remark => format!("{}\n", error.message()),
        _ => drawn(error, style) + "\n",
    }
}

/// A diagnostic without its code, as part of a report.
pub fn remark(error: &Error, style: Style) -> String {
    let drawn = drawn(error, style);
    drawn.split_once("\n\n").map_or(&*drawn, |(_, rest)| rest).to_owned()
}

fn drawn(error: &Error, style: Style) -> String {
    let theme =
        if style.colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(style.width.is_some())
        .with_width(style.width.unwrap_or(0).max(40))
        .with_break_words(false);
    let mut text = String::new();
    // Only the writer can fail, and a `String` does not.
    _ = handler.render_report(&mut text, error);
    text
}

#[derive(Serialize)]
struct JsonError<'a> {
    severity: &'static str,
    code: &'static str,
    message: &'a str,
    file: Option<&'a str>,
    line: Option<u64>,
    column: Option<usize>,
    help: Option<String>,
    labels: Vec<JsonLabel<'a>>,
}

#[derive(Serialize)]
struct JsonLabel<'a> {
    line: u64,
    column: usize,
    length: usize,
    message: &'a str,
}

/// One object on one line.
pub fn json(error: &Error) -> String {
    let excerpt = error.excerpt();
    let labels = excerpt.marks().iter().map(|mark| JsonLabel {
        line: mark.line,
        column: mark.column,
        length: mark.length,
        message: &mark.message,
    });
    let object = JsonError {
        severity: match error.class() {
            Class::Remark => "remark",
            Class::Warning => "warning",
            _ => "error",
        },
        code: error.code(),
        message: error.message(),
        file: excerpt.file.as_deref(),
        line: error.line(),
        column: error.column(),
        help: error.help().map(|help| help.to_string()),
        labels: labels.collect(),
    };
    serde_json::to_string(&object).expect("strings and numbers always serialise") + "\n"
}
