//! Follows the key that leads in the sound, from frame to frame.

use std::f32::consts::TAU;

use super::file::Sound;
use super::spectrum::{Analyser, HOP, noise, total};
use super::tone::{HeardPitch, Tone, most, quantile};

/// The MIDI number of the lowest key that is listened for, and how many there are.
const LOWEST: u8 = 21;
const KEYS: usize = 107;

/// The seconds in a frame, which part the harmonics of the lowest key.
const FRAME: f32 = 0.085;

/// A frame is held against the one so many before it, to see which partials die away.
const LAG: usize = 4;

/// It is also held against the highest that each has been, which fades by this factor in a hop.
const MEMORY: f32 = 0.97;

/// Sound below this part of the loudest is silence.
const SILENCE: f32 = 0.01;

/// How much better another key must fit, summed over frames, for the lead to pass to it.
const CHANGE: f32 = 0.4;

/// A shorter lead is a click.
const FEWEST_FRAMES: usize = 3;

/// The part of the energy of one voice that lies in its harmonics, at least.
const PURE: f32 = 0.8;

/// The semitones by which a pitch is so far off its key that it may be the next.
const OFF_KEY: f32 = 0.35;

/// A stretch of time in which one key leads.
pub struct Lead {
    pub start: f32,
    pub end: f32,
    pub pitch: HeardPitch,
}

struct Partial {
    hertz: f32,
    /// Its amplitude, less if it is dying away as the note before does.
    weight: f32,
    /// How much it counts for a key, as a part of all in its frame.
    vote: f32,
}

pub fn follow(sound: &Sound) -> Vec<Lead> {
    let frames = frames(sound);
    let tuning = tuning(&frames);
    let hertz: [f32; KEYS] = std::array::from_fn(|key| {
        440.0 * ((key as f32 + f32::from(LOWEST) + tuning - 69.0) / 12.0).exp2()
    });
    let fits = Vec::from_iter(frames.iter().map(|frame| hertz.map(|it| fit(frame, it))));
    let heard =
        best_path(&fits).into_iter().zip(&frames).map(|(key, it)| (!it.is_empty()).then_some(key));
    let (keys, mut leads, mut end) = (Vec::from_iter(heard), Vec::new(), 0);
    for run in keys.chunk_by(|a, b| a == b) {
        let first = end;
        end += run.len();
        let Some(key) = run[0].filter(|_| run.len() >= FEWEST_FRAMES) else { continue };
        // Later frames may hold only an echo.
        let early = || (first..end).take(30);
        let sum = |key: usize| early().map(|at| fits[at][key]).sum::<f32>();
        let measures = Vec::from_iter(early().map(|at| purity_and_offset(&frames[at], hertz[key])));
        let offset = quantile(measures.iter().map(|it| it.1), 0.5).unwrap_or(0.0);
        let rival =
            (0..KEYS).filter(|&other| other != key).max_by(|&a, &b| sum(a).total_cmp(&sum(b)));
        let neighbour =
            key.checked_add_signed(offset.signum() as isize).filter(|_| offset.abs() > OFF_KEY);
        let rival = rival.filter(|&other| sum(other) > 0.9 * sum(key)).or(neighbour);
        let pitch = HeardPitch {
            key: LOWEST + key as u8,
            rival: rival.map(|it| LOWEST + it as u8),
            hertz: hertz[key] * (offset / 12.0).exp2(),
            is_mixed: quantile(measures.iter().map(|it| it.0), 0.7).is_none_or(|it| it < PURE),
        };
        leads.push(Lead { start: first as f32 * HOP, end: end as f32 * HOP, pitch });
    }
    leads
}

/// Notes that are all about a quarter tone off may be meant a semitone higher or lower.
pub fn doubt_tuning(tones: &mut [Tone]) {
    let off =
        |it: &Tone| (12.0 * (it.pitch.hertz / 440.0).log2() + 69.0 - f32::from(it.pitch.key)).abs();
    if quantile(tones.iter().map(off), 0.5).is_some_and(|off| off > OFF_KEY) {
        let why = "the instrument is tuned between two keys, so every note may be a semitone off";
        tones[0].doubts.push((tones[0].start, why));
    }
}

/// The partials at each hop. A silent frame has none.
fn frames(sound: &Sound) -> Vec<Vec<Partial>> {
    let mut analyser = Analyser::new(sound, FRAME);
    let mut earlier: [Vec<f32>; LAG] = Default::default();
    let (mut frames, mut loudness, mut highest) = (Vec::new(), Vec::new(), Vec::new());
    for frame in 0..(sound.seconds() / HOP) as usize {
        let bins = analyser.amplitudes(frame as f32 * HOP);
        highest.resize(bins.len(), 0.0);
        highest.iter_mut().zip(&bins).for_each(|(high, bin)| *high = bin.max(MEMORY * *high));
        frames.push(partials(&bins, &earlier[frame % LAG], &highest, analyser.bin_width()));
        loudness.push(total(&bins));
        earlier[frame % LAG] = bins;
    }
    let least = SILENCE * most(&loudness);
    for (at, partials) in frames.iter_mut().enumerate() {
        partials.retain(|_| loudness[at] > least);
        // What is much quieter than it just was holds the echoes of many notes.
        let part =
            (2.0 * loudness[at] / most(&loudness[at.saturating_sub(20)..=at])).min(1.0).powi(2);
        partials.iter_mut().for_each(|it| it.vote *= part);
    }
    frames
}

