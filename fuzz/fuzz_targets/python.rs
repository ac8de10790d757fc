//! A case of any problem: embedded Python prints what the solver does.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye::fuzzing::run("python", data));
