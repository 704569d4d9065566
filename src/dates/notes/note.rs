//! A finding in words, with the cells that show it and the settings that would settle it.

use std::fmt;
use std::ops::Range;

use super::setting::{Setting, SettingName};
use crate::dates::infer::Witness;
use crate::report::{Class, Code, shorten};

/// One finding. It prints as a sentence; the [module](super) has an example.
#[derive(Clone, Debug)]
pub struct Note {
    pub(crate) code: Code,
    pub(crate) class: Class,
    #[doc(hidden)]
    pub text: Text,
    /// The first is the fault itself.
    #[doc(hidden)]
    pub quotes: Vec<Quote>,
    #[doc(hidden)]
    pub help: Vec<Text>,
}

/// A remark on some bytes of a cell.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Quote {
    pub cell: Witness,
    pub span: Range<usize>,
    pub label: String,
}

/// Words, and the things among them that each front end spells in its own way.
#[derive(Clone, Debug, Default)]
pub struct Text(Vec<Piece>);

#[derive(Clone, Debug)]
enum Piece {
    Words(String),
    Cell(Witness),
    Settings(Vec<Setting>),
    /// Each remedy on a line of its own, beside what it gives.
    Choices(Vec<(Vec<Setting>, String)>),
}

/// How a front end spells what a [`Text`] leaves to it.
#[doc(hidden)]
pub trait Dialect {
    fn settings(&self, settings: &[Setting]) -> String;

    /// Where `cell` stands, such as "line 3".
    fn place(&self, cell: &Witness) -> String;
}

/// A [`Text`] from a template, in which each `{}` stands for the next argument.
macro_rules! text {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::dates::notes::Text::filled($template, vec![$($crate::dates::notes::Text::from($argument)),*])
    };
}
pub(crate) use text;

impl Note {
    /// The stable code, such as `dates::undecided`.
    pub fn code(&self) -> &'static str {
        self.code.text()
    }

    /// Whether it keeps the column from being converted.
    pub fn is_refusal(&self) -> bool {
        self.class > Class::Warning
    }

    /// Whether it is about cells that are no dates.
    pub fn is_of_invalid_cells(&self) -> bool {
        matches!(self.code, Code::DatesInvalidCell | Code::DatesSerialNumber)
    }

    /// The cells that show it.
    pub fn cells(&self) -> impl Iterator<Item = &Witness> {
        self.quotes.iter().map(|quote| &quote.cell)
    }

    /// Each way on that it offers.
    pub fn remedies(&self) -> impl Iterator<Item = &[Setting]> {
        self.help.iter().flat_map(|line| &line.0).flat_map(|piece| match piece {
            Piece::Settings(settings) => vec![&settings[..]],
            Piece::Choices(choices) => choices.iter().map(|choice| &choice.0[..]).collect(),
            _ => Vec::new(),
        })
    }

    pub(crate) fn new(code: Code, text: impl Into<Text>) -> Self {
        Self { code, class: code.class(), text: text.into(), quotes: Vec::new(), help: Vec::new() }
    }

    pub(crate) fn quoting(self, cell: &Witness, label: impl Into<String>) -> Self {
        self.quoting_part(cell, 0..cell.text.len(), label.into())
    }

    pub(crate) fn quoting_part(
        mut self,
        cell: &Witness,
        span: Range<usize>,
        label: String,
    ) -> Self {
        self.quotes.push(Quote { cell: cell.clone(), span, label });
        self
    }

    /// Adds a line of help.
    pub(crate) fn with_help(mut self, line: impl Into<Text>) -> Self {
        self.help.push(line.into());
        self
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { class: Class::Warning, ..self }
    }
}

#[doc(hidden)]
impl Text {
    pub fn filled(template: &str, arguments: Vec<Self>) -> Self {
        let mut arguments = arguments.into_iter();
        let pieces = template.split("{}").flat_map(|words| {
            [Piece::Words(words.to_owned())]
                .into_iter()
                .chain(arguments.next().unwrap_or_default().0)
        });
        Self(pieces.collect())
    }

    pub(crate) fn choices(choices: Vec<(Vec<Setting>, String)>) -> Self {
        Self(vec![Piece::Choices(choices)])
    }

    pub fn joined(texts: impl IntoIterator<Item = Self>, gap: &str) -> Self {
        let each = texts.into_iter().map(|text| text.0).collect::<Vec<_>>();
        Self(each.join(&Piece::Words(gap.to_owned())))
    }

    /// The first cell that it cites.
    pub fn cited(&self) -> Option<&Witness> {
        self.0
            .iter()
            .find_map(|piece| if let Piece::Cell(cell) = piece { Some(cell) } else { None })
    }

    pub fn spelled(&self, dialect: &dyn Dialect) -> String {
        let spelled = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Cell(cell) => format!("{} (`{}`)", dialect.place(cell), shorten(&cell.text)),
            Piece::Settings(settings) => dialect.settings(settings),
            Piece::Choices(choices) => {
                let remedies = Vec::from_iter(choices.iter().map(|one| dialect.settings(&one.0)));
                let width = remedies.iter().map(String::len).max().unwrap_or(0);
                let line = |(remedy, (_, gives)): (&String, &(_, String))| {
                    format!("  {remedy:width$}  {gives}")
                };
                remedies.iter().zip(choices).map(line).collect::<Vec<_>>().join("\n")
            }
        };
        self.0.iter().map(spelled).collect()
    }
}

macro_rules! text_from {
    ($($from:ty => |$value:ident| $piece:expr,)*) => {$(
        impl From<$from> for Text {
            fn from($value: $from) -> Self {
                Self(vec![$piece])
            }
        }
    )*};
}

text_from! {
    String => |words| Piece::Words(words),
    &str => |words| Piece::Words(words.to_owned()),
    &Witness => |cell| Piece::Cell(cell.clone()),
    SettingName => |name| Piece::Settings(vec![name.into()]),
    Setting => |setting| Piece::Settings(vec![setting]),
    Vec<Setting> => |settings| Piece::Settings(settings),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Plain;
        impl Dialect for Plain {
            fn settings(&self, settings: &[Setting]) -> String {
                settings.iter().map(Setting::to_string).collect::<Vec<_>>().join(", ")
            }

            fn place(&self, cell: &Witness) -> String {
                format!("row {}", cell.row)
            }
        }
        f.write_str(&self.text.spelled(&Plain))
    }
}
