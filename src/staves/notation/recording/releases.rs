//! Finds when each note is let go, by following its own harmonics past the start of the next.

use super::file::Sound;
use super::spectrum::{Analyser, HOP, Harmonics, SHORT_FRAME, total};
use super::tone::{Tone, most, quantile};

/// The hops in which a note swells, over which a fall is measured, and for which it is followed
/// into the next.
const ATTACK: usize = 4;
const SPAN: usize = 8;
const OVERLAP: usize = 12;

/// The decibels that a note falls after its release, before its echo holds it up.
const DEPTH: f32 = 14.0;

/// So many decibels below its peak, a note cannot be told from its echo.
const FADED: f32 = 30.0;

/// In decibels a hop: how much faster than a held note a released one falls, at least, and a fall
/// that is surely a release.
const LEAST_DAMPING: f32 = 0.2;
const SURE_FALL: f32 = 0.8;

pub fn shorten(sound: &Sound, tones: &mut [Tone]) {
    let mut analyser = Analyser::new(sound, SHORT_FRAME);
    let levels = Vec::from_iter(
        (0..tones.len()).map(|at| levels(&mut analyser, &tones[at], tones.get(at + 1))),
    );
    let falls = |levels: &'_ [f32]| {
        Vec::from_iter(
            levels.windows(SPAN + 1).skip(ATTACK).map(|it| (it[0] - it[SPAN]) / SPAN as f32),
        )
    };
    let falls = Vec::from_iter(levels.iter().map(|it| falls(it)));
    let long = || falls.iter().filter(|it| it.len() > OVERLAP);
    let held =
        quantile(long().flat_map(|it| it[..(it.len() - OVERLAP).div_ceil(2)].iter().copied()), 0.5)
            .unwrap_or(0.0)
            .max(0.0);
    let released = quantile(long().map(most), 0.5).unwrap_or(f32::INFINITY);
    if quantile(long().map(most), 0.9).is_some_and(|it| it < 1.5 * held + LEAST_DAMPING) {
        let why = "the notes die away by themselves, so a rest cannot be told from a longer note";
        return tones[0].doubts.push((tones[0].start, why));
    }
    let damping = (0.35 * (released - held)).clamp(LEAST_DAMPING, SURE_FALL);
    let end = |tone: &Tone, levels: &[f32], part: f32| {
        release(levels, held, part * damping).map(|hops| tone.start + (hops + 1) as f32 * HOP)
    };
    // A fall shows some time after the release, as those of the notes that are held in full tell.
    let lags =
        tones.iter().zip(&levels).filter_map(|(it, levels)| Some(end(it, levels, 1.0)? - it.end));
    let lag = quantile(lags, 0.5).unwrap_or(0.0).max(0.0);
    for (tone, levels) in tones.iter_mut().zip(levels) {
        let [earliest, likeliest, latest] = [0.7, 1.0, 1.3].map(|part| {
            end(tone, &levels, part)
                .map_or(tone.end, |end| (end - lag).max(tone.start + HOP).min(tone.end))
        });
        // A note that has died away may have been let go at any time since.
        let peak = levels.iter().copied().fold(f32::MIN, f32::max);
        let faded = levels.iter().rposition(|&level| level > peak - FADED).unwrap_or(0) + 1;
        let earliest = earliest.min(tone.start + faded.max(SPAN) as f32 * HOP);
        (tone.end, tone.end_bounds) = (likeliest, Some([earliest, latest]));
    }
}

/// The first hop from which `levels` fall for good, and faster by `damping` than they did before.
fn release(levels: &[f32], held: f32, damping: f32) -> Option<usize> {
    let early = &levels[..levels.len().min(SPAN)];
    let peak = (0..early.len()).max_by(|&a, &b| early[a].total_cmp(&early[b]))?;
    (peak.min(ATTACK) + 3..levels.len()).find(|&at| {
        // A high note of a piano falls fast from its start.
        let since = at.saturating_sub(2 * SPAN).max(peak.min(ATTACK));
        let before = (levels[since] - levels[at]) / (at - since) as f32;
        let fall = before.clamp(held, held + SURE_FALL) + damping;
        let depth = |hops: u16| (fall * f32::from(hops)).min(DEPTH);
        levels[at..]
            .iter()
            .zip(0..=u16::MAX)
            .all(|(level, hops)| *level <= levels[at] - depth(hops))
    })
}

/// The decibels of `tone` at each hop, for as long as it can be told from the `next`.
fn levels(analyser: &mut Analyser<'_>, tone: &Tone, next: Option<&Tone>) -> Vec<f32> {
    let mut frames =
        analyser.harmonics(tone.pitch.hertz, tone.start, tone.end + OVERLAP as f32 * HOP);
    let apart = |frame: &Harmonics| -> Harmonics {
        let is_covered = |number: usize| {
            next.is_some_and(|it| it.pitch.covers(tone.pitch.hertz * number as f32))
        };
        std::array::from_fn(|index| if is_covered(index + 1) { 0.0 } else { frame[index] })
    };
    let own = frames.len().saturating_sub(OVERLAP + 3);
    let sum = |part: &dyn Fn(&Harmonics) -> Harmonics| {
        frames[..own].iter().map(|it| total(&part(it))).sum::<f32>()
    };
    if sum(&apart) > 0.5 * sum(&|it| *it) {
        frames.iter_mut().for_each(|frame| *frame = apart(frame));
    } else {
        frames.truncate(own);
    }
    let mut totals = Vec::from_iter(frames.iter().map(|frame| total(frame)));
    // The noise with which the next note starts is no part of this one.
    (own.max(1)..totals.len()).for_each(|at| totals[at] = totals[at].min(totals[at - 1]));
    let floor = 0.0003 * most(&totals);
    totals.iter().map(|total| 20.0 * (total + floor).log10()).collect()
}
