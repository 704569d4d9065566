//! ABC tunes. The header makes sure that the text is taken for ABC.

#![no_main]

use unriddle_fuzz::render_errors;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    render_errors(unriddle::staves::decode(&[b"X:1\n", data].concat()[..]));
    render_errors(unriddle::staves::decode(data));
});
