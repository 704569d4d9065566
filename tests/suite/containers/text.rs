//! Logs and chat exports.

use pretty_assertions::assert_eq;
use unriddle::dump::containers::{followers, leads};

use super::{assert_converted, before_and_after};
use crate::support::{Grammar, mutations, unriddle};

const CENTURY: &str = "--years 2000..2099";

const LOGS: &[(&str, &str)] = &[
    // Apache and nginx
    (
        "",
        "::1 - - [«03/Apr/2021:09:00:01 +0200→2021-04-03T09:00:01+02:00»] \"GET /2021/04/03/a\" 200 5\n\
         10.1.20.21 - al [«25/Mar/2021:14:30:05 -0700→2021-03-25T14:30:05-07:00»] \"GET /?d=[1]\" 404 0\n",
    ),
    (
        "",
        "[«Thu Mar 25 14:30:05.123456 2021→2021-03-25T14:30:05.123456»] [core:error] [pid 12] a\n\
         AH00558: no name\n\
         [«Sat Apr 03 09:00:01.000100 2021→2021-04-03T09:00:01.000100»] [ssl:warn] [pid 3] b\n",
    ),
    (
        "",
        "«2021/03/25 14:30:05→2021-03-25T14:30:05» [error] 12#12: *1 open() failed\n\
         «2021/04/03 09:00:01→2021-04-03T09:00:01» [warn] 7#7: expired 2021/04/01 10:00:00\n",
    ),
    // syslog
    (
        "",
        "<34>1 «2021-03-25T14:30:05.003Z→2021-03-25T14:30:05.003Z» host su - ID47 - failed\n\
         <165>1 «2021-04-03T09:00:01+0200→2021-04-03T09:00:01+02:00» host app 8 - - done\n",
    ),
    (
        "",
        "<189>«Mar 25 2021 14:30:05→2021-03-25T14:30:05»: %ASA-5-111008: User 'al'\n\
         <14>«Apr  3 2021 09:00:01→2021-04-03T09:00:01»: %ASA-6-302013: Built\n",
    ),
    // Python
    (
        "",
        "«2021-03-25 14:30:05,123→2021-03-25T14:30:05.123» - app - ERROR - failed\n\
         Traceback (most recent call last):\n  File \"/lib/python3.9/a.py\", line 12, in <module>\n\
         ValueError: time data '03/04/2021' does not match\n\n\
         «2021-04-03 09:00:01,005→2021-04-03T09:00:01.005» - app - INFO - 3 jobs\n",
    ),
    (
        "",
        "INFO:«25/03/2021 02:30:05 PM→2021-03-25T14:30:05»:started\n\
         WARNING:«03/04/2021 09:00:01 AM→2021-04-03T09:00:01»:due 01/05/2021\n",
    ),
    // Java
    (
        "",
        "«25-Mar-2021 14:30:05.123→2021-03-25T14:30:05.123» SEVERE [main] a.B.c Failed\r\n\
         \tjava.lang.IllegalStateException: 03/04/2021 10:00:00\r\n\
         \t\tat a.B.c(B.java:12) ~[spring-5.3.21.jar:5.3.21]\r\n\
         \t\tat a.B.d(B.java:99) ~[spring-5.3.21.jar:5.3.21]\r\n\
         \t\tat a.B.e(B.java:7) ~[spring-5.3.21.jar:5.3.21]\r\n\t\t... 12 more\r\n\
         «03-Apr-2021 09:00:01.000→2021-04-03T09:00:01.000» INFO [main] a.B.c Started\r\n",
    ),
    (
        "",
        "«Mar 25, 2021 2:30:05 PM→2021-03-25T14:30:05» a.B start\nINFO: Starting\n\
         «Apr 03, 2021 11:00:01 AM→2021-04-03T11:00:01» a.B stop\nINFO: Built Jan 5 2021 10:00:00\n",
    ),
    (
        "",
        "INFO  [main] «25.03.2021 14:30:05→2021-03-25T14:30:05» a\n\
         ERROR [pool-1] «03.04.2021 09:00:01→2021-04-03T09:00:01» b 04.04.2021 10:00:00\n",
    ),
    (
        CENTURY,
        "[«3/25/21 14:30:05→2021-03-25T14:30:05»] 0001 A ok\n[«4/30/21 9:00:01→2021-04-30T09:00:01»] 0002 E no\n\
         [«4/3/99 9:00:01→2099-04-03T09:00:01»] 0002 E no\n",
    ),
    // Keys and values, and colours
    (
        "",
        "level=info time=\"«25/03/2021 14:30:05→2021-03-25T14:30:05»\" msg=\"a\"\n\
         level=warn id=7 time=\"«03/04/2021 09:00:01→2021-04-03T09:00:01»\" due=\"01/05/2021\"\n",
    ),
    (
        "",
        "\x1B[32m«25/03/2021 14:30:05→2021-03-25T14:30:05»\x1B[0m a\n\
         \x1B[1;31m«03/04/2021 09:00:01→2021-04-03T09:00:01»\x1B[0m b\n",
    ),
    // What could be a part of the stamp begins the message.
    (
        "",
        "«25/03/2021→2021-03-25» R rent\n«26/03/2021→2021-03-26» F food\n\
         «27/03/2021→2021-03-27» F food\n«28/03/2021→2021-03-28». Fees\n«29/03/2021→2021-03-29» G gas\n\
         «30/03/2021→2021-03-30» F food\n«31/03/2021→2021-03-31» F food\n",
    ),
    (
        "",
        "«25.03.2021 09:00→2021-03-25T09:00:00» Start\n«25.03.2021 09:01→2021-03-25T09:01:00» Am Ziel\n\
         «25.03.2021 09:02→2021-03-25T09:02:00» +10 Punkte\n«25.03.2021 09:03→2021-03-25T09:03:00» Z 1\n\
         25.03.2021 09:04 PM: may be evening\n«25.03.2021 14:00→2021-03-25T14:00:00» PM: suspend\n\
         «25.03.2021 14:01→2021-03-25T14:01:00» a\n«25.03.2021 14:02→2021-03-25T14:02:00» Ende\n",
    ),
    (
        "",
        "«03/25/2021→2021-03-25»-14:30:05.123456 [**] [1:2:3] Ping\n\
         «04/03/2021→2021-04-03»-09:00:01.000000 [**] [1:2:4] Scan\n",
    ),
    (
        "",
        "«25/03/2021 14:30:05→2021-03-25T14:30:05»,21.5,40 a\n«26/03/2021 14:30:06→2021-03-26T14:30:06»,7,41 b\n\
         «27/03/2021 14:30:07→2021-03-27T14:30:07»,200,GET c",
    ),
    (
        "",
        "«25/03/2021 14:30:05→2021-03-25T14:30:05» -12 dBm\n«26/03/2021 14:30:06→2021-03-26T14:30:06» +10 dBm",
    ),
    // `date` and Java
    (
        "",
        "«Sat Mar 27 14:30:05 CET 2021→2021-03-27T14:30:05 CET» a\n\
         «Sat Apr  3 09:00:01 CEST 2021→2021-04-03T09:00:01 CEST» b\n\
         «Sun Apr 04 09:00:01 UTC 2021→2021-04-04T09:00:01Z» c\n",
    ),
    ("", "- 17 «2005.06.03→2005-06-03» R02-M1 a\nAPP 18 «2005.06.04→2005-06-04» R04-M1 b\n"),
    (
        "--from unix",
        "- «1117838570→2005-06-03T22:42:50Z» a\nAPP «1117869872→2005-06-04T07:24:32Z» b\n",
    ),
    // Dates alone
    ("", "«25/03/2021→2021-03-25» 12.50 coffee\nnote 01/01/2020\n«03/04/2021→2021-04-03» 8.00 tea"),
    (
        "--from unix",
        "«1616682605.123→2021-03-25T14:30:05.123Z»    120 10.0.0.1 TCP_MISS/200 1616682605\n\
         «1617440401.000→2021-04-03T09:00:01.000Z»      5 10.0.0.2 TCP_HIT/200 7\n",
    ),
    (
        "--from '%y%m%d %H%M%S' --years 2000..2099",
        "«210325 143005→2021-03-25T14:30:05» 148 INFO a\n«210403 090001→2021-04-03T09:00:01» 35 INFO b\n",
    ),
];

