//! One round of the game.

use super::Case;
use super::groups;
use super::planes::Planes;
use crate::Backend;
use crate::kernel::{Job, Kernel};

/// A game of blocks in progress.
#[derive(Clone)]
pub struct Board {
    planes: Planes,
    backend: Backend,
}

impl Board {
    /// The board before the first round.
    pub fn new(case: &Case, backend: Backend) -> Self {
        Board {
            planes: Planes::new(case),
            backend,
        }
    }

    /// Plays one round and returns its score, or `None` when no group is left.
    pub fn step(&mut self) -> Option<usize> {
        self.backend.run(Step(self))
    }

    /// The block at a place, numbered as in the input, or `None` where there is none.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> Option<i16> {
        self.planes.cell(row, column)
    }
}

struct Step<'a>(&'a mut Board);

impl Job for Step<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<usize> {
        let planes = &mut self.0.planes;
        let (size, cells) = groups::best(kernel, planes)?;
        planes.remove(kernel, cells);
        planes.gravity(kernel);
        planes.rotate(kernel);
        planes.gravity(kernel);
        Some(size * size)
    }
}
