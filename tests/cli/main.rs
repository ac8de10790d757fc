//! The binary, end to end.

#[cfg(feature = "python")]
mod diff;
mod input;
#[cfg(feature = "python")]
mod shared;
mod support;
