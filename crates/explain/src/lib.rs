//! Says where a program goes wrong: its suspect lines, a repair, and how its work grows.

mod declarations;
mod growth;
pub mod hints;
mod inspector;
mod invitations;
mod syntax;
mod widening;

pub use self::declarations::declarations;
pub use self::growth::Growth;
pub use self::inspector::{Inspection, Inspector};
pub use self::invitations::killers_invited_by;
pub use self::syntax::{Syntax, tracer};
