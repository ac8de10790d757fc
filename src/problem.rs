//! What the engine needs to know of a problem. A case is always its judge text.

use banrye_solver::Backend;

use crate::draw::Draw;
use crate::error::Result;
use crate::fault::{Fault, Variant};
use crate::schedule::Request;
use crate::shrink::Pass;
use crate::space::{Bound, Space};

pub trait Problem: Sync {
    fn name(&self) -> &str;

    /// Checks an input and returns it in the judge's exact layout.
    fn read(&self, text: &str) -> Result<String, InputError>;

    fn generate(&self, draw: &mut dyn Draw, request: Request) -> Result<String>;

    /// Legal variations of a legal case that may be simpler, boldest first.
    fn simpler(&self, case: &str) -> Vec<Pass<'_>>;

    /// The number that shrinking moves others towards.
    fn simplest_number(&self) -> i128 {
        0
    }

    /// The verdict on a file byte for byte, if the problem has no notion of an untidy one.
    fn check_exactly(&self, _bytes: &[u8]) -> Option<Result<(), InputError>> {
        None
    }

    /// False if nothing is known of the input's structure.
    fn can_shrink(&self) -> bool {
        true
    }

    /// About the most values that a generated case has, if that can be changed.
    fn ceiling(&self) -> Option<usize> {
        None
    }

    fn set_ceiling(&self, _values: usize) {}

    /// The trusted program was too slow on this case, so later ones should be easier. Returns a
    /// note if their numbers are now held down.
    fn back_off(&self, _case: &str) -> Option<String> {
        None
    }

    /// The rules, if they are built in.
    fn builtin(&self) -> Option<&dyn Builtin> {
        None
    }
}

/// A problem with a solver, a reference and a Python solution of its own.
pub trait Builtin: Problem {
    fn facts(&self) -> &Facts;

    fn solve(&self, text: &str, backend: Backend) -> Result<String, InputError>;

    /// [`Problem::read`] by the reference's parser.
    fn read_by_reference(&self, text: &str) -> Result<String, String>;

    fn solve_by_reference(&self, text: &str) -> Result<String, String>;

    /// Plays a legal case on every back end beside the reference. Returns the reference's answer,
    /// or names the first step and cell that differ.
    fn compare_steps(&self, case: &str) -> Result<String, String>;

    /// Each limit of the statement, and whether a legal case is at it.
    fn limits(&self, case: &str) -> Vec<(&'static str, bool)>;

    /// Each rule worth counting, and whether a legal case calls on it.
    fn rules_fired(&self, case: &str) -> Vec<(&'static str, bool)>;

    /// Names the first step of a legal case that breaks a law of the game.
    fn check_laws(&self, case: &str) -> Result<(), String>;

    fn faults(&self) -> Vec<Fault>;

    /// The rules with these faults. `None` if two of them replace the same phase.
    fn variant(&self, ids: &[&str]) -> Option<Box<dyn Variant + '_>>;

    fn space(&self, bound: Bound) -> Space<'_>;
}

#[derive(Clone, Copy)]
pub struct Facts {
    /// Its other names. They also tell which problem a post is about.
    pub aliases: &'static [&'static str],
    /// The SHA-256 of the program in the post as published.
    pub post_sha256: &'static str,
    pub bundled_python: &'static str,
}

/// The first thing wrong with an input. Lines and columns count from 1.
#[derive(Clone, Debug)]
pub struct InputError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl From<banrye_solver::ParseError> for InputError {
    fn from(error: banrye_solver::ParseError) -> Self {
        InputError {
            line: error.line,
            column: error.column,
            message: error.message,
        }
    }
}
