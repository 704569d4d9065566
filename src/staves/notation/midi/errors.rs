//! The limits of a MIDI file, as errors.

use crate::report::{Code, grouped, size};
use crate::{Error, limits};

pub fn too_large() -> Error {
    limit(&size(limits::MIDI_BYTES as u64))
}

pub fn too_many_glyphs() -> Error {
    limit(&format!("{} notes and rests", grouped(limits::TUNE_GLYPHS as u64)))
}

pub fn limit(most: &str) -> Error {
    Error::new(Code::LimitMidi, format!("a MIDI file may hold at most {most}"))
        .with_help("split the music into several files")
        .at_start()
}
