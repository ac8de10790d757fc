//! The length of the longest stretch of numbers in which each is greater than the one before.

pub mod fast;
pub mod naive;
