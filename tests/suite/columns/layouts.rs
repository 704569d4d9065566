//! Saving a layout, and holding later files to it.

use pretty_assertions::assert_eq;
use tempfile::TempDir;

use super::{folder, read};
use crate::support::{fixture, unriddle};

const FIRST: &str = "paid,due,ref\n25/03/2021,04/30/21,x\n";

/// The file is never written anew: later versions must go on reading it.
fn with_layout() -> TempDir {
    folder(&[("bills.toml", &fixture("released/layout-1.toml"))])
}

#[test]
fn a_saved_layout_is_short() {
    let folder = folder(&[]);
    let command = "dates infer --save-layout bills.toml --years 1950..2049 --delimiter ,";
    unriddle(command).stdin(FIRST).in_folder(&folder).output();
    assert_eq!(
        read(&folder, "bills.toml"),
        fixture("released/layout-1.toml").replace("version = 1", "version = 2")
    );
}

#[test]
fn only_what_is_settled_is_saved() {
    let folder = folder(&[]);
    let save = |flags| {
        let command = format!("dates infer --save-layout bills.toml {flags}");
        unriddle(&command).stdin(FIRST).in_folder(&folder).finish().status
    };
    assert_eq!((save(""), folder.path().join("bills.toml").exists()), (3, false));
    assert_eq!(save("--guess"), 0);
    assert!(read(&folder, "bills.toml").contains("years = \"1950..2049\""));
}

#[test]
fn a_layout_converts_a_file_that_proves_nothing() {
    let run = unriddle("dates convert --layout bills.toml")
        .stdin("new,due,paid\n28.02.2021,01/02/22,01/02/2022\n")
        .in_folder(&with_layout())
        .finish();
    assert_eq!(run.text(), "new,due,paid\n28.02.2021,2022-01-02,2022-02-01\n");
    assert!(run.stderr.contains("column 1 (`new`) has dates, but is not in the layout"));
}

#[test]
fn check_and_convert_refuse_what_breaks_the_layout() {
    let folder = with_layout();
    let swapped = "paid,due\n14/09/2018,\n09/02/2018,\n09/05/2018,\n21/09/2018,\n09/11/2018,\n";
    for (table, code, converts) in [
        ("paid,due\n03/04/2021,\n", None, 0),
        ("paid,due\n", None, 0),
        ("paid,due\n03/25/2021,\n", Some("dates::invalid_cell"), 1),
        ("paid,due\n03.04.2021,\n", Some("layout::other_format"), 1),
        ("paid,due\n2021-04-03,\n", Some("layout::other_format"), 0),
        ("payed,due\n03/04/2021,\n", Some("table::no_such_column"), 1),
        (swapped, Some("dates::swapped_days"), 3),
    ] {
        let run = |verb| {
            let command = format!("dates {verb} --layout bills.toml --error-format json");
            unriddle(&command).stdin(table).in_folder(&folder).finish()
        };
        let (checked, errors) = (run("check").status, run("check").json_errors());
        let found = errors.first().and_then(|error| error["code"].as_str());
        assert_eq!(
            (checked, found, run("convert").status),
            (code.is_some().into(), code, converts),
            "{table}"
        );
    }
}

#[test]
fn check_takes_the_flags_that_it_advises() {
    let folder =
        folder(&[("bills.toml", "version = 1\n[[column]]\nname = \"paid\"\norder = \"dmy\"\n")]);
    for (cells, flags) in [
        ("25/03/21\n25/03/58", "--years 1940..2039"),
        ("25/03/21\n26/03/21", "--guess"),
        ("25/03/2564\n26/03/2564", "--calendar buddhist"),
        ("14/09/2018\n09/02/2018\n09/05/2018\n21/09/2018\n09/11/2018", "--unswap"),
    ] {
        let check = |flags| {
            let command = format!("dates check --layout bills.toml {flags}");
            unriddle(&command).stdin(format!("paid\n{cells}\n")).in_folder(&folder).finish()
        };
        let refused = check("");
        assert!(refused.stderr.contains(flags), "{}", refused.stderr);
        assert_eq!((refused.status, check(flags).status), (1, 0), "{flags}");
    }
    assert_eq!(unriddle("dates check").finish().status, 2);
}

