//! One round of the game.

use super::Case;
use super::groups;
use super::planes::Planes;
use crate::Backend;
use crate::backend::{Job, Kernel};

/// A game of blocks in progress.
#[derive(Clone)]
pub struct Board {
    planes: Planes,
    colours: usize,
    backend: Backend,
}

impl Board {
    /// The board before the first round.
    pub fn new(case: &Case, backend: Backend) -> Self {
        Board {
            planes: Planes::new(case),
            colours: case.colours,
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
        let Board {
            planes, colours, ..
        } = self.0;
        let (size, cells) = groups::best(kernel, planes, *colours)?;
        planes.remove(&cells);
        planes.gravity();
        planes.rotate();
        planes.gravity();
        Some(size * size)
    }
}
