//! The `[FILE]` argument: a file, or standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use super::reporter::Reporter;
use crate::Error;
use crate::output::{STANDARD_INPUT, Snapshot, is_same_file};
use crate::report::Code;

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

#[derive(Args, Default)]
pub struct InputArg {
    /// The file to read; without one, or with `-`, standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
}

/// An open input, and the name that errors give it.
pub struct Input {
    pub name: String,
    /// `None` is standard input.
    pub file: Option<File>,
}

impl From<PathBuf> for InputArg {
    fn from(file: PathBuf) -> Self {
        Self { file: Some(file) }
    }
}

impl InputArg {
    /// Opens the input. A person at a terminal is told that it is `awaited`.
    pub fn open(&self, awaited: &str, reporter: &Reporter) -> Result<Input, Error> {
        match self.path() {
            Some(path) => Input::open(path),
            None => Ok(Input::standard(awaited, reporter)),
        }
    }

    /// `None` is standard input.
    fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != "-")
    }

    /// The input as it is now, if `output` is the same file. Take it before the input is read.
    pub fn snapshot_if_at(&self, output: Option<&Path>) -> Option<Snapshot> {
        // A file that cannot be opened is reported when it is read.
        let file = File::open(output.filter(|_| self.is_file(output))?).ok()?;
        Snapshot::of(&file).ok()
    }

    /// Whether `path` leads to the file that is read.
    pub fn is_file(&self, path: Option<&Path>) -> bool {
        path.is_some_and(|path| is_same_file(self.location(), path))
    }

    pub fn location(&self) -> &Path {
        self.path().unwrap_or(Path::new(STANDARD_INPUT))
    }
}

impl Input {
    pub fn standard(awaited: &str, reporter: &Reporter) -> Self {
        if io::stdin().is_terminal() {
            reporter.note(&format!("Waiting for {awaited}. End with {END_OF_INPUT}."));
        }
        Self { name: "<stdin>".to_owned(), file: None }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        if path.is_dir() {
            let error = Error::new(Code::IoRead, "this is a directory, not a file");
            return Err(error.with_help("name a file in it").in_file(&name));
        }
        let file =
            File::open(path).map_err(Error::opening).map_err(|error| error.in_file(&name))?;
        Ok(Self { name, file: Some(file) })
    }
}

impl Read for &Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.file.as_ref() {
            Some(mut file) => file.read(buffer),
            None => io::stdin().read(buffer),
        }
    }
}
