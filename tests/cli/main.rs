//! The binary, end to end.

#[cfg(feature = "python")]
mod diff;
mod input;
mod nightly;
#[cfg(feature = "python")]
mod shared;
mod support;
