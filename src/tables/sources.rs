//! The files that a command is to read.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use walkdir::{DirEntry, WalkDir};

use super::names;
use super::overrides::{FileSettings, Kind};
use super::store::bytes::{self, Bytes};
use super::store::{Purpose, Store, Unpacking};
use crate::Error;
use crate::output::{STANDARD_INPUT, Snapshot, is_same_file};
use crate::report::Code;

pub struct Source {
    /// As messages have it.
    pub name: String,
    /// `None` is standard input.
    pub path: Option<PathBuf>,
    /// Its path below the folder that it was found in, if it was not named itself.
    pub below_folder: Option<PathBuf>,
    /// Whether it was named itself, or has the name of a table. Any other is only listed.
    pub is_table: bool,
    pub purpose: Purpose,
    /// What a pipe has given, as it can be read only once.
    piped: OnceLock<Bytes>,
}

/// Each file once. A folder gives all the files below it but hidden ones and those `left_out`.
pub fn find(
    paths: &[PathBuf],
    left_out: &[&Path],
    given: &FileSettings,
) -> Result<Vec<Source>, Error> {
    let left_out: Vec<_> = left_out.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut sources = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => sources.extend(in_folder(path, &left_out, given.kind())?),
            false => sources.push(Source::named((path != "-").then(|| path.clone()))),
        }
    }
    let named: foldhash::HashSet<&PathBuf> = paths.iter().collect();
    let mut seen = foldhash::HashSet::default();
    sources.retain_mut(|source| {
        source.is_table |= source.path.as_ref().is_some_and(|path| named.contains(path));
        seen.insert(source.path.clone())
    });
    sources.extend(paths.is_empty().then(|| Source::named(None)));
    Ok(sources)
}

/// Whether several files or a folder were named.
pub fn are_many(sources: &[Source]) -> bool {
    sources.len() > 1 || sources[0].below_folder.is_some()
}

fn in_folder(
    folder: &Path,
    left_out: &[PathBuf],
    kind: Option<Kind>,
) -> Result<Vec<Source>, Error> {
    let in_it = |error: Error| error.in_file(&folder.display().to_string());
    let root = folder.canonicalize().map_err(|cause| in_it(Error::reading(cause)))?;
    let below = |entry: &DirEntry| entry.path().strip_prefix(folder).map(Path::to_owned).ok();
    let is_wanted = |entry: &DirEntry| {
        // Office marks an open workbook with a file whose name starts with `~$`.
        let name = entry.file_name().as_encoded_bytes();
        let is_hidden = name.starts_with(b".") || name.starts_with(b"~$");
        let is_left_out = below(entry).is_some_and(|below| left_out.contains(&root.join(below)));
        entry.depth() == 0 || !is_hidden && !is_left_out
    };
    let mut sources = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|cause| in_it(Error::reading(cause.into())))?;
        // A link to a folder is listed and not followed, and a broken one fails as its file would.
        let is_listed = entry.path().is_file() || entry.path().is_dir() || !entry.path().exists();
        if entry.file_type().is_file() || entry.depth() > 0 && entry.path_is_symlink() && is_listed
        {
            let (below_folder, is_table) = (below(&entry), names::is_table(entry.path(), kind));
            sources.push(Source {
                below_folder,
                is_table,
                ..Source::named(Some(entry.into_path()))
            });
        }
    }
    if sources.is_empty() {
        let error = Error::new(Code::InputEmpty, "the folder has no files");
        return Err(in_it(error.with_help("name a table, or a folder of tables")));
    }
    Ok(sources)
}

impl Source {
    fn named(path: Option<PathBuf>) -> Self {
        let name = path.as_ref().map_or("<stdin>".to_owned(), |path| path.display().to_string());
        Self {
            name,
            path,
            below_folder: None,
            is_table: true,
            purpose: Purpose::Report,
            piped: OnceLock::new(),
        }
    }

    pub fn location(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(STANDARD_INPUT))
    }

    pub fn is_at(&self, path: &Path) -> bool {
        is_same_file(self.location(), path)
    }

    /// Its text or that of its sheets, and what the file was before any of it was read.
    pub(super) fn open(
        &self,
        unpacking: Unpacking,
    ) -> Result<(Vec<Store>, Option<Snapshot>), Error> {
        if !self.is_table {
            return Err(Error::new(Code::InputNotText, "its name is not that of a table; to read it, name it")
                .with_help("a folder also gives its .txt files with --input csv, and its logs with --input text")
                .at_start());
        }
        let (bytes, is_in_place, snapshot) = match (&self.path, self.piped.get()) {
            (_, Some(bytes)) => (bytes.clone(), false, Snapshot::at(self.location())),
            (None, _) => {
                let snapshot = Snapshot::at(self.location());
                (bytes::copied(std::io::stdin().lock(), Error::reading)?, false, snapshot)
            }
            (Some(path), _) => {
                let file = File::open(path).map_err(Error::opening)?;
                let snapshot = Snapshot::of(&file);
                let (bytes, is_in_place) = bytes::rewindable(file)?;
                (bytes, is_in_place, snapshot)
            }
        };
        if !is_in_place {
            self.piped.get_or_init(|| bytes.clone());
        }
        let path = self.path.as_deref().filter(|_| is_in_place);
        Ok((Store::all(bytes, path, &unpacking)?, snapshot.ok()))
    }

    /// Whether `error` only says that this, which was found in a folder, is no table of dates.
    pub(super) fn is_stray(&self, error: &Error) -> bool {
        let is_undated = matches!(error.kind(), Code::InputEmpty | Code::DatesNoDateColumn);
        self.below_folder.is_some() && (is_undated || !self.is_table)
    }
}
