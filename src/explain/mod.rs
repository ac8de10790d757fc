//! Says what a finding looked like, and what mistake lies behind it.

mod detail;
mod diagnose;

pub use self::detail::detail;
pub use self::diagnose::diagnose;
