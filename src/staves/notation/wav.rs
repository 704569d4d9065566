//! Writes messages as sound.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};
use std::io::{self, Read, Write};

use hound::{SampleFormat, WavSpec};

use super::{PAUSE, QUARTERS_A_MINUTE};
use crate::report::{Code, grouped};
use crate::staves::melody::{Length, Symbol};
use crate::{Error, limits};

const RATE: usize = 48_000;
const SPEC: WavSpec = WavSpec {
    channels: 1,
    sample_rate: RATE as u32,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};

const SIXTEENTH_SAMPLES: usize = RATE * 60 / 4 / QUARTERS_A_MINUTE as usize;
const SAMPLE_BYTES: usize = size_of::<i16>();

/// The strength of each harmonic. They add up to less than 1, so nothing clips.
const HARMONICS: [f64; 4] = [0.5, 0.15, 0.06, 0.02];

/// A note swells from silence and returns to it, or its edges would click.
const ATTACK_SECONDS: f64 = 0.012;
const RELEASE_SECONDS: f64 = 0.045;

/// How fast the fundamental fades, per second. Higher harmonics fade faster, as a string's do.
const DECAY: f64 = 1.4;

/// By now a note has faded to nothing, and the rest of it is silence.
const LONGEST_TONE: usize = 10 * RATE;

/// How many different tones are kept to be used again.
const KEPT_TONES: usize = 64;

/// Messages that are short enough to record.
pub struct Recording<'a> {
    messages: &'a [Vec<Symbol>],
    samples: usize,
}

fn samples(length: Length) -> u64 {
    u64::from(length.or_quarter().0) * SIXTEENTH_SAMPLES as u64 / u64::from(Length::SIXTEENTH.0)
}

impl<'a> Recording<'a> {
    pub fn new(messages: &'a [Vec<Symbol>]) -> Result<Self, Error> {
        let played: u64 = messages.iter().flatten().map(|symbol| samples(symbol.length)).sum();
        let samples = played + messages.len().saturating_sub(1) as u64 * samples(PAUSE);
        let seconds = samples.div_ceil(RATE as u64);
        if seconds > limits::WAV_SECONDS as u64 {
            let (minutes, limit) = (grouped(seconds.div_ceil(60)), limits::WAV_SECONDS / 60);
            let message = format!("the sound would last {minutes} minutes; the limit is {limit}");
            let error = Error::new(Code::LimitWav, message);
            return Err(error.with_help("write MIDI instead, or split the input").at_start());
        }
        Ok(Self { messages, samples: samples as usize })
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&header(self.samples * SAMPLE_BYTES))?;
        let mut tones = HashMap::new();
        for (index, symbols) in self.messages.iter().enumerate() {
            let pause = (index > 0).then_some(Symbol::rest(PAUSE));
            for symbol in pause.iter().chain(symbols) {
                let mut silent = samples(symbol.length) as usize;
                if let Some(pitch) = symbol.pitch {
                    if tones.len() > KEPT_TONES {
                        tones.clear();
                    }
                    let sounding = silent.min(LONGEST_TONE);
                    let key = (pitch.number(), sounding);
                    out.write_all(tones.entry(key).or_insert_with(|| tone(key.0, sounding)))?;
                    silent -= sounding;
                }
                io::copy(&mut io::repeat(0).take((silent * SAMPLE_BYTES) as u64), out)?;
            }
        }
        Ok(())
    }
}

/// hound's writer seeks back to fill in the two sizes, which a pipe cannot do. Here they are known.
fn header(data_bytes: usize) -> Vec<u8> {
    let mut header = SPEC.into_header_for_infinite_file();
    let end = header.len();
    header[4..8].copy_from_slice(&((end - 8 + data_bytes) as u32).to_le_bytes());
    header[end - 4..].copy_from_slice(&(data_bytes as u32).to_le_bytes());
    header
}

fn tone(number: i32, samples: usize) -> Vec<u8> {
    let hertz = 440.0 * ((f64::from(number) - 69.0) / 12.0).exp2();
    // A harmonic above half the rate would be heard as another pitch.
    let audible = (RATE as f64 / 2.0 / hertz) as usize;
    let seconds = |sample: usize| sample as f64 / RATE as f64;
    let ease = |progress: f64| (1.0 - (PI * progress.min(1.0)).cos()) / 2.0;
    let mut bytes = Vec::new();
    for sample in 0..samples {
        let (time, left) = (seconds(sample), seconds(samples - 1 - sample));
        let partials = HARMONICS.iter().take(audible).zip(1..).map(|(strength, number)| {
            let number = f64::from(number);
            strength * (-DECAY * number * time).exp() * (TAU * hertz * number * time).sin()
        });
        let level =
            partials.sum::<f64>() * ease(time / ATTACK_SECONDS) * ease(left / RELEASE_SECONDS);
        bytes.extend(((level * f64::from(i16::MAX)) as i16).to_le_bytes());
    }
    bytes
}
