//! `--tidy` and `--table`.

use std::fs;

use pretty_assertions::assert_eq;

use crate::support::{repository, unriddle};

const TWO_TABLES: &str =
    "Accounts\nopened,owner\n25/03/2021,Ann\n\nPayments\nid,amount,paid date\n1,4,03/25/2021\n";

fn tidy(flags: &str, file: impl AsRef<[u8]>) -> String {
    unriddle(&format!("dates convert --tidy {flags}")).stdin(file).output()
}

#[test]
fn an_encoding_that_is_guessed_is_named() {
    let run = unriddle("dates convert --tidy").stdin(b"n,d\n\xA3 5,25.03.2021\n").finish();
    assert!(
        run.stderr.contains("input::encoding") && run.stderr.contains("a guess"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_banks_export_becomes_a_plain_table() {
    let export = b"Kontoauszug M\xE4rz;;;\r\nStand: 01.04.2021;;;\r\n\r\nDatum;Text;Betrag;\r\n\
        25.03.2021;\"M\xFCller; Sohn\";-4,50;\r\n 03.04.2021 ;\"sagt \"\"ja\"\"\"; 7 ;\r\n\
        Datum;Text;Betrag;\r\n;Geb\xFChr;1;\r\n04.04.2021;\"zwei\nZeilen\"\r\n\r\nSumme;;3,50;\r\n";
    let run = unriddle("dates convert --tidy --encoding windows-1252").stdin(export).finish();
    assert_eq!(
        run.text(),
        "Datum,Text,Betrag\n2021-03-25,Müller; Sohn,\"-4,50\"\n2021-04-03,\"sagt \"\"ja\"\"\", 7 \n\
         ,Gebühr,1\n2021-04-04,\"zwei\nZeilen\",\n"
    );
    let remark = "left out as no data: lines 1 to 3, 7 and 12; 1 empty column\n";
    assert!(run.stderr.ends_with(remark), "{}", run.stderr);
}

#[test]
fn a_row_that_only_lacks_its_date_is_kept() {
    for last in ["7,Bo,,", "7,,,", "Total Gas Ltd,Bo,,x"] {
        let table =
            format!("id,name,paid,note\n1,Ann,25/03/2021,a\n{last}\n2,Cy,26/03/2021,b\n{last}\n");
        let tidied = table.replace("25/03/2021", "2021-03-25").replace("26/03/2021", "2021-03-26");
        assert_eq!(tidy("", &table), tidied);
    }
}

#[test]
fn rows_without_dates_are_data_at_either_end_of_a_table() {
    for (before, after) in [
        ("Ann,,TBD\nBob,,n.d.\n", ""),
        ("", "\nAnn,,4\nBob,,5\n"),
        ("", "Sum,,Kim\nCy,26/03/2021,2\n"),
        ("", "\nPending\nname,paid,n\nAnn,,3\n"),
    ] {
        let tidied = tidy("", format!("name,paid,n\n{before}Di,25/03/2021,1\n{after}"));
        for row in before.lines().chain(after.lines()).filter(|row| row.contains(",,")) {
            assert!(tidied.contains(row), "{row} is not in {tidied}");
        }
    }
    assert_eq!(
        tidy("", "name,paid\nDi,25/03/2021\nCy\nBo\n"),
        "name,paid\nDi,2021-03-25\nCy,\nBo,\n"
    );
    let table = "Name,Training,Dept\nAnn,up to date,Sales\nBo,25/03/2021,IT\nCy,26/03/2021,IT\n";
    assert!(tidy("--invalid keep", table).starts_with("Name,Training,Dept\nAnn,"));
}

#[test]
fn a_total_or_a_row_of_widths_is_left_out_wherever_its_label_stands() {
    let table = "kind,row,day,n,site\n5s,5s,20d,14n,9s\nT,Data,25/03/2021,5,1\nT,SubTotal,,5,\nT,Data,26/03/2021,2,1\n";
    assert_eq!(
        tidy("", table),
        "kind,row,day,n,site\nT,Data,2021-03-25,5,1\nT,Data,2021-03-26,2,1\n"
    );
}

#[test]
fn a_row_with_a_word_for_its_date_is_kept() {
    let rows = "paid,a,b,c,d,e\n25/03/2021,1,2,3,4,5\npending,Cy,,,,\n26/03/2021,1,2,3,4,5\n";
    assert!(tidy("", rows).contains("\npending,Cy,,,,\n"));
}

#[test]
fn other_shapes_of_file_give_the_same_table() {
    let utf16: Vec<u8> =
        "\u{FEFF}paid\tn\r\n25/03/2021\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        &utf16[..],
        b"sep=|\npaid|n\n25/03/2021|1",
        b"\xEF\xBB\xBF\"paid\",\"n\"\r\"25/03/2021\",\"1\"\r",
        b"paid,n\n(dd/mm/yyyy),kg\n25/03/2021,1\n,\nTotal,1\n",
    ] {
        assert_eq!(tidy("", file), "paid,n\n2021-03-25,1\n", "{}", file.escape_ascii());
    }
    assert_eq!(tidy("", "25/03/2021\n\n26/03/2021\n"), "2021-03-25\n\"\"\n2021-03-26\n");
    assert_eq!(tidy("--header-dates", "t\n\nk;25/03/2021\na;1\n"), "k,2021-03-25\na,1\n");
    let workbook = fs::read(repository("fixtures/workbooks/bills.xlsx")).unwrap();
    assert_eq!(
        tidy("--sheet 1", workbook),
        "paid,due\n2021-03-25,2021-04-30\n2021-04-03,2021-05-06\n"
    );
}

#[test]
fn a_table_of_many_chunks_loses_only_its_totals() {
    let block = |date: &str, total: &str| format!("{date},a\n").repeat(5000) + total;
    let table = "paid,name\n".to_owned() + &block("25/03/2021", "Subtotal,\n").repeat(20);
    assert!(tidy("", table) == "paid,name\n".to_owned() + &block("2021-03-25", "").repeat(20));
}

#[test]
fn one_of_several_tables_is_picked_by_its_number() {
    assert_eq!(tidy("--table 1", TWO_TABLES), "opened,owner\n2021-03-25,Ann\n");
    assert_eq!(tidy("--table 2 --column 3", TWO_TABLES), "id,amount,paid date\n1,4,2021-03-25\n");
    for rows in [1, 100] {
        let (dated, codes) =
            ("paid,n\n25/03/2021,1\n", "code,name,size\n".to_owned() + &"a,b,1\n".repeat(rows));
        assert_eq!(tidy("", format!("{dated}\n{codes}")), "paid,n\n2021-03-25,1\n");
        assert_eq!(tidy("--table 2", format!("{dated}\n{codes}")), codes);
    }
    let converted = unriddle("dates convert --table 2").stdin(TWO_TABLES).output();
    assert_eq!(converted, TWO_TABLES.replace("03/25/2021", "2021-03-25"));
}

#[test]
fn what_cannot_be_tidied_without_loss_is_refused_before_any_output() {
    let late = [
        "paid,name\n25/03/2021,é\n".as_bytes(),
        &b"25/03/2021,a\n".repeat(30_000),
        b"25/03/2021,\xFF\n",
    ];
    for (flags, file, code) in [
        ("", TWO_TABLES.as_bytes(), "table::several"),
        ("--table 3", TWO_TABLES.as_bytes(), "table::no_such_table"),
        ("", b"paid,name\n25/03/2021,a\n26/03/2021,Smith, Jo\n", "table::long_row"),
        ("", &late.concat(), "input::encoding"),
        ("", br#"{"paid":"25/03/2021"}"#, "usage::arguments"),
    ] {
        let run = unriddle(&format!("dates convert --tidy {flags}")).stdin(file).finish();
        assert!(run.stdout.is_empty() && run.stderr.contains(code), "{code}: {}", run.stderr);
    }
}

#[test]
fn it_never_replaces_its_input() {
    let (folder, table) = (tempfile::tempdir().unwrap(), "Title\n\npaid\tn\n25/03/2021\t1\n");
    for name in ["a.csv", "b.tsv"] {
        fs::write(folder.path().join(name), table).unwrap();
    }
    let run = |flags: &str| {
        unriddle(&format!("dates convert --tidy {flags}")).in_folder(&folder).finish()
    };
    for flags in ["a.csv --in-place", "a.csv -o ./a.csv", "a.csv --out-dir ."] {
        assert_eq!(run(flags).status, 2, "{flags}");
    }
    assert_eq!(run("b.tsv --out-dir out").status, 0);
    let texts =
        ["a.csv", "out/b.csv"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(texts, [table, "paid,n\n2021-03-25,1\n"]);
}
