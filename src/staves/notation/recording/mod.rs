//! Reads one voice from a WAV, MP3, FLAC or Ogg recording.
//!
//! [`file`] decodes the sound, and [`pitches`] follows the key that leads in it. [`onsets`] makes a
//! [`tone`] of each new key, [`repeats`] splits those that are played again, [`releases`] finds
//! their ends, and [`rhythm`] makes a melody of their [`lengths`] on a [`beat`].

mod beat;
mod file;
mod lengths;
mod onsets;
mod pitches;
mod releases;
mod repeats;
mod rhythm;
mod spectrum;
mod tone;

use crate::Error;
use crate::report::Code;
use crate::staves::melody::Melody;
use crate::staves::melody::sensed::SensedPlace;

const TYPE_THEM: &str = "type its notes as a list, as in `C4 F#4 r Bb4`, and give that\n\
    a tuner or a spectrogram shows each pitch: A4 is 440 Hz, and `r` is a rest";

/// The part of full scale below which sound with no pitch is only the hiss of a silent recording.
const AUDIBLE: f32 = 0.005;

pub fn read(bytes: &[u8]) -> Result<Melody, Error> {
    let sound = file::decode(bytes)?;
    let tones = onsets::find(&sound, &pitches::follow(&sound));
    let mixed = Vec::from_iter(tones.iter().filter(|tone| tone.pitch.is_mixed));
    let first_mixed = mixed.first().filter(|_| mixed.len() * 4 > tones.len()).map(|it| it.start);
    let is_noise = tones.is_empty() && sound.samples.iter().any(|it| it.abs() > AUDIBLE);
    if let Some(start) = first_mixed.or(is_noise.then_some(0.0)) {
        let message = "this is not one voice: several notes, or noises, sound at once";
        let error = SensedPlace::Seconds(start).error(Code::StavesVoices, message);
        return Err(error.with_help(TYPE_THEM));
    }
    if tones.is_empty() {
        let error = Error::new(Code::StavesNoNotes, "the recording has no notes");
        return Err(error.with_help("check that it is not silent").at_start());
    }
    let mut tones = repeats::split(&sound, tones);
    pitches::doubt_tuning(&mut tones);
    releases::shorten(&sound, &mut tones);
    Ok(rhythm::melody(&tones))
}
