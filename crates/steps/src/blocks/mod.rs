//! Blocks.

mod compare;
mod game;
mod laws;

pub use self::compare::{compare, number};
pub(crate) use self::game::{Game, cost};
pub use self::laws::check_laws;
