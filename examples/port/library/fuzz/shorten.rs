//! Run it here with `cargo fuzz run -s none --fuzz-dir . shorten`.
#![no_main]

use std::sync::LazyLock;

use banrye::Port;

static PORT: LazyLock<Port> =
    LazyLock::new(|| Port::new("../orig.py:shorten", my_crate::text::shorten));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PORT.fuzz(bytes));
