use std::io::{Cursor, Read, Write};

use miette::Diagnostic;
use pretty_assertions::assert_eq;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::book::Content;
use super::number_format::Shown;
use super::*;

const WORKBOOKS: [&str; 5] = ["1900.xlsx", "1904.xlsx", "1900.xls", "1904.xls", "values.ods"];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/fixtures/workbooks/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read(file: &[u8], sheet: Option<&str>) -> Result<(String, String), Error> {
    let (file, wanted) =
        (Bytes::Memory(file.to_vec().into()), Vec::from_iter(sheet.map(str::to_owned)));
    let (csv, facts) = super::read(&file, &wanted, Purpose::Export)?.remove(0);
    Ok((facts.name, std::io::read_to_string(csv.reader()).unwrap()))
}

fn code(file: &[u8]) -> &'static str {
    read(file, None).unwrap_err().code()
}

fn zip(parts: impl IntoIterator<Item = (impl ToString, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in parts {
        archive.start_file(name.to_string(), options).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn unzip(file: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = ZipArchive::new(Cursor::new(file)).unwrap();
    let part = |index| {
        let (mut part, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().to_string(), bytes)
    };
    (0..ZipArchive::new(Cursor::new(file)).unwrap().len()).map(part).collect()
}

fn with_part(file: &str, name: &str, text: &str) -> Vec<u8> {
    let others = unzip(&fixture(file)).into_iter().filter(|(other, _)| other != name);
    zip(others.chain([(name.to_owned(), text.into())]))
}

/// The xlsx fixture with these cells in its sheet number `sheet`.
fn xlsx(sheet: u8, cells: &[(&str, i32)]) -> Vec<u8> {
    let cell =
        |(place, value): &(&str, i32)| format!("<row><c r='{place}'><v>{value}</v></c></row>");
    let rows: String = cells.iter().map(cell).collect();
    let text = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
    with_part("1900.xlsx", &format!("xl/worksheets/sheet{sheet}.xml"), &text)
}

fn ods(rows: &str) -> Vec<u8> {
    let text = format!("<table:table table:name='S'>{rows}</table:table>");
    with_part("values.ods", "content.xml", &text)
}

/// Each cell is its repeats and its text.
fn ods_row(repeats: u64, cells: &[(u64, &str)]) -> String {
    let cell = |&(repeats, text): &(u64, &str)| {
        let kind = if text.is_empty() { "" } else { "office:value-type='string'" };
        format!(
            "<table:table-cell table:number-columns-repeated='{repeats}' {kind}><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let cells: String = cells.iter().map(cell).collect();
    format!("<table:table-row table:number-rows-repeated='{repeats}'>{cells}</table:table-row>")
}

fn compound_file(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream(name).unwrap().write_all(bytes).unwrap();
    file.flush().unwrap();
    file.into_inner().into_inner()
}

fn record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes()[..], &(data.len() as u16).to_le_bytes(), data].concat()
}

/// An xls file of one sheet.
fn xls(globals: &[u8], cells: &[u8]) -> Vec<u8> {
    let (begin, end) = (record(0x809, &[0, 6, 5, 0]), record(0xA, &[]));
    let start = (begin.len() + 13 + globals.len() + end.len()) as u32;
    let sheet = record(0x85, &[&start.to_le_bytes()[..], b"\0\0\x01\0S"].concat());
    compound_file("Workbook", &[&begin, &sheet, globals, &end, &begin, cells, &end].concat())
}

#[test]
fn every_format_and_date_system_gives_the_same_csv() {
    let expected = ("Bills".to_owned(), String::from_utf8(fixture("values.csv")).unwrap());
    for name in WORKBOOKS {
        assert!(is_workbook(&fixture(name)[..8]), "{name}");
        assert_eq!(read(&fixture(name), None).unwrap(), expected, "{name}");
    }
    assert!(!is_workbook(b"PK,date\n1,2021-03-25") && !is_workbook(b""));
}

#[test]
fn values_are_written_faithfully() {
    let (serial, iso) = (|days| Content::Number(days, Shown::Date), Content::Moment);
    let number = |number| Content::Number(number, Shown::Number);
    for (value, expected) in [
        (serial(1.0), "1900-01-01"),
        (serial(59.0), "1900-02-28"),
        (serial(60.5), "1900-02-29T12:00:00"),
        (serial(61.0), "1900-03-01"),
        (serial(-1.25), "1899-12-28T18:00:00"),
        (serial(44_280.999_999_999), "2021-03-26"),
        (serial(2_958_465.0), "9999-12-31"),
        (serial(2_958_466.0), "2958466"),
        (serial(1e300), "1E300"),
        (serial(0.0), "00:00:00"),
        (serial(-0.25), "-06:00:00"),
        (iso("2021-03-25T00:00:00"), "2021-03-25"),
        (iso("2021-03-25T14:30:00Z"), "2021-03-25T14:30:00Z"),
        (iso("2021-03-25T14:30:00-05:00"), "2021-03-25T14:30:00-05:00"),
        (Content::Duration("-PT1H0M59.9996S"), "-01:01:00"),
        (number(1.1 * 1.1), "1.21"),
        (number(4.35 * 100.0), "435"),
        (number(1.234_567_890_123_45e21), "1234567890123450000000"),
        (number(1.5e-7), "0.00000015"),
        (number(-0.0), "0"),
        (Content::Number(501.0, Shown::Padded(5)), "00501"),
    ] {
        let mut text = String::new();
        value::write(&mut text, value, false);
        assert_eq!(text, expected, "{value:?}");
    }
}

#[test]
fn cells_keep_their_places_in_whatever_order_they_are_stored() {
    let csv = |cells| read(&xlsx(1, cells), None).unwrap().1;
    assert_eq!(csv(&[("C3", 1), ("A2", 2), ("C3", 3)]), ",,\r\n2,,\r\n,,3\r\n");
    assert_eq!(csv(&[("A2", 1)]), "\"\"\r\n1\r\n");
}

#[test]
fn hidden_cells_are_left_out_and_text_is_no_formula() {
    let text = |place, text| format!("<c r='{place}' t='inlineStr'><is><t>{text}</t></is></c>");
    let sheet = format!(
        "<worksheet><cols><col min='2' max='2' hidden='1'/></cols><sheetData>\
         <row r='1'>{}{}{}</row><row r='2' hidden='1'>{}</row><row r='3'>{}</row></sheetData></worksheet>",
        text("A1", "=1+1"),
        text("B1", "salary"),
        text("C1", "+48 (22) 123"),
        text("A2", "secret"),
        text("A3", "end")
    );
    let file = with_part("1900.xlsx", "xl/worksheets/sheet1.xml", &sheet);
    assert_eq!(read(&file, Some("1")).unwrap().1, "'=1+1,,+48 (22) 123\r\n,,\r\nend,,\r\n");
}

#[test]
fn a_sheet_is_chosen_by_name_or_number_and_never_guessed() {
    let file = xlsx(2, &[("A1", 7)]);
    let error = read(&file, None).unwrap_err();
    assert_eq!(error.code(), "workbook::several_sheets");
    assert_eq!(
        error.help().unwrap().to_string(),
        "choose one with --sheet, by its name or number:\n  1  Bills\n  2  Empty\nor convert them all with -o NAME.xlsx"
    );
    for (wanted, name) in [("Bills", "Bills"), ("bills", "Bills"), ("2", "Empty"), ("3", "Lookup")]
    {
        assert_eq!(read(&file, Some(wanted)).unwrap().0, name);
    }
    for wanted in ["0", "4", "Bill", ""] {
        assert_eq!(read(&file, Some(wanted)).unwrap_err().code(), "workbook::no_such_sheet");
    }
}

#[test]
fn an_empty_sheet_is_an_error_that_lists_the_others() {
    assert_eq!(read(&fixture("1900.xls"), Some("Empty")).unwrap_err().code(), "workbook::empty");
    let error = read(&xlsx(1, &[]), None).unwrap_err();
    assert_eq!(error.code(), "workbook::empty");
    assert!(error.help().unwrap().to_string().ends_with(":\n  3  Lookup (hidden)"));
}

#[test]
fn other_files_are_named_for_what_they_are() {
    for (file, what) in [
        (zip([("a.csv", "")]), "a zip archive"),
        (zip([("[Content_Types].xml", ""), ("word/document.xml", "")]), "another kind"),
        (zip([("[Content_Types].xml", ""), ("xl/workbook.bin", "")]), "xlsb"),
        (
            with_part("values.ods", "mimetype", "application/vnd.oasis.opendocument.text"),
            "another kind",
        ),
        (compound_file("WordDocument", b""), "another kind"),
    ] {
        let error = read(&file, None).unwrap_err();
        assert!(
            error.code() == "workbook::unsupported" && error.to_string().contains(what),
            "{error}"
        );
    }
}

#[test]
fn encrypted_files_are_told_from_damaged_ones() {
    let manifest = "<manifest:file-entry><manifest:encryption-data/></manifest:file-entry>";
    for file in [
        fixture("encrypted.xlsx"),
        xls(&record(0x2F, &[0; 6]), &[]),
        with_part("values.ods", "META-INF/manifest.xml", manifest),
    ] {
        assert_eq!(code(&file), "workbook::encrypted");
    }
    for name in WORKBOOKS {
        assert_eq!(code(&fixture(name)[..1500]), "workbook::damaged", "{name}");
    }
}

#[test]
fn a_changed_digit_is_caught_by_the_checksum() {
    let mut file = xlsx(1, &[("A1", 1_234_567)]);
    let digits = memchr::memmem::find(&file, b"1234567").unwrap();
    file[digits] = b'9';
    assert_eq!(code(&file), "workbook::damaged");
}

#[test]
fn a_record_that_is_cut_short_is_damage() {
    assert_eq!(code(&xls(&[], &record(0x203, &[9, 0]))), "workbook::damaged");
}

#[test]
fn xls_has_hidden_cells_short_numbers_and_formats_by_their_grammar() {
    let style = |format: u8| record(0xE0, &[0, 0, format, 0]);
    let globals = [record(0x41E, b"\xA4\0\x06\0\x000.0 kg"), style(164), style(14)].concat();
    // Each cell is a style and an integer, or hundredths of one.
    let row = |row: u8, cells: &[(u16, u32)]| {
        let each = cells
            .iter()
            .flat_map(|(style, bits)| [&style.to_le_bytes()[..], &bits.to_le_bytes()].concat());
        record(0xBD, &[vec![row, 0, 0, 0], each.collect(), vec![0, 0]].concat())
    };
    let cells = [
        record(0x7D, &[1, 0, 1, 0, 0, 0, 0, 0, 1, 0]),
        record(0x208, &[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x20, 0]),
        row(0, &[(0, 7250 << 2 | 3), (0, 6), (1, 44_280 << 2 | 2)]),
        row(1, &[(0, 6)]),
    ];
    assert_eq!(read(&xls(&globals, &cells.concat()), None).unwrap().1, "72.5,,2021-03-25\r\n");
}

#[test]
fn a_cell_far_from_the_others_meets_the_limit() {
    let error = read(&xlsx(1, &[("A1", 1), ("XFD1048576", 2)]), None).unwrap_err();
    assert!(
        error.code() == "limit::workbook" && error.to_string().contains("XFD1048576"),
        "{error}"
    );
    let number = |place: [u8; 4]| record(0x203, &[&place[..], &[0; 10]].concat());
    assert_eq!(code(&xls(&[], &[number([0; 4]), number([255; 4])].concat())), "limit::workbook");
}

#[test]
fn repeats_in_ods_are_measured_before_they_are_made() {
    for rows in [
        ods_row(1_000_000, &[(1000, "x")]),
        ods_row(u64::MAX, &[(u64::MAX, "x")]),
        ods_row(100_000, &[(100, &"x".repeat(2000))]),
        ods_row(1, &[(1, "<text:s text:c='99999999999'/>")]),
        ods_row(1_000_000, &[(1, "")]) + &ods_row(1, &[(90, ""), (1, "x")]),
    ] {
        assert_eq!(code(&ods(&rows)), "limit::workbook", "{}", &rows[..100]);
    }
    // Spreadsheet programs fill a sheet up with empty cells.
    let rows = ods_row(2, &[(2, "x"), (16_382, "")]) + &ods_row(1_048_574, &[(16_384, "")]);
    assert_eq!(read(&ods(&rows), None).unwrap().1, "x,x\r\nx,x\r\n");
}

#[test]
fn an_ods_cell_has_its_own_text_whatever_its_type_or_its_drawings() {
    let with_box = ods_row(1, &[(1, "<draw:frame><text:p>Note</text:p></draw:frame>Ann")]);
    let untyped = ods_row(1, &[(1, "Ann")]).replace("office:value-type='string'", "");
    let hidden = ods_row(1, &[(1, "Bo")]).replace("-row ", "-row table:visibility='collapse' ");
    for rows in [with_box, untyped + &hidden] {
        assert_eq!(read(&ods(&rows), None).unwrap().1, "Ann\r\n", "{rows}");
    }
}

#[test]
fn a_shared_string_in_xls_runs_on_through_its_records() {
    // The first string goes on in a second record, in wide characters. The second has 8,000.
    let strings = [
        record(0xFC, b"\x02\0\0\0\x02\0\0\0\x02\0\0a"),
        record(0x3C, &[&b"\x01b\0\x40\x1F\0"[..], &[b'x'; 8000]].concat()),
    ];
    let file = |string: u8| {
        let cell = record(0xFD, &[0, 0, 0, 0, 0, 0, string, 0, 0, 0]);
        xls(&strings.concat(), &cell)
    };
    assert_eq!(read(&file(0), None).unwrap().1, "ab\r\n");
    assert_eq!(read(&file(1), None).unwrap().1, "x".repeat(8000) + "\r\n");
}

#[test]
fn a_zip_bomb_meets_the_limit_whatever_size_it_states() {
    // With the fixed codes of deflate: a zero, and then copies of 258 bytes, eight in 13 bytes.
    let bits = |text: &str| -> Vec<u8> {
        let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | (bit - b'0'));
        text.as_bytes().chunks(8).map(byte).collect()
    };
    let copy = "1100010100000";
    let start = bits(&format!("11000110000{copy}"));
    let bomb = [start, bits(&copy.repeat(8)).repeat(530_000), vec![0]].concat();
    let parts = unzip(&fixture("1900.xlsx")).into_iter().chain([("bomb".to_owned(), bomb)]);
    let mut file = zip(parts);
    let entry = memchr::memmem::rfind(&file, b"PK\x01\x02").unwrap();
    file[entry + 10] = 8;
    for stated in [2_000_000_000u32, 100] {
        file[entry + 24..entry + 28].copy_from_slice(&stated.to_le_bytes());
        let error = read(&file, None).unwrap_err();
        assert_eq!(error.code(), "limit::workbook", "{stated}: {error}");
    }
}

#[test]
fn random_damage_gives_a_table_or_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut damage = |bytes: &mut Vec<u8>| {
        let at = random.usize(..bytes.len());
        bytes[at] = random.u8(..);
    };
    for name in WORKBOOKS {
        let mut refused = 0;
        for round in 0..300 {
            let mut file = fixture(name);
            if file.starts_with(b"PK") && round % 3 > 0 {
                let mut parts = unzip(&file);
                let index = round % parts.len();
                damage(&mut parts[index].1);
                file = zip(parts);
            } else {
                (0..4).for_each(|_| damage(&mut file));
            }
            refused += usize::from(read(&file, None).is_err());
        }
        assert!((1..300).contains(&refused), "{name}: {refused}");
    }
}