const CHATS: &[(&str, &str)] = &[
    // Android
    (
        "--order mdy --years 2000..2099",
        "«3/25/21, 2:30\u{202F}PM→2021-03-25T14:30:00» - Messages are encrypted.\n\
         «4/3/21, 12:05\u{202F}AM→2021-04-03T00:05:00» - Al: see you on 4/5/21, 3:00 PM\nor on\n\
         4/6/21 if it rains\n«4/3/21, 9:00\u{202F}AM→2021-04-03T09:00:00» - Bo: <Media omitted>\n",
    ),
    (
        "",
        "«25/03/2021, 14:30→2021-03-25T14:30:00» - Al: a, b\n\
         «03/04/2021, 09:00→2021-04-03T09:00:00» - +44 7700 900123: 12:30?\n",
    ),
    (
        "--order dmy --years 2000..2099",
        "«25.03.21, 14:30→2021-03-25T14:30:00» - Jörg: Grüße\r\n\
         «03.04.21, 09:00→2021-04-03T09:00:00» - Al: ja\r\n",
    ),
    (
        "",
        "«25/3/2021, 2:30\u{A0}p.\u{A0}m.→2021-03-25T14:30:00» - Ana: hola\n\
         «3/4/2021, 9:00\u{202F}a.\u{A0}m.→2021-04-03T09:00:00» - Luz: sí\n",
    ),
    (
        "",
        "«25/03/2021 à 14:30→2021-03-25T14:30:00» - Zoé : oui\n\
         «03/04/2021 à 09:00→2021-04-03T09:00:00» - Al : non\n",
    ),
    (
        "",
        "«25.3.2021 klo 14.30→2021-03-25T14:30:00» - Al: hei\n\
         «3.4.2021 klo 9.00→2021-04-03T09:00:00» - Bo: moi\n",
    ),
    (
        "",
        "«25/03/2021 14.30→2021-03-25T14:30:00» - Al: halo\n\
         «03/04/2021 09.00→2021-04-03T09:00:00» - Bo: ya\n",
    ),
    (
        "",
        "«2021. 3. 25. 오후 2:30→2021-03-25T14:30:00» - 민수: 안녕\n\
         «2021. 4. 3. 오전 9:00→2021-04-03T09:00:00» - 지우: 네\n",
    ),
    // The word for the part of the day is unknown, so the time stays with it.
    (
        "",
        "«25/03/2021→2021-03-25» 6:02 da tarde - Al: olá\n\
         «03/04/2021→2021-04-03» 9:00 da manhã - Bo: oi\n",
    ),
    (
        "",
        "«25.03.2021→2021-03-25», 10:30 abends - Al: a\n«03.04.2021→2021-04-03», 11:00 vorm. - Bo: b",
    ),
    // The phone was set to 12 hours on the way.
    (
        "",
        "«25/03/2021, 14:30→2021-03-25T14:30:00» - Al: a\n«26/03/2021, 09:30→2021-03-26T09:30:00» - Al: b\n\
         «03/04/2021, 9:00 pm→2021-04-03T21:00:00» - Bo: c\n",
    ),
    // iOS
    (
        "--order mdy --years 2000..2099",
        "[«3/25/21, 2:30:05\u{202F}PM→2021-03-25T14:30:05»] Al: \u{200E}Messages are encrypted.\r\n\
         \u{200E}[«4/3/21, 9:00:01\u{202F}AM→2021-04-03T09:00:01»] Bo: \u{200E}image omitted\r\n\
         [«4/3/21, 9:00:02\u{202F}AM→2021-04-03T09:00:02»] Bo: list\n[1] milk\r\n",
    ),
    (
        "",
        "\u{FEFF}\u{200E}[«25.03.2021, 14:30:05→2021-03-25T14:30:05»] Al: \u{200E}<Anhang: 2021-03-25.jpg>\n\
         [«03.04.2021, 09:00:01→2021-04-03T09:00:01»] Bo: ja\n",
    ),
    (
        "",
        "[«2021/3/25 下午2:30:05→2021-03-25T14:30:05»] 明: 好\n\
         [«2021/4/3 上午9:00:01→2021-04-03T09:00:01»] 华: 是\n",
    ),
    (
        "",
        "[«14:30, 25/03/2021→2021-03-25T14:30:00»] Al: copied\n\
         [«09:00, 03/04/2021→2021-04-03T09:00:00»] Bo: from the web\n",
    ),
];

