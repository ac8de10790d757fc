//! What a solver and a reference show of a game after each step.

use std::fmt;

#[derive(Default, Hash)]
pub struct Board {
    pub columns: usize,
    /// Row after row.
    pub cells: Vec<i16>,
    /// The sum of the numbers, or the points of the step.
    pub tally: usize,
}

impl fmt::Debug for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for row in self.cells.chunks(self.columns) {
            writeln!(formatter, "{row:?}")?;
        }
        write!(formatter, "tally {}", self.tally)
    }
}
