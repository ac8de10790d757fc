//! A problem's subtasks, from its package or its statement, and the inputs within each.

use itertools::Itertools;

use super::{DraftSource, Inputs, ProblemSpec};
use banrye_engine::error::{Error, Result};
use banrye_packages::TestFile;

#[derive(Clone)]
pub struct Subtask {
    /// Its place among the problem's.
    pub nth: usize,
    pub name: String,
    pub points: Option<f64>,
    /// Whether it has only the whole problem's limits.
    pub is_the_whole: bool,
}

impl Inputs {
    pub fn subtasks(&self) -> Vec<Subtask> {
        let of_package = self
            .package
            .subtasks()
            .iter()
            .map(|group| (group.name.clone(), group.points, false));
        let stated = (1..).zip(self.draft.iter().flat_map(|draft| &draft.subtasks));
        let stated = stated.map(|(number, (own, _)): (u32, _)| {
            (number.to_string(), own.points, own.limits.is_empty())
        });
        let all = if self.draft.is_some() {
            stated.collect_vec()
        } else {
            of_package.collect()
        };
        let subtask = |(nth, (name, points, is_the_whole))| Subtask {
            nth,
            name,
            points,
            is_the_whole,
        };
        all.into_iter().enumerate().map(subtask).collect()
    }

    /// A number stands for the one in a name such as `group2`, and else for a place from 1.
    pub(super) fn subtask_named(&self, name: &str, problem: &str) -> Result<usize> {
        let (all, name) = (self.subtasks(), name.trim().trim_start_matches("secret/"));
        let number_in = |name: &str| {
            name.split(|it: char| !it.is_ascii_digit())
                .find_map(|it| it.parse::<usize>().ok())
        };
        let by_number = |number: usize| match all.iter().any(|own| number_in(&own.name).is_some()) {
            true => all
                .iter()
                .filter(|own| number_in(&own.name) == Some(number))
                .exactly_one()
                .ok(),
            false => all.get(number.checked_sub(1)?),
        };
        let found = all.iter().find(|own| own.name.eq_ignore_ascii_case(name));
        let found = found.or_else(|| by_number(name.parse().ok()?));
        found.map(|own| own.nth).ok_or_else(|| {
            Error::Usage(match all.iter().map(|own| &own.name).join(", ") {
                names if names.is_empty() => {
                    format!("--subtask: no subtasks were found in {problem}")
                }
                names => format!("{problem} has no subtask `{name}`; it has {names}"),
            })
        })
    }

    pub fn within(&self, spec: &ProblemSpec, nth: usize) -> Result<Inputs> {
        let mut own = Inputs::default();
        own.model.title = self.model.title.clone();
        if let Some(whole) = &self.draft {
            let (subtask, text) = &whole.subtasks[nth];
            (own.package, own.notes) = (self.package.clone(), self.notes.clone());
            own.rest_on(DraftSource {
                is_saved: false,
                layout: whole.layout.clone(),
                understood: [&whole.understood[..], &subtask.limits].concat(),
                ..DraftSource::saved(text.clone())
            })?;
            let is_within = |test: &TestFile| {
                test.read()
                    .and_then(|file| test.case(&file, &own.model))
                    .is_ok()
            };
            own.package.tests.retain(is_within);
        } else {
            own.package = self.package.within(&self.package.subtasks()[nth]);
        }
        let files = own
            .package
            .tests
            .iter()
            .filter(|test| test.command.is_none());
        let files = files.map(|test| test.input.clone()).collect_vec();
        if self.draft.is_none() {
            own.open_package(&files)?;
            own.notes.append(&mut own.package.notes);
        }
        if own.model.main.is_some() || !own.model.filters.is_empty() {
            own.add_filters(spec, &files)?;
        }
        Ok(own)
    }
}
