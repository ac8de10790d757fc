//! Bytes that choose a case and edit its record: every edit plays back as a legal case.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye_cli::fuzzing::run("choice_records", data));
