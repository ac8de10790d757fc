//! A discs case: every back end equals the reference at every step, and keeps the laws.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye::fuzzing::run("step_discs", data));
