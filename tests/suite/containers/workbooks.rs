//! Whole workbooks, and xlsx as output. `tests/workbooks.py` holds that against other programs.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write, read_to_string};

use pretty_assertions::assert_eq;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::support::unriddle;

type Parts = BTreeMap<String, String>;

const STYLES: &str = r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="49" fontId="3" quotePrefix="1"><alignment wrapText="1"/></xf></cellXfs></styleSheet>"#;

/// Each sheet has a line for a row, and `|` between its cells. A cell is text, unless it is XML.
fn workbook(sheets: &[(&str, &str)]) -> Parts {
    let cell = |text: &str| match text.starts_with('<') {
        true => text.to_owned(),
        false => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
    };
    let (mut parts, mut list, mut relations) = (Parts::new(), String::new(), String::new());
    for (name, rows) in sheets {
        let row =
            |row: &str| format!("<row>{}</row>", row.split('|').map(cell).collect::<String>());
        let rows: String = rows.lines().map(row).collect();
        parts.insert(
            format!("xl/{name}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
        list += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
        relations +=
            &format!(r#"<Relationship Id="{name}" Type="x/worksheet" Target="{name}.xml"/>"#);
    }
    parts.extend([
        ("[Content_Types].xml".into(), "<Types/>".into()),
        (
            "xl/workbook.xml".into(),
            format!("<workbook><workbookPr/><sheets>{list}</sheets><extLst/></workbook>"),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!("<Relationships>{relations}</Relationships>"),
        ),
        ("xl/styles.xml".into(), STYLES.into()),
        ("xl/media/image1.png".into(), "a picture".into()),
    ]);
    parts
}

struct Folder(TempDir);

impl Folder {
    fn new(parts: &Parts) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.save("in.xlsx", parts);
        folder
    }

    fn save(&self, name: &str, parts: &Parts) {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in parts {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        fs::write(self.0.path().join(name), zip.finish().unwrap().into_inner()).unwrap();
    }

    fn parts(&self, name: &str) -> Parts {
        let mut zip =
            zip::ZipArchive::new(fs::File::open(self.0.path().join(name)).unwrap()).unwrap();
        let indexes = 0..zip.len();
        let part = |index| {
            let part = zip.by_index(index).unwrap();
            (part.name().unwrap().into_owned(), read_to_string(part).unwrap())
        };
        indexes.map(part).collect()
    }

    /// Asserts the exit status, and returns all that is printed.
    fn run(&self, arguments: &str, status: i32) -> String {
        let run = unriddle(&format!("dates {arguments}")).in_folder(&self.0).finish();
        assert_eq!(run.status, status, "{arguments}: {}", run.stderr);
        run.text() + &run.stderr
    }

    fn converted(&self, flags: &str) -> Parts {
        self.run(&format!("convert in.xlsx -o out.xlsx {flags}"), 0);
        self.parts("out.xlsx")
    }
}

fn assert_has(text: &str, pieces: &[&str]) {
    pieces.iter().for_each(|piece| assert!(text.contains(piece), "{piece} is not in {text}"));
}

#[test]
fn only_the_cells_with_dates_and_their_styles_change() {
    let styled =
        r#"<c s="2" t="inlineStr"><is><r><t>03/04/</t></r><r><t>2021 12:00</t></r></is></c>"#;
    let real = r#"<c s="1"><v>44290.25000001</v></c>"#;
    let rows = format!("paid|name\n25/03/2021|a &amp; b\n{styled}|<c/>\n{real}|=1");
    let before = workbook(&[("A", &rows), ("Notes", "text")]);
    let mut after = Folder::new(&before).converted("");
    let sheet = after.remove("xl/A.xml").unwrap();
    let cells = [r#"<c s="3"><v>44280</v></c>"#, r#"<c s="4"><v>44289.5</v></c>"#];
    let expected = workbook(&[(
        "A",
        &format!("paid|name\n{}|a &amp; b\n{}|<c/>\n{real}|=1", cells[0], cells[1]),
    )]);
    assert_eq!(sheet.split_once("?>").unwrap().1, expected["xl/A.xml"]);
    assert_has(
        &after.remove("xl/styles.xml").unwrap(),
        &[
            r#"<numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>"#,
            r#"<cellXfs count="5">"#,
            r#"<xf fontId="3" numFmtId="165" applyNumberFormat="1"><alignment wrapText="1"/></xf>"#,
        ],
    );
    assert!(
        after.len() == before.len() - 2 && after.iter().all(|(name, text)| before[name] == *text)
    );
}

#[test]
fn formulas_stay_and_are_calculated_anew() {
    let failed = r#"<c t="e"><f>A2+30</f><v>#VALUE!</v></c>"#;
    let array = r#"<c t="str"><f t="array" ref="C2:C3">A2:A3</f><v>25/03/2021</v></c>"#;
    let filled = r#"<c t="str"><v>26/03/2021</v></c>"#;
    let rows =
        format!("paid|due|copy\n25/03/2021|{failed}|{array}\n26/03/2021|27/04/2021|{filled}");
    let after = Folder::new(&workbook(&[("A", &rows)])).converted("");
    assert_has(&after["xl/A.xml"], &[failed, array, filled, "<v>44313</v>"]);
    assert_has(
        &after["xl/workbook.xml"],
        &[r#"</sheets><calcPr calcCompleted="0" fullCalcOnLoad="1"/><extLst/>"#],
    );
}

#[test]
fn a_date_that_no_cell_holds_becomes_text_and_the_date_system_is_obeyed() {
    let rows =
        "at\n25/03/1850\n25/03/1902\n25/03/2021 10:00 +01:00\n25/03/2021 10:00:00.0001\n25/03/2021";
    let mut parts = workbook(&[("A", rows)]);
    let texts = [">1850-03-25<", ">2021-03-25T10:00:00+01:00<", ">2021-03-25T10:00:00.0001<"];
    let sheet = &Folder::new(&parts).converted("")["xl/A.xml"];
    assert_has(sheet, &[&texts[..], &["<v>815</v>", "<v>44280</v>"]].concat());

    let main = parts.get_mut("xl/workbook.xml").unwrap();
    *main = main.replace("<workbookPr/>", r#"<workbookPr date1904="true"/>"#);
    let folder = Folder::new(&parts);
    assert_has(&folder.run("convert in.xlsx --in-place", 0), &["4 cells, from A2 of sheet `A`"]);
    assert_has(&folder.parts("in.xlsx")["xl/A.xml"], &[">1902-03-25<", "<v>42818</v>"]);
}

#[test]
fn real_dates_are_swapped_back_only_when_asked() {
    // 2, 5 and 9 March, which were read with the month first.
    let real = [44_230, 44_319, 44_442].map(|days| format!(r#"<c s="1"><v>{days}</v></c>"#));
    let folder = Folder::new(&workbook(&[(
        "A",
        &format!("paid\n{}\n15/03/2021\n22/03/2021", real.join("\n")),
    )]));
    folder.run("convert in.xlsx -o out.xlsx", 3);
    let mended = [44_257, 44_260, 44_264].map(|days| format!(r#"<c s="1"><v>{days}</v></c>"#));
    assert_has(&folder.converted("--unswap")["xl/A.xml"], &mended.each_ref().map(String::as_str));
    assert_has(&folder.converted("--order dmy")["xl/A.xml"], &real.each_ref().map(String::as_str));
}

#[test]
fn each_sheet_needs_its_own_proof_unless_they_are_one_export() {
    let before = workbook(&[("UK", "paid\n25/03/2021"), ("Open", "paid\n03/04/2021")]);
    let folder = Folder::new(&before);
    let refusal = folder.run("convert in.xlsx -o out.xlsx", 3);
    assert_has(&refusal, &["column 1 (`paid`) of sheet `Open`", "in.xlsx[Open]:2:1", "Open!1=mdy"]);
    assert_has(&folder.converted("--together")["xl/Open.xml"], &["<v>44289</v>"]);
    let after = folder.converted("--order Open!paid=mdy");
    assert_has(
        &(after["xl/UK.xml"].clone() + &after["xl/Open.xml"]),
        &["<v>44280</v>", "<v>44259</v>"],
    );
    for flags in ["--sheet uk", "--column UK!paid"] {
        assert_eq!(folder.converted(flags)["xl/Open.xml"], before["xl/Open.xml"]);
    }
    folder.run("convert in.xlsx -o out.xlsx --column due", 1);
}

#[test]
fn a_neighbour_is_on_the_same_sheet() {
    let folder = Folder::new(&workbook(&[
        ("A", "n|paid\n1|25/03/2021"),
        ("B", "born|year\n25/03/21|1921\n26/03/21|2021"),
    ]));
    assert_has(&folder.converted("")["xl/B.xml"], &["<v>7755</v>", "<v>44281</v>"]);
    let report: serde_json::Value =
        serde_json::from_str(&folder.run("infer in.xlsx --format json", 0)).unwrap();
    assert_eq!([&report["columns"][0]["sheet"], &report["columns"][1]["sheet"]], ["A", "B"]);
}

#[test]
fn a_layout_names_the_sheets_only_where_they_differ() {
    let folder = Folder::new(&workbook(&[("UK", "paid\n25/03/2021"), ("US", "paid\n03/25/2021")]));
    folder.run("infer in.xlsx --save-layout both.toml", 0);
    folder.save("in.xlsx", &workbook(&[("US", "paid\n03/04/2021"), ("UK", "paid\n03/04/2021")]));
    folder.run("check in.xlsx --layout both.toml", 0);
    let after = folder.converted("--layout both.toml");
    assert!(after["xl/UK.xml"].contains("44289") && after["xl/US.xml"].contains("44259"));
    assert_has(
        &folder.run("convert in.xlsx --sheet US --layout both.toml", 0),
        &["2021-03-04\r\n"],
    );

    folder.save(
        "in.xlsx",
        &workbook(&[("March", "paid\n25/03/2021"), ("April", "paid\n25/04/2021")]),
    );
    folder.run("infer in.xlsx --save-layout months.toml", 0);
    folder.run("check in.xlsx --layout both.toml", 1);
    folder.save("in.xlsx", &workbook(&[("May", "paid\n01/05/2021")]));
    assert_has(&folder.converted("--layout months.toml")["xl/May.xml"], &["<v>44317</v>"]);
}

#[test]
fn a_folder_gets_workbooks_also_those_without_dates() {
    let (dated, undated) =
        (workbook(&[("A", "paid\n25/03/2021")]), workbook(&[("A", "a"), ("B", "b")]));
    let folder = Folder::new(&dated);
    folder.save("plain.xlsx", &undated);
    folder.run("convert . --out-dir out", 0);
    assert_has(&folder.parts("out/in.xlsx")["xl/A.xml"], &["<v>44280</v>"]);
    assert_eq!(folder.parts("out/plain.xlsx"), undated);
}

#[test]
fn a_workbook_without_styles_gets_them() {
    let mut parts = workbook(&[("A", "paid\n25/03/2021\nsoon\n26/03/2021")]);
    parts.remove("xl/styles.xml");
    let after = Folder::new(&parts).converted("--invalid blank");
    assert_has(&after["xl/A.xml"], &[r#"<c s="1"><v>44280</v></c></row><row><c/></row>"#]);
    assert_has(&after["[Content_Types].xml"], &[r#"PartName="/xl/styles.xml""#]);
    assert_has(&after["xl/_rels/workbook.xml.rels"], &[r#"Target="styles.xml""#]);
}

#[test]
fn what_cannot_be_written_is_refused_with_the_way_on() {
    let mut parts = workbook(&[("A", "paid\n25/03/2021")]);
    let folder = Folder::new(&parts);
    assert_has(&folder.run("convert in.xlsx -o out.xlsm", 2), &["the result is an xlsx workbook"]);
    assert_has(&folder.run("convert in.xlsx -o out.xls", 1), &["cannot be written"]);
    assert_has(&folder.run("convert in.xlsx -o out.xlsx --to days", 2), &["-o NAME.csv"]);
    parts.insert("_xmlsignatures/sig1.xml".into(), "<Signature/>".into());
    folder.save("in.xlsx", &parts);
    assert_has(&folder.run("convert in.xlsx --in-place", 1), &["workbook::signed"]);
    assert_has(&folder.run("convert in.xlsx", 0), &["2021-03-25"]);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn a_format_for_text_passes_over_real_dates() {
    let real = r#"<c s="1"><v>44290.5</v></c>"#;
    let folder = Folder::new(&workbook(&[("A", &format!("paid\n2021/084\n{real}"))]));
    let after = folder.converted("--from paid=%Y/%j --invalid blank");
    assert_has(&after["xl/A.xml"], &["<v>44280</v>", real]);
}

#[test]
fn a_formula_can_be_a_header_and_its_result_survives_an_edit() {
    let (header, zero) = (r#"<c t="str"><f>B9</f><v>paid</v></c>"#, "<c><f>1-1</f><v>0</v></c>");
    let folder = Folder::new(&workbook(&[("A", &format!("{header}|check\n25/03/2021|{zero}"))]));
    assert_has(&folder.converted("--column paid")["xl/A.xml"], &[header, "<v>44280</v>"]);
    assert_has(&folder.run("convert out.xlsx", 0), &["2021-03-25,0\r\n", "may be out of date"]);
}

#[test]
fn a_number_that_is_shown_as_a_date_is_never_emptied() {
    let noon = r#"<c s="1"><v>0.5</v></c>"#;
    let folder = Folder::new(&workbook(&[("A", &format!("paid\n25/03/2021\n{noon}\n26/03/2021"))]));
    assert_has(&folder.converted("--invalid blank")["xl/A.xml"], &[noon]);
}

#[test]
fn a_cell_past_the_limit_is_refused() {
    let folder = Folder::new(&workbook(&[("A", &"x".repeat(17 << 20))]));
    assert_has(&folder.run("infer in.xlsx", 4), &["a cell has more than 16 MiB"]);
}
