//! The strength of each frequency in a stretch of sound.

use std::f32::consts::PI;

use symphonia::core::dsp::complex::Complex;
use symphonia::core::dsp::fft::Fft;

use super::file::Sound;
use super::tone::{most, quantile};

/// The seconds from one frame to the next.
pub const HOP: f32 = 0.01;

/// The seconds in a frame that is short enough to show when a note starts or ends.
pub const SHORT_FRAME: f32 = 0.04;

pub type Harmonics = [f32; 12];

pub struct Analyser<'a> {
    sound: &'a Sound,
    fft: Fft,
    window: Vec<f32>,
}

impl<'a> Analyser<'a> {
    /// For frames of so many `seconds`.
    pub fn new(sound: &'a Sound, seconds: f32) -> Self {
        let length = (seconds * sound.rate) as usize;
        let weight =
            |at: usize| (PI * (at as f32 + 0.5) / length as f32).sin().powi(2) / length as f32;
        let window = (0..length).map(weight).collect();
        Self { sound, fft: Fft::new(length.next_power_of_two()), window }
    }

    /// The hertz from one bin to the next.
    pub fn bin_width(&self) -> f32 {
        self.sound.rate / self.fft.size() as f32
    }

    /// The spectrum of the frame that starts at this sample. Outside the sound is silence.
    fn bins(&mut self, first: isize) -> Vec<Complex<f32>> {
        let sample = |at: isize| self.sound.samples.get(at as usize).unwrap_or(&0.0);
        let frame = self.window.iter().zip(first..).map(|(weight, at)| weight * sample(at));
        transform(&mut self.fft, frame)
    }

    /// The amplitude in each bin, in the frame around a time.
    pub fn amplitudes(&mut self, seconds: f32) -> Vec<f32> {
        let bins = self.bins((seconds * self.sound.rate) as isize - self.window.len() as isize / 2);
        let mut amplitudes = Vec::from_iter(bins[..bins.len() / 2].iter().map(size));
        // The first bins hold any constant offset.
        amplitudes[..2].fill(0.0);
        amplitudes
    }

    /// The amplitudes of the harmonics of `hertz` among `bins`.
    pub fn harmonics_in(&self, bins: &[f32], hertz: f32) -> Harmonics {
        std::array::from_fn(|index| {
            // Vibrato moves a harmonic, and a stiff string stretches it.
            let centre = (index + 1) as f32 * hertz / self.bin_width();
            let [low, high] = [0.992, 1.008].map(|it| (it * centre).round() as usize);
            most(bins.get(low..=high).unwrap_or_default())
        })
    }

    /// The same at each hop from `start` to `end`.
    pub fn harmonics(&mut self, hertz: f32, start: f32, end: f32) -> Vec<Harmonics> {
        let frame = |hop: usize| {
            let bins = self.amplitudes(start + hop as f32 * HOP);
            self.harmonics_in(&bins, hertz)
        };
        (0..=((end - start) / HOP) as usize).map(frame).collect()
    }

    /// The sound with every frequency made equally strong, so that its noise counts as much as its pitch.
    pub fn whitened(&mut self) -> Vec<f32> {
        let length = self.window.len();
        let mut white = vec![0.0; self.sound.samples.len() + 2 * length];
        let floor = 2e-5 * most(&self.sound.samples);
        for first in (0..white.len() - length).step_by(length / 3) {
            let mut bins = self.bins(first as isize - length as isize);
            let sizes = Vec::from_iter(bins.iter().map(size));
            for (at, bin) in bins.iter_mut().enumerate() {
                let near = &sizes[at.saturating_sub(1)..sizes.len().min(at + 2)];
                *bin = bin.conj() / (most(near) + floor);
            }
            self.fft.fft_inplace(&mut bins);
            for ((sum, bin), weight) in white[first..].iter_mut().zip(bins).zip(&self.window) {
                *sum += bin.re * weight;
            }
        }
        white.split_off(length)
    }
}

/// How alike `pattern` and `signal` are, from 0 to 1, for each shift that leaves it inside.
pub fn correlation(pattern: &[f32], signal: &[f32]) -> Vec<f32> {
    let mut fft = Fft::new((2 * pattern.len()).next_power_of_two().max(2));
    let (whole, length) = (fft.size(), pattern.len());
    let energy = |samples: &[f32]| samples.iter().map(|it| it * it).sum::<f32>();
    let (own, wanted) = (energy(pattern), transform(&mut fft, pattern.iter().copied()));
    let mut all = Vec::new();
    while let Some(block) = signal.get(all.len()..).filter(|block| block.len() > length) {
        let mut bins = transform(&mut fft, block.iter().copied());
        bins.iter_mut().zip(&wanted).for_each(|(bin, wanted)| *bin = bin.conj() * *wanted);
        // Without the negative frequencies, a shift by part of a sample makes no difference.
        bins[whole / 2..].fill(Complex::new(0.0, 0.0));
        fft.fft_inplace(&mut bins);
        let mut here = energy(&block[..length]);
        for (at, bin) in bins.iter().enumerate().take(block.len().min(whole) - length) {
            all.push(2.0 * size(bin) / whole as f32 / (own * here.max(0.2 * own) + 1e-18).sqrt());
            here += block[at + length].powi(2) - block[at].powi(2);
        }
    }
    all
}

fn transform(fft: &mut Fft, samples: impl Iterator<Item = f32>) -> Vec<Complex<f32>> {
    let mut bins = vec![Complex::new(0.0, 0.0); fft.size()];
    bins.iter_mut().zip(samples).for_each(|(bin, sample)| bin.re = sample);
    fft.fft_inplace(&mut bins);
    bins
}

fn size(bin: &Complex<f32>) -> f32 {
    bin.norm_sqr().sqrt()
}

/// The amplitude between the partials of a frame.
pub fn noise(bins: &[f32]) -> f32 {
    quantile(bins.iter().copied().step_by(8), 0.5).unwrap_or(0.0)
}

/// The amplitude of several partials together.
pub fn total(amplitudes: &[f32]) -> f32 {
    amplitudes.iter().map(|it| it * it).sum::<f32>().sqrt()
}
