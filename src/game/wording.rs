//! Forecasts and refuted moves in words, for errors and for the program's tables.

use std::time::Duration;

use super::candidates::{Candidate, Tried};
use super::history::History;
use super::position::common_divisor;
use super::search::Forecast;
use crate::limits;
use crate::report::{grouped, size};

/// "refuted: each move to gcd 1 up to 41; each move to gcd 2 up to 66, and 78 98".
pub fn refuted(history: &History, tried: &Tried) -> String {
    let own = common_divisor(&history.played);
    let moves = history.available_up_to(limits::CANDIDATE_MOVE);
    let of_divisor = |divisor: u32| {
        let leads_there = |number: u32| common_divisor(&[own, number]) == divisor;
        let refuted: Vec<_> = tried.refuted.iter().filter(|pair| leads_there(pair.0)).collect();
        let all = moves.available().filter(|&number| leads_there(number));
        let unbroken = all.zip(&refuted).take_while(|(number, pair)| *number == pair.0).count();
        // Past a break, those that a theorem refutes would be hundreds.
        let later = refuted[unbroken..].iter().filter(|pair| pair.1.is_some());
        let later = later.map(|pair| pair.0.to_string()).collect::<Vec<_>>().join(" ");
        match (refuted[..unbroken].last(), later.is_empty()) {
            (None, true) => None,
            (None, false) => Some(format!("the moves {later} to gcd {divisor}")),
            (Some((last, _)), true) => Some(format!("each move to gcd {divisor} up to {last}")),
            (Some((last, _)), false) => {
                Some(format!("each move to gcd {divisor} up to {last}, and {later}"))
            }
        }
    };
    let parts: Vec<_> = [1, 2].into_iter().filter_map(of_divisor).collect();
    if parts.is_empty() {
        "no move is refuted".to_owned()
    } else {
        format!("refuted: {}", parts.join("; "))
    }
}

/// "the move 70, forecast at 3 min and 900 MiB".
pub fn candidate(Candidate { forecast, number }: Candidate) -> String {
    let what = number.map_or("the whole position".to_owned(), |n| format!("the move {n}"));
    match forecast.time() {
        Some(_) => format!("{what}, forecast at {}", cost(forecast)),
        None => format!("{what}, which is too large to forecast"),
    }
}

/// "3 min and 900 MiB".
pub fn cost(forecast: Forecast) -> String {
    match forecast.time() {
        Some(time) => format!("{} and {}", rough(time), size(forecast.bytes.max(1 << 20))),
        None => "too large".to_owned(),
    }
}

/// Rounded up, as a forecast is no closer.
pub fn rough(time: Duration) -> String {
    let seconds = time.as_secs() + 1;
    match seconds {
        0..120 => format!("{seconds} s"),
        120..7200 => format!("{} min", seconds.div_ceil(60)),
        _ => format!("{} h", grouped(seconds.div_ceil(3600))),
    }
}
