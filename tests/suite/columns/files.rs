//! Finding the rows, the fields and the header, and leaving every other byte alone.

use encoding_rs::{BIG5, GBK, ISO_8859_2, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use pretty_assertions::assert_eq;
use unriddle::dump;

use crate::support::unriddle;

/// `text` with each `@` as a day-first date, and with each as that date converted.
fn before_and_after(text: &str) -> (String, String) {
    (text.replace('@', "25.03.2021"), text.replace('@', "2021-03-25"))
}

#[test]
fn layouts_are_detected() {
    for text in [
        "@",
        "date\n@\n\n@\n",
        "Sales report\n\nborn\n@\n",
        "Sales data\n\nborn\n@\n",
        "Sales data\ndate\n@\n",
        "id,paid\n1,@\n2,@\n",
        "1,@\n2,@\n",
        "paid;sum\n@;1,5\n@;2,5\n",
        "@;1,5\n@;2,5\n",
        "a|b\nx, y|@\n",
        "a\tb\n5\" disk\t@\n\"Weird\" Al\t@\n",
        "sep=;\nb\n@\n",
        ",value\n@,5\n@,6\n",
        "date,2019,2020\n@,5,6\n",
        "Report,,\n,,\nname,paid,sum\nAl,@,5\n",
        "Account,12345\nOwner,Al Smith\n\nBooked,Sum\n@,5\n",
        "# exported by hand\n# second comment\nid,when\n1,@\n",
        "id,d,hist\n1,@,\"a;15/02/2021;17/02/2021;z\"\n",
        "1,@,\"a|15/02/2021|17/02/2021|z\"\n",
        "paid,size,code\n@,20x1200,12V2000\n@,18 x 2400,24V3000\n",
        "Von:;01.03.2021;\nBis:;31.03.2021;\n\nText;Buchungstag;Betrag\na;@;1,00\nb;@;2,00\n",
        "Date,Sum\n@,1\n\nPending\nDate,Sum,State\n@,1,x\n@,1,x\n@,1,x\n@,1,x\n",
        "date\r\n@\r\n\x1A",
        "id,paid\n1,\n2,NA\n3,@\n",
        "id,paid,note\n1,@\n2\n3,@,x,y\n",
        "id, paid\n1,  @ \n2, \"@\"\n3,\" @\"\n",
        "note,paid\n\"one\n25.03.2021,\"\"two\"\"\",@\n",
        "\"id\",\"paid\"\r\"1\",\"@\"\r",
    ] {
        let (before, after) = before_and_after(text);
        assert_eq!(unriddle("dates convert").stdin(before).output(), after, "{text:?}");
    }
}

#[test]
fn commas_in_dates_are_told_from_commas_between_fields() {
    assert_eq!(
        unriddle("dates convert").stdin("when\nMarch 3, 2021\n").output(),
        "when\n2021-03-03\n"
    );
    assert_eq!(
        unriddle("dates convert").stdin("when\n3/25/2021, 2:30 PM\n").output(),
        "when\n2021-03-25T14:30:00\n"
    );
    let three_columns = unriddle("dates convert").stdin("day,month,year\n25,03,2021\n").finish();
    assert_eq!((three_columns.status, three_columns.stdout), (1, vec![]));
}

#[test]
fn a_bad_first_row_is_never_taken_for_the_header() {
    for text in [
        "31.02.2021\n@\n@\n",
        "25 Mrach 2021\n@\n@\n",
        "date\nsoon\n@\n@\n",
        "name,paid\nAl,soon\nBo,@\nCy,@\n",
        "@\n\nsoon\n@\n",
        "Name,Paid\nAl,@\nBo,soon,moved,x\nCy,@,x,y\nDi,@,y,z\n",
        "name,start\nAl,@\nBo,date TBC\nCy,@\n",
        "name,start,a,b\nAl,@,,\nBo,day off,x,y\nCy,@,,\n",
        "Al,@\nBo,soon\nCy,@\n",
    ] {
        let run = unriddle("dates convert").stdin(before_and_after(text).0).finish();
        assert!(
            run.status == 1 && run.stderr.contains("dates::invalid_cell"),
            "{text:?}: {}",
            run.stderr
        );
    }
}

#[test]
fn every_encoding_comes_back_as_it_went_in() {
    let (before, after) =
        before_and_after("\u{FEFF}Zażółć 🦀\r\n\r\nData;Uwagi\r\n@;\"dwie\r\nlinie\"\r\n");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let encode = |text: &str| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        assert_eq!(
            unriddle("dates convert").stdin(encode(&before)).finish().stdout,
            encode(&after)
        );
    }
    for (encoding, name, rows, cell, iso) in [
        (WINDOWS_1252, "Fällig", "Größe;Müller", "9. März 2020", "2020-03-09"),
        (WINDOWS_1250, "Płatność", "Łódź;Żółć", "9 września 2020", "2020-09-09"),
        (ISO_8859_2, "Płatność", "Śląsk;Źródło", "9 października 2020", "2020-10-09"),
        (WINDOWS_1251, "Оплачено", "Москва;Иванов", "26 марта 2021", "2021-03-26"),
        (SHIFT_JIS, "日付", "ポイント;ありがとうございます", "2021年4月3日", "2021-04-03"),
    ] {
        let table =
            |cell| encoding.encode(&format!("{name};a;b\r\n{cell};{rows}\r\n")).0.into_owned();
        let run = unriddle(&format!("dates convert --column {name}")).stdin(table(cell)).finish();
        assert!(run.stdout == table(iso), "{}: {}", encoding.name(), run.stderr);
    }
}

