//! Where each converted file goes, and what it may replace there.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use super::names;
use super::overrides::{FileSettings, Kind};
use super::sink::Sink;
use super::sources::{self, Source};
use super::store::{self, Origin, Purpose};
use crate::Error;
use crate::output::{Output, Seal, Snapshot, create_folder_like, is_same_file};
use crate::report::{Code, visible};

pub enum Destination {
    /// `None` is standard output.
    File(Option<PathBuf>),
    Folder(PathBuf),
    InPlace,
    /// For a caller in the same process.
    Memory(Arc<Mutex<Vec<u8>>>),
}

impl Destination {
    /// Fails unless each source has a place of its own to go, where no other input is.
    pub(super) fn check(&self, sources: &[Source], layout: Option<&Path>) -> Result<(), Error> {
        let usage = |text: &str, help| Err(Error::new(Code::UsageArguments, text).with_help(help));
        let replaces_input = match self {
            Self::File(path) => path.as_ref().is_some_and(|path| sources[0].is_at(path)),
            _ => matches!(self, Self::InPlace),
        };
        if replaces_input && sources[0].purpose == Purpose::Tidy {
            let text = "--tidy leaves out parts of a file, so it never replaces one";
            return Err(Error::new(Code::UsageOverwrite, text)
                .with_help("give -o another name, or say --out-dir DIR"));
        }
        if let Self::File(_) | Self::Memory(_) = self {
            if sources::are_many(sources) {
                return usage(
                    "several files need an output each",
                    "say --out-dir DIR or --in-place",
                );
            }
            let other = self.path(&sources[0]).filter(|_| !replaces_input);
            return other.map_or(Ok(()), |path| check_name(&path, sources[0].purpose, layout));
        }
        // A link, or an output that is an input, would have a file converted twice or lost.
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let inputs = sources.iter().filter(|_| !matches!(self, Self::InPlace));
        let inputs = inputs.filter_map(|source| Some((real(source.path.as_ref()?), source)));
        let mut taken: HashMap<PathBuf, &Source> = inputs.collect();
        for source in sources.iter().filter(|source| source.is_table) {
            let Some(path) = self.path(source) else {
                return usage("standard input has no name to write it under", "say -o OUT instead");
            };
            match taken.insert(real(&path), source) {
                None => {}
                Some(other) if other.path == source.path => {
                    let text = format!("{} would be replaced by its own copy", source.name);
                    return Err(Error::new(Code::UsageOverwrite, text).with_help(
                        match source.purpose {
                            Purpose::Tidy => "name another folder",
                            _ => "name another folder, or say --in-place if that is meant",
                        },
                    ));
                }
                Some(Source { name, .. }) => {
                    return usage(
                        &format!("{name} and {} would both be at {}", source.name, path.display()),
                        "convert them into different folders, or leave one of them out",
                    );
                }
            }
        }
        Ok(())
    }

    /// A folder for outputs is not read, though it may lie in one of `paths`. So it fails if that
    /// has a table which is the output of no source: the table may be an original.
    pub(super) fn check_own_folder(
        &self,
        paths: &[PathBuf],
        sources: &[Source],
        given: &FileSettings,
    ) -> Result<(), Error> {
        let Self::Folder(folder) = self else { return Ok(()) };
        let Ok(real) = folder.canonicalize() else { return Ok(()) };
        if !paths.iter().any(|path| path.canonicalize().is_ok_and(|path| real.starts_with(path))) {
            return Ok(());
        }
        let outputs: HashSet<_> = sources.iter().map(|source| self.path(source)).collect();
        let present = sources::find(std::slice::from_ref(folder), &[], given).unwrap_or_default();
        let Some(other) = present.iter().find(|one| one.is_table && !outputs.contains(&one.path))
        else {
            return Ok(());
        };
        let text =
            format!("{} lies among the inputs, and its folder is to take the outputs", other.name);
        Err(Error::new(Code::UsageOverwrite, text)
            .with_help("name a folder outside the inputs, or an empty one"))
    }

    /// Fails if the one output has a name that says another kind of file than `kind`.
    pub(super) fn check_kind(&self, source: &Source, kind: Kind) -> Result<(), Error> {
        let Self::File(Some(path)) = self else { return Ok(()) };
        let is_misleading = match names::kind(path) {
            Some(named) => (named == Kind::Json) != (kind == Kind::Json),
            None => false,
        };
        // A file that has a misleading name itself may pass it on.
        match is_misleading && names::kind(source.location()) != names::kind(path) {
            true => Err(misleading("the result is of the input's kind")
                .in_file(&path.display().to_string())),
            false => Ok(()),
        }
    }