#[test]
fn a_fault_in_a_layout_is_located() {
    for (text, line, reason) in [
        ("version = 3\nnew = 1\n", 1, "only versions up to 2"),
        ("version = 1\n[[column]]\nname = \"a\"\norder = \"dym,x\"\n", 4, "write dmy"),
        ("version = 1\n[[column]]\nname = \"a\"\nordr = \"dmy\"\n", 4, "unknown field `ordr`"),
        ("version = 1\r\n\r\n[[column]]\r\norder = \"dmy\"\r\n", 3, "a `name` or a `number`"),
        ("version = 1\n[[column]\n", 2, "expected"),
        ("", 1, "version"),
    ] {
        let run = unriddle("dates check --layout a.toml --error-format json")
            .in_folder(&folder(&[("a.toml", text)]))
            .finish();
        let error = &run.json_errors()[0];
        assert_eq!((run.status, error["line"].as_u64()), (1, Some(line)), "{error}");
        assert!(error["labels"][0]["message"].as_str().unwrap().contains(reason), "{error}");
    }
}

#[test]
fn each_source_gets_its_own_layout() {
    let folder = folder(&[
        ("old/uk-01.csv", "id,paid\n1,25/03/2021\n"),
        ("old/us-01.csv", "id,paid\n1,03/25/2021\n"),
        ("old/shop.csv", "sold;price\n25.03.2021;4\n"),
        ("old/codes.csv", "code,name\na,b\n"),
        ("new/uk-2.csv", "paid,id\n03/04/2021,1\n"),
        ("new/us-2.csv", "id,paid\n1,03/04/2021\n"),
        ("new/april.csv", "sold;price\n03.04.2021;4\n"),
        ("new/codes.csv", "code,name\na,b\n"),
        ("wider.csv", "sold;price;tax\n03.04.2021;4;1\n"),
        ("fr-1.csv", "id,paid\n1,03/04/2021\n"),
    ]);
    let run = |arguments: &str| unriddle(&format!("dates {arguments}")).in_folder(&folder);
    run("infer old --save-layout all.toml").output();
    run("convert new --layout all.toml --in-place").output();
    assert_eq!(
        ["uk-2", "us-2", "april"].map(|name| read(&folder, &format!("new/{name}.csv"))),
        ["paid,id\n2021-04-03,1\n", "id,paid\n1,2021-03-04\n", "sold;price\n2021-04-03;4\n"]
    );
    let piped = run("convert --layout all.toml").stdin("sold;price\n05.06.2021;4\n");
    assert_eq!(piped.output(), "sold;price\n2021-06-05;4\n");
    for other in ["wider.csv", "fr-1.csv"] {
        let refused = run(&format!("convert {other} --layout all.toml")).finish();
        assert!(refused.status == 1 && refused.stderr.contains("layout::none_fits"), "{other}");
    }
}

#[test]
fn a_column_of_years_is_saved_and_needed() {
    let folder = folder(&[]);
    let run = |arguments: &str, table: &str| {
        unriddle(&format!("dates {arguments} a.toml")).stdin(table).in_folder(&folder)
    };
    run("infer --save-layout", "found,year\n25/03/58,1858\n26/03/71,1971\n").output();
    assert!(read(&folder, "a.toml").contains("year-column = \"year\""));
    assert_eq!(
        run("convert --layout", "found,year\n03/04/05,1905\n").output(),
        "found,year\n1905-04-03,1905\n"
    );
    let refused = run("convert --guess --layout", "found\n03/04/05\n").finish();
    assert!(
        refused.status == 1 && refused.stderr.contains("gives the centuries"),
        "{}",
        refused.stderr
    );
}

#[test]
fn layouts_go_by_the_kind_of_file_and_not_by_a_rare_format() {
    let folder = folder(&[
        ("old/01.csv", "id,paid\n1,25/03/2021\n"),
        ("old/02.csv", "id,paid\n1,25/04/2021\n2,2021-04-26\n"),
        ("old/b.jsonl", "{\"id\":1,\"paid\":\"03/25/2021\"}\n"),
    ]);
    let run = |arguments: &str| unriddle(&format!("dates {arguments}")).in_folder(&folder);
    run("infer old --save-layout all.toml").output();
    let convert = |text: &str| run("convert --layout all.toml").stdin(text).output();
    assert_eq!(convert("id,paid\n1,03/04/2021\n"), "id,paid\n1,2021-04-03\n");
    assert_eq!(convert(r#"{"id":1,"paid":"03/04/2021"}"#), r#"{"id":1,"paid":"2021-03-04"}"#);
}
