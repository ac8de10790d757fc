//! Findings in words.

mod detail;
mod states;
mod text;

pub use self::detail::detail;
pub use self::states::first_difference;
pub use self::text::{row, wrapped};
