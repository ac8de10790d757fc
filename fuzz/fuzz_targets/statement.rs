//! Raw bytes as a whole statement: no panic, and each draft accepts the samples that it has.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye_cli::fuzzing::run("statement", data));
