//! Finds where a note is played again.
//!
//! A synthesiser or a sampler starts a key with the same noise each time, so that start is looked
//! for in the rest of the tone. A player does not, and then only a burst of new sound shows a repeat.

use super::beat;
use super::file::Sound;
use super::spectrum::{Analyser, HOP, SHORT_FRAME, correlation, noise, total};
use super::tone::{SHORTEST, Tone, most, quantile};

/// The seconds at the start of a note that are looked for.
const PATTERN: f32 = 0.11;

/// Two notes of one key are at least this alike if a machine plays them.
const MACHINE: f32 = 0.12;

/// The hops in the shortest note.
const GAP: usize = (SHORTEST / HOP).ceil() as usize;

/// Evidence is 1 for a usual note. A repeat needs the first of these on a beat, and the second off it.
const ON_BEAT: f32 = 0.5;
const OFF_BEAT: f32 = 0.8;

/// Evidence that is less than this many times what is needed leaves a doubt.
const SURE: f32 = 1.2;

/// Below this part of the loudness of a note, a sound may be its echo.
const ECHO: f32 = 0.3;

/// A repeat is on a beat if it starts within so many seconds of one.
const STRAY: f32 = 0.035;

/// What is measured at each hop of a tone.
#[derive(Default)]
struct Moments {
    /// The amplitude of its harmonics, and of all the sound.
    own: Vec<f32>,
    all: Vec<f32>,
    /// The part of the sound that is new.
    novelty: Vec<f32>,
    /// How alike the sound is to the start of the tone.
    likeness: Vec<f32>,
}

/// What is usual for the instrument.
struct Habits {
    /// How alike two notes of one key start, if a machine plays them.
    likeness: Option<f32>,
    /// The novelty where a note starts, and of the bursts within a held one.
    novelty: f32,
    idle: f32,
    /// From 0 if those bursts are half as strong as starts, to 1 if there are none.
    steadiness: f32,
}

pub fn split(sound: &Sound, mut tones: Vec<Tone>) -> Vec<Tone> {
    let mut analyser = Analyser::new(sound, SHORT_FRAME);
    let white = Sound { samples: analyser.whitened(), rate: sound.rate };
    let moments = Vec::from_iter(tones.iter().map(|tone| Moments::of(tone, &mut analyser, &white)));
    let (habits, beat) = (Habits::of(&tones, &moments, &white), beat::steady(&tones));
    if habits.likeness.is_none() && habits.steadiness < 0.2 {
        let why = "the sound wavers too much to show which notes are repeated";
        tones.iter_mut().take(1).for_each(|first| first.doubts.push((first.start, why)));
    }
    let mut all = Vec::new();
    for (mut tone, moments) in tones.into_iter().zip(moments) {
        let (start, hops) = (tone.start, moments.own.len().saturating_sub(GAP));
        let evidence = Vec::from_iter((GAP..hops).map(|at| habits.evidence(&moments, at)));
        for (at, &here) in evidence.iter().enumerate() {
            let (before, after) = evidence.split_at(at);
            if here <= most(before.iter().rev().take(GAP)) || here < most(after.iter().take(GAP)) {
                continue;
            }
            let time = start + (GAP + at) as f32 * HOP;
            let strays = |beat: f32, from: f32| {
                let beats = (time - from) / beat;
                (beats - beats.round()).abs() * beat > STRAY
            };
            let is_off =
                beat.is_some_and(|beat| strays(beat, tone.start) && strays(beat, tone.end));
            let here = here / if is_off { OFF_BEAT } else { ON_BEAT };
            let is_own = loudness(&moments.own, GAP + at) > ECHO / 3.0;
            if here < 1.0 {
                tone.possible_repeats.push((time, here));
            } else if is_own {
                let again =
                    Tone { may_be_held: here < SURE, ..Tone::new(time, tone.end, tone.pitch) };
                all.push(Tone { end: time, ..std::mem::replace(&mut tone, again) });
            } else {
                tone.doubts.push((time, "another note may start here, and is left out"));
            }
        }
        all.push(tone);
    }
    all
}

/// The amplitude of a note that starts `at` this hop, as a part of that of the first.
fn loudness(amplitudes: &[f32], at: usize) -> f32 {
    most(&amplitudes[at + GAP - 3..at + GAP]) / most(amplitudes.iter().take(2 * GAP))
}

