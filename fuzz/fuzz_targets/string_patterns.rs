//! Raw bytes as a pattern of testlib's and of checktestdata's: what is sampled from it fits it.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye_cli::fuzzing::run("string_patterns", data));
