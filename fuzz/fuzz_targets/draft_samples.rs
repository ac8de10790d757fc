//! Raw bytes as samples: no panic, each draft accepts them, and their line ends change nothing.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye_cli::fuzzing::run("draft_samples", data));
