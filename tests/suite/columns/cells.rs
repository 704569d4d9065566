//! The cell grammar, and what each way of writing a date converts to.

use std::collections::HashMap;

use pretty_assertions::assert_eq;
use unicode_normalization::UnicodeNormalization;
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
    ("25\u{2013}03\u{2013}2021", "2021-03-25", Some("%d\u{2013}%m\u{2013}%Y")),
    ("Thu, 25 Mar 2021 14:30:05 GMT", "2021-03-25T14:30:05Z", Some("%a, %d %b %Y %H:%M:%S %Z")),
    ("3/25/2021, 12:05\u{202F}AM", "2021-03-25T00:05:00", Some("%m/%d/%Y, %I:%M\u{202F}%p")),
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
    (
        "Thu Mar 25 2021 15:28:21 GMT+0100 (CET)",
        "2021-03-25T15:28:21+01:00",
        Some("%a %b %d %Y %H:%M:%S %z"),
    ),
    ("Thu Mar 25 04:47:44 2021", "2021-03-25T04:47:44", Some("%a %b %d %H:%M:%S %Y")),
    ("25/Mar/2021:10:05:03 +0000", "2021-03-25T10:05:03+00:00", Some("%d/%b/%Y:%H:%M:%S %z")),
    ("2021:03:25 14:30:05", "2021-03-25T14:30:05", Some("%Y:%m:%d %H:%M:%S")),
    ("2021-03-25;09.30", "2021-03-25T09:30:00", Some("%Y-%m-%d;%H.%M")),
    ("13:00 25.03.2021", "2021-03-25T13:00:00", Some("%H:%M %d.%m.%Y")),
    ("25/3/2021 2:30 p. m. GMT+5:30", "2021-03-25T14:30:00+05:30", Some("%d/%m/%Y %I:%M %p %z")),
    ("2021年3月25日(木) 14時30分", "2021-03-25T14:30:00", Some("%Y年%m月%d日(%a) %H時%M分")),
    ("2021년 3월 25일 오후 2:30", "2021-03-25T14:30:00", Some("%Y년 %m월 %d일 %p %I:%M")),
    ("25/3/2021 2:30:05 μ.μ.", "2021-03-25T14:30:05", Some("%d/%m/%Y %I:%M:%S %p")),
    ("25/3/2021 2:30:05:047 PM", "2021-03-25T14:30:05.047", Some("%d/%m/%Y %I:%M:%S:%f %p")),
    ("2021/3/25 9:5:3", "2021-03-25T09:05:03", Some("%Y/%m/%d %H:%M:%S")),
    ("25/03/2021 14h30", "2021-03-25T14:30:00", Some("%d/%m/%Y %Hh%M")),
    ("20210325143005", "2021-03-25T14:30:05", Some("%Y%m%d%H%M%S")),
    ("ngày 3 tháng 4 năm 2021", "2021-04-03", None),
    ("3 thg 4, 2021", "2021-04-03", None),
    ("202103251430", "2021-03-25T14:30:00", Some("%Y%m%d%H%M")),
    ("20210325_143005", "2021-03-25T14:30:05", Some("%Y%m%d_%H%M%S")),
    ("2021/03/25 午後0:30", "2021-03-25T12:30:00", Some("%Y/%m/%d %p%I:%M")),
    ("/Date(1616682600123)/", "2021-03-25T14:30:00.123Z", None),
    ("/Date(-3600000-0130)/", "1969-12-31T21:30:00.000-01:30", None),
    ("民國113年2月29日", "2024-02-29", None),
    ("平成31年4月30日", "2019-04-30", None),
    ("令和元年5月1日", "2019-05-01", None),
    ("25/03/2021 14:30 CET", "2021-03-25T14:30:00 CET", Some("%d/%m/%Y %H:%M CET")),
    ("Thu Mar 25 04:47:44 PDT 2021", "2021-03-25T04:47:44 PDT", Some("%a %b %d %H:%M:%S PDT %Y")),
    ("2021-03-25 14:30 +0000 UTC", "2021-03-25T14:30:00+00:00", Some("%Y-%m-%d %H:%M %z UTC")),
    (
        "2021-03-25T14:30+01:00[Europe/Oslo]",
        "2021-03-25T14:30:00+01:00[Europe/Oslo]",
        Some("%Y-%m-%dT%H:%M%z[Europe/Oslo]"),
    ),
    ("March 2021", "2021-03", Some("%B %Y")),
    ("03/2021", "2021-03", Some("%m/%Y")),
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
    "25/03/2021 CET",
    "25/03/2021 14:30+15:00",
    "25/03/2021 14:3O",
    "Fri, 25 Mar 2021",
    "Feb 3 14:12:05",
    "25/03/2021 14:30:60",
    "/Date(1616682600000+2500)/",
    "PO 25-03-2021",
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

