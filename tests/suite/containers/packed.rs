//! gzip around any kind of file, and workbooks as files.

use std::fs;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use pretty_assertions::assert_eq;

use super::before_and_after;
use crate::support::{repository, unriddle};

fn packed(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn unpacked(bytes: &[u8]) -> String {
    let mut text = String::new();
    GzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    text
}

fn workbook() -> Vec<u8> {
    fs::read(repository("fixtures/workbooks/bills.xlsx")).unwrap()
}

const SOUND_SHEET: &str = "paid,due\r\n2021-03-25,2021-04-30\r\n2021-04-03,2021-05-06\r\n";

#[test]
fn every_kind_is_read_from_gzip_in_any_number_of_members() {
    let text = |flags, text| {
        let (before, after) = before_and_after(text);
        (flags, before.into_bytes(), after)
    };
    for (flags, before, after) in [
        text("", "\u{FEFF}id,paid\n1,«25/03/2021→2021-03-25»\n"),
        text("", "{\"paid\":\"«25/03/2021→2021-03-25»\"}"),
        text("--input text", "[«25/03/2021 14:30→2021-03-25T14:30:00»] a\n"),
        ("--sheet sound", workbook(), SOUND_SHEET.to_owned()),
    ] {
        let padded = [packed(&before), vec![0; 40_000]].concat();
        for file in [packed(&before), padded, before.chunks(20).flat_map(packed).collect()] {
            assert_eq!(unriddle(&format!("dates convert {flags}")).stdin(file).output(), after);
        }
    }
}

#[test]
fn gzip_is_written_by_name_and_in_place() {
    let (before, after) = before_and_after("paid\n«25/03/2021→2021-03-25»\n");
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), packed(before)).unwrap();
    let written = |flags: &str, name: &str| {
        unriddle(&format!("dates convert in {flags}")).in_folder(&folder).output();
        fs::read(folder.path().join(name)).unwrap()
    };
    assert_eq!(written("-o out.csv", "out.csv"), after.as_bytes());
    assert_eq!(unpacked(&written("-o out.csv.gz", "out.csv.gz")), after);
    assert_eq!(unpacked(&written("--out-dir all", "all/in")), after);
    assert_eq!(unpacked(&written("--in-place", "in")), after);
}

#[test]
fn a_gzip_bomb_meets_the_limit() {
    let bomb = packed(vec![b'\n'; 1 << 20]).repeat(1000);
    let run = unriddle("dates infer --error-format json").stdin(bomb).finish();
    assert_eq!((run.status, run.json_errors()[0]["code"].as_str()), (4, Some("limit::unpacked")));
}

#[test]
fn text_is_never_written_as_or_over_a_workbook() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("book.xlsx", workbook()),
        ("book.csv", workbook()),
        ("book.xls", fs::read(repository("fixtures/workbooks/1900.xls")).unwrap()),
        ("book.xlsx.gz", packed(workbook())),
        ("table.csv", b"25/03/2021".to_vec()),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    for arguments in [
        "book.xlsx --sheet 1 -o new.ods",
        "book.xlsx --sheet 1 --tidy -o new.xlsx",
        "book.xls --in-place",
        "table.csv -o book.xlsx",
        "table.csv -o book.xlsx.gz",
        "table.csv -o book.csv",
    ] {
        let run = unriddle(&format!("dates convert {arguments}")).in_folder(&folder).finish();
        assert!(run.status == 1 && run.stderr.contains("workbook::overwrite"), "{arguments}");
    }
    assert!(
        files.iter().all(|(name, bytes)| fs::read(folder.path().join(name)).unwrap() == *bytes)
    );

    let arguments = "dates convert book.xlsx.gz --sheet 1 --to %F --out-dir out";
    unriddle(arguments).in_folder(&folder).output();
    assert_eq!(unpacked(&fs::read(folder.path().join("out/book.csv.gz")).unwrap()), SOUND_SHEET);
}

#[test]
fn no_flag_reads_a_real_date_with_its_day_for_its_month() {
    let file = fs::read(repository("fixtures/workbooks/serials-1904.xlsx")).unwrap();
    for flags in ["--order ydm", "--column paid --from %Y-%d-%m"] {
        let run = unriddle(&format!("dates convert {flags}")).stdin(file.clone()).finish();
        assert_eq!((run.status, run.stderr.contains("has real dates")), (2, true), "{flags}");
    }
}
