//! Reads and writes a file of layouts.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::rule::Rule;
use super::scope::{Scope, pattern_for};
use crate::output::Output;
use crate::report::{Code, Line, Span, size};
use crate::tables::overrides::{FileSettings, one_or_many};
use crate::{Error, limits};

/// Version 1 is the same, without `[[layout]]`, `year-column` and sheets.
const VERSION: u32 = 2;
const HEADING: &str = "# For `unriddle dates convert` and `check`, with --layout.";

#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    pub scope: Scope,
    pub file: FileSettings,
    pub columns: Vec<Rule>,
}

impl Layout {
    /// Whether both can be of one source. One file of it may lack a format that another has.
    fn is_like(&self, other: &Self) -> bool {
        let bare = |layout: &Self| Self {
            columns: layout
                .columns
                .iter()
                .map(|rule| Rule { formats: None, ..rule.clone() })
                .collect(),
            ..layout.clone()
        };
        bare(self) == bare(other)
    }

    fn allow_formats_of(&mut self, other: &Self) {
        for (own, more) in self.columns.iter_mut().zip(&other.columns) {
            if let (Some(own), Some(more)) = (&mut own.formats, &more.formats) {
                own.extend_from_slice(more);
                own.sort();
                own.dedup();
            }
        }
    }
}

/// A whole file, or one `[[layout]]` in it. Its columns have spans when it is read.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<R> {
    version: Option<u32>,
    #[serde(default, with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    files: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    headers: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
    #[serde(default, skip_serializing_if = "is_empty")]
    file: FileSettings,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    column: Vec<R>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    layout: Vec<Stored<R>>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Spanned<u32>,
}

/// The layouts in the file at `path`. There is at least one.
pub fn read(path: &Path) -> Result<Vec<Layout>, Error> {
    let read = || {
        let bytes = read_text(path)?;
        if bytes.len() as u64 > limits::LAYOUT_BYTES {
            let message = format!("a layout has at most {}", size(limits::LAYOUT_BYTES));
            return Err(Error::new(Code::LimitLayout, message)
                .with_help("--layout takes a file that `dates infer --save-layout` wrote")
                .at_start());
        }
        let text = str::from_utf8(&bytes).map_err(|error| {
            let at = error.valid_up_to();
            invalid(&bytes, at..at + 1, "not UTF-8", "save the layout as UTF-8")
        })?;
        parse(text)
    };
    read().map_err(|error| error.in_file(&path.display().to_string()))
}

fn parse(text: &str) -> Result<Vec<Layout>, Error> {
    const AGAIN: &str = "correct it, or write a new one with `dates infer --save-layout`";
    let fault = |span, reason: &str, help| invalid(text.as_bytes(), span, reason, help);
    let malformed = |error: toml::de::Error| {
        fault(error.span().unwrap_or_default(), error.message().trim(), AGAIN)
    };
    // A later version may have keys that are unknown here, so its number is read first.
    let Versioned { version } = toml::from_str(text).map_err(malformed)?;

    if !(1..=VERSION).contains(version.get_ref()) {
        let reason = format!("only versions up to {VERSION} are known");
        return Err(fault(version.span(), &reason, "use a newer unriddle"));
    }
    let mut whole: Stored<Spanned<Rule>> = toml::from_str(text).map_err(malformed)?;
    let mut all = std::mem::take(&mut whole.layout);
    let shared = whole.file.clone();
    all.extend((all.is_empty() || !whole.column.is_empty()).then_some(whole));
    let layout = |Stored { files, headers, paths, file, column, layout, .. }: Stored<
        Spanned<Rule>,
    >| {
        let is_unclear = |rule: &Rule| rule.name.is_some() == rule.number.is_some();
        match column.iter().find(|rule| is_unclear(rule.get_ref())) {
            Some(rule) => Err(fault(rule.span(), "give a `name` or a `number`, not both", AGAIN)),
            None if column.is_empty() => Err(fault(0..0, "a layout has no `[[column]]`", AGAIN)),
            None if !layout.is_empty() => Err(fault(0..0, "a layout holds no others", AGAIN)),
            None => Ok(Layout {
                scope: Scope { files, headers, paths },
                file: file.or(shared.clone()),
                columns: column.into_iter().map(Spanned::into_inner).collect(),
            }),
        }
    };
    all.into_iter().map(layout).collect()
}

