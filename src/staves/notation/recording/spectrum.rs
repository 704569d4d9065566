//! The strength of each frequency in a stretch of sound.

use std::f32::consts::PI;

use symphonia::core::dsp::complex::Complex;
use symphonia::core::dsp::fft::Fft;

use super::file::Sound;

pub struct Analyser<'a> {
    sound: &'a Sound,
    fft: Fft,
    window: Vec<f32>,
}

impl<'a> Analyser<'a> {
    /// For stretches of up to so many `seconds`.
    pub fn new(sound: &'a Sound, seconds: f32) -> Self {
        let size = ((seconds * sound.rate) as usize).next_power_of_two();
        Self { sound, fft: Fft::new(size), window: Vec::new() }
    }

    /// The hertz from one bin to the next.
    pub fn bin_width(&self) -> f32 {
        self.sound.rate / self.fft.size() as f32
    }

    /// The amplitude in each bin, for so many `seconds` from `start`. Outside the sound is silence.
    pub fn amplitudes(&mut self, start: f32, seconds: f32) -> Vec<f32> {
        let size = self.fft.size();
        let length = ((seconds * self.sound.rate) as usize).clamp(2, size);
        if self.window.len() != length {
            let weight =
                |at: usize| (PI * (at as f32 + 0.5) / length as f32).sin().powi(2) / length as f32;
            self.window = (0..length).map(weight).collect();
        }
        let mut bins = vec![Complex::new(0.0, 0.0); size];
        for ((bin, weight), at) in
            bins.iter_mut().zip(&self.window).zip((start * self.sound.rate) as i64..)
        {
            bin.re = weight
                * usize::try_from(at)
                    .ok()
                    .and_then(|at| self.sound.samples.get(at))
                    .unwrap_or(&0.0);
        }
        self.fft.fft_inplace(&mut bins);
        bins[..size / 2].iter().map(|bin| bin.norm_sqr().sqrt()).collect()
    }
}
