//! The stave cipher.

mod abc;
mod ascii;
mod codes;
mod commands;
mod crack;
mod identify;
mod keys;
mod lists;
mod melodies;
mod midi;
mod midi_fields;
mod pictures;
mod pictures_and_sound;
mod puzzles;
mod recordings;
mod released;
mod schemes;
mod worksheets;

use unriddle::staves::{self, Key, Notation, Octave};

use crate::support::unriddle;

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

/// Each note of the first melody as `pitch/sixteenths`, from `staves notes` with these `flags`.
fn notes(flags: &str, input: impl AsRef<[u8]>) -> String {
    let output = unriddle(&format!("staves notes --format json {flags}")).stdin(input).output();
    let json: serde_json::Value = serde_json::from_str(&output).unwrap();
    let notes = json["melodies"][0]["notes"].as_array().unwrap().iter().map(|note| {
        let length =
            note["length"].as_f64().map(|length| format!("/{}", (length * 100.0).round() / 100.0));
        format!("{}{}", note["pitch"].as_str().unwrap_or("r"), length.unwrap_or_default())
    });
    notes.collect::<Vec<_>>().join(" ")
}

/// What `staves crack` finds in `input`.
fn cracked(input: impl AsRef<[u8]>) -> serde_json::Value {
    let run = unriddle("staves crack --format json --language en").stdin(input).finish();
    serde_json::from_str(&run.text()).unwrap()
}

/// The exit status of a `staves` command, and the code of each error and warning.
fn codes(command: &str, input: impl AsRef<[u8]>) -> (i32, Vec<String>) {
    let run = unriddle(&format!("staves {command} --error-format json")).stdin(input).finish();
    let errors = run.json_errors();
    (run.status, errors.iter().map(|error| error["code"].as_str().unwrap().to_owned()).collect())
}
