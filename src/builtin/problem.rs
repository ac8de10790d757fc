//! What a built-in problem has beyond its input model.

use banrye_choices::Producer;
use banrye_solver::Backend;

use super::fault::{Fault, Variant};
use super::space::{Bound, Space};
use crate::judge::Reference;
use crate::model::{InputError, InputModel};

/// A problem with a solver, a reference and a Python solution of its own.
pub trait Builtin: InputModel + Producer + Reference {
    fn facts(&self) -> &Facts;

    fn solve(&self, text: &str, backend: Backend) -> Result<String, InputError>;

    /// [`InputModel::read`] by the reference's parser.
    fn read_by_reference(&self, text: &str) -> Result<String, String>;

    /// Plays a legal case on every back end beside the reference. Returns the reference's answer,
    /// or names the first step and cell that differ.
    fn compare_steps(&self, case: &str) -> Result<String, String>;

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

impl From<banrye_solver::ParseError> for InputError {
    fn from(error: banrye_solver::ParseError) -> Self {
        InputError {
            line: error.line,
            column: error.column,
            message: error.message,
        }
    }
}
