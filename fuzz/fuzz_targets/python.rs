//! A case of any problem, through the library: every back end and Python answer as the reference does.
#![no_main]

banrye::fuzz_target!(banrye_problems::posts::problems().unwrap());
