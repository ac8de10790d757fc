//! The generators and shrinkers as proptest strategies.

use std::fmt;

use banrye_choices::{Draw, Shrinker};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::builtin::{self, Builtin};
use crate::model::schedule::Request;

/// The names of the built-in problems.
pub fn problem_names() -> impl Iterator<Item = &'static str> {
    builtin::BUILTIN.iter().map(|problem| problem.name())
}

/// Legal inputs of a built-in problem as judge text, which stay legal as they shrink.
/// `None` if there is no such problem.
///
/// ```
/// use proptest::test_runner::{TestError, TestRunner};
///
/// let boards = banrye::cases("blocks").unwrap();
/// let result = TestRunner::deterministic().run(&boards, |input| {
///     proptest::prop_assert!(!input.contains("-1"));
///     Ok(())
/// });
/// assert!(matches!(result, Err(TestError::Fail(_, input)) if input == "1 1\n-1\n"));
/// ```
pub fn cases(problem: &str) -> Option<impl Strategy<Value = String> + use<>> {
    builtin::find(problem).map(Cases)
}

struct Cases(&'static dyn Builtin);

impl fmt::Debug for Cases {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cases({:?})", self.0.name())
    }
}

impl Strategy for Cases {
    type Tree = Tree;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let mut draw = Draw::seeded(self.0.name(), runner.rng().next_u64(), 0);
        let request = Request::drawn(&mut draw);
        let case = self
            .0
            .generate(&mut draw, request)
            .map_err(|error| error.to_string())?;
        Ok(Tree {
            shrinker: Shrinker::new(self.0, case),
            candidate: None,
        })
    }
}

struct Tree {
    shrinker: Shrinker<'static>,
    candidate: Option<String>,
}

impl ValueTree for Tree {
    type Value = String;

    fn current(&self) -> String {
        self.candidate
            .as_deref()
            .unwrap_or(self.shrinker.best())
            .to_owned()
    }

    /// Called when the current value fails.
    fn simplify(&mut self) -> bool {
        if let Some(failing) = self.candidate.take() {
            self.shrinker.accept(failing);
        }
        self.candidate = self.shrinker.next_candidate();
        self.candidate.is_some()
    }

    /// Called when the current value passes.
    fn complicate(&mut self) -> bool {
        let had_candidate = self.candidate.is_some();
        self.candidate = self
            .candidate
            .take()
            .and_then(|_| self.shrinker.next_candidate());
        had_candidate
    }
}
