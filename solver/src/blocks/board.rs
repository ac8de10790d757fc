//! One round of the game.

use super::Case;
use super::groups::Search;
use super::planes::Planes;
use crate::Backend;
use crate::kernel::{Job, Kernel};

/// A game of blocks in progress.
#[derive(Clone)]
pub struct Board {
    planes: Planes,
    search: Search,
    backend: Backend,
}

impl Board {
    /// The board before the first round.
    pub fn new(case: &Case, backend: Backend) -> Self {
        Board {
            planes: Planes::new(case),
            search: Search::NEW,
            backend,
        }
    }

    /// Plays one round and returns its score, or `None` when no group is left.
    pub fn step(&mut self) -> Option<usize> {
        self.backend.run_narrow(Step(self))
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
        let Board { planes, search, .. } = self.0;
        let (size, cells) = search.best(kernel, planes)?;
        planes.remove(cells);
        planes.gravity(kernel);
        planes.rotate(kernel);
        planes.gravity(kernel);
        Some(size * size)
    }
}
