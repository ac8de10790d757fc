//! The solver against the reference after every step, the laws of each game, and the games that a
//! fuzzer's bytes stand for.
//!
//! The step targets link this crate and not the harness. libFuzzer clears and reads a counter for
//! every branch of its binary on every run, which for the harness takes longer than a small game.
//!
//! It serves the `banrye` command. Nothing in it is public API, and any release may change it.

#![forbid(unsafe_code)]

pub mod blocks;
mod mutate;
mod outline;
mod output;
mod problem;
pub mod rings;
mod text;

pub use output::same_output;
pub use problem::Problem;

#[cfg(test)]
mod tests;
