//! What a built-in problem has beyond its input model.

use std::sync::Arc;

use banrye_choices::Producer;
use banrye_solver::{Backend, ParseError};

use super::board::Board;
use super::fault::{Fault, Variant};
use super::space::{Bound, Space};
use banrye_engine::library::Problem;
use banrye_engine::model::{InputError, InputModel};

/// A problem with a solver, a reference and a Python solution of its own.
pub trait Builtin: InputModel + Producer {
    fn facts(&self) -> &Facts;

    fn solve(&self, text: &str, backend: Backend) -> Result<String, InputError>;

    /// [`InputModel::read`] by the reference's parser.
    fn read_by_reference(&self, text: &str) -> Result<String, String>;

    fn solve_by_reference(&self, text: &str) -> Result<String, String>;

    /// Solves a legal case, and shows the board at the start and after each step.
    fn play(&self, case: &str, backend: Backend, show: &mut dyn FnMut(&Board)) -> String;

    fn play_by_reference(&self, case: &str, show: &mut dyn FnMut(&Board)) -> String;

    /// What its step target makes of a fuzzer's bytes.
    fn games(&self) -> banrye_steps::Problem;

    fn model(&self) -> Arc<dyn InputModel>;

    /// Each back end is a solver.
    fn problem(&'static self) -> Problem {
        let problem = Problem::new(self.name(), self.model())
            .reference_in_steps(|case, show| self.play_by_reference(case, show))
            .python_code(self.facts().bundled_python);
        Backend::available().fold(problem, |problem, backend| {
            problem
                .solver_in_steps(move |case, show| self.play(case, backend, show))
                .called(backend.name())
        })
    }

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

pub fn input_error(
    ParseError {
        line,
        column,
        message,
        ..
    }: ParseError,
) -> InputError {
    InputError {
        line,
        column,
        message,
    }
}
