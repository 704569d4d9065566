//! Whole tables: layout, quotes, proofs, hints and conversion. The first byte picks the flags.

#![no_main]

use unriddle_fuzz::run_on_file;

const COMMANDS: [&str; 13] = [
    "dates convert --tidy --guess --invalid blank --header-dates",
    "dates convert --tidy --table 1 --guess --invalid keep",
    "dates convert --unswap --calendar buddhist --header-dates --guess --invalid keep",
    "dates convert --from %d.%m.%y --years 1950..2049 --invalid blank --encoding shift_jis",
    "dates infer --column 1 --from unix-ms --language hr",
    "dates convert",
    "dates convert --guess --invalid blank",
    "dates convert --column 1 --invalid keep --guess --to days",
    "dates convert --years 1950..2049 --serials plain --invalid keep --to %b,%e,%T",
    "dates convert --column date --order ydm,dym,myd,ymd --guess --invalid keep",
    "dates infer",
    "dates infer --format json --skip 1 --error-format json",
    "dates infer --column 2 --column 1 --years 1900..2099 --header",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, table)) = data.split_first() else { return };
    run_on_file(COMMANDS[usize::from(*choice) % COMMANDS.len()], table);
});
