//! Finds the lengths of notes that fit no grid of sixteenths: tuplets, staccato, playing by hand.
//!
//! A note lasts until the next one starts. If it sounds for much less of that time than the other
//! notes do, a rest follows it.

use super::grid::FULLNESS;
use super::timing::{Played, Written};

/// A rest follows a note that is at most this full, as a part of the usual fullness.
const BEFORE_REST_EXACT: f64 = 0.93;
const BEFORE_REST_BY_HAND: f64 = 0.72;

/// Times are exact if they lie this near to a grid of so many steps in the shortest of them.
const EXACT_STEPS: f64 = 60.0;
const EXACT_WITHIN: f64 = 0.05;

/// Two numbers that differ by less than this differ only by rounding.
const EQUAL_WITHIN: f64 = 1e-6;

/// The most that notes are held past their lengths in legato. Longer ones ring on under a pedal.
const MOST_LEGATO: f64 = 1.3;

/// Notes that start within this part of the usual distance between notes make a chord.
const TOGETHER: f64 = 0.08;

/// So do notes that overlap, and start within so many sixteenths.
const MOST_DELAY: f64 = 0.125;

/// The tempos that are tried between one and its double.
const TEMPOS: u32 = 48;

/// The notes whose lengths choose the tempo.
const TEMPO_SAMPLE: usize = 500;

/// What a dotted length costs beside a plain one, as a squared error in doublings.
const DOT_COST: f64 = 0.02;

pub struct Fitted {
    pub notes: Vec<Written>,
    /// Whether the lengths rest on an estimated tempo, or on silences that were taken for staccato.
    pub is_estimated: bool,
}

pub fn fit(played: &[Played]) -> Fitted {
    let played = &with_chords_aligned(played);
    match without_fixed_gap(played) {
        Some(closed_up) => Fitted { is_estimated: true, ..fit_to_starts(&closed_up) },
        None => fit_to_starts(played),
    }
}

/// Some programs start the notes of a chord a few ticks apart.
fn with_chords_aligned(played: &[Played]) -> Vec<Played> {
    let mut aligned = played.to_vec();
    for (at, pair) in (1..).zip(played.windows(2)) {
        let delay = pair[1].start - pair[0].start;
        if delay <= MOST_DELAY && pair[0].end.is_some_and(|end| end - pair[0].start > 4.0 * delay) {
            aligned[at].start = aligned[at - 1].start;
        }
    }
    aligned
}

/// Scripts often wait one short time after each note. The notes then sound for lengths in simple
/// ratios, though the distances between their starts are in none.
fn without_fixed_gap(played: &[Played]) -> Option<Vec<Played>> {
    let lengths = played.iter().map(|note| Some(note.end? - note.start));
    let lengths: Vec<f64> = lengths.collect::<Option<_>>()?;
    let distances = Vec::from_iter(played.windows(2).map(|pair| pair[1].start - pair[0].start));
    let silences = distances.iter().zip(&lengths).map(|(distance, length)| distance - length);
    let gap = silences.clone().fold(f64::INFINITY, f64::min);
    let is_gap = |silence: &f64| silence - gap < EQUAL_WITHIN;
    let before_gaps = distances.iter().zip(silences.clone()).filter(|pair| is_gap(&pair.1));
    let before_gaps = Vec::from_iter(before_gaps.map(|pair| *pair.0));
    let is_short = gap > EQUAL_WITHIN && lengths.iter().all(|&length| gap < length);
    let is_fixed = is_short && before_gaps.len() * 2 > distances.len();
    let closed_up = played.iter().zip(0..).map(|(note, index)| {
        let earlier = gap * f64::from(index);
        Played { start: note.start - earlier, end: note.end.map(|end| end - earlier), next: None }
    });
    (is_fixed && are_in_simple_ratios(&lengths) && !are_in_simple_ratios(&before_gaps))
        .then(|| closed_up.collect())
}

/// Whether each of `times` is a multiple of half the shortest.
fn are_in_simple_ratios(times: &[f64]) -> bool {
    let unit = times.iter().copied().fold(f64::INFINITY, f64::min) / 2.0;
    times.iter().all(|time| (time / unit - (time / unit).round()).abs() < EQUAL_WITHIN)
}

