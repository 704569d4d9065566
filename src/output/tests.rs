use std::time::SystemTime;

use pretty_assertions::assert_eq;
use tempfile::TempDir;

use super::*;

fn old_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    fs::write(&path, "old").unwrap();
    set_time_back(&path);
    (folder, path)
}

/// So that the next write changes the time, however coarse the clock is.
fn set_time_back(path: &Path) {
    let time = SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    File::options().append(true).open(path).unwrap().set_modified(time).unwrap();
}

fn paths_in(folder: &TempDir) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// Rewrites a file in place while `other_program` acts. Gives the error's code and the files left.
fn race(other_program: impl FnOnce(&Path)) -> (Option<&'static str>, Vec<String>) {
    let (folder, path) = old_file();
    let input = Snapshot::of(&File::open(&path).unwrap()).unwrap();
    let mut out = Output::create(Some(&path)).unwrap();
    out.replaces_only_copy(input);
    out.write_all(b"ours").unwrap();
    other_program(&path);
    let code = out.finish().err().map(|error| error.code());
    (code, paths_in(&folder).iter().map(|path| fs::read_to_string(path).unwrap()).collect())
}

fn stopped_with(text: &str) -> (Option<&'static str>, Vec<String>) {
    (Some("table::changed"), vec![text.to_owned()])
}

#[test]
fn an_input_that_was_only_read_is_replaced() {
    assert_eq!(race(|path| _ = fs::read(path).unwrap()), (None, vec!["ours".to_owned()]));
}

#[test]
fn rows_appended_meanwhile_are_kept() {
    let append = |path: &Path| {
        File::options().append(true).open(path).unwrap().write_all(b"er").unwrap();
    };
    assert_eq!(race(append), stopped_with("older"));
}

#[test]
fn an_edit_of_equal_size_is_kept() {
    let edit =
        |path: &Path| File::options().write(true).open(path).unwrap().write_all(b"O").unwrap();
    assert_eq!(race(edit), stopped_with("Old"));
}

#[cfg(unix)]
#[test]
fn a_file_of_equal_size_and_time_that_was_renamed_over_the_input_is_kept() {
    let save = |path: &Path| {
        let saved = path.with_extension("new");
        fs::write(&saved, "new").unwrap();
        set_time_back(&saved);
        fs::rename(saved, path).unwrap();
    };
    assert_eq!(race(save), stopped_with("new"));
}

#[test]
fn a_deleted_input_does_not_come_back() {
    assert_eq!(race(|path| fs::remove_file(path).unwrap()), (Some("table::changed"), vec![]));
}

#[test]
fn many_files_are_written_at_once_and_unfinished_ones_leave_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = |number: usize| folder.path().join(number.to_string());
    let outputs = (0..40).map(|number| (number, Output::create(Some(&path(number))).unwrap()));
    let outputs: Vec<_> = outputs.collect();
    std::thread::scope(|scope| {
        for (number, mut out) in outputs {
            scope.spawn(move || {
                write!(out, "{number}").unwrap();
                if number % 2 == 0 {
                    out.finish().unwrap();
                }
            });
        }
    });
    assert_eq!(paths_in(&folder).len(), 20);
    for number in (0..40).step_by(2) {
        assert_eq!(fs::read_to_string(path(number)).unwrap(), number.to_string());
    }
}

#[cfg(target_os = "linux")]
mod access {
    use std::collections::BTreeMap;
    use std::ffi::OsString;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

    use pretty_assertions::assert_eq;

    use super::super::access::ACL;
    use super::*;

    /// `user::rw- user:USER:rw- group::--- mask::rw- other::---`, as Linux stores it.
    fn acl_for(user: u32) -> Vec<u8> {
        let entries: [(u16, u16, u32); 5] =
            [(1, 6, !0), (2, 6, user), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
        let mut bytes = 2u32.to_le_bytes().to_vec();
        for (tag, rights, id) in entries {
            bytes.extend(
                [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat(),
            );
        }
        bytes
    }

    /// False on a file system that cannot hold the attribute.
    fn set(path: &Path, name: &str, value: &[u8]) -> bool {
        xattr::set(path, name, value).inspect_err(|cause| eprintln!("skipped: {cause}")).is_ok()
    }

    fn access_of(path: &Path) -> (u32, u32, u32, BTreeMap<OsString, Option<Vec<u8>>>) {
        let metadata = fs::metadata(path).unwrap();
        let with_value = |name: OsString| (name.clone(), xattr::get(path, name).unwrap());
        let attributes = xattr::list(path).unwrap().map(with_value).collect();
        (metadata.uid(), metadata.gid(), metadata.mode(), attributes)
    }

    fn assert_kept_from_before_the_first_byte(folder: &TempDir, path: &Path) {
        let before = access_of(path);
        let out = Output::create(Some(path)).unwrap();
        let both: Vec<_> = paths_in(folder).iter().map(|path| access_of(path)).collect();
        assert_eq!(both, [before.clone(), before.clone()]);
        out.write_with(|out| out.write_all(b"new")).unwrap();
        assert_eq!((access_of(path), fs::read(path).unwrap()), (before, b"new".to_vec()));
    }

    #[test]
    fn the_acl_the_owner_and_the_attributes_are_kept() {
        let (folder, path) = old_file();
        // Only root may give a file away.
        _ = chown(&path, Some(4001), Some(4002));
        if set(&path, ACL, &acl_for(4003))
            && set(&path, "user.origin", b"bank")
            && set(folder.path(), "system.posix_acl_default", &acl_for(4004))
        {
            assert_kept_from_before_the_first_byte(&folder, &path);
        }
    }

    #[test]
    fn the_folders_default_acl_reaches_new_files_only() {
        let (folder, path) = old_file();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o660)).unwrap();
        if set(folder.path(), "system.posix_acl_default", &acl_for(4004)) {
            assert_kept_from_before_the_first_byte(&folder, &path);
            let new = path.with_extension("new");
            Output::create(Some(&new)).unwrap().finish().unwrap();
            assert_eq!(xattr::get(new, ACL).unwrap(), Some(acl_for(4004)));
        }
    }
}