#[test]
fn the_stamps_of_logs_are_converted_and_all_else_stays() {
    assert_converted("--input text", LOGS.iter().copied());
}

#[test]
fn the_stamps_of_chats_are_converted_and_all_else_stays() {
    assert_converted("--input text", CHATS.iter().copied());
}

#[test]
fn logs_and_chats_are_recognised_by_their_content() {
    // With a comma after each stamp, it is a table as well.
    let logs = LOGS.iter().filter(|(_, text)| !text.contains("»,"));
    assert_converted("", logs.chain(CHATS).copied());
}

#[test]
fn a_table_with_stamps_and_messages_is_no_log() {
    assert_converted(
        "",
        [
            "«25/03/2021 14:30:05→2021-03-25T14:30:05»,INFO,all is well\n",
            "date, time, note\n«25/03/2021→2021-03-25», 14:30 - late lunch, x\n",
            "«25.03.2021→2021-03-25»;14:30;Al;two words\n",
            "[a],«25/03/2021→2021-03-25»\n",
        ]
        .map(|table| ("", table)),
    );
}

#[test]
fn a_large_log_is_proved_by_its_last_line() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut log = String::new();
    for _ in 0..40_000 {
        let (day, month, hour) = (rng.u8(1..=12), rng.u8(1..=12), rng.u8(..24));
        let level = rng.choice(["INFO", "ERROR"]).unwrap();
        log += &format!(
            "{level} [«{day}/{month}/2021 {hour}:05→2021-{month:02}-{day:02}T{hour:02}:05:00»] \
             due [30/12/2021 10:00]\n{}",
            "\tat a.B.c(B.java:12)\n".repeat(rng.usize(..3))
        );
    }
    let convert = |text: &str| unriddle("dates convert --input text").stdin(text).finish();
    assert_eq!(convert(&before_and_after(&log).0).status, 3);
    let (before, after) = before_and_after(&(log + "INFO [«25/3/2021 1:00→2021-03-25T01:00:00»]"));
    assert!(convert(&before).text() == after);
}

