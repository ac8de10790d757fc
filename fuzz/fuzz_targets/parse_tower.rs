//! Raw bytes as tower input: the two parsers agree, and neither panics.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye_cli::fuzzing::run("parse_tower", data));
