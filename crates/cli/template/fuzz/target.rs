#![no_main]
include!("../../tests/agree.rs");
banrye::fuzz_target!([problem()]);