/// Each language's code, and its words by their kind: `m1`, `w7`, `filler`.
fn names() -> Vec<(String, Vec<(String, String)>)> {
    let table = std::fs::read_to_string(repository("src/dates/cell/names.txt")).unwrap();
    let words = |group: &str| -> Vec<(String, String)> {
        let (kind, words) = group.split_once(' ').unwrap();
        words.split(' ').map(|word| (kind.to_owned(), word.to_owned())).collect()
    };
    let rows = table.lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.split_once('|').unwrap())
        .map(|(code, groups)| (code.to_owned(), groups.split('|').flat_map(words).collect()))
        .collect()
}

/// The rules that `cell.abnf` leaves to the table of names, with the words that can occur in `text`.
fn word_rules(all: &[(String, String)], text: &str) -> String {
    let text = text.to_lowercase();
    let words: Vec<_> = all.iter().filter(|(_, word)| text.contains(word)).collect();
    let rule = |(name, kinds): (&str, &[&str])| {
        let own =
            words.iter().filter(|(kind, _)| kinds.iter().any(|start| kind.starts_with(start)));
        let codes = |word: &str| {
            let letter = |c: char| {
                if c.is_ascii() { format!("\"{c}\"") } else { format!("%x{:X}", u32::from(c)) }
            };
            word.chars().map(letter).collect::<Vec<_>>().join(" ")
        };
        let choices: String = own.map(|(_, word)| format!(" / {}", codes(word))).collect();
        format!("{name} = %x00{choices}\n")
    };
    let rules: [(_, &[_]); 5] = [
        ("month-word", &["m"]),
        ("weekday", &["w"]),
        ("half", &["am", "pm"]),
        ("filler-word", &["filler"]),
        ("suffix-word", &["suffix"]),
    ];
    rules.map(rule).concat()
}

#[test]
fn the_parser_accepts_what_the_grammar_does() {
    let unaccented =
        |word: String| word.nfd().filter(|c| !('\u{300}'..'\u{370}').contains(c)).nfc().collect();
    let words: Vec<(String, String)> = names()
        .into_iter()
        .flat_map(|(_, words)| words)
        .map(|(kind, word)| (kind, unaccented(word)))
        .collect();
    let seeds = CELLS.iter().map(|cell| cell.0).chain(INVALID.iter().copied());
    let seeds = seeds.chain(["44388.25", "3 4th May 1:00", "=\"3/25'21\"", "'Mar '21"]);
    let mut grammars = HashMap::new();
    let mut disagreements = Vec::new();
    for seed in seeds.filter(|seed| !seed.contains(|c| ('\u{80}'..'\u{3000}').contains(&c))) {
        // ABNF cannot say that two capitals are no weekday, or that a word ends at its last letter.
        for text in mutations(&seed.to_lowercase().replace("pdt", "cet"), "1 .,-:trz") {
            let grammar = grammars
                .entry(word_rules(&words, &text))
                .or_insert_with_key(|rules| Grammar::load_with("cell", rules));
            // The list of halves is without the dots and spaces that may stand inside one.
            let is_parted =
                ["오 후", "오.후", "午 後", "午.後"].iter().any(|half| text.contains(half));
            if !is_parted && dump::cell(text.as_bytes()).is_some() != grammar.matches("cell", &text)
            {
                disagreements.push(text);
            }
        }
    }
    assert_eq!(disagreements, [""; 0]);
}