impl Habits {
    fn of(tones: &[Tone], moments: &[Moments], white: &Sound) -> Self {
        let twins = tones.iter().enumerate().filter_map(|(index, tone)| {
            let mut earlier = tones[..index].iter().rev().take(40);
            let twin = earlier.find(|it| it.pitch.key == tone.pitch.key)?;
            Some(most(&likeness(white, twin.start, tone.start - 0.1, tone.start + 0.1)))
        });
        let starts = moments.iter().skip(1).map(|it| most(it.novelty.iter().take(4)));
        let novelty = quantile(starts, 0.4).unwrap_or(0.5).max(0.1);
        let bursts = moments.iter().flat_map(|it| it.novelty.chunks_exact(8).skip(1).map(most));
        let idle = quantile(bursts, 0.6).unwrap_or(0.0).min(0.5 * novelty);
        Self {
            likeness: quantile(twins.take(60), 0.5).filter(|&it| it > MACHINE),
            novelty,
            idle,
            steadiness: 1.0 - 2.0 * idle / novelty,
        }
    }

    /// That a note starts `at` this hop. The steadier the sound, the more a burst counts.
    fn evidence(&self, moments: &Moments, at: usize) -> f32 {
        // The click at the end of a note, and its echo, are no notes.
        let audible = (loudness(&moments.all, at) / ECHO).min(1.0).powi(2);
        let novelty = audible * most(&moments.novelty[at - 1..at + 3]);
        // In a very steady sound, the least break is a burst.
        let full = self.novelty.min(0.15 + 3.0 * self.idle);
        let burst = ((novelty - self.idle) / (full - self.idle)).clamp(0.0, 1.5);
        let by_burst = burst * (0.5 + 0.5 * self.steadiness);
        let follows_silence = most(&moments.all[at - GAP..at - 3]) < 0.1 * moments.all[at + 4];
        let Some(usual) = self.likeness else { return by_burst };
        let alike = moments.likeness.get(at).unwrap_or(&0.0) / usual * audible.sqrt().sqrt();
        let both = alike + 0.35 * self.steadiness * (burst - alike);
        // A wave that is looped or computed is like its start again and again, with no burst.
        let limit = 2.0 * burst + 2.2 * (1.0 - self.steadiness);
        // A sampler may have another start for a louder note.
        let by_itself = if follows_silence {
            2.0 * audible * moments.novelty[at + 1] / self.novelty
        } else {
            0.6 * self.steadiness * novelty / self.novelty
        };
        both.min(limit).max(by_itself)
    }
}

impl Moments {
    fn of(tone: &Tone, analyser: &mut Analyser<'_>, white: &Sound) -> Self {
        const LAG: usize = 3;
        let above_noise = |bins: Vec<f32>| {
            let floor = 2.0 * noise(&bins);
            Vec::from_iter(bins.iter().map(|bin| (bin - floor).max(0.0)))
        };
        let time = |hop: usize| tone.start + (hop as f32 - 2.0) * HOP;
        let mut earlier: [Vec<f32>; LAG] =
            std::array::from_fn(|it| above_noise(analyser.amplitudes(time(it))));
        let likeness = likeness(white, tone.start, tone.start, tone.end);
        let mut moments = Self { likeness, ..Self::default() };
        let mut largest = 0.0;
        for hop in 0..((tone.end - tone.start) / HOP) as usize {
            let (bins, before) =
                (above_noise(analyser.amplitudes(time(hop + LAG))), &earlier[hop % LAG]);
            // Vibrato moves a partial to the next bin, which is no new sound.
            let gains = bins[1..].iter().zip(before.windows(3)).map(|(bin, near)| bin - most(near));
            let size = most(&[bins.iter().sum(), before.iter().sum(), ECHO * largest]);
            largest = size.max(largest);
            moments.novelty.push(gains.map(|it| it.max(0.0)).sum::<f32>() / size);
            moments.own.push(total(&analyser.harmonics_in(&bins, tone.pitch.hertz)));
            moments.all.push(total(&bins));
            earlier[hop % LAG] = bins;
        }
        moments
    }
}

/// At each hop `from` one time `to` another, how much more like the start of the note at `first`
/// the `white` sound is than it is nearby. A steady pitch is somewhat alike everywhere.
fn likeness(white: &Sound, first: f32, from: f32, to: f32) -> Vec<f32> {
    const NEARBY: usize = 6;
    let sample = |seconds: f32| ((seconds * white.rate) as usize).min(white.samples.len());
    let stretch = |from: f32, to: f32| &white.samples[sample(from)..sample(to.max(from) + PATTERN)];
    let all = correlation(stretch(first, first), stretch(from, to));
    let edge = |hop: usize| sample((hop as f32 - 0.5) * HOP).min(all.len());
    let hops = 0..((to - from) / HOP) as usize;
    let peaks = Vec::from_iter(hops.clone().map(|at| most(&all[edge(at)..edge(at + 1)])));
    let nearby =
        |at: usize| peaks[at.saturating_sub(NEARBY)..].iter().take(2 * NEARBY + 1).copied();
    hops.map(|at| peaks[at] - quantile(nearby(at), 0.5).unwrap_or(0.0)).collect()
}
