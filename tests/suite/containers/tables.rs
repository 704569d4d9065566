//! Tables as programs write them: sections, units, aligned columns, and cells of two dates.

use super::assert_converted;
use crate::support::unriddle;

#[test]
fn both_dates_of_a_cell_are_converted() {
    assert_converted(
        "",
        [
            ("", "Période;kWh\ndu «11/10/2023→2023-10-11» au «21/10/2023→2023-10-21»;40\n"),
            (
                "",
                "Date,Action\n«04/17/2023→2023-04-17» as of «04/05/2023→2023-04-05»,a\n«04/02/2023→2023-04-02»,b\n",
            ),
            (
                "--years 2000..2099 --order dmy",
                "id;Dauer\n1;«01.02.21→2021-02-01» - «03.04.21→2021-04-03»\n",
            ),
            ("", "id,期間\n1,«2021/03/25→2021-03-25»～«2021/04/01→2021-04-01»\n"),
            (
                "",
                "id,shift\n1,«25/03/2021 22:00→2021-03-25T22:00:00» – «26/03/2021 06:00→2021-03-26T06:00:00»\n",
            ),
            ("", "{\"span\":\"«25\\/03\\/2021 to 03\\/04\\/2021→2021-03-25 to 2021-04-03»\"}\n"),
            (
                "--to '%d %b, %Y'",
                "a,b\n«25/03/2021 - 03/04/2021→\"25 Mar, 2021 - 03 Apr, 2021\"»,1\n",
            ),
            // One of its dates is sound, so it is not emptied.
            ("--invalid blank", "a,b\n25/03/2021 - 31/04/2021,1\n«26/03/2021→2021-03-26»,2\n"),
        ],
    );
}

#[test]
fn units_titles_and_sections_stay() {
    assert_converted(
        "",
        [
            "\"TOA5\",\"CR1000\",\"8821\"\nTIMESTAMP,RECORD,Batt\nTS,RN,Volts\n,,Min\n«25/03/2021→2021-03-25»,1,12.5\n",
            "Sampled,Site\n(dd/mm/yyyy),\n«25/03/2021→2021-03-25»,Pond\n",
            "#,\"Date Time, GMT+02:00\",\"Temp (S/N: 20024354, 20024354)\"\n1,«25/03/2021 10:00→2021-03-25T10:00:00»,4\n",
            "n,Date,Value\n1,«25/03/2021→2021-03-25»,4\n--,Pump 600,Sensor\nn,Date,Value\n2,«03/04/2021→2021-04-03»,6\n",
            "Trades,Header,Date,Quantity,Fee\nTrades,Data,«03/25/2021→2021-03-25»,3,1\n\
             Codes,Header,Code,Meaning\nCodes,Data,O,Opening\nCodes,Data,C,Closing\n\
             Fees,Header,Amount,Paid Date\nFees,Data,4,«25.03.2021→2021-03-25»\n\
             Notes,Header,Text\nNotes,Data,None at all\n",
        ]
        .map(|table| ("", table)),
    );
}

#[test]
fn every_date_column_of_an_aligned_table_is_converted() {
    assert_converted(
        "",
        [
            "Name     Joined      Left        Kernel\n-------  ----------  ----------  ------\n\
             Ann      «03/04/2023→2023-04-03»  «25/04/2023→2023-04-25»  5.4.14\n\
             Bo Lee   «17/04/2023→2023-04-17»              5.4.15\n\
             Di van Es-Lee «11/04/2023→2023-04-11»  «01/05/2023→2023-05-01»  5.4.16\n\
             Cy       «18/04/2023→2023-04-18»  «02/05/2023→2023-05-02»  5.4.17\n",
            "  id        Paid  Time\n   1    «3/4/2023→2023-04-03»  14:30\n  12  «25/12/2023→2023-12-25»  09:00\n",
            "0 «25/03/2021→2021-03-25» «03/26/2021→2021-03-26» 4\n1 «26/03/2021→2021-03-26» «04/03/2021→2021-04-03» 5\n",
        ]
        .map(|table| ("", table)),
    );
}

