//! The binary, end to end.

#[cfg(feature = "python")]
mod check;
#[cfg(feature = "python")]
mod diagnosis;
#[cfg(feature = "python")]
mod diff;
#[cfg(feature = "python")]
mod external;
mod input;
mod languages;
mod nightly;
#[cfg(feature = "python")]
mod released;
#[cfg(feature = "python")]
mod shared;
mod support;
mod trace;
