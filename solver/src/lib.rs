//! Parsers and tuned step functions for tower, discs and blocks.
//!
//! A case comes only from its parser, so every case is legal and no step can fail. No step
//! allocates. Rows and columns count from 0.
//!
//! ```
//! use banrye_solver::{Backend, discs, rings::Board};
//!
//! let case = discs::parse("2 2 1\n2 1\n2 1\n2 0 1\n")?;
//! let mut board = Board::new(&case, Backend::fastest());
//! board.step(case.turns()[0]);
//! assert_eq!(board.row(0), [1, 2]);
//! assert_eq!(board.sum(), 6);
//! # Ok::<(), banrye_solver::ParseError>(())
//! ```

#![warn(missing_docs)]

mod backend;
pub mod blocks;
pub mod discs;
mod error;
mod kernel;
mod portable;
pub mod rings;
mod scan;
pub mod tower;

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;

pub use backend::Backend;
pub use error::ParseError;
