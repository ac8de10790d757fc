//! Raw bytes as a saved post: what is cut out is the post's own lines.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye_cli::fuzzing::run("post", data));
