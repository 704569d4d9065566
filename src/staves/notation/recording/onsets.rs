//! Finds the times at which some frequencies grow stronger, and follows the loudness.

use super::file::Sound;
use super::spectrum::Analyser;

/// The seconds from one frame to the next, and in one frame.
pub const HOP: f32 = 0.01;
const FRAME: f32 = 0.04;

/// A frame is held against the one so many before it.
const LAG: usize = 3;

/// The least part of a frame that is new at an onset, and the fewest frames between two onsets.
const LEAST_NOVELTY: f32 = 0.035;
const FEWEST_FRAMES: usize = 5;

/// Sound below this part of the loudest is silence.
pub const SILENCE: f32 = 0.015;

pub struct Onsets {
    /// In seconds, each with the part of its sound that is new.
    pub times: Vec<(f32, f32)>,
    /// The amplitude of each frame, as a part of the loudest.
    loudness: Vec<f32>,
}

impl Onsets {
    pub fn loudness(&self, seconds: f32) -> f32 {
        let frame = (seconds / HOP).round() + LAG as f32;
        if frame < 0.0 { 0.0 } else { self.loudness.get(frame as usize).copied().unwrap_or(0.0) }
    }

    pub fn loudest(&self, start: f32, end: f32) -> f32 {
        self.between(start, end).fold(0.0, |most, it| it.1.max(most))
    }

    /// The loudness at each hop from `start` to `end`.
    pub fn between(&self, start: f32, end: f32) -> impl Iterator<Item = (f32, f32)> + Clone {
        let times = (0..=((end - start) / HOP) as usize).map(move |at| start + at as f32 * HOP);
        times.map(|time| (time, self.loudness(time)))
    }
}

pub fn find(sound: &Sound) -> Onsets {
    let mut analyser = Analyser::new(sound, FRAME);
    let frames = (sound.samples.len() as f32 / sound.rate / HOP) as usize + 2 * LAG;
    let time = |frame: usize| (frame as f32 - LAG as f32) * HOP;
    let (mut loudness, mut growth, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    let mut earlier: [Vec<f32>; LAG] = Default::default();
    for frame in 0..frames {
        let mut bins = analyser.amplitudes(time(frame) - FRAME / 2.0, FRAME);
        // The first bins hold any constant offset.
        bins[..2].fill(0.0);
        loudness.push(bins.iter().map(|bin| bin * bin).sum::<f32>().sqrt());
        let before = &earlier[frame % LAG];
        // Vibrato moves a partial to the next bin, which is no new sound.
        let near = |at: usize| {
            before
                .iter()
                .skip(at.saturating_sub(1))
                .take(3)
                .fold(0.0, |most, &it| f32::max(most, it))
        };
        growth
            .push(bins.iter().enumerate().map(|(at, bin)| (bin - near(at)).max(0.0)).sum::<f32>());
        sizes.push(bins.iter().sum::<f32>());
        earlier[frame % LAG] = bins;
    }
    let loudest = loudness.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    loudness.iter_mut().for_each(|it| *it /= loudest);
    let around =
        |frame: usize| frame.saturating_sub(FEWEST_FRAMES)..(frame + FEWEST_FRAMES + 1).min(frames);
    let most = |values: &[f32], frame: usize| {
        values[around(frame)].iter().copied().fold(f32::MIN_POSITIVE, f32::max)
    };
    let mut times: Vec<(f32, f32)> = Vec::new();
    for frame in (0..frames).filter(|&frame| growth[frame] >= most(&growth, frame)) {
        let novelty = growth[frame] / most(&sizes, frame);
        if novelty >= LEAST_NOVELTY && most(&loudness, frame) > SILENCE {
            // A slow attack grows fastest well after it starts.
            let rising = (frame.saturating_sub(FEWEST_FRAMES - 1)..=frame)
                .rev()
                .take_while(|&at| growth[at] > 0.5 * growth[frame]);
            times.push((time(rising.last().unwrap_or(frame)).max(0.0), novelty));
        }
    }
    Onsets { times, loudness }
}
