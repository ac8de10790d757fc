//! Exact numbers, and the values that variables hold.

pub mod decimal;
mod int;
mod ratio;
mod value;

pub use int::Int;
pub use ratio::Ratio;
pub use value::Value;