#[test]
fn the_parsers_of_other_cells_accept_only_what_the_grammar_does() {
    let words: Vec<_> = names().into_iter().flat_map(|(_, words)| words).collect();
    for (seed, rule) in [
        ("du 1/2/21 - 3/4/21", "pieces"),
        ("1/2/21 (to 3/4/21)", "pieces"),
        ("1/2/21 6:02 x y", "pieces"),
        ("1/2/21 9am-11", "pieces"),
        ("q3.3-20", "near-miss"),
        ("25 xxx 2021", "near-miss"),
        ("25 february x", "near-miss"),
        ("3-25 14:30", "near-miss"),
    ] {
        assert!(dump::other_cell(seed.as_bytes()).contains(&rule), "{seed}");
        let grammar = Grammar::load_with("cell", &word_rules(&words, seed));
        let is_accepted = |text: &String| dump::other_cell(text.as_bytes()).contains(&rule);
        let mut wrong: Vec<_> = mutations(seed, "1 .-:").into_iter().filter(is_accepted).collect();
        wrong.retain(|text| !grammar.matches(rule, text));
        assert_eq!(wrong, [""; 0]);
    }
}

#[test]
fn a_given_format_takes_each_pattern_that_is_printed() {
    for &(cell, iso, pattern) in CELLS {
        let Some(pattern) = pattern.filter(|_| cell.is_ascii()) else { continue };
        let run =
            unriddle(&format!("dates convert {ONE_CELL} --years 2000..2099 --from {pattern:?}"))
                .stdin(cell)
                .finish();
        assert!(run.status != 2, "{pattern}: {}", run.stderr);
        assert!(run.status != 0 || iso.starts_with(&run.text()[..7]), "{cell}: {}", run.text());
    }
}

