//! Finds the time that the distances between notes are multiples of.

use super::tone::{Tone, quantile};

/// The seconds in the shortest beat.
const SHORTEST_BEAT: f32 = 0.07;

/// Times fit a beat if they are off by this part of it, as a root mean square.
const FITS: f32 = 0.13;

/// A note that is this far from a whole beat was meant to be, and is not just late.
const BETWEEN_BEATS: f32 = 0.36;

/// The notes that choose the beat, and the fewest that show it to be steady.
const SAMPLE: usize = 400;
const FEWEST: usize = 8;

/// The seconds from the start of each tone to that of the next.
pub fn distances(tones: &[Tone]) -> Vec<f32> {
    tones.windows(2).map(|pair| pair[1].start - pair[0].start).collect()
}

/// The seconds in a beat, if the tones keep to one.
pub fn steady(tones: &[Tone]) -> Option<f32> {
    let (beat, error) = fit(&distances(&tones[..tones.len().min(SAMPLE)]))?;
    (error < FITS && tones.len() > FEWEST).then_some(beat)
}

/// The seconds in a beat, and in a fixed pause that a script may leave after every note.
pub fn with_pause(tones: &[Tone], distances: &[f32]) -> (f32, f32) {
    let distances = &distances[..distances.len().min(SAMPLE)];
    let silences = tones.windows(2).map(|pair| pair[1].start - pair[0].end);
    let pause = quantile(silences, 0.3).unwrap_or(0.0);
    let shortened = Vec::from_iter(distances.iter().map(|distance| distance - pause));
    let Some((plain, plain_error)) = fit(distances) else {
        return ((tones[0].end - tones[0].start).max(SHORTEST_BEAT), 0.0);
    };
    match fit(&shortened).filter(|_| pause > 0.03) {
        Some((beat, error))
            if error < FITS
                && error * beat < 1.2 * plain_error * plain + 0.002
                && (beat > 1.2 * plain || plain_error > 2.0 * error + 0.05) =>
        {
            (beat, pause)
        }
        _ => (plain, 0.0),
    }
}

/// The longest time that all `distances` are nearly multiples of, or else the best, and its error.
fn fit(distances: &[f32]) -> Option<(f32, f32)> {
    let longest = 1.6 * quantile(distances.iter().copied(), 0.01)?.max(SHORTEST_BEAT);
    let off =
        |distance: &f32, beat: f32| (distance / beat - (distance / beat).round().max(1.0)).abs();
    let error = |beat: f32| {
        (distances.iter().map(|it| off(it, beat).powi(2)).sum::<f32>() / distances.len() as f32)
            .sqrt()
    };
    let beats = std::iter::successors(Some(longest), |beat| Some(beat * 0.997));
    let tried = Vec::from_iter(
        beats
            .take_while(|&beat| beat >= SHORTEST_BEAT.max(longest / 7.5))
            .map(|beat| (beat, error(beat))),
    );
    let best = tried.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let is_best_near = |it: &&(f32, f32)| {
        tried.iter().all(|other| other.1 >= it.1 || (other.0 / it.0 - 1.0).abs() > 0.08)
    };
    let mut fitting = tried.iter().filter(|it| it.1 < FITS).filter(is_best_near).copied();
    let Some(first) = fitting.clone().next() else { return Some(best) };
    // Three long beats may pass for four short ones, and plain lengths are the commoner.
    let misfit = |&(beat, error): &(f32, f32)| {
        let dotted = distances.iter().filter(|it| !((*it / beat).round() as u32).is_power_of_two());
        (error * beat + 0.002) * (distances.len() + dotted.count()) as f32
    };
    let near = fitting.clone().filter(|it| it.0 > 0.7 * first.0);
    let first = near.min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(first);
    let strays = |beat: f32| distances.iter().filter(|it| off(it, beat) > BETWEEN_BEATS).count();
    // Even one note between two beats halves the beat, but it takes more to part it in another way.
    let is_likely = |beat: f32| {
        let (ratio, parts) = (first.0 / beat, (first.0 / beat).round());
        let is_halved = (parts as u32).is_power_of_two();
        parts >= 1.0
            && (ratio - parts).abs() < 0.2
            && (is_halved || strays(first.0) * 12 > distances.len())
    };
    fitting.find(|it| strays(it.0) <= distances.len() / 100 && is_likely(it.0)).or(Some(first))
}
