//! No command loses a file, or shows one to more people.

use std::fs;
use std::io::Write;
use std::path::Path;

use pretty_assertions::assert_eq;
use tempfile::TempDir;

use super::{folder, read};
use crate::support::unriddle;

const MARCH: &str = "id,paid\n1,25/03/2021\n";
const MARCH_IN_ISO: &str = "id,paid\n1,2021-03-25\n";
const APRIL: &str = "id,paid\n2,25/04/2020\n";

fn status(folder: &TempDir, command: &str) -> i32 {
    unriddle(command).in_folder(folder).finish().status
}

#[test]
fn a_layout_replaces_only_a_layout() {
    let folder = folder(&[("a.csv", APRIL), ("b.csv", MARCH), ("empty.toml", "")]);
    assert_eq!(status(&folder, "dates infer --save-layout a.csv b.csv"), 2);
    assert_eq!(read(&folder, "a.csv"), APRIL);
    for _ in 0..2 {
        assert_eq!(status(&folder, "dates infer --save-layout empty.toml b.csv"), 0);
    }
    assert_eq!(status(&folder, "dates convert b.csv --layout empty.toml -o empty.toml"), 2);
    assert!(read(&folder, "empty.toml").contains("[[column]]"));
}

#[test]
fn no_output_lands_on_an_original() {
    let folder = folder(&[("years/a.csv", MARCH), ("years/2021/a.csv", APRIL)]);
    for out in ["years/2021", "years", "years/2021/.."] {
        assert_eq!(status(&folder, &format!("dates convert years --out-dir {out}")), 2, "{out}");
        assert_eq!(
            [read(&folder, "years/a.csv"), read(&folder, "years/2021/a.csv")],
            [MARCH, APRIL]
        );
    }
}

#[test]
fn an_earlier_output_is_replaced_unless_it_was_edited_or_is_another_files() {
    let folder = folder(&[("in/a.csv", APRIL), ("other/a.csv", APRIL)]);
    assert_eq!(status(&folder, "dates convert in --out-dir out"), 0);
    fs::write(folder.path().join("in/a.csv"), MARCH).unwrap();
    assert_eq!(status(&folder, "dates convert in/a.csv --out-dir ./out"), 0);
    assert_eq!(status(&folder, "dates convert other --out-dir out"), 2);
    assert_eq!(read(&folder, "out/a.csv"), MARCH_IN_ISO);

    // A copy has lost the seal, but the same bytes lose nothing.
    fs::write(folder.path().join("out/a.csv"), MARCH_IN_ISO).unwrap();
    assert_eq!(status(&folder, "dates convert in --out-dir out"), 0);
    let edited = MARCH_IN_ISO.replace("1,", "7,");
    fs::write(folder.path().join("out/a.csv"), &edited).unwrap();
    assert_eq!(status(&folder, "dates convert in --out-dir out"), 2);
    assert_eq!(read(&folder, "out/a.csv"), edited);
}

#[test]
fn the_new_folder_has_every_table_and_nothing_else() {
    let plain = [("in/names.csv", "\u{FEFF}id,name\r\n1,Ann\r\n"), ("in/sub/empty.csv", "")];
    let folder = folder(&[("in/a.csv", MARCH), ("in/VERSION", "25.03.2021\n"), plain[0], plain[1]]);
    for (out, flags) in [("apart", ""), ("together", "--together")] {
        assert_eq!(status(&folder, &format!("dates convert in --out-dir {out} {flags}")), 0);
        for (name, contents) in plain {
            assert_eq!(read(&folder, &name.replacen("in", out, 1)), contents);
        }
        assert!(!folder.path().join(out).join("VERSION").exists());
    }
}

