//! `--key` and `--scheme`

use std::path::Path;

use clap::{Args, ValueHint};

use crate::Error;
use crate::cli::input::Input;
use crate::cli::reporter::Reporter;
use crate::report::{Class, Code, joined};
use crate::source::{Line, Span};
use crate::staves::Key;
use crate::staves::key::{KeyColumns, capital};
use crate::staves::scheme::{Scheme, built_in};

#[derive(Args)]
pub struct SchemeArgs {
    /// Four rows (sixteenth to quarter) of the notes A to G, or of the nine pitches E4 to F5, with
    /// `_` for an unused note [default: ABCDEFGHIJKLMNOPQRSTUVWXYZ__]
    #[arg(long, allow_hyphen_values = true)]
    key: Option<String>,

    /// Another cipher: a name from `staves schemes`, a scheme file, or statements such as
    /// 'solfa; tonic G'
    #[arg(long, value_name = "NAME|FILE", conflicts_with = "key", value_hint = ValueHint::FilePath)]
    pub scheme: Option<String>,
}

impl SchemeArgs {
    /// Parsed here and not by clap, so that a fault is shown in place.
    pub fn load(&self, reporter: &mut Reporter) -> Result<Scheme, Error> {
        match (&self.scheme, &self.key) {
            (Some(argument), _) => load_scheme(argument),
            (None, Some(text)) => Ok(Scheme::from(&parse_key(text, reporter)?)),
            (None, None) => Ok(Scheme::from(&Key::default())),
        }
    }
}

/// A built-in name comes first, so that no file in the current folder can change what it means.
fn load_scheme(argument: &str) -> Result<Scheme, Error> {
    if let Some(scheme) = built_in(&argument.to_ascii_lowercase()) {
        return Ok(scheme.clone());
    }
    let path = Path::new(argument);
    let is_like_path = argument.contains(['.', '/', '\\']) && !argument.contains([';', '\n']);
    if is_like_path || path.exists() {
        let input = Input::open(path).map_err(|error| {
            error
                .with_help("--scheme takes a scheme file, or a name from `unriddle staves schemes`")
        })?;
        return Scheme::read(&input).map_err(|error| error.in_file(&input.name));
    }
    Scheme::parse(argument).map_err(|error| error.with_class(Class::Usage).in_file("<scheme>"))
}

fn parse_key(text: &str, reporter: &mut Reporter) -> Result<Key, Error> {
    const NAME: &str = "<key>";
    let key = text.parse().map_err(|error: Error| error.with_class(Class::Usage).in_file(NAME))?;
    if let Some(warning) = likely_mistake(text, &key) {
        reporter.warn(warning.into_warning(), NAME);
    }
    Ok(key)
}

/// A letter may have several notes. Where that leaves another with none, it may be a typing mistake.
fn likely_mistake(text: &str, key: &Key) -> Option<Error> {
    let missing: Vec<char> =
        ('A'..='Z').filter(|&letter| !key.letters().any(|c| c == letter)).collect();
    if missing.is_empty() || key.layout() == KeyColumns::Pitches {
        return None;
    }
    let letters = text.char_indices().filter(|(_, c)| c.is_ascii_alphabetic());
    let (letter, first, second) = letters.clone().find_map(|(second, letter)| {
        let first = letters.clone().find(|&(_, c)| capital(c) == capital(letter))?.0;
        (first < second).then_some((capital(letter), first, second))
    })?;
    let line = Line::only(text.as_bytes());
    let message = format!("the key has {letter} twice, and no {}", joined(missing, "or"));
    let labels =
        [line.label(Span::byte(second), "again"), line.label(Span::byte(first), "the first")];
    Some(
        Error::new(Code::StavesRepeatedLetter, message)
            .with_labels(labels)
            .with_help("both notes spell it; if that is a mistake, correct the key"),
    )
}