#[test]
fn a_calendar_or_a_format_may_be_for_one_column() {
    assert_converted(
        "",
        [
            ("--calendar minguo", "日期\n«99/12/31→2010-12-31»\n«113/02/29→2024-02-29»\n"),
            ("--calendar minguo --column 1", "日期\n«991231→2010-12-31»\n«1130229→2024-02-29»\n"),
            ("--calendar minguo --from %Y/%j", "日期\n«113/060→2024-02-29»\n"),
            (
                "--calendar buddhist --from %d/%m/%y --years 2000..2099",
                "d\n«29/02/67→2024-02-29»\n",
            ),
            (
                "--from t=unix",
                "paid,t\n«25/03/2021→2021-03-25»,«1616682600→2021-03-25T14:30:00Z»\n",
            ),
            ("--from =dt=%F", "when\n«dt=2021-03-25→2021-03-25»\n"),
            ("--from '%F %T%z'", "t\n«2021-03-25 14:30:00Z→2021-03-25T14:30:00Z»\n"),
        ],
    );
}

#[test]
fn a_row_of_formats_is_not_the_header() {
    for units in ["no,(dd/mm/yyyy)", "no,dd/mm/yyyy"] {
        let table = format!("id,paid\n{units}\n1,25/03/2021\n");
        let run = unriddle("dates convert").stdin(table).finish();
        assert!(run.stderr.contains("column 2 (`paid`)"), "{}", run.stderr);
    }
}

#[test]
fn a_word_beside_one_clock_of_a_period_is_no_mere_link() {
    let table = "id,when\n1,25/03/2021 6:00 evening - 26/03/2021\n2,27/03/2021\n";
    let run = unriddle("dates convert").stdin(table).finish();
    assert_eq!((run.status, run.stdout.len()), (1, 0), "{}", run.stderr);
}

#[test]
fn an_impossible_date_before_an_unread_clock_is_emptied() {
    let table = "a,b\n«31/02/2021 6:02 da tarde→»,1\n«26/03/2021→2021-03-26»,2\n";
    assert_converted("--invalid blank", [("", table)]);
}

#[test]
fn an_aligned_table_keeps_a_clock_whole_and_a_format_to_its_column() {
    let half = "Seen                  Name\n«3/25/2021 2:30  PM→2021-03-25T14:30:00»    Ann\n«3/26/2021 9:10  AM→2021-03-26T09:10:00»    Bo\n";
    let format = "Day         Paid          Name\n«2021/084→2021-03-25»    «25/03/2021→2021-03-25»    Ann\n«2021/085→2021-03-26»    «26/03/2021→2021-03-26»    Bo\n";
    assert_converted("--input text", [("", half), ("--from Day=%Y/%j", format)]);
}

#[test]
fn a_log_keeps_its_times_where_their_halves_stand_apart() {
    let pairs = ["\t@", " EST @", " 047 @", " (@)", ", @", "_@", " - 3:00 @"]
        .map(|tail| ["PM", "AM"].map(|half| tail.replace('@', half)));
    for [first, second] in pairs.into_iter().chain([[" WB", " WN"].map(String::from)]) {
        let log = format!("25/03/2021 2:30:05{first} - up\n26/03/2021 9:10:00{second} - down\n");
        let run = unriddle("dates convert --input text").stdin(&log).finish();
        assert_eq!(
            run.text(),
            log.replace("25/03/2021", "2021-03-25").replace("26/03/2021", "2021-03-26")
        );
        assert!(run.stderr.contains("dates::unread_time"), "{}", run.stderr);
    }
}

#[test]
fn one_letter_gives_the_half_of_the_day() {
    let rows =
        "«3/25/21 2:30p→2021-03-25T14:30:00» 12.1\n«3/26/21 12:30a→2021-03-26T00:30:00» 11.1\n";
    let table = format!("at,heat\n{}", rows.replace("» ", "»,"));
    assert_converted("--years 2000..2099", [("", rows), ("", &*table)]);
}
