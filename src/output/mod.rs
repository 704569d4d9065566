//! Standard output, or a file that is replaced only when all of it is written.

#[cfg(unix)]
mod access;
pub mod interrupt;
mod replacement;
mod seal;
mod snapshot;
#[cfg(test)]
mod tests;
mod writers;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use self::replacement::{Replacement, Replaces};
pub use self::seal::Seal;
pub use self::snapshot::Snapshot;
use crate::Error;
use crate::report::visible;

const BUFFER_BYTES: usize = 64 << 10;

/// On Linux, this leads to the file that the shell has opened as standard input.
pub const STANDARD_INPUT: &str = "/dev/stdin";

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// A buffered output. Nothing counts as written until [`Output::finish`].
///
/// Any number may be open at once, on any threads.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    is_terminal: bool,
    replacement: Option<Replacement>,
}

impl Output {
    pub fn standard() -> Self {
        Self::new("<stdout>".to_owned(), io::stdout())
    }

    /// The output that `-o` names; without it, or with `-`, standard output.
    pub fn create(path: Option<&Path>) -> Result<Self, Error> {
        Self::create_copy(path, Path::new(""))
    }

    /// Like [`Self::create`]. If `source` is a file, nobody can read the output who cannot read that.
    pub fn create_copy(path: Option<&Path>, source: &Path) -> Result<Self, Error> {
        let Some(path) = path.filter(|&path| path != "-" && path != "/dev/stdout") else {
            return Ok(Self::standard());
        };
        let name = path.display().to_string();
        Self::open(path, source, name.clone()).map_err(|error| error.in_file(&name))
    }

    /// Opens a temporary file beside the one that `path` leads to, or else the device or pipe itself.
    fn open(path: &Path, source: &Path, name: String) -> Result<Self, Error> {
        // Opening it refuses a directory, and a file that the user may not write.
        let old = match File::options().append(true).open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened.map_err(Error::writing)?),
        };
        let mut links: Vec<PathBuf> = follow_links(path).collect();
        let is_plain = |file: &File| file.metadata().is_ok_and(|metadata| metadata.is_file());
        match old {
            Some(stream) if !is_plain(&stream) || is_open_stream(&links) => {
                Ok(Self::new(name, stream))
            }
            old => {
                // Opening a pipe would wait for its writer.
                let source = Some(source).filter(|source| source.is_file());
                let target = links.pop().unwrap_or_default();
                let replacement = Replacement::new(target, old.as_ref(), source)?;
                let writer = buffered(replacement.file());
                Ok(Self { name, writer, is_terminal: false, replacement: Some(replacement) })
            }
        }
    }

    fn new(name: String, stream: impl Write + IsTerminal + Send + 'static) -> Self {
        Self {
            name,
            is_terminal: stream.is_terminal(),
            writer: buffered(stream),
            replacement: None,
        }
    }

    /// Whether it is a file that replaces its namesake only at the end.
    pub fn is_temporary(&self) -> bool {
        self.replacement.is_some()
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Says that the file to be replaced is the input, which was as `input` when it was opened.
    ///
    /// [`Self::finish`] then waits for the disk, so that even a power cut leaves one of the two
    /// files, and stops if another program has changed the input since or is still writing it.
    pub fn replaces_only_copy(&mut self, input: Snapshot) {
        self.replacement.iter_mut().for_each(|new| new.replaces = Replaces::Input(input));
    }

    /// Has [`Self::finish`] put `seal` on the file, and refuse to replace a different one without it.
    pub fn replaces_only_own(&mut self, seal: Seal) {
        self.replacement.iter_mut().for_each(|new| new.replaces = Replaces::Own(seal));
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

    pub fn finish(mut self) -> Result<(), Error> {
        self.writer.flush().map_err(|cause| self.failed(cause))?;
        let Self { name, writer, replacement, .. } = self;
        drop(writer);
        replacement.map_or(Ok(()), Replacement::commit).map_err(|error| error.in_file(&name))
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

/// Whether both paths lead to one plain file.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    let resolved = |path: &Path| path.canonicalize().ok().filter(|path| path.is_file());
    second.exists() && resolved(second).is_some_and(|path| Some(path) == resolved(first))
}

/// Makes the folders above `copy`. The last `depth` are no more open than those above `source`.
pub fn create_folder_like(copy: &Path, source: &Path, depth: usize) -> Result<(), Error> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.is_dir();
    let Some(folder) = copy.parent().filter(is_missing) else { return Ok(()) };
    let model = source.parent().unwrap_or(source);
    create_folder_like(folder, model, depth.saturating_sub(1))?;
    // Another thread may be making the same folder, which `recursive` allows for.
    let mut builder = fs::DirBuilder::new();
    let created = match fs::metadata(model).ok().filter(|_| depth > 0) {
        #[cfg(unix)]
        Some(model) => access::create_folder(builder.recursive(true), folder, &model),
        _ => builder.recursive(true).create(folder),
    };
    created.map_err(|cause| Error::writing(cause).in_file(&folder.display().to_string()))
}

fn buffered(stream: impl Write + Send + 'static) -> BufWriter<Box<dyn Write + Send>> {
    BufWriter::with_capacity(BUFFER_BYTES, Box::new(stream))
}

/// `path`, and then each path that it links to. The last may not exist yet.
fn follow_links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

/// `/dev/stdout` can lead to a plain file, which the shell holds open: it must not be replaced.
fn is_open_stream(links: &[PathBuf]) -> bool {
    links.iter().any(|link| link.starts_with("/dev/fd") || link.starts_with("/proc"))
}
