//! A package as it is within one of its subtasks.

use std::sync::Arc;

use banrye_engine::host::files;
use banrye_engine::judge::Convention;

use crate::{Group, Layout, Package, Validator, read_text};

impl Package {
    pub fn subtasks(&self) -> &[Group] {
        self.scores.as_ref().map_or(&[], |all| &all.groups)
    }

    /// Whether an input can be known to be within it. It cannot if the validators are told nothing
    /// that a later subtask's are not, since its own limits are then checked by nobody.
    pub fn tells_apart(&self, subtask: &Group) -> bool {
        let listens = |validator: &&Validator| {
            let asks = |text: String| {
                ["group(", "Group(", "--group"]
                    .iter()
                    .any(|sign| text.contains(sign))
            };
            !files::has_extension(&validator.path, "ctd")
                && (self.layout != Layout::Polygon || read_text(&validator.path).is_ok_and(asks))
        };
        let told = |group: &Group| Vec::from_iter(group.validators.iter().filter(listens).cloned());
        let mut later = self
            .subtasks()
            .iter()
            .skip_while(|other| other.place != subtask.place)
            .skip(1);
        later.all(|other| told(other) != told(subtask))
    }

    #[must_use]
    pub fn within(&self, subtask: &Group) -> Package {
        let mut own = Package {
            validators: subtask.validators.clone(),
            scores: None,
            ..self.clone()
        };
        own.tests.retain(|test| subtask.holds(&test.place));
        // What they print may be of any subtask.
        own.generators.clear();
        if let Convention::Kattis(usual) = &self.comparison.convention {
            let arguments = subtask.output_arguments.clone();
            for test in &mut own.tests {
                test.output_arguments = test
                    .output_arguments
                    .take()
                    .or(Some(usual.clone()))
                    .filter(|it| *it != arguments);
            }
            own.comparison.convention = Convention::Kattis(arguments);
        }
        for test in &mut own.tests {
            test.validators = test
                .validators
                .take()
                .or(Some(self.validators.clone()))
                .filter(|it| *it != own.validators);
        }
        if self.layout == Layout::Kattis {
            own.score_as(subtask);
        }
        if !self.tells_apart(subtask) {
            own.validators.clear();
            own.notes.push("only its tests were run, since no validator tells its inputs from those of a later subtask".into());
        }
        own
    }

    /// Makes a test's score count as it does in this group.
    pub(crate) fn score_as(&mut self, group: &Group) {
        let scoring = &mut self.comparison.scoring;
        (scoring.full, scoring.grade) =
            (group.full_score().filter(|_| !scoring.is_minimized), None);
        if group.has_a_grader() {
            let own = group.clone();
            scoring.full = group.points;
            scoring.grade = Some(Arc::new(move |points| own.score_at(points)));
        }
    }
}
