//! What is said to the user: a failure, a warning or a remark, with its place in the input.

use std::fmt::{self, Display};

use miette::{Diagnostic, LabeledSpan, Severity, SourceCode};

use super::excerpt::Excerpt;
use super::{Class, Code, Label, Line, visible};

/// A worded diagnostic that carries its own excerpt. Its methods make text safe for a terminal.
#[derive(Clone, Debug)]
pub struct Message {
    pub code: Code,
    pub class: Class,
    pub text: String,
    pub help: Option<String>,
    /// Line and column.
    pub place: Option<(u64, usize)>,
    pub excerpt: Excerpt,
}

impl Message {
    pub fn new(code: Code, text: &str) -> Self {
        let (class, text, excerpt) = (code.class(), visible(text), Excerpt::default());
        Self { code, class, text, help: None, place: None, excerpt }
    }

    pub fn line(&self) -> Option<u64> {
        self.place.map(|(line, _)| line)
    }

    /// Line breaks stay, so pass users' text through [`visible`] first.
    pub fn set_help(&mut self, help: &str) {
        self.help = Some(help.split('\n').map(visible).collect::<Vec<_>>().join("\n"));
    }

    /// The first name given stays.
    pub fn set_file(&mut self, name: &str) {
        self.excerpt.file.get_or_insert_with(|| visible(name));
    }

    /// Places a message that shows no excerpt.
    pub fn set_line(&mut self, line: u64) {
        self.place = Some((line, 1));
    }

    /// Shows the `labels`, of which the first is the fault, and the other lines of their `record`.
    pub fn show(&mut self, record: Vec<Line<'_>>, labels: Vec<Label<'_>>) {
        self.excerpt.show(record, labels);
        self.place = self.excerpt.labels().first().map(|mark| (mark.line, mark.column));
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An excerpt names its file. Without one, the message has to.
        match &self.excerpt.file {
            Some(file) if self.excerpt.labels().is_empty() => write!(f, "{file}: {}", self.text),
            _ => f.write_str(&self.text),
        }
    }
}

/// miette asks this of whatever it draws.
impl std::error::Error for Message {}

impl Diagnostic for Message {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.code.text()))
    }

    fn severity(&self) -> Option<Severity> {
        Some(match self.class {
            Class::Remark => Severity::Advice,
            Class::Warning => Severity::Warning,
            _ => Severity::Error,
        })
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.labeled_spans()))
    }
}
