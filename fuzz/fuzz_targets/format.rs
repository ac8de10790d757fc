//! Raw bytes as a checktestdata format: no panic, and what it generates it accepts.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye_cli::fuzzing::run("format", data));
