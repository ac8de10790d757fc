//! The problems that this binary knows by name: the built-in ones, or those of a library's user.

use std::path::Path;
use std::sync::Arc;

use banrye_engine::comparison::Lineup;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Limits;
use banrye_engine::library::Description;
use banrye_problems::{Builtin, posts};

#[derive(Clone, Default)]
pub struct Problems(pub Arc<[Description]>);

impl Problems {
    pub fn are_built_in(&self) -> bool {
        self.0.iter().all(Description::is_built_in)
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|problem| &*problem.name).collect()
    }

    /// By its name or an alias.
    pub fn find(&self, name: &str) -> Option<&Description> {
        let has_alias = |problem| {
            banrye_problems::of(problem)
                .is_some_and(|builtin| builtin.facts().aliases.contains(&name))
        };
        self.0
            .iter()
            .find(|problem| problem.name.eq_ignore_ascii_case(name) || has_alias(problem))
    }

    pub fn named(&self, name: &str) -> Result<&Description> {
        let unknown = || {
            format!(
                "there is no built-in problem `{name}`; there are {}",
                self.names().join(", ")
            )
        };
        self.find(name).ok_or_else(|| Error::Usage(unknown()))
    }

    /// The named problems, once each, or all of them if none is named.
    pub fn chosen(&self, names: &[String]) -> Result<Vec<&Description>> {
        let mut chosen: Vec<&Description> = Vec::new();
        for name in names {
            let problem = self.named(name)?;
            chosen.extend(
                chosen
                    .iter()
                    .all(|other| other.name != problem.name)
                    .then_some(problem),
            );
        }
        Ok(if chosen.is_empty() {
            self.0.iter().collect()
        } else {
            chosen
        })
    }
}

/// For the commands that need a problem's rules.
pub fn builtin(problem: &Description) -> Result<&'static dyn Builtin> {
    let why = || {
        format!(
            "this command needs a problem's rules, which it has for tower, discs and blocks, and not for {}",
            problem.name
        )
    };
    banrye_problems::of(problem).ok_or_else(|| Error::Usage(why()))
}

/// With Python if it is wanted: the post's, if there is a folder of `posts` and the problem has one.
pub fn lineup(
    problem: &Description,
    wants_python: bool,
    posts: Option<&Path>,
    limits: Limits,
) -> Result<Lineup> {
    let python = match banrye_problems::of(problem).zip(posts) {
        _ if !wants_python => None,
        Some((builtin, folder)) => Some(posts::python(builtin, folder)?),
        None => problem.python()?,
    };
    Lineup::new(problem, python, limits)
}
