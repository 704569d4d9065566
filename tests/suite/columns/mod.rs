//! Date columns: `dates infer` and `dates convert`.

mod cells;
mod damage;
mod drafts;
mod files;
mod generated;
mod layouts;
mod library;
mod many;
mod output;
mod overwriting;
mod simulation;

use std::fs;

use tempfile::TempDir;

/// A new folder with these files, each a path and a text.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files.iter().map(|(name, text)| (folder.path().join(name), text)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}