#[test]
fn the_parsers_agree_with_the_grammar() {
    let grammar = Grammar::load("log");
    let mut disagreements = Vec::new();
    for seed in [":INFO", " - a", "\" a", " – a", " CEST 2021"] {
        for rest in mutations(seed, " -:,.]a1Aż") {
            let ends = || (0..=rest.len()).filter(|&end| rest.is_char_boundary(end));
            let mut rules = vec!["joint", "separator"];
            rules.retain(|rule| ends().any(|end| grammar.matches(rule, &rest[..end])));
            // A joint and a minus go before a separator.
            let is_minus = ends().any(|end| grammar.matches("minus", &rest[..end]));
            let is_other = is_minus || rules.contains(&"joint");
            rules.retain(|&rule| !is_other || rule != "separator");
            if followers(rest.as_bytes()) != rules {
                disagreements.push(rest);
            }
        }
    }
    for seed in ["", "\u{200E}[", "\x1B[1m< ", "a - - [", "level=x time=\"", " INFO  main "] {
        for lead in mutations(seed, " [=a\u{200E}\x1B") {
            let rules = leads(format!("{lead}25").as_bytes(), lead.len());
            let is_derived = |rule: &&str| grammar.matches(rule, &lead);
            if !rules.iter().all(is_derived) || rules.is_empty() && is_derived(&"lead") {
                disagreements.push(lead);
            }
        }
    }
    assert_eq!(disagreements, [""; 0]);
}

#[test]
fn a_word_that_may_be_no_half_of_the_day_stays() {
    assert_converted(
        "--input text",
        [
            "«25/03/2021→2021-03-25» 09:12:01 PG: up\n«26/03/2021→2021-03-26» 10:02:11 CH: down\n",
            "«25/03/2021→2021-03-25» 09:30 FM radio\n«26/03/2021→2021-03-26» 10:15 EM radio\n",
            "«25/03/2021 09:30:00→2021-03-25T09:30:00» VM up\n«26/03/2021 14:00:01→2021-03-26T14:00:01» VM down\n",
            "«25/03/2021→2021-03-25» 14:30:05:120 a\n«26/03/2021→2021-03-26» 14:30:06:47 b\n",
        ]
        .map(|log| ("", log)),
    );
}

#[test]
fn a_table_without_a_header_keeps_its_fields() {
    assert_converted(
        "",
        [
            "«25/03/2021 14:30:05→2021-03-25T14:30:05»,123 Main St,«26/03/2021→2021-03-26»\n",
            "«25/03/2021→2021-03-25»;14:30 bis 15:00 Uhr;Al\n",
        ]
        .map(|table| ("", table)),
    );
}

#[test]
fn a_german_am_is_no_half_of_the_day() {
    let log = "25/03/2021 10:30 Am Montag\n26/03/2021 12:15 Am Dienstag\n";
    let run = unriddle("dates convert").stdin(log).finish();
    assert_eq!(run.text(), "2021-03-25 10:30 Am Montag\n2021-03-26 12:15 Am Dienstag\n");
}
