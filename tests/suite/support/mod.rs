//! What the tests share.

mod grammar;
mod run;

use std::path::{Path, PathBuf};

pub use grammar::{Grammar, mutations};
pub use run::{Run, unriddle};

/// A path within the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of a file under `fixtures/`.
pub fn fixture(path: &str) -> String {
    std::fs::read_to_string(repository("fixtures").join(path)).unwrap()
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
