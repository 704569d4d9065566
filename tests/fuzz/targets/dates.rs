//! The dates batch: its count, its lines and its dates.

#![no_main]

use unriddle_fuzz::render_errors;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    render_errors(unriddle::dates::decode(data));
});
