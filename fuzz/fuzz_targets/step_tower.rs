//! A tower game: every back end equals the reference at every step, and keeps the laws.
#![no_main]

use banrye_steps::Problem::Tower;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_target!(|data: &[u8]| Tower.fuzz(data));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    Tower.mutate(data, size, max_size, seed, fuzzer_mutate)
});
