//! Runs a C++ input validator backwards.
//!
//! The validator is compiled against our own headers into a library, which a worker process loads.
//! Forwards, its reads take values from a text. Backwards, they are answered with drawn values, and
//! that writes a text. A failed check does not end such a run, so one run shows all that is wrong
//! with a draft. Repairs are tried on it until nothing is.
//!
//! It serves the `banrye` command. Nothing in it is public API, and any release may change it.

#![doc(hidden)]

mod draft;
mod guide;
mod laws;
mod library;
mod literals;
mod machine;
mod outline;
mod pattern;
mod protocol;
mod reader;
mod record;
mod repair;
mod search;
mod study;
mod trace;
mod worker;
mod writer;

pub use pattern::Pattern;
pub use protocol::{Fill, Refusal, Reply, Request, Settings};
pub use worker::{WORKER_ARGUMENT, serve_if_worker};

/// The headers that a validator is compiled against, by name.
pub const HEADERS: [(&str, &str); 6] = [
    ("testlib.h", include_str!("../support/testlib.h")),
    ("validation.h", include_str!("../support/validation.h")),
    ("validator.h", include_str!("../support/validator.h")),
    ("assert.h", include_str!("../support/assert.h")),
    ("banrye_input.h", include_str!("../support/banrye_input.h")),
    ("banrye_call.h", include_str!("../support/banrye_call.h")),
];

/// What is linked with it, and must not be instrumented.
pub const RUNTIME: &str = include_str!("../support/runtime.cpp");

/// The header whose interface for input validators a C++ source uses, if any.
pub fn interface_of(source: &str) -> Option<&'static str> {
    let code = literals::without_comments(source);
    let signs = [
        ("testlib.h", "registerValidation"),
        ("validation.h", "InputValidator"),
        ("validator.h", "run"),
    ];
    signs
        .into_iter()
        .find(|(header, sign)| code.contains(header) && code.contains(sign))
        .map(|(header, _)| header)
}
