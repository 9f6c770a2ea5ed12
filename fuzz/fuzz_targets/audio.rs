#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| retrace::fuzzing::run("audio", bytes));
