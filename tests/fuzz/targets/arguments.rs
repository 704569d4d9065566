//! Dates, played numbers, keys and flag values given as arguments.

#![no_main]

use unriddle_fuzz::run;

const COMMANDS: [&str; 5] = [
    "dates explain --",
    "dates explain 1-2-3 --years",
    "game moves --max 16 --explain --",
    "staves encode --",
    "staves encode ABC --key",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, text)) = data.split_first() else { return };
    let command = COMMANDS[usize::from(*choice) % COMMANDS.len()];
    run(command, &String::from_utf8_lossy(text));
});
