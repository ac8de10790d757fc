//! Runs a C++ input validator backwards.
//!
//! The validator is compiled against our own headers into a library, which a worker process loads.
//! Forwards, its reads take values from a text. Backwards, they are answered with drawn values, and
//! that writes a text. A failed check does not end such a run, so one run shows all that is wrong
//! with a proposal. Mends are tried on it until nothing is.
//!
//! It serves the `banrye` command. Nothing in it is public API, and any release may change it.

mod guide;
mod headers;
mod laws;
mod library;
mod limits;
mod literals;
mod machine;
mod outline;
mod proposal;

mod mend;
mod protocol;
mod reader;
mod real;
mod record;
mod search;
mod study;
pub mod testlib;
mod trace;
mod worker;
mod writer;

pub use headers::{RUNTIME, headers_for, headers_for_judging, interface_of};

pub use protocol::{Refusal, Reply, Request, Settings};
pub use worker::{WORKER_ARGUMENT, serve_if_worker};
