//! Tower and discs.

mod compare;
mod game;
mod laws;

use banrye_reference::{self as reference, rings::Turn};
use banrye_solver::{self as solver, Backend, ParseError, rings::Case};

pub use self::compare::compare;
pub(crate) use self::game::{Game, cost};
pub use self::laws::check_laws;

/// Plays one turn on the reference's board.
pub type Step = fn(&mut reference::rings::Board, Turn);

/// The limit on rows, on columns and on turns.
const MAX: usize = 50;

/// Where the two problems differ.
pub struct Rules {
    pub min_side: usize,
    pub max_number: usize,
    pub min_multiple: usize,
    /// For a number of columns.
    max_places: fn(usize) -> usize,
    counts_tests: bool,
    pub parse: fn(&str) -> Result<Vec<Case>, ParseError>,
    pub solve: fn(&str, Backend) -> Result<String, ParseError>,
    pub reference_step: Step,
}

/// Tower's rules.
pub static TOWER: Rules = Rules {
    min_side: 3,
    max_number: 100,
    min_multiple: 1,
    max_places: |_| MAX,
    counts_tests: true,
    parse: solver::tower::parse,
    solve: solver::tower::solve,
    reference_step: reference::tower::step,
};

/// Discs' rules.
pub static DISCS: Rules = Rules {
    min_side: 2,
    max_number: 1000,
    min_multiple: 2,
    max_places: |columns| columns - 1,
    counts_tests: false,
    parse: |text| Ok(vec![solver::discs::parse(text)?]),
    solve: solver::discs::solve,
    reference_step: reference::discs::step,
};
