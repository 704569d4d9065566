//! A certificate: its grammar, and the checker.

#![no_main]

use unriddle_fuzz::render_errors;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    render_errors([unriddle::dump::game_verify(data, 10_000)]);
});