    /// `None` is standard output.
    pub(super) fn path(&self, source: &Source) -> Option<PathBuf> {
        match self {
            Self::File(path) => path.clone(),
            Self::InPlace => source.path.clone(),
            Self::Memory(_) => None,
            Self::Folder(folder) => {
                let name = Path::new(source.path.as_ref()?.file_name()?);
                let path = folder.join(source.below_folder.as_deref().unwrap_or(name));
                let is_csv = match source.purpose {
                    Purpose::Export => names::is_workbook(&path),
                    purpose => purpose == Purpose::Tidy,
                };
                Some(if is_csv { names::as_csv(&path) } else { path })
            }
        }
    }

    /// The output for `source`, which was as `snapshot` when it was opened.
    pub(super) fn open(
        &self,
        source: &Source,
        origin: &Origin,
        snapshot: Option<Snapshot>,
    ) -> Result<Sink, Error> {
        if let Self::Memory(bytes) = self {
            return Ok(Sink::Memory(bytes.clone()));
        }
        let Some(path) = self.path(source) else { return Sink::new(Output::standard(), false) };
        let is_input = match self {
            Self::File(_) => source.is_at(&path),
            _ => matches!(self, Self::InPlace),
        };
        let keeps_name = is_input || matches!(self, Self::Folder(_));
        let whole = origin.sheet.as_ref().filter(|_| source.purpose == Purpose::Edit);
        match whole.map(|sheet| sheet.extension) {
            // Excel opens no workbook under the extension of another kind.
            Some(own) if !keeps_name && names::xlsx_extension(&path) != Some(own) => {
                let error = misleading(&format!("the result is an {own} workbook"));
                return Err(error.in_file(&path.display().to_string()));
            }
            None if !keeps_name && names::is_workbook(&path)
                || !is_input && source.purpose != Purpose::Edit && holds_workbook(&path) =>
            {
                return Err(would_be_workbook(&path));
            }
            _ => {}
        }
        if let Self::Folder(_) = self {
            let depth = source.below_folder.as_ref().map_or(0, |below| below.components().count());
            create_folder_like(&path, source.location(), depth)?;
        }
        let mut out = Output::create_copy(Some(&path), source.location())?;
        match (self, snapshot) {
            (Self::Folder(_), _) => {
                let sheet = origin
                    .sheet
                    .as_ref()
                    .filter(|_| whole.is_none())
                    .map_or("", |sheet| &sheet.name);
                out.replaces_only_own(Seal::of_copy(source.location(), &path).of_part(sheet))
            }
            (_, Some(snapshot)) if is_input => out.replaces_only_copy(snapshot),
            _ => {}
        }
        Sink::new(out, keeps_name && origin.is_gzip || names::is_gzip(&path))
    }
}

/// For a file that is named as the output, and is not the table itself.
fn check_name(path: &Path, purpose: Purpose, layout: Option<&Path>) -> Result<(), Error> {
    let error = if names::is_workbook(path) && purpose != Purpose::Edit {
        would_be_workbook(path)
    } else if names::is_workbook(path) && names::xlsx_extension(path).is_none() {
        Error::new(Code::WorkbookOverwrite, "a workbook of this kind cannot be written")
            .with_help("end the name in .xlsx if the input is that, or else in .csv")
    } else if names::is_binary(path) {
        misleading("the result is text")
    } else if layout.is_some_and(|layout| is_same_file(layout, path)) {
        Error::new(Code::UsageOverwrite, "the table would replace its layout file")
            .with_help("give `-o` another name")
    } else {
        return Ok(());
    };
    Err(error.in_file(&path.display().to_string()))
}

fn misleading(why: &str) -> Error {
    Error::new(Code::UsageExtension, format!("{why}, so this name would mislead"))
        .with_help("end the name as the input's ends; for Parquet, use the Python package")
}

fn holds_workbook(path: &Path) -> bool {
    let mut head = [0; 8];
    // Reading a pipe or a device would take bytes from it.
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && store::is_workbook(&head)
}

fn would_be_workbook(path: &Path) -> Error {
    let csv = visible(names::as_csv(path).display().to_string());
    // A workbook may have a name that ends in .csv already.
    let other = if names::as_csv(path) == path { "with another name" } else { &csv };
    Error::new(
        Code::WorkbookOverwrite,
        "the result is CSV, and is never written as or over a workbook",
    )
    .with_help(format!("say -o {other}, or --out-dir DIR"))
    .in_file(&path.display().to_string())
}