/// Saves the layouts of some files. Each comes with its file's headers or paths as its scope.
/// Those may be private, so only users who can read the first file can read the result.
pub fn save(path: &Path, of_files: &[(PathBuf, Layout)]) -> Result<(), Error> {
    let stored = |Layout { scope: Scope { files, headers, paths }, file, columns }| Stored {
        version: None,
        files,
        headers,
        paths,
        file,
        column: columns,
        layout: Vec::new(),
    };
    let mut distinct: Vec<Layout> = Vec::new();
    for (_, layout) in of_files {
        match distinct.iter_mut().find(|known| known.is_like(layout)) {
            Some(known) => known.allow_formats_of(layout),
            None => distinct.push(layout.clone()),
        }
    }
    let with_files = |own: &Layout| {
        let is_rival =
            |other: &Layout| !own.is_like(other) && own.scope.may_fit_file_of(&other.scope);
        let paths = |test: &dyn Fn(&Layout) -> bool| -> Vec<&Path> {
            of_files.iter().filter(|(_, layout)| test(layout)).map(|(path, _)| &**path).collect()
        };
        let (rivals, mut layout) = (paths(&is_rival), own.clone());
        if !rivals.is_empty() {
            layout.scope.files.extend(
                paths(&|layout| own.is_like(layout))
                    .into_iter()
                    .map(|path| pattern_for(path, &rivals)),
            );
            layout.scope.files.sort();
            layout.scope.files.dedup();
        }
        stored(layout)
    };
    let whole = match &distinct[..] {
        [only] => stored(Layout { scope: Scope::default(), ..only.clone() }),
        _ => Stored {
            layout: distinct.iter().map(with_files).collect(),
            ..stored(Layout::default())
        },
    };
    let text = toml::to_string(&Stored { version: Some(VERSION), ..whole })
        .expect("strings and numbers always serialise");
    Output::create_copy(Some(path), &of_files[0].0)?
        .write_with(|out| write!(out, "{HEADING}\n{text}"))
}

/// Fails if a file at `path` has anything but a layout, as the first of `--save-layout *.csv` has.
pub fn check_replaceable(path: &Path) -> Result<(), Error> {
    let is_filled = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    // A layout that was edited by hand may be broken, and saving it anew is the cure.
    let is_layout = |bytes: Vec<u8>| {
        bytes.starts_with(HEADING.as_bytes())
            || memchr::memmem::find(&bytes, b"\n[[column]]").is_some()
            || memchr::memmem::find(&bytes, b"\n[[layout.column]]").is_some()
    };
    if !is_filled || read_text(path).is_ok_and(is_layout) {
        return Ok(());
    }
    Err(Error::new(Code::UsageOverwrite, "this file is no layout, so a layout does not replace it")
        .with_help("give --save-layout a name of its own, such as layout.toml")
        .in_file(&path.display().to_string()))
}

/// Up to one byte past the limit.
fn read_text(path: &Path) -> Result<Vec<u8>, Error> {
    let file = File::open(path)
        .map_err(|cause| Error::io(Code::IoRead, "cannot open the layout", cause))?;
    let mut bytes = Vec::new();
    let mut text = DecodeReaderBytes::new(file).take(limits::LAYOUT_BYTES + 1);
    text.read_to_end(&mut bytes).map_err(Error::reading)?;
    Ok(bytes)
}

fn is_empty(file: &FileSettings) -> bool {
    *file == FileSettings::default()
}

fn invalid(text: &[u8], span: Range<usize>, reason: &str, help: &str) -> Error {
    let start = memchr::memrchr(b'\n', &text[..span.start]).map_or(0, |at| at + 1);
    let end = memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |at| start + at);
    let number = memchr::memchr_iter(b'\n', &text[..start]).count() as u64 + 1;
    let span = Span::new(span.start.min(end) - start, span.end.min(end) - start);
    Error::new(Code::LayoutInvalid, "the layout cannot be read")
        .with_labels([Line { number, text: &text[start..end] }.label(span, reason)])
        .with_help(help)
}
