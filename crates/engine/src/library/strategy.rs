//! The generators and shrinkers as proptest strategies.

use std::fmt;
use std::sync::Arc;

use banrye_choices::Shrinker;
use banrye_choices::schedule::{Request, Scale};
use proptest::prelude::Rng;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::error::Error;
use crate::model::{InputModel, producer_of, schedule};
use crate::search::COSTLY;

/// How many requests in a row a model may have no case for.
const ATTEMPTS: usize = 20;

pub struct Cases {
    pub model: Arc<dyn InputModel>,
    pub is_small: bool,
}

impl fmt::Debug for Cases {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "inputs of {}", self.model.name())
    }
}

impl Strategy for Cases {
    type Tree = Tree;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let seed = runner.rng().next_u64();
        // proptest takes too few steps to shrink a costly case.
        let is_wanted = |&index: &u64| {
            let request = Request::for_index(index);
            self.model.planned_size(request) <= Some(COSTLY)
                && (!self.is_small || request.scale <= Scale::Small)
        };
        let mut case = Err(Error::Interrupted);
        for index in (seed >> 40..).filter(is_wanted).take(ATTEMPTS) {
            case = schedule::case(&*self.model, seed, index);
            if case.is_ok() {
                break;
            }
        }
        Ok(Tree {
            model: self.model.clone(),
            current: case.map_err(|error| error.to_string())?,
            shrinking: None,
        })
    }
}

self_cell::self_cell! {
    struct Shrinking {
        owner: Arc<dyn InputModel>,
        #[not_covariant]
        dependent: Shrinker,
    }
}

pub struct Tree {
    model: Arc<dyn InputModel>,
    current: String,
    /// Most cases pass, and never need one.
    shrinking: Option<Shrinking>,
}

/// Moves on to the next candidate, or back to the best case if there is none.
fn advance(shrinker: &mut Shrinker, current: &mut String) -> bool {
    let next = shrinker
        .next_candidate()
        .unwrap_or_else(|| shrinker.best().to_owned());
    std::mem::replace(current, next) != *current
}

impl ValueTree for Tree {
    type Value = String;

    fn current(&self) -> String {
        self.current.clone()
    }

    /// Called when the current value fails.
    fn simplify(&mut self) -> bool {
        let Tree {
            model,
            current,
            shrinking,
        } = self;
        let start = || {
            Shrinking::new(model.clone(), |model| {
                Shrinker::new(producer_of(&**model), current.clone())
            })
        };
        shrinking
            .get_or_insert_with(start)
            .with_dependent_mut(|_, shrinker| {
                if shrinker.best() != current {
                    shrinker.accept(current.clone());
                }
                advance(shrinker, current)
            })
    }

    /// Called when the current value passes.
    fn complicate(&mut self) -> bool {
        let Tree {
            current, shrinking, ..
        } = self;
        let advance = |shrinking: &mut Shrinking| {
            shrinking.with_dependent_mut(|_, shrinker| {
                shrinker.best() != current && advance(shrinker, current)
            })
        };
        shrinking.as_mut().is_some_and(advance)
    }
}
