//! A store of lost positions, with and without its first line.

#![no_main]

use unriddle::dump::game_store;
use unriddle_fuzz::render_errors;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    render_errors([game_store(data), game_store(&[b"unriddle-store 1\n", data].concat())]);
});