#[test]
fn every_month_name_is_read_as_its_month() {
    let mut languages = names();
    // Chinese, Japanese and Korean number their months.
    languages.retain(|(_, words)| words.iter().any(|(kind, _)| kind == "m1"));
    assert!(languages.len() >= 30);
    for (code, words) in languages {
        let (mut input, mut expected) = (String::new(), String::new());
        for (month, name) in
            words.iter().filter_map(|(kind, name)| Some((kind.strip_prefix('m')?, name)))
        {
            input += &format!("25 {name} 2021\n");
            expected += &format!("2021-{month:0>2}-25\n");
        }
        let command = format!("dates convert --language {code} {ONE_CELL}");
        assert_eq!(unriddle(&command).stdin(input).output(), expected, "{code}");
    }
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

#[test]
fn a_given_format_loses_and_changes_nothing() {
    let run = |flags: &str, cell: &str| {
        let run = unriddle(&format!("dates convert {ONE_CELL} {flags}")).stdin(cell).finish();
        (run.status, run.text())
    };
    let converted = |text: &str| (0, text.to_owned());
    assert_eq!(run("--from %s.%f", "1600000000.25"), converted("2020-09-13T12:26:40.250Z"));
    assert_eq!(run("--from %Y/%j --calendar buddhist", "2563/061"), converted("2020-03-01"));
    assert_eq!(
        run("--from %FT%R%z", "2020-05-06T07:08-03:30"),
        converted("2020-05-06T07:08:00-03:30")
    );
    assert_eq!(run("--from %FT%T", "2016-12-31T23:59:60"), converted("2016-12-31T23:59:60"));
    assert_eq!(run("--from %FT%T", "2016-12-30T10:15:60").0, 1);
}

#[test]
fn half_a_clock_is_never_converted_in_a_log() {
    for (log, converted) in [
        (
            "25/3/2021 2:30:00 μ.μ. a\n26/3/2021 9:00:00 π.μ. b",
            "2021-03-25T14:30:00 a\n2021-03-26T09:00:00 b",
        ),
        (
            "25/3/2021 6:02 de la tarde a\n26/3/2021 7:15 de la noche b",
            "2021-03-25 6:02 de la tarde a\n2021-03-26 7:15 de la noche b",
        ),
        (
            "25/3/2021 02:30:00 ĀĀ A\n26/3/2021 09:00:00 ĒĒ B",
            "2021-03-25 02:30:00 ĀĀ A\n2021-03-26 09:00:00 ĒĒ B",
        ),
        (
            "25/3/2021 14:30 -0900 a\n26/3/2021 09:30 -0800 b\n27/3/2021 09:30 -7 c",
            "2021-03-25T14:30:00 -0900 a\n2021-03-26T09:30:00 -0800 b\n2021-03-27T09:30:00 -7 c",
        ),
        (
            "Al     25/3/2021  a\nBo Li  26/3/2021  b\nCy     27/3/2021  c",
            "Al     2021-03-25  a\nBo Li  2021-03-26  b\nCy     2021-03-27  c",
        ),
    ] {
        assert_eq!(unriddle("dates convert --input text").stdin(log).output(), converted);
    }
}

#[test]
fn blanking_spares_a_row_that_a_stray_comma_has_shifted() {
    let table = "name,paid\nAl,25/03/2021\nLi, Bo,26/03/2021\nCy,27/03/2021\nDi,soon\n";
    let blanked = unriddle("dates convert --invalid blank").stdin(table).output();
    assert_eq!(blanked, "name,paid\nAl,2021-03-25\nLi, Bo,2021-03-26\nCy,2021-03-27\nDi,\n");
}

#[test]
fn a_guessed_encoding_may_not_swallow_a_delimiter() {
    // In Shift_JIS the last letter of `\x83\x5E\x83\x7C` ends with the byte of `|`.
    let row = |rest: &[u8]| {
        [b"25/03/2021|\x83\x65\x83\x58\x83\x67\x83\x5E\x83\x7C", rest, b"\n"].concat()
    };
    let table = |last: &[u8]| [&b"paid|note|sum\n"[..], &row(b"|1").repeat(9), &row(last)].concat();
    assert_eq!(unriddle("dates infer").stdin(table(b"|1")).finish().status, 0);
    let run = unriddle("dates infer --error-format json").stdin(table(b"1")).finish();
    assert_eq!((run.status, &run.json_errors()[0]["code"]), (1, &"input::encoding".into()));
    assert_eq!(unriddle("dates infer --encoding shift_jis").stdin(table(b"1")).finish().status, 0);
    assert_eq!(unriddle("dates infer --encoding iso-2022-jp").stdin("").finish().status, 2);
}

#[test]
fn a_title_may_be_as_wide_as_its_table() {
    let table =
        |date| format!("Stock,as of,May 30 2020\nbin,seen,left\n7,{date},40\n8,{date},12\n");
    assert_eq!(unriddle("dates convert").stdin(table("17/05/2020")).output(), table("2020-05-17"));
}

#[test]
fn text_after_an_offset_goes_only_if_it_names_a_zone() {
    let run = |tail| {
        let cell = format!("25/03/2021 14:30 +01:00 {tail}\n");
        unriddle(&format!("dates convert --invalid keep {ONE_CELL}")).stdin(cell.repeat(2)).finish()
    };
    assert_eq!(run("(CET)").text(), "2021-03-25T14:30:00+01:00\n".repeat(2));
    assert_eq!(run("OUT").text(), "2021-03-25T14:30:00+01:00 OUT\n".repeat(2));
    assert_eq!(run("(late)").text(), "25/03/2021 14:30 +01:00 (late)\n".repeat(2));
}
