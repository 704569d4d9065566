//! The stave cipher.

mod abc;
mod ascii;
mod commands;
mod crack;
mod keys;
mod midi;
mod pictures_and_sound;

use unriddle::staves::{self, Key, Notation, Octave};

/// Each message of `input`, or the code of the error in its place.
fn read(input: impl AsRef<[u8]>) -> Vec<String> {
    staves::decode(input.as_ref())
        .map(|message| message.unwrap_or_else(|error| error.code().to_owned()))
        .collect()
}

fn written(text: &str, notation: Notation) -> Vec<u8> {
    let mut bytes = Vec::new();
    staves::encode(text, &Key::default(), Octave::Nearest)
        .unwrap()
        .score
        .write(notation, &mut bytes)
        .unwrap();
    bytes
}
