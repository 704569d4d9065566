//! Several files, folders, gzip and workbooks.

use std::fs;
use std::io::{Read, Write};

use pretty_assertions::assert_eq;

use super::{folder, read};
use crate::support::{repository, unriddle};

const PROVED: &str = "n,paid\n1,25/03/2021\n";
const OPEN: &str = "paid,n\n03/04/2021,2\n";

#[test]
fn files_are_judged_apart_and_each_is_written_whole_or_not_at_all() {
    let files = [
        ("in/a.csv", PROVED),
        ("in/old/b.csv", OPEN),
        ("in/notes.txt", "hello\n"),
        ("in/.c.csv", PROVED),
    ];
    let folder = folder(&files);
    let run = unriddle("dates convert in --out-dir in/out").in_folder(&folder).finish();
    assert_eq!(
        (run.status, &*run.text()),
        (
            3,
            "  in/a.csv      converted  `paid` DMY
  in/notes.txt  skipped    its name is not that of a table; to read it, name it
  in/old/b.csv  undecided  no row proves the order of column 1 (`paid`)
3 files: 1 converted, 1 skipped, 1 undecided
"
        )
    );
    assert_eq!(read(&folder, "in/out/a.csv"), "n,paid\n1,2021-03-25\n");
    assert_eq!(fs::read_dir(folder.path().join("in/out")).unwrap().count(), 1);

    let again =
        unriddle("dates convert in --out-dir in/out --together").in_folder(&folder).output();
    assert!(!again.contains("in/out"), "{again}");
    assert_eq!(read(&folder, "in/out/old/b.csv"), "paid,n\n2021-04-03,2\n");
}

#[test]
fn together_a_witness_names_its_file() {
    let folder = folder(&[("a.csv", PROVED), ("b.csv", OPEN), ("c.csv", "paid\n03/25/2021\n")]);
    let conflict = unriddle("dates convert a.csv b.csv c.csv --together --in-place")
        .in_folder(&folder)
        .finish();
    assert_eq!((conflict.status, &*read(&folder, "a.csv")), (3, PROVED));
    assert!(conflict.stderr.contains("[c.csv:2:1]") && conflict.stderr.contains("line 2 of a.csv"));

    let proved =
        unriddle("dates convert b.csv a.csv --together --in-place").in_folder(&folder).finish();
    assert!(
        proved.stderr.contains("proved by line 2 of a.csv (`25/03/2021`)"),
        "{}",
        proved.stderr
    );
    assert_eq!(read(&folder, "b.csv"), "paid,n\n2021-04-03,2\n");
}

#[test]
fn a_missing_file_stops_only_itself() {
    let folder = folder(&[("a.csv", PROVED)]);
    let run = unriddle("dates infer gone.csv a.csv --format json").in_folder(&folder).finish();
    let files = &serde_json::from_slice::<serde_json::Value>(&run.stdout).unwrap()["files"];
    assert_eq!((run.status, files[0]["error"].as_str()), (1, Some("io::read")));
    assert_eq!(files[1]["report"]["columns"][0]["order"], "dmy");
}

#[test]
fn outputs_that_are_unclear_are_refused() {
    let folder = folder(&[("a.csv", PROVED), ("old/a.csv", PROVED)]);
    for arguments in [
        "convert a.csv old/a.csv",
        "convert a.csv old/a.csv -o b.csv",
        "convert a.csv old/a.csv --out-dir out",
        "convert a.csv --in-place --out-dir out",
        "convert --in-place",
        "infer a.csv --save-layout a.csv",
    ] {
        let run = unriddle(&format!("dates {arguments}")).in_folder(&folder).finish();
        assert_eq!((run.status, fs::read_dir(&folder).unwrap().count()), (2, 2), "{arguments}");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn gzip_is_read_by_its_content_and_written_by_its_name() {
    let folder = folder(&[]);
    let two_members = [gzip(PROVED.as_bytes()), gzip(b"2,03/04/2021\n")].concat();
    fs::write(folder.path().join("a"), two_members).unwrap();
    let expected = "n,paid\n1,2021-03-25\n2,2021-04-03\n";
    assert_eq!(unriddle("dates convert a").in_folder(&folder).output(), expected);
    for (flags, name) in [("-o b.gz", "b.gz"), ("--in-place", "a")] {
        unriddle(&format!("dates convert a {flags}")).in_folder(&folder).output();
        let (file, mut text) = (fs::File::open(folder.path().join(name)).unwrap(), String::new());
        flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
        assert_eq!(text, expected);
    }
}

#[test]
fn gzip_that_unpacks_to_too_much_is_refused() {
    let packed = gzip(&vec![b'\n'; 1 << 20]).repeat(4000);
    let run =
        unriddle("dates infer --error-format json").stdin(&packed[..packed.len() / 4]).finish();
    assert_eq!((run.status, run.json_errors()[0]["code"].as_str()), (4, Some("limit::unpacked")));
}

#[test]
fn real_dates_beside_text_dates_are_doubted() {
    let workbook = fs::read(repository("fixtures/workbooks/bills.xlsx")).unwrap();
    let run = unriddle("dates convert --guess --sheet Swapped").stdin(&workbook).finish();
    assert!(run.status == 3 && run.stderr.contains("--unswap"), "{}", run.stderr);
    let repaired = unriddle("dates convert --unswap --sheet Swapped").stdin(&workbook).output();
    let dates: Vec<&str> = repaired.lines().skip(1).collect();
    assert_eq!(dates, ["2021-03-02", "2021-03-05", "2021-03-09", "2021-03-15", "2021-03-22"]);
}
