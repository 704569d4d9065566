//! Readings, checked the other way round: by spelling out every date of the calendar.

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

/// A text of up to 10 characters, as a number. Sorting these is much quicker than hashing strings.
type Packed = u64;

const ALPHABET: &[u8] = b" 0123456789.";

fn pack(text: &str) -> Packed {
    let code = |byte| ALPHABET.iter().position(|&other| other == byte).unwrap() as u64;
    text.bytes().fold(0, |packed, byte| packed << 4 | code(byte))
}

fn unpack(packed: Packed) -> String {
    let codes = (0..10).rev().map(|at| (packed >> (4 * at) & 15) as usize);
    codes.filter(|&code| code > 0).map(|code| char::from(ALPHABET[code])).collect()
}

/// Each text that spells a date, with the day number of that date, in order.
fn spellings(separator: &str) -> Vec<(Packed, i32)> {
    let dates = calendar();
    let epoch = dates.iter().position(|&date| date == [2001, 11, 4]).unwrap() as i32;
    let short = |number: u32| [pack(&format!("{number}")), pack(&format!("{number:02}"))];
    let short: Vec<_> = (0..100).map(short).collect();
    let join = |a: Packed, b: Packed| a << (64 - b.leading_zeros()).next_multiple_of(4) | b;
    let (separator, mut spelled) = (pack(separator), Vec::new());
    for ([year, month, day], days) in dates.into_iter().zip(-epoch..) {
        let [bare, padded] = short[year as usize % 100];
        for y in [bare, padded, join(short[year as usize / 100][1], padded)] {
            for (m, d) in
                short[month as usize].iter().flat_map(|&m| short[day as usize].map(|d| (m, d)))
            {
                for [a, b, c] in [[d, m, y], [d, y, m], [m, d, y], [m, y, d], [y, d, m], [y, m, d]]
                {
                    spelled.push((join(join(join(join(a, separator), b), separator), c), days));
                }
            }
        }
    }
    spelled.sort_unstable();
    spelled.dedup();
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
        let of = |same: &[(Packed, i32)]| same.iter().map(|&(_, days)| days).collect::<Vec<_>>();
        for same in spelled.chunk_by(|a, b| a.0 == b.0) {
            let text = unpack(same[0].0);
            assert_eq!(days(&text), of(same), "{text}");
        }
        // Most random texts spell nothing, and must have no reading.
        for _ in 0..200_000 {
            let mut widths = [rng.usize(1..=2), rng.usize(1..=3), rng.usize(1..=4)];
            rng.shuffle(&mut widths);
            if widths.iter().sum::<usize>() <= 8 {
                let text = widths
                    .map(|width| (0..width).map(|_| rng.digit(10)).collect::<String>())
                    .join(separator);
                let [start, end] = [0, 1].map(|more| {
                    let bound = pack(&text) + more;
                    spelled.partition_point(|&(other, _)| other < bound)
                });
                assert_eq!(days(&text), of(&spelled[start..end]), "{text}");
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
