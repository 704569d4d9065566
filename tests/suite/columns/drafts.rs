//! With `-o`, a large table is converted while it is still being judged. Standard output never is.

use std::fs;

use jiff::ToSpan;
use jiff::civil::date;
use pretty_assertions::assert_eq;

use crate::support::unriddle;

const ROWS: i32 = 50_000;

/// A table of over 2 MiB, with a title and a total. `cells` gives two cells of each row.
fn table(cells: impl Fn(i32, &dyn Fn(&str) -> String) -> String) -> String {
    let row = |n: i32| {
        let moment = date(2001, 1, 1).at(0, 0, 0, 0) + (n * 7919 % 200_000).hours();
        let own = cells(n, &|pattern| moment.strftime(pattern).to_string());
        format!("A-{n};{own};\"a note; long enough to fill a row\"\r\n")
    };
    format!(
        "Orders\r\n\r\nid;paid;sent;note\r\n{}\r\nTotal;;;7\r\n",
        (0..ROWS).map(row).collect::<String>()
    )
}

/// The exit status, which is the same either way, as the bytes and the messages are.
fn convert_both_ways(table: &[u8], flags: &str) -> i32 {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.csv"), table).unwrap();
    let run = |more| {
        unriddle(&format!("dates convert in.csv {flags} {more}")).in_folder(&folder).finish()
    };
    let (printed, saved) = (run(""), run("-o out.csv"));
    assert_eq!(printed.status, saved.status, "{}", saved.stderr);
    let written = fs::read(folder.path().join("out.csv")).ok();
    assert!(written == (saved.status == 0).then_some(printed.stdout));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1 + usize::from(saved.status == 0));
    saved.status
}

#[test]
fn a_table_that_goes_on_as_it_starts() {
    let text = table(
        |n, as_| if n % 9 == 0 { as_("NA;%F") } else { as_("%d/%m/%Y;%-m/%-d/%Y %-I:%M %p") },
    );
    assert_eq!(convert_both_ways(text.as_bytes(), ""), 0);
    let wide = Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(convert_both_ways(&wide, ""), 0);
}

#[test]
fn a_table_whose_later_rows_change_the_reading() {
    for (first, later, flags, is_converted) in [
        ("%d/%m/%Y;x", "%m/%d/%Y;x", "", false),
        ("03/04/%Y;x", "%m/%d/%Y;x", "", true),
        ("03/04/%Y;x", "%d/%m/%Y;x", "", true),
        ("%d/%m/%Y;", "%d/%m/%Y;%F %R", "", true),
        ("%d/%m/%Y;x", "%d %b %Y;x", "", true),
        ("%d/%m/%Y %R;x", "%d/%m/%Y %R CET;x", "", true),
        ("%d/%m/%Y;x", "'%d/%m/%Y;x", "", true),
        ("%d/%m/%Y;x", "%d/%m/%Y - 31/12/2030;x", "", true),
        ("%d/%m/%y;x", "%d/%m/96;x", "--years 1950..2049", true),
        ("%d/%m/%Y;x", "31/02/%Y;x", "", false),
        ("%d/%m/%Y;x", "31/02/%Y;x", "--invalid blank", true),
    ] {
        let text = table(|n, as_| as_(if n < ROWS - 2000 { first } else { later }));
        assert_eq!(
            convert_both_ways(text.as_bytes(), flags) == 0,
            is_converted,
            "{first}, {later}"
        );
    }
}
