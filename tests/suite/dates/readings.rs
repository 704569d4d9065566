//! Readings, checked the other way round: by spelling out every date of the calendar.

use std::collections::HashMap;

use pretty_assertions::assert_eq;

use crate::support::unriddle;

/// Every date from 1700 to 2299 in turn, by a calendar that shares nothing with the product's.
fn calendar() -> Vec<[u32; 3]> {
    let mut dates = Vec::new();
    for year in 1700..=2299_u32 {
        let is_leap =
            year.is_multiple_of(4) && !year.is_multiple_of(100) || year.is_multiple_of(400);
        let lengths = [31, 28 + u32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        for (month, length) in (1..).zip(lengths) {
            dates.extend((1..=length).map(|day| [year, month, day]));
        }
    }
    dates
}

/// For each text that spells a date, the day numbers of all the dates that it spells.
fn spellings(separator: &str) -> HashMap<String, Vec<i32>> {
    let dates = calendar();
    let epoch = dates.iter().position(|&date| date == [2001, 11, 4]).unwrap() as i32;
    let short = |number: u32| [format!("{number}"), format!("{number:02}")];
    let mut spelled = HashMap::<String, Vec<i32>>::new();
    for ([year, month, day], days) in dates.into_iter().zip(-epoch..) {
        for y in short(year % 100).iter().chain([&year.to_string()]) {
            for (m, d) in short(month).iter().flat_map(|m| short(day).map(|d| (m, d))) {
                let (y, m, d) = (y.as_str(), m.as_str(), d.as_str());
                for parts in [[d, m, y], [d, y, m], [m, d, y], [m, y, d], [y, d, m], [y, m, d]] {
                    let all = spelled.entry(parts.join(separator)).or_default();
                    if all.last() != Some(&days) {
                        all.push(days);
                    }
                }
            }
        }
    }
    spelled
}

fn days(text: &str) -> Vec<i32> {
    unriddle::dates::readings(text).unwrap().iter().map(|reading| reading.days()).collect()
}

#[test]
fn readings_are_exactly_the_dates_that_spell_the_text() {
    let mut rng = fastrand::Rng::with_seed(2);
    for separator in ["", "."] {
        let spelled = spellings(separator);
        for (text, expected) in &spelled {
            assert_eq!(&days(text), expected, "{text}");
        }
        // Most random texts spell nothing, and must have no reading.
        for _ in 0..200_000 {
            let mut widths = [rng.usize(1..=2), rng.usize(1..=3), rng.usize(1..=4)];
            rng.shuffle(&mut widths);
            if widths.iter().sum::<usize>() <= 8 {
                let text = widths
                    .map(|width| (0..width).map(|_| rng.digit(10)).collect::<String>())
                    .join(separator);
                assert_eq!(days(&text), spelled.get(&text).cloned().unwrap_or_default(), "{text}");
            }
        }
    }
}

#[test]
fn explain_agrees_with_decode_and_names_true_dates() {
    let dates = calendar();
    let mut rng = fastrand::Rng::with_seed(3);
    let texts: Vec<String> =
        (0..300).map(|_| (0..rng.usize(3..=8)).map(|_| rng.digit(4)).collect()).collect();
    let output = unriddle(&format!("dates explain --format json {}", texts.join(" "))).output();
    let report: serde_json::Value = serde_json::from_str(&output).unwrap();
    for (index, text) in texts.iter().enumerate() {
        let readings = report["dates"][index]["readings"].as_array().unwrap();
        let explained: Vec<i32> =
            readings.iter().map(|r| r["days"].as_i64().unwrap() as i32).collect();
        assert_eq!(explained, days(text), "{text}");
        for (reading, days) in readings.iter().zip(explained) {
            let [year, month, day] = dates[(days + 110_245) as usize];
            assert_eq!(reading["date"], format!("{year}-{month:02}-{day:02}"));
        }
    }
}
