//! MIDI files. The signature makes sure that the bytes are taken for MIDI.

#![no_main]

use unriddle_fuzz::render_errors;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    render_errors(unriddle::staves::decode(&[b"MThd", data].concat()[..]));
});
