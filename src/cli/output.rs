//! Standard output, or a file that is replaced only when all of it is written.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::TempPath;

use crate::Error;

const BUFFER_BYTES: usize = 64 << 10;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// A buffered output. Nothing counts as written until [`Output::finish`].
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    is_terminal: bool,
    /// The temporary file, and the path that it is to take. Dropping it deletes it.
    replacement: Option<(TempPath, PathBuf)>,
}

impl Output {
    pub fn standard() -> Self {
        Self::new("<stdout>".to_owned(), io::stdout(), None)
    }

    /// The output that `-o` names; without it, or with `-`, standard output.
    pub fn create(path: Option<&Path>) -> Result<Self, Error> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self::standard());
        };
        let name = path.display().to_string();
        match open(path) {
            Ok((file, replacement)) => Ok(Self::new(name, file, replacement)),
            Err(cause) => Err(Error::writing(cause).in_file(&name)),
        }
    }

    fn new(
        name: String,
        stream: impl Write + IsTerminal + Send + 'static,
        replacement: Option<(TempPath, PathBuf)>,
    ) -> Self {
        let is_terminal = stream.is_terminal();
        Self {
            name,
            writer: BufWriter::with_capacity(BUFFER_BYTES, Box::new(stream)),
            is_terminal,
            replacement,
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// The error for a write to this output that failed.
    pub fn failed(&self, cause: io::Error) -> Error {
        Error::writing(cause).in_file(&self.name)
    }

    /// Writes all that `write` writes, and finishes.
    pub fn write_with(
        mut self,
        write: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> Result<(), Error> {
        write(&mut self).map_err(|cause| self.failed(cause))?;
        self.finish()
    }

    pub fn write_json(self, value: &impl Serialize) -> Result<(), Error> {
        self.write_with(|out| {
            serde_json::to_writer(&mut *out, value)?;
            writeln!(out)
        })
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.writer.flush().map_err(|cause| self.failed(cause))?;
        let Self { name, writer, replacement, .. } = self;
        drop(writer);
        match replacement {
            Some((temporary, path)) => temporary
                .persist(path)
                .map_err(|failure| Error::writing(failure.error).in_file(&name)),
            None => Ok(()),
        }
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Opens a temporary file beside the one that `path` leads to, or else the device or pipe itself.
fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        metadata => Some(metadata?),
    };
    if let Some(metadata) = &existing {
        // Opening it also refuses a directory, and a file that the user may not write.
        let file = File::options().append(true).open(path)?;
        if !metadata.is_file() || is_open_stream(path) {
            return Ok((file, None));
        }
    }
    let target = follow_links(path).last().unwrap_or_default();
    let folder = target.parent().unwrap_or(Path::new(""));
    let mut builder = tempfile::Builder::new();
    // Made here and not by `tempfile`, so that a new file gets the user's usual permissions.
    let create = |path: &Path| File::options().write(true).create_new(true).open(path);
    let (file, temporary) = builder.prefix(".unriddle-").make_in(folder, create)?.into_parts();
    if let Some(metadata) = existing {
        keep_owner(&file, &metadata);
        file.set_permissions(metadata.permissions())?;
    }
    Ok((file, Some((temporary, target))))
}

/// `path`, and then each path that it links to. The last may not exist yet.
fn follow_links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

/// `/dev/stdout` can lead to a plain file, which the shell holds open: it must not be replaced.
fn is_open_stream(path: &Path) -> bool {
    follow_links(path).any(|link| link.starts_with("/dev/fd") || link.starts_with("/proc"))
}

#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may give a file away, but a member of the group may still keep the group.
    _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}