#[test]
fn a_folder_gives_only_tables_and_any_other_file_must_be_named() {
    let others = [("VERSION", "25.03.2021\n"), ("seed.sql", "a,25/03/2021\n"), ("a.txt", MARCH)];
    let folder = folder(&[("a.CSV", MARCH), others[0], others[1], others[2]]);
    let summary = unriddle("dates convert . --in-place").in_folder(&folder).output();
    assert!(summary.ends_with("4 files: 3 skipped, 1 converted\n"), "{summary}");
    assert_eq!(others.map(|(name, _)| read(&folder, name)), others.map(|(_, text)| text));
    assert_eq!(status(&folder, "dates convert . ./VERSION --in-place --input csv"), 0);
    assert_eq!([read(&folder, "VERSION"), read(&folder, "a.txt")], ["2021-03-25\n", MARCH_IN_ISO]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_that_is_held_open_keeps_its_later_lines() {
    let folder = folder(&[("a.log", "25/03/2021 10:00:00 up\n")]);
    let mut log = fs::File::options().append(true).open(folder.path().join("a.log")).unwrap();
    let run = unriddle("dates convert a.log --input text --in-place").in_folder(&folder).finish();
    assert!(run.status == 1 && run.stderr.contains("table::in_use"), "{}", run.stderr);
    log.write_all(b"later\n").unwrap();
    assert_eq!(read(&folder, "a.log"), "25/03/2021 10:00:00 up\nlater\n");
}

#[test]
fn text_is_not_written_under_the_name_of_another_format() {
    let folder = folder(&[("a.csv", MARCH)]);
    for name in ["new.xlsx", "new.ODS", "new.xls.gz", "new.parquet"] {
        assert_ne!(status(&folder, &format!("dates convert a.csv -o {name}")), 0);
        assert!(!folder.path().join(name).exists(), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_copy_is_no_more_open_than_its_source() {
    use std::os::unix::fs::PermissionsExt;
    let folder = folder(&[
        ("in/own/a.csv", MARCH),
        ("in/b.csv", "a\n"),
        ("old.csv", ""),
        ("a.abc", "A/2 E"),
    ]);
    let path = |name: &str| folder.path().join(Path::new(name));
    let modes = [("in/own", 0o700), ("in/own/a.csv", 0o600), ("in/b.csv", 0o600), ("a.abc", 0o600)];
    for (name, mode) in modes.into_iter().chain([("old.csv", 0o644)]) {
        fs::set_permissions(path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    for command in [
        "dates convert in --out-dir out",
        "dates convert in/own/a.csv -o new.csv.gz",
        "dates convert in/own/a.csv -o old.csv",
        "staves convert a.abc -o a.mid",
    ] {
        assert_eq!(status(&folder, command), 0, "{command}");
    }
    for name in ["out/own", "out/own/a.csv", "out/b.csv", "new.csv.gz", "old.csv", "a.mid"] {
        assert_eq!(fs::metadata(path(name)).unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

#[test]
fn a_table_that_cannot_be_read_fails_its_folder() {
    let folder = folder(&[("in/a.csv", MARCH), ("in/b.csv", &"\0".repeat(600))]);
    assert_eq!(status(&folder, "dates convert in --out-dir out"), 1);
}

#[test]
fn originals_in_the_folder_for_outputs_stop_the_run_before_it_writes() {
    let folder = folder(&[("in/a.csv", MARCH), ("in/2020/b.csv", APRIL)]);
    assert_eq!(status(&folder, "dates convert in --out-dir in/2020"), 2);
    assert!(!folder.path().join("in/2020/a.csv").exists());
}

#[test]
fn an_output_has_no_name_of_another_kind() {
    let folder = folder(&[("a.csv", MARCH)]);
    for name in ["b.json", "b.csv.bz2", "b.tgz"] {
        assert_eq!(status(&folder, &format!("dates convert a.csv -o {name}")), 2, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_copy_out_of_a_private_folder_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let folder = folder(&[("private/a.csv", MARCH)]);
    fs::set_permissions(folder.path().join("private"), fs::Permissions::from_mode(0o700)).unwrap();
    assert_eq!(status(&folder, "dates convert private/a.csv -o b.csv"), 0);
    assert_eq!(status(&folder, "dates infer private/a.csv --save-layout b.toml"), 0);
    for name in ["b.csv", "b.toml"] {
        assert_eq!(fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o077, 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_a_program_is_writing_is_not_replaced() {
    let folder = folder(&[("a.csv", MARCH), ("b.csv", APRIL)]);
    let _writer = fs::File::options().append(true).open(folder.path().join("b.csv")).unwrap();
    assert_eq!(status(&folder, "dates convert a.csv -o b.csv"), 1);
    assert_eq!(read(&folder, "b.csv"), APRIL);
}