fn fit_to_starts(played: &[Played]) -> Fitted {
    let distances = played.windows(2).map(|pair| pair[1].start - pair[0].start);
    let distances: Vec<f64> = distances.collect();
    let apart = || distances.iter().copied().filter(|&distance| distance > 0.0);
    let usual_distance = median(apart()).unwrap_or(0.0);
    let shortest = apart().fold(f64::INFINITY, f64::min);
    let is_exact = apart().all(|distance| {
        let steps = distance / shortest * EXACT_STEPS;
        (steps - steps.round()).abs() < EXACT_WITHIN
    });
    let sounding = |note: &Played| note.end.map(|end| end - note.start).filter(|&time| time > 0.0);
    let fullnesses = played.iter().zip(&distances).filter(|(_, distance)| **distance > 0.0);
    let fullnesses = fullnesses.filter_map(|(note, distance)| Some(sounding(note)? / distance));
    let fullness = median(fullnesses).filter(|&fullness| fullness <= MOST_LEGATO).unwrap_or(1.0);
    let before_rest = if is_exact { BEFORE_REST_EXACT } else { BEFORE_REST_BY_HAND };

    // The length of each note, and of the silence after it.
    let mut times: Vec<[f64; 2]> = (played.iter().enumerate())
        .map(|(index, note)| {
            let length = sounding(note).map(|time| time / fullness);
            match (distances.get(index).copied(), length) {
                (Some(distance), _) if !is_exact && distance < usual_distance * TOGETHER => {
                    [0.0; 2]
                }
                (Some(distance), Some(length)) if length < distance * before_rest => {
                    [length, distance - length]
                }
                (Some(distance), _) => [distance, 0.0],
                (None, length) => [length.unwrap_or(usual_distance), 0.0],
            }
        })
        .collect();
    if is_exact {
        restore_cut_lengths(&mut times, shortest);
    } else {
        round_to_note_heads(&mut times);
    }
    // A player starts when ready, so only an exact file has a rest before its first note.
    let first = played.first().map_or(0.0, |note| note.start);
    let mut time = if is_exact && first > shortest.min(1.0) / 4.0 { first } else { 0.0 };
    let notes = times.into_iter().map(|[length, silence]| {
        let start = time;
        time += length + silence;
        (start, length)
    });
    Fitted { notes: notes.collect(), is_estimated: !is_exact || fullness < FULLNESS }
}

/// The length of a note before a rest comes from how long it sounds, and may be off by a few ticks.
/// It becomes a simple multiple of the shortest distance between two notes, if one is that near.
fn restore_cut_lengths(times: &mut [[f64; 2]], shortest: f64) {
    let Some(last) = times.len().checked_sub(1).filter(|_| shortest.is_finite()) else { return };
    for (index, [length, silence]) in times.iter_mut().enumerate() {
        let near = [1.0, 2.0, 4.0, 12.0].into_iter().find_map(|parts| {
            let rounded = (*length / shortest * parts).round() * shortest / parts;
            ((rounded - *length).abs() < *length * 0.03).then_some(rounded)
        });
        if let Some(rounded) = near.filter(|_| *silence > 0.0 || index == last) {
            *silence = if index == last { 0.0 } else { *silence + *length - rounded };
            *length = rounded;
        }
    }
}

/// Finds the tempo at which the lengths lie nearest to those of note heads, and rounds them so.
fn round_to_note_heads(times: &mut [[f64; 2]]) {
    // In doublings: the nearest plain or dotted length, and the cost of rounding to it.
    let nearest = |doublings: f64| {
        let [plain, dotted] = [(0.0, 0.0), (1.5_f64.log2(), DOT_COST)].map(|(dot, cost)| {
            let rounded: f64 = (doublings - dot).round() + dot;
            (rounded, (rounded - doublings).powi(2) + cost)
        });
        if plain.1 <= dotted.1 { plain } else { dotted }
    };
    let lengths = || times.iter().map(|time| time[0]).filter(|&length| length > 0.0);
    let cost = |tempo: f64| -> f64 {
        lengths().take(TEMPO_SAMPLE).map(|length| nearest(length.log2() + tempo).1).sum()
    };
    let tempos = (0..TEMPOS).map(|step| f64::from(step) / f64::from(TEMPOS) - 0.5);
    let best = tempos.map(|tempo| (cost(tempo), tempo)).min_by(|a, b| a.0.total_cmp(&b.0));
    let tempo = best.map_or(0.0, |(_, tempo)| tempo);
    for time in times.as_flattened_mut().iter_mut().filter(|time| **time > 0.0) {
        *time = nearest(time.log2() + tempo).0.exp2();
    }
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
