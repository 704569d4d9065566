//! Turns a message into text for people or JSON for programs.

use miette::{GraphicalReportHandler, GraphicalTheme};
use serde::Serialize;

use crate::report::{Class, Message};
use clap::ValueEnum;

/// A screen that is narrower still is left to wrap lines itself.
const NARROWEST: usize = 40;

/// What a line of an excerpt needs besides its text: its number, the frame and two ellipses.
const GUTTER: usize = 13;

/// How the reader's screen looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub colour: bool,
    /// Prose is wrapped, and input cropped, to this. With none, as in a log, each message stays on one line.
    pub width: Option<usize>,
}

/// The whole diagnostic, as standard error shows it.
pub fn text(message: &Message, style: Style) -> String {
    match message.class {
        Class::Remark => format!("{}\n", message.text),
        _ => drawn(message, style) + "\n",
    }
}

/// A diagnostic without its code, as part of a report.
pub fn remark(message: &Message, style: Style) -> String {
    let drawn = drawn(message, style);
    drawn.split_once("\n\n").map_or(&*drawn, |(_, rest)| rest).to_owned()
}

fn drawn(message: &Message, style: Style) -> String {
    let theme =
        if style.colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let width = style.width.map(|width| width.max(NARROWEST));
    let narrowed = width.map(|width| Message {
        excerpt: message.excerpt.narrowed(width - GUTTER),
        ..message.clone()
    });
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(style.width.is_some())
        .with_width(width.unwrap_or(NARROWEST))
        .with_break_words(false);
    let mut text = String::new();
    // Only the writer can fail, and a `String` does not.
    _ = handler.render_report(&mut text, narrowed.as_ref().unwrap_or(message));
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
    help: Option<&'a str>,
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
pub fn json(message: &Message) -> String {
    let excerpt = &message.excerpt;
    let labels = excerpt.labels().iter().map(|label| JsonLabel {
        line: label.line,
        column: label.column,
        length: label.length,
        message: &label.message,
    });
    let object = JsonError {
        severity: match message.class {
            Class::Remark => "remark",
            Class::Warning => "warning",
            _ => "error",
        },
        code: message.code.text(),
        message: &message.text,
        file: excerpt.file.as_deref(),
        line: message.line(),
        column: message.place.map(|(_, column)| column),
        help: message.help.as_deref(),
        labels: labels.collect(),
    };
    serde_json::to_string(&object).expect("strings and numbers always serialise") + "\n"
}

/// Text for people, or JSON for programs.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{Code, Line, Span};

    #[test]
    fn on_any_screen_the_underline_stays_beneath_its_character() {
        for (before, width) in [(3, 80), (100, 60), (100, 200), (5000, 40), (5000, 120)] {
            let text = format!("{}X{}", "ż".repeat(before), "y".repeat(50));
            let label = Line::only(text.as_bytes()).label(Span::byte(2 * before), "here");
            let error = crate::Error::new(Code::InputEmpty, "a test").with_labels([label]);
            let drawn = drawn(error.as_ref(), Style { colour: false, width: Some(width) });
            let column_of =
                |mark| drawn.lines().find_map(|line| line.chars().position(|c| c == mark));
            assert_eq!(column_of('X'), column_of('┬'), "{drawn}");
            assert!(drawn.contains(&format!(":1:{}]", before + 1)), "{drawn}");
            assert!(drawn.lines().all(|line| line.chars().count() <= width), "{drawn}");
        }
    }
}
