//! Standard output, or a file that is replaced only when all of it is written.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::TempPath;

use super::interrupt;
use crate::Error;
use crate::report::visible;

const BUFFER_BYTES: usize = 64 << 10;

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// A buffered output. Nothing counts as written until [`Output::finish`].
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    is_terminal: bool,
    replacement: Option<Replacement>,
}

/// A temporary file that is to take another's place. Dropping it deletes it, and so does Ctrl-C.
struct Replacement {
    temporary: TempPath,
    target: PathBuf,
    /// Whether it must be on the disk before the old file goes.
    must_sync: bool,
    _on_interrupt: interrupt::Guard,
}

impl Replacement {
    fn commit(self) -> io::Result<()> {
        if self.must_sync {
            File::options().append(true).open(&self.temporary)?.sync_all()?;
        }
        Ok(self.temporary.persist(self.target)?)
    }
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
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                let help = "its folder must be writable too, as a new copy is made there first";
                Err(Error::writing(cause).with_help(help).in_file(&name))
            }
            Err(cause) => Err(Error::writing(cause).in_file(&name)),
        }
    }

    fn new(
        name: String,
        stream: impl Write + IsTerminal + Send + 'static,
        replacement: Option<Replacement>,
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

    /// Waits for the disk before the old file goes, so that even a power cut leaves one of the two.
    pub fn replaces_only_copy(&mut self) {
        self.replacement.iter_mut().for_each(|replacement| replacement.must_sync = true);
    }

    /// Writes users' text with its control characters made visible, line breaks and tabs aside.
    pub fn write_for_terminal(&mut self, text: &[u8]) -> io::Result<()> {
        let is_layout = |byte: &u8| b"\n\r\t".contains(byte);
        for piece in text.split_inclusive(is_layout) {
            let (words, layout) =
                piece.split_at(piece.len() - usize::from(piece.last().is_some_and(is_layout)));
            self.write_all(visible(words).as_bytes())?;
            self.write_all(layout)?;
        }
        self.flush()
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
        replacement
            .map_or(Ok(()), Replacement::commit)
            .map_err(|cause| Error::writing(cause).in_file(&name))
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
fn open(path: &Path) -> io::Result<(File, Option<Replacement>)> {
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
    let path = temporary.to_path_buf();
    let _on_interrupt = interrupt::before_exit(|| _ = fs::remove_file(path));
    Ok((file, Some(Replacement { temporary, target, must_sync: false, _on_interrupt })))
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
