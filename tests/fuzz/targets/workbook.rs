//! Workbooks of every format. What is no workbook becomes a part of one, as a change in an archive
//! would only meet its checksum.

#![no_main]

use std::io::{Cursor, Write};

use unriddle_fuzz::run_on_file;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const XLSX: &[u8] = include_bytes!("../../../fixtures/workbooks/bills.xlsx");
const ODS: &[u8] = include_bytes!("../../../fixtures/workbooks/values.ods");

/// The part that has each root, or else the first sheet.
const PARTS: [(&str, &[u8], &str); 5] = [
    ("<office:", ODS, "content.xml"),
    ("<styleSheet", XLSX, "xl/styles.xml"),
    ("<workbook", XLSX, "xl/workbook.xml"),
    ("<sst", XLSX, "xl/sharedStrings.xml"),
    ("", XLSX, "xl/worksheets/sheet1.xml"),
];

fn with_part(data: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let head = String::from_utf8_lossy(&data[..data.len().min(100)]);
    let (_, model, name) = PARTS.into_iter().find(|(root, ..)| head.contains(root)).unwrap();
    let (mut old, mut new) =
        (ZipArchive::new(Cursor::new(model))?, ZipWriter::new(Cursor::new(Vec::new())));
    let replaced = old.index_for_name(name);
    for index in (0..old.len()).filter(|&index| Some(index) != replaced) {
        new.raw_copy_file(old.by_index_raw(index)?)?;
    }
    new.start_file(
        name,
        SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
    )?;
    new.write_all(data)?;
    Ok(new.finish()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = if data.starts_with(b"<") { with_part(data).unwrap() } else { data.to_vec() };
    run_on_file("dates convert --input workbook --sheet 1 --tidy --guess --invalid keep", &file);
    run_on_file(
        "dates convert --input workbook --sheet 1 --in-place --guess --invalid blank",
        &file,
    );
});
