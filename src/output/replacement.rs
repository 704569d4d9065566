//! A temporary file that takes another's place once all of it is written.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::interrupt::TemporaryPath;
use super::seal::Seal;
use super::snapshot::Snapshot;
use super::writers::is_being_written;
use crate::Error;
use crate::report::Code;

/// Dropping it deletes the temporary file, and so does Ctrl-C.
pub struct Replacement {
    file: Arc<File>,
    temporary: TemporaryPath,
    target: PathBuf,
    pub replaces: Replaces,
}

/// What may stand at the target.
pub enum Replaces {
    /// Any file, as the user has named it.
    Anything,
    /// The input, as it was when it was opened.
    Input(Snapshot),
    /// Nothing, an earlier output that has this seal, or a file that has the same bytes.
    Own(Seal),
}

impl Replacement {
    /// `old` is the file that is now at `target`, and `source` the one that this is a copy of.
    pub fn new(target: PathBuf, old: Option<&File>, source: Option<&Path>) -> Result<Self, Error> {
        let folder = target.parent().unwrap_or(Path::new(""));
        let create = |mode: u32| {
            let mut options = File::options();
            options.write(true).create_new(true);
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
            TemporaryPath::create(folder, &options).map_err(cannot_create)
        };
        #[cfg(unix)]
        let (file, temporary) = super::access::create(create, folder, old, source)?;
        #[cfg(not(unix))]
        let (file, temporary) = create(0).inspect(|_| _ = (old, source))?;
        Ok(Self { file: Arc::new(file), temporary, target, replaces: Replaces::Anything })
    }

    pub fn file(&self) -> Arc<File> {
        Arc::clone(&self.file)
    }

    pub fn commit(self) -> Result<(), Error> {
        match self.replaces {
            Replaces::Anything => {}
            Replaces::Input(input) => self.check_input(input)?,
            Replaces::Own(seal) => self.check_own(seal)?,
        }
        if is_being_written(&self.target) {
            let text = "a program has the file open for writing, and its later lines would be lost";
            return Err(left(Code::TableInUse, text));
        }
        drop(self.file);
        self.temporary.rename(&self.target).map_err(Error::writing)
    }

    fn check_input(&self, input: Snapshot) -> Result<(), Error> {
        // The sync is slow, so it comes first: the checks must stand right before the rename.
        self.file.sync_all().map_err(Error::writing)?;
        match input.is_still_at(&self.target).map_err(Error::writing)? {
            true => Ok(()),
            false => Err(left(Code::TableChanged, "the file changed while it was being converted")),
        }
    }

    fn check_own(&self, seal: Seal) -> Result<(), Error> {
        if let Ok(old) = fs::metadata(&self.target)
            && !seal.is_on(&old)
            && !have_same_bytes(&self.target, self.temporary.path()).map_err(Error::writing)?
        {
            let text = "a file is there already that is no earlier output of this conversion, \
                        or has been changed since";
            return Err(Error::new(Code::UsageOverwrite, text).with_help(
                "it is left as it is; move or delete it, or name another folder\n\
                            an output that was copied or checked out counts as changed",
            ));
        }
        seal.put_on(&self.file).map_err(Error::writing)
    }
}

fn left(code: Code, why: &str) -> Error {
    Error::new(code, format!("{why}, so it is left as it is"))
        .with_help("let the program that writes it finish, and run this again")
}

fn have_same_bytes(first: &Path, second: &Path) -> io::Result<bool> {
    let (mut first, mut second) =
        (BufReader::new(File::open(first)?), BufReader::new(File::open(second)?));
    loop {
        let (own, other) = (first.fill_buf()?, second.fill_buf()?);
        let length = own.len().min(other.len());
        if length == 0 || own[..length] != other[..length] {
            return Ok(own.is_empty() && other.is_empty());
        }
        first.consume(length);
        second.consume(length);
    }
}

fn cannot_create(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::PermissionDenied => Error::writing(cause)
            .with_help("its folder must be writable too, as a new copy is made there first"),
        _ => Error::writing(cause),
    }
}