#[test]
fn a_second_byte_that_equals_the_delimiter_splits_nothing() {
    for (encoding, word) in
        [(SHIFT_JIS, "ポイントの使用"), (GBK, "東區的公司"), (BIG5, "會計部門的")]
    {
        assert!(encoding.encode(word).0.contains(&b'|'));
        let table = |date| encoding.encode(&format!("{word}|{date}\n").repeat(3)).0.into_owned();
        for flags in [String::new(), format!("--encoding {}", encoding.name())] {
            let run =
                unriddle(&format!("dates convert {flags}")).stdin(table("2021/04/03")).finish();
            assert!(run.stdout == table("2021-04-03"), "{}: {}", encoding.name(), run.stderr);
        }
    }
}

#[test]
fn a_garbled_month_points_to_the_encoding() {
    let table = WINDOWS_1250.encode("d\n9 września 2020\n").0;
    let run = unriddle("dates convert --encoding latin1").stdin(table).finish();
    assert!(
        run.stderr.contains("read as windows-1252; if that is wrong, say --encoding"),
        "{}",
        run.stderr
    );
}

fn random_field(rng: &mut fastrand::Rng, longest: usize) -> String {
    let text: String = (0..rng.usize(..longest))
        .map(|_| rng.choice(['a', 'ż', ',', '"', '\n', '\r', '1']).unwrap())
        .collect();
    if text.contains([',', '"', '\n', '\r']) || rng.bool() {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

#[test]
fn fields_are_those_that_the_csv_crate_finds() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..5000 {
        let table: Vec<u8> =
            (0..rng.usize(..200)).map(|_| *rng.choice(b"aaa,,\"\n\r").unwrap()).collect();
        let read = |bytes: &[u8]| -> Vec<Vec<Vec<u8>>> {
            let reader =
                csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
            reader
                .into_byte_records()
                .map(|row| row.unwrap().iter().map(Vec::from).collect())
                .collect()
        };
        let fields = dump::fields(&table, b',');
        let rows = fields.chunk_by(|_, next| next.0 > 0).filter(|row| row != &[(0, &b""[..])]);
        let unquoted = |field: &(usize, &[u8])| read(field.1).concat().concat();
        let ours: Vec<Vec<Vec<u8>>> = rows.map(|row| row.iter().map(unquoted).collect()).collect();
        assert_eq!(ours, read(&table), "{:?}", String::from_utf8_lossy(&table));
    }
}

/// Megabytes of quoted line breaks, so that chunks are cut in every kind of place.
#[test]
fn a_large_table_is_converted_in_order_and_its_last_row_is_found() {
    let mut rng = fastrand::Rng::with_seed(7);
    for line_break in ["\n", "\r\n", "\r"] {
        let (mut before, mut after) =
            (format!("note,paid,more{line_break}"), format!("note,paid,more{line_break}"));
        for row in 0..120_000 {
            let note = random_field(&mut rng, if row % 40_000 == 9 { 900_000 } else { 12 });
            let more = random_field(&mut rng, 6);
            let (day, month, year) = (rng.u8(1..=12), rng.u8(1..=12), rng.u16(1000..2300));
            before += &format!("{note},{day}/{month}/{year},{more}{line_break}");
            after += &format!("{note},{year}-{month:02}-{day:02},{more}{line_break}");
        }
        assert_eq!(unriddle("dates convert").stdin(&before).finish().status, 3);

        let line = before.replace("\r\n", "\n").matches(['\n', '\r']).count() + 1;
        before += "x,25/3/2021";
        let run = unriddle("dates convert --order dmy").stdin(&before).finish();
        assert!(run.text() == after + "x,2021-03-25", "{}", run.stderr);
        let report = unriddle("dates infer --format json").stdin(before).finish().stdout;
        let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
        assert_eq!(report["columns"][0]["layouts"][0]["ruled_out"][0]["first"]["line"], line);
    }
}

#[test]
fn a_column_that_is_empty_at_first_is_still_found() {
    let (before, after) =
        before_and_after(&format!("id;paid;left\n{}2;@;@\n", "1;@;\n".repeat(50_000)));
    assert!(unriddle("dates convert").stdin(before).output() == after);
}

#[test]
fn a_column_that_starts_with_words_is_read_in_full_at_any_size() {
    for rows in [500, 900, 1000, 2000, 20_000] {
        let table = |date: &str| -> String {
            let row = |n| format!("{n},{},{date}\n", if n < 120 { "waiting" } else { date });
            ["id,sent,paid\n".to_owned()].into_iter().chain((0..rows).map(row)).collect()
        };
        let run = unriddle("dates convert --invalid keep").stdin(table("25/03/2021")).finish();
        assert_eq!(run.text(), table("2021-03-25"), "{rows} rows");
        assert!(run.stderr.contains("120 invalid cells kept"), "{}", run.stderr);
    }
}

#[test]
fn a_long_file_with_old_mac_line_breaks_is_read_like_a_short_one() {
    let (before, after) = before_and_after(&format!("n;d\r\"a\rb\";@\r{}", "x;@\r".repeat(20_000)));
    assert!(unriddle("dates convert").stdin(before).output() == after);
}

#[test]
fn new_quotes_enclose_a_whole_field() {
    let table =
        "id,date,n\n1, 25/03/2021 ,x\n2,26/03/2021,x\n3,\" 27/03/2021\",x\n4,\t28/03/2021,x";
    let converted = unriddle("dates convert --to '%d,\"%m'").stdin(table).output();
    let mut reader = csv::Reader::from_reader(converted.as_bytes());
    let dates: Vec<_> = reader.records().map(|row| row.unwrap()[1].to_owned()).collect();
    assert_eq!(dates, [" 25,\"03 ", "26,\"03", " 27,\"03", "\t28,\"03"]);
}
