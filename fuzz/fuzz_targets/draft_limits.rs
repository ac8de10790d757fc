//! Raw bytes as a statement's limits: no panic, and each draft accepts its samples and its own cases.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye_cli::fuzzing::run("draft_limits", data));