/// The strongest peaks among `bins`, from the strongest.
fn partials(bins: &[f32], before: &[f32], highest: &[f32], bin_width: f32) -> Vec<Partial> {
    const MOST: usize = 20;
    let floor = (0.035 * most(bins)).max(5.0 * noise(bins));
    let is_peak = |&at: &usize| bins[at] > floor && bins[at] >= most(&bins[at - 2..=at + 2]);
    let mut partials = Vec::from_iter((3..bins.len() - 2).filter(is_peak).map(|at| {
        let (below, above) = (bins[at] - bins[at - 1], bins[at] - bins[at + 1]);
        let hertz = (at as f32 + 0.5 * (below - above) / (below + above).max(1e-18)) * bin_width;
        let kept = bins[at] / most(before.get(at - 1..=at + 1).unwrap_or_default());
        let weight = bins[at] * kept.min(1.2).powi(2) * bins[at] / highest[at];
        Partial { hertz, weight, vote: weight.powf(0.6) }
    }));
    partials.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    partials.truncate(MOST);
    let votes: f32 = partials.iter().map(|it| it.vote).sum();
    partials.iter_mut().for_each(|it| it.vote /= votes.max(1e-18));
    partials
}

/// The semitones by which the instrument is tuned high.
fn tuning(frames: &[Vec<Partial>]) -> f32 {
    let strongest = || frames.iter().filter_map(|frame| frame.first());
    let angle = |partial: &Partial| TAU * 12.0 * (partial.hertz / 440.0).log2();
    let sum = |wave: fn(f32) -> f32| strongest().map(|it| it.vote * wave(angle(it))).sum::<f32>();
    sum(f32::sin).atan2(sum(f32::cos)) / TAU
}

/// Which harmonic a partial is, if any, at this `ratio` to the fundamental.
fn harmonic(ratio: f32) -> Option<u32> {
    let number = ((ratio + 0.5) as u32).max(1);
    ((ratio - number as f32).abs() < (0.02 * number as f32 + 0.01).min(0.2)).then_some(number)
}

/// How well the harmonics of `fundamental` hold the partials, with the low ones counting most.
fn fit(partials: &[Partial], fundamental: f32) -> f32 {
    let (mut held, mut missed, mut has_fundamental) = (0.0, 0.0, false);
    for partial in partials {
        let ratio = partial.hertz / fundamental;
        let (number, vote) = (harmonic(ratio), partial.vote / ratio.max(1.0).sqrt());
        *(if number.is_some() { &mut held } else { &mut missed }) += vote;
        has_fundamental |= number == Some(1);
    }
    // A note and the end of the one before it are both harmonics of some key that is not heard.
    held * if has_fundamental { 1.0 } else { 0.6 } - 0.5 * missed
}

/// The key of each frame, such that the fits add up to most after each change is paid for.
fn best_path(fits: &[[f32; KEYS]]) -> Vec<usize> {
    let (mut scores, mut leader) = ([0.0_f32; KEYS], 0);
    let mut sources = Vec::new();
    for fit in fits {
        let best = scores[leader];
        sources.push((leader, scores.map(|score| score < best - CHANGE)));
        scores = std::array::from_fn(|key| (scores[key] - best).max(-CHANGE) + fit[key]);
        leader = (0..KEYS).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
    }
    let back = sources.iter().rev().scan(leader, |key, (leader, is_change)| {
        Some(std::mem::replace(key, if is_change[*key] { *leader } else { *key }))
    });
    Vec::from_iter(back).into_iter().rev().collect()
}

/// The part of the energy that lies in the harmonics, and the semitones by which those are high.
fn purity_and_offset(partials: &[Partial], fundamental: f32) -> (f32, f32) {
    let (mut offset, mut low, mut pure, mut all, mut is_fifth) = (0.0, 0.0, 1e-30, 1e-30, true);
    for partial in partials {
        let (energy, ratio) = (partial.weight.powi(2), partial.hertz / fundamental);
        all += energy;
        if let Some(number) = harmonic(ratio) {
            offset += energy * 12.0 * (ratio / number as f32).log2();
            pure += energy;
            low += if number <= 3 { energy } else { 0.0 };
            is_fifth &= number % 2 == 0 || number % 3 == 0;
        }
    }
    // The notes of a chord are the higher harmonics of a root that is not heard.
    (if low > 0.03 * pure && !is_fifth { pure / all } else { 0.0 }, offset / pure)
}
