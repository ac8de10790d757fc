//! Exact numbers, and the values that variables hold.

pub mod decimal;

mod ratio;
mod value;

pub use banrye_choices::Int;
pub use ratio::Ratio;
pub use value::Value;
