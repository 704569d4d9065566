//! The diagnostic that every failure becomes.

use std::fmt::{self, Display};
use std::io;

use miette::{Diagnostic, LabeledSpan, Severity, SourceCode};

use super::{Class, Code, Label, Line, Message};

/// What went wrong, where, and what to do about it.
///
/// It implements [`miette::Diagnostic`] and carries its own excerpt of the input, so any miette
/// handler can show it. Control characters from the input are replaced with visible symbols.
///
/// ```
/// let error = unriddle::dates::readings("01-02/03").unwrap_err();
/// assert_eq!((error.code(), error.column()), ("dates::mixed_separators", Some(6)));
/// ```
#[derive(Debug)]
pub struct Error {
    message: Box<Message>,
    cause: Option<io::Error>,
}

impl Error {
    /// The stable code, such as `dates::mixed_separators`.
    pub fn code(&self) -> &'static str {
        self.message.code.text()
    }

    /// The line of the fault, from 1. An error that has no place, as with I/O, has none.
    pub fn line(&self) -> Option<u64> {
        self.message.line()
    }

    /// The column of the fault, from 1, in characters.
    pub fn column(&self) -> Option<usize> {
        self.message.place.map(|(_, column)| column)
    }

    /// Names the file that the error is in. The first name given stays.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        self.message.set_file(name);
        self
    }

    pub(crate) fn new(code: Code, text: impl AsRef<str>) -> Self {
        Self { message: Box::new(Message::new(code, text.as_ref())), cause: None }
    }

    #[doc(hidden)]
    pub fn opening(cause: io::Error) -> Self {
        Self::io(Code::IoRead, "cannot open the file", cause)
            .with_help("the argument is the path of a file; without it, standard input is read")
    }

    pub(crate) fn reading(cause: io::Error) -> Self {
        Self::io(Code::IoRead, "cannot read the input", cause)
    }

    pub(crate) fn writing(cause: io::Error) -> Self {
        Self::io(Code::IoWrite, "cannot write the output", cause)
    }

    pub(crate) fn io(code: Code, what: &str, cause: io::Error) -> Self {
        let text = cause.to_string();
        let reason = text.split(" (os error").next().unwrap_or_default();
        Self { cause: Some(cause), ..Self::new(code, format!("{what}: {reason}")) }
    }

    pub(crate) fn with_class(mut self, class: Class) -> Self {
        self.message.class = class;
        self
    }

    /// Says what to do. Line breaks stay, so pass users' text through `visible` first.
    pub(crate) fn with_help(mut self, help: impl AsRef<str>) -> Self {
        self.message.set_help(help.as_ref());
        self
    }

    /// Points into the input. The first label is the fault; the others are its counterparts.
    pub(crate) fn with_labels<'a>(self, labels: impl IntoIterator<Item = Label<'a>>) -> Self {
        self.with_labels_among([], labels)
    }

    /// Like [`Self::with_labels`], and shows the lines of `record` too.
    pub(crate) fn with_labels_among<'a>(
        mut self,
        record: impl IntoIterator<Item = Line<'a>>,
        labels: impl IntoIterator<Item = Label<'a>>,
    ) -> Self {
        self.message.show(record.into_iter().collect(), labels.into_iter().collect());
        self
    }

    /// Places an error about the input as a whole.
    pub(crate) fn at_start(mut self) -> Self {
        self.message.set_line(1);
        self
    }

    pub(crate) fn kind(&self) -> Code {
        self.message.code
    }

    pub(crate) fn class(&self) -> Class {
        self.message.class
    }

    /// Whether the reader of the output has all that it wants, as with `| head`. That is no failure.
    #[doc(hidden)]
    pub fn is_closed_pipe(&self) -> bool {
        self.io_kind() == Some(io::ErrorKind::BrokenPipe)
    }

    /// For what is worded like an error, but stops nothing.
    pub(crate) fn into_warning(self) -> Message {
        Message { class: Class::Warning, ..*self.message }
    }

    pub(crate) fn io_kind(&self) -> Option<io::ErrorKind> {
        self.cause.as_ref().map(io::Error::kind)
    }
}

#[doc(hidden)]
impl AsRef<Message> for Error {
    fn as_ref(&self) -> &Message {
        &self.message
    }
}

#[doc(hidden)]
impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self { message: Box::new(message), cause: None }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl std::error::Error for Error {
    /// The [`io::Error`] behind a read or a write that failed.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause.as_ref()?)
    }
}

impl Diagnostic for Error {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        self.message.code()
    }

    fn severity(&self) -> Option<Severity> {
        self.message.severity()
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.message.help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.message.source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.message.labels()
    }
}
