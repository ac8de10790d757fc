//! Says what a finding looked like, and what mistake lies behind it.

mod detail;
mod diagnose;
mod growth;
pub mod hints;

pub use self::detail::detail;
pub use self::diagnose::diagnose;
pub use self::growth::Growth;
