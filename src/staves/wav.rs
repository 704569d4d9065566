//! Writes messages as sound.

use std::f64::consts::{PI, TAU};
use std::io::{self, Write};

use hound::{Sample, SampleFormat, WavSpec};

use super::ast::{Note, Symbol};
use super::{PAUSE_SIXTEENTHS, QUARTERS_A_MINUTE};
use crate::report::grouped;
use crate::{Error, limits};

const RATE: usize = 48_000;
const SPEC: WavSpec = WavSpec {
    channels: 1,
    sample_rate: RATE as u32,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};

const SIXTEENTH_SAMPLES: usize = RATE * 60 / 4 / QUARTERS_A_MINUTE as usize;
const SIXTEENTH_BYTES: usize = SIXTEENTH_SAMPLES * size_of::<i16>();
const SILENCE: &[u8] = &[0; SIXTEENTH_BYTES];

/// The strength of each harmonic. They add up to less than 1, so nothing clips.
const HARMONICS: [f64; 4] = [0.5, 0.15, 0.06, 0.02];

/// A note swells from silence and returns to it, or its edges would click.
const ATTACK_SECONDS: f64 = 0.012;
const RELEASE_SECONDS: f64 = 0.045;

/// How fast the fundamental fades, per second. Higher harmonics fade faster, as a string's do.
const DECAY: f64 = 1.4;

/// Messages that are short enough to record.
pub struct Recording<'a> {
    messages: &'a [Vec<Symbol>],
    sixteenths: usize,
}

impl<'a> Recording<'a> {
    pub fn new(messages: &'a [Vec<Symbol>]) -> Result<Self, Error> {
        let played: usize = messages.iter().flatten().map(|symbol| symbol.sixteenths()).sum();
        let sixteenths = played + messages.len().saturating_sub(1) * PAUSE_SIXTEENTHS;
        let seconds = (sixteenths as u64 * SIXTEENTH_SAMPLES as u64).div_ceil(RATE as u64);
        if seconds > limits::WAV_SECONDS as u64 {
            let (minutes, limit) = (grouped(seconds.div_ceil(60)), limits::WAV_SECONDS / 60);
            let message = format!("the sound would last {minutes} minutes; the limit is {limit}");
            let error = Error::limit("limit::wav", message);
            return Err(error.with_help("write MIDI instead, or split the input").at_start());
        }
        Ok(Self { messages, sixteenths })
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&header(self.sixteenths * SIXTEENTH_BYTES))?;
        let tones: Vec<_> =
            Note::all().map(tone).collect::<Result<_, _>>().map_err(io::Error::other)?;
        for (index, symbols) in self.messages.iter().enumerate() {
            let pause = if index == 0 { 0 } else { PAUSE_SIXTEENTHS };
            for symbol in std::iter::repeat_n(&Symbol::Rest, pause).chain(symbols) {
                out.write_all(match symbol {
                    Symbol::Note(note) => &tones[note.index()],
                    Symbol::Rest => SILENCE,
                })?;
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

fn tone(note: Note) -> hound::Result<Vec<u8>> {
    let hertz = 440.0 * ((f64::from(note.pitch.semitone()) - 69.0) / 12.0).exp2();
    let samples = note.length.sixteenths() * SIXTEENTH_SAMPLES;
    let seconds = |sample: usize| sample as f64 / RATE as f64;
    let ease = |progress: f64| (1.0 - (PI * progress.min(1.0)).cos()) / 2.0;
    let mut bytes = Vec::new();
    for sample in 0..samples {
        let (time, left) = (seconds(sample), seconds(samples - 1 - sample));
        let partials = HARMONICS.iter().zip(1..).map(|(strength, number)| {
            let number = f64::from(number);
            strength * (-DECAY * number * time).exp() * (TAU * hertz * number * time).sin()
        });
        let level =
            partials.sum::<f64>() * ease(time / ATTACK_SECONDS) * ease(left / RELEASE_SECONDS);
        ((level * f64::from(i16::MAX)) as i16).write(&mut bytes, SPEC.bits_per_sample)?;
    }
    Ok(bytes)
}
