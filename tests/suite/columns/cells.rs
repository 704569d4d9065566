//! The cell grammar, and what each way of writing a date converts to.

use pretty_assertions::assert_eq;
use unriddle::dump;

use crate::support::{Grammar, mutations, repository, unriddle};

/// Cells that speak for themselves, each with its ISO form and its strftime pattern.
const CELLS: &[(&str, &str, Option<&str>)] = &[
    ("25/3/2021", "2021-03-25", Some("%d/%m/%Y")),
    ("25\\03\\2021", "2021-03-25", Some("%d\\%m\\%Y")),
    ("25 03 2021", "2021-03-25", Some("%d %m %Y")),
    ("25. 3. 2021 r.", "2021-03-25", Some("%d. %m. %Y r.")),
    ("2021.03.25.", "2021-03-25", Some("%Y.%m.%d.")),
    ("25MAR2021", "2021-03-25", Some("%d%b%Y")),
    ("March 25, 2021", "2021-03-25", Some("%B %d, %Y")),
    ("Mar. 3rd, 2021", "2021-03-03", None),
    ("3rd of March 2021", "2021-03-03", None),
    ("2021 March 3rd", "2021-03-03", None),
    ("2021 3 Mar", "2021-03-03", Some("%Y %d %b")),
    ("Mar 2021 3", "2021-03-03", Some("%b %Y %d")),
    ("1er août 2021", "2021-08-01", None),
    ("1º de mayo de 2021", "2021-05-01", None),
    ("3-go maja 1791 roku", "1791-05-03", None),
    ("3 PAŹDZIERNIKA 2021", "2021-10-03", Some("%d %B %Y")),
    ("3 fe\u{301}vr. 2021", "2021-02-03", Some("%d %B. %Y")),
    ("4X2001", "2001-10-04", None),
    ("4.xii.2001", "2001-12-04", None),
    ("25\u{2013}03\u{2013}2021", "2021-03-25", Some("%d-%m-%Y")),
    ("Thu, 25 Mar 2021 14:30:05 GMT", "2021-03-25T14:30:05Z", Some("%a, %d %b %Y %H:%M:%S %Z")),
    ("3/25/2021, 12:05\u{202F}AM", "2021-03-25T00:05:00", Some("%m/%d/%Y, %I:%M %p")),
    ("25 March 2021 at 12 p.m.", "2021-03-25T12:00:00", Some("%d %B %Y at %I %p")),
    (
        "2021-03-25T14:30:00,050+0530",
        "2021-03-25T14:30:00.050+05:30",
        Some("%Y-%m-%dT%H:%M:%S,%f%z"),
    ),
    ("2021-03-25 14:30 -03", "2021-03-25T14:30:00-03", Some("%Y-%m-%d %H:%M %z")),
    ("2021-03-25T09:00-10:00", "2021-03-25T09:00:00-10:00", Some("%Y-%m-%dT%H:%M%z")),
    ("2021-03-25 09:00:00-00:00", "2021-03-25T09:00:00+00:00", Some("%Y-%m-%d %H:%M:%S%z")),
    ("2016-12-31 23:59:60Z", "2016-12-31T23:59:60Z", Some("%Y-%m-%d %H:%M:%S%z")),
    ("2021-03-25 24:00", "2021-03-25T24:00:00", Some("%Y-%m-%d %H:%M")),
    ("20210325T143005", "2021-03-25T14:30:05", Some("%Y%m%dT%H%M%S")),
    ("01.01.1000", "1000-01-01", Some("%d.%m.%Y")),
];

const INVALID: &[&str] = &[
    "25/03-2021",
    "29/02/2021",
    "25/03/202",
    "25/03/0999",
    "00/03/2021",
    "25/03/2021 25:00",
    "25/03/2021 24:01",
    "25/03/2021 14:60",
    "25/03/2021 13:00 PM",
    "25/03/2021 14:30 CET",
    "25/03/2021 14:30+15:00",
    "25/03/2021 09:00-10:00",
    "Fri, 25 Mar 2021",
    "Feb 3 14:12:05",
    "March 2021",
    "25 jui 2021",
    "25 Mrach 2021",
    "2021",
    "25031699",
];

const ONE_CELL: &str = "--delimiter none --no-header --column 1";

#[test]
fn each_form_converts_and_has_its_pattern() {
    for &(cell, iso, pattern) in CELLS {
        assert_eq!(unriddle(&format!("dates convert {ONE_CELL}")).stdin(cell).output(), iso);
        let report =
            unriddle(&format!("dates infer --format json {ONE_CELL}")).stdin(cell).output();
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        assert_eq!(report["columns"][0]["pattern"].as_str(), pattern, "{cell}");
    }
}

#[test]
fn near_misses_are_invalid() {
    for cell in INVALID {
        let run =
            unriddle(&format!("dates convert --error-format json {ONE_CELL}")).stdin(cell).finish();
        assert_eq!(
            (run.status, run.json_errors()[0]["code"].as_str()),
            (1, Some("dates::invalid_cell")),
            "{cell}"
        );
    }
}

#[test]
fn the_parser_accepts_what_the_grammar_does() {
    let grammar = Grammar::load("cell");
    let seeds = CELLS
        .iter()
        .map(|cell| cell.0)
        .chain(INVALID.iter().copied())
        .chain(["44388.25", "3 4th May 1:00"]);
    for text in seeds.filter(|seed| seed.is_ascii()).flat_map(|seed| mutations(seed, "1 .,-:TrZ")) {
        assert_eq!(
            dump::cell(text.as_bytes()).is_some(),
            grammar.matches("cell", &text),
            "{text:?}"
        );
    }
}

#[test]
fn every_month_name_in_the_grammar_is_read_as_its_month() {
    let grammar = std::fs::read_to_string(repository("grammar/cell.abnf")).unwrap();
    let (mut input, mut expected) = (String::new(), String::new());
    for month in 1..=12 {
        let rule =
            grammar.split(&format!("\nm{month:02} ")).nth(1).unwrap().split("\nm").next().unwrap();
        for name in rule.split('"').skip(1).step_by(2) {
            input += &format!("5 {name} 2021\n");
            expected += &format!("2021-{month:02}-05\n");
        }
    }
    assert!(expected.lines().count() > 100);
    assert_eq!(unriddle("dates convert").stdin(input).output(), expected);
}

#[test]
fn each_shape_of_cell_has_its_pattern() {
    let input = "3 May 2021\n25 March 2021\nThu, 25 Mar 2021\n";
    let report = unriddle("dates infer --delimiter none --format json").stdin(input).output();
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert_eq!(
        report["columns"][0]["layouts"][0]["patterns"],
        serde_json::json!(["%d %B %Y", "%a, %d %b %Y"])
    );
}

#[test]
fn the_end_of_a_day_is_the_start_of_the_next() {
    let input = "2001-11-04 23:00\n2001-11-04 24:00\n2001-11-04 22:00\n".repeat(9);
    assert_eq!(unriddle("dates convert --to days").stdin(input).output(), "0\n1\n0\n".repeat(9));
}
