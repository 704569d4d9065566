//! One cell of a table: its grammar, its meaning, its pattern and its errors.

#![no_main]

use unriddle_fuzz::run_on_file;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if unriddle::dump::cell(data).is_some() {
        let one_cell = "--delimiter none --no-header --column 1";
        run_on_file(&format!("dates infer {one_cell}"), data);
        run_on_file(&format!("dates convert --guess --serials swapped {one_cell}"), data);
    }
});
