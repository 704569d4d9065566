//! Standard error and the exit status.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use super::progress::Progress;
use super::render::{self, Format, Style};
use crate::report::{Class, Message};
use crate::{Error, limits};

/// Shows diagnostics, and keeps the status of the gravest.
pub struct Reporter {
    format: Format,
    style: Style,
    shown: usize,
    gravest: Class,
}

impl Reporter {
    pub(crate) fn new(format: Format) -> Self {
        Self { format, style: style_of(&io::stderr()), shown: 0, gravest: Class::Remark }
    }

    pub fn report(&mut self, error: &Error) {
        if !error.is_closed_pipe() {
            self.show(error.as_ref());
        }
    }

    pub fn warn(&mut self, mut warning: Message, file: &str) {
        warning.set_file(file);
        self.show(&warning);
    }

    /// Shows `message`, unless [`Self::is_full`]. It counts towards the status in either case.
    pub fn show(&mut self, message: &Message) {
        // Warnings must not crowd out the error that ends the run.
        let is_first_failure = !self.has_failed() && message.class > Class::Warning;
        let is_remark = message.class == Class::Remark;
        self.record(message.class);
        if !self.is_full() || is_first_failure || is_remark {
            match self.format {
                Format::Text => write(&render::text(message, self.style)),
                Format::Json => write(&render::json(message)),
            }
        } else if self.shown == limits::ERRORS_SHOWN {
            let next = message.line().map(|line| format!("; the next is on line {line}"));
            self.note(&format!(
                "only the first {} are shown{}",
                self.shown,
                next.unwrap_or_default()
            ));
        }
        self.shown += usize::from(!is_remark);
    }

    /// Counts an outcome that standard output has explained towards the status.
    pub fn record(&mut self, class: Class) {
        self.gravest = self.gravest.max(class);
    }

    /// Whether further diagnostics would go unseen.
    pub fn is_full(&self) -> bool {
        self.shown >= limits::ERRORS_SHOWN
    }

    pub fn has_failed(&self) -> bool {
        self.gravest > Class::Warning
    }

    /// Whether diagnostics are text, and so should fit a screen.
    pub fn is_for_people(&self) -> bool {
        self.format == Format::Text
    }

    /// A line for people. With JSON errors it is left out, so that every line stays an object.
    pub fn note(&self, text: &str) {
        if self.format == Format::Text {
            write(&format!("{text}\n"));
        }
    }

    pub fn progress(&self) -> Progress {
        Progress::new(self.format == Format::Text)
    }

    pub fn status(&self) -> ExitCode {
        ExitCode::from(match self.gravest {
            Class::Remark | Class::Warning => 0,
            Class::Failure => 1,
            Class::Usage => 2,
            Class::Undecided => 3,
            Class::Limit => 4,
        })
    }
}

/// How to draw on `stream`.
pub fn style_of(stream: &impl IsTerminal) -> Style {
    let width = terminal_size::terminal_size().filter(|_| stream.is_terminal());
    Style { colour: wants_colour(stream), width: width.map(|(width, _)| width.0.into()) }
}

/// Follows <https://no-color.org>.
pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    stream.is_terminal() && !is_refused && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

fn write(text: &str) {
    // If standard error is gone there is nobody to tell, and the status still stands.
    _ = io::stderr().write_all(text.as_bytes());
}
