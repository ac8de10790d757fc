//! Python and validators run in this binary, started again. A test or a fuzz target has a `main`
//! that is not ours, so a worker takes over before that.

#![allow(unsafe_code)]

use std::ffi::OsString;

// SAFETY: the section holds functions that are called before `main`. glibc gives the standard
// library the arguments earlier, and nothing else here needs its runtime.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn serve() {
        serve_if_worker(&Vec::from_iter(std::env::args_os().skip(1)));
    }
    serve
};

/// If these are a worker's arguments, serves as one and ends the process.
pub fn serve_if_worker(arguments: &[OsString]) {
    #[cfg(feature = "python")]
    banrye_oracle::python::serve_if_worker(arguments);
    banrye_validator::serve_if_worker(arguments);
}
