//! Reads one voice from a WAV, MP3, FLAC or Ogg recording.
//!
//! [`file`] decodes the sound, [`onsets`] finds where something may start in it, [`tones`] keeps
//! those that are notes and gives them pitches, and [`rhythm`] fits their times to a beat.

mod file;
mod onsets;
mod rhythm;
mod spectrum;
mod tones;

use crate::Error;
use crate::report::Code;
use crate::staves::melody::Melody;
use crate::staves::melody::sensed::SensedPlace;

const TYPE_THEM: &str = "type its notes as a list, as in `C4 F#4 r Bb4`, and give that\n\
    a tuner or a spectrogram shows each pitch: A4 is 440 Hz, and `r` is a rest";

pub fn read(bytes: &[u8]) -> Result<Melody, Error> {
    let sound = file::decode(bytes)?;
    let tones = tones::find(&sound, &onsets::find(&sound));
    let mixed = Vec::from_iter(tones.iter().filter(|tone| tone.is_mixed()));
    if let Some(first) = mixed.first().filter(|_| mixed.len() * 4 > tones.len()) {
        let message = "this is not one voice: several notes, or noises, sound at once";
        let error = SensedPlace::Seconds(first.start).error(Code::StavesVoices, message);
        return Err(error.with_help(TYPE_THEM));
    }
    if tones.is_empty() {
        let error = Error::new(Code::StavesNoNotes, "the recording has no notes");
        return Err(error.with_help("check that it is not silent").at_start());
    }
    Ok(rhythm::melody(&rhythm::without_stray_repeats(tones)))
}
