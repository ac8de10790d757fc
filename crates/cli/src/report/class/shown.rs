//! A class's results for people: in the terminal, on a page and for a CI server.

use itertools::Itertools;

use super::{ClassReport, Counterexample, Entry};
use crate::report::junit;
use crate::report::page::Page;
use crate::report::table::{Row, Table, summary, verdict_cell};
use banrye_engine::host::terminal::{BAD, GOOD, QUIET, counted, inert, listed};
use banrye_engine::judge::Verdict;
use banrye_engine::report::{row, wrapped};

impl Entry {
    fn remark(&self) -> String {
        let meaning = self
            .result
            .split_once(": ")
            .map_or(&*self.result, |(_, meaning)| meaning);
        match (&self.failure, self.verdict) {
            (Some(failure), Some(Verdict::Ce)) => summary(
                failure
                    .detail
                    .lines()
                    .find(|line| line.contains("rror"))
                    .unwrap_or(meaning),
            ),
            (Some(failure), Some(_)) => format!("{meaning} on {}", summary(&failure.input)),
            (_, Some(_)) => meaning.into(),
            (_, None) => self.result.clone(),
        }
    }
}

impl ClassReport {
    fn headline(&self) -> String {
        let programs = counted(self.programs.len(), "program");
        let mut parts = vec![match self.failing() {
            0 => format!("no counterexample for any of {programs}"),
            1 => format!("1 of {programs} fails"),
            count => format!("{count} of {programs} fail"),
        }];
        parts
            .extend((self.undecided() > 0).then(|| format!("no verdict for {}", self.undecided())));
        parts.extend(
            self.is_a_vote
                .then(|| "beyond the samples, this is only a vote".into()),
        );
        inert(&format!(
            "{}{} ({})",
            if self.interrupted {
                "interrupted: "
            } else {
                ""
            },
            parts.join("; "),
            self.problem
        ))
    }

    fn table(&self, mut pages: impl Iterator<Item = Page>) -> Table {
        let row = |own: &Entry| Row {
            cells: vec![
                own.program.clone(),
                verdict_cell(own.verdict),
                own.subtasks
                    .iter()
                    .map(|it| format!("{:3}", verdict_cell(it.verdict)))
                    .join(" "),
                self.group_of(own),
                own.line(),
                if own.repair.is_null() { "" } else { "yes" }.into(),
                own.remark(),
            ],
            is_bad: own.fails(),
            page: pages.next(),
        };
        Table::new(
            [
                "program", "verdict", "subtasks", "group", "line", "repair", "",
            ],
            self.programs.iter().map(row).collect(),
        )
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = Vec::new();
        for (number, group) in (1..).zip(&self.groups) {
            let smallest = self
                .counterexamples
                .iter()
                .find(|own| group.broken_by.contains(&own.id));
            let (count, inputs) = (
                counted(group.programs.len(), "program"),
                counted(group.broken_by.len(), "input"),
            );
            facts.push((
                "group",
                format!(
                    "{number}: {count}, broken by {inputs}, such as {}",
                    summary(smallest.map_or("", |own| &own.input))
                ),
            ));
        }
        let test = |id: &String| self.counterexamples.iter().find(|own| own.id == *id);
        let line = |own: &Counterexample| {
            let caught = self
                .programs
                .iter()
                .filter(|it| it.broken_by.contains(&own.id))
                .count();
            (
                "test",
                format!(
                    "{} catches {caught}",
                    own.path.clone().unwrap_or_else(|| summary(&own.input))
                ),
            )
        };
        let caught: usize = self.groups.iter().map(|group| group.programs.len()).sum();
        facts.extend((caught > 1).then(|| {
            (
                "tests",
                format!(
                    "it takes {} to catch all {caught}",
                    counted(self.tests.len(), "test")
                ),
            )
        }));
        facts.extend(self.tests.iter().filter_map(test).map(line));
        facts.extend(
            self.programs
                .iter()
                .find_map(|own| Some(("covered", own.covered.clone()?))),
        );
        facts.extend(self.notes.iter().map(|note| ("note", note.clone())));
        // A note that several programs have is given once.
        let notes_of = |own: &Entry| {
            own.notes
                .iter()
                .chain(own.error.iter().filter(|_| own.verdict.is_some()))
                .cloned()
                .collect_vec()
        };
        let searched = self.programs.iter().filter(|own| own.cases > 0).count();
        for note in self.programs.iter().flat_map(notes_of).unique() {
            let whose = self
                .programs
                .iter()
                .filter(|own| notes_of(own).contains(&note))
                .map(|own| own.program.clone())
                .collect_vec();
            facts.push((
                "note",
                if whose.len() >= searched.max(2) {
                    note
                } else {
                    format!("{}: {note}", listed(&whose))
                },
            ));
        }
        facts
            .into_iter()
            .map(|(label, text)| (label, inert(&text)))
            .collect()
    }

    pub fn text(&self) -> String {
        let style = if self.failing() + self.undecided() > 0 {
            BAD
        } else {
            GOOD
        };
        let facts = String::from_iter(
            self.facts()
                .iter()
                .map(|(label, text)| row(label, &wrapped(text))),
        );
        let shard = self.shard.map_or(String::new(), |it| {
            format!(", shard {}/{}", it.number, it.count)
        });
        format!(
            "{}\n{facts}{style}{}{style:#} {QUIET}(seed {}{shard}, {:.1} s){QUIET:#}\n",
            self.table(std::iter::empty()).text(),
            self.headline(),
            self.seed,
            self.seconds
        )
    }

    /// `pages` are those of its programs.
    pub fn page(&self, pages: impl Iterator<Item = Page>) -> Page {
        Page {
            title: self.headline(),
            facts: self.facts(),
            table: Some(self.table(pages)),
            ..Page::default()
        }
    }

    pub fn junit(&self) -> String {
        let cases = |own: &Entry| {
            let case = match &own.failure {
                _ if own.verdict.is_none() => {
                    junit::skipped(&own.program, own.error.as_ref().unwrap_or(&own.result))
                }
                Some(failure) => {
                    let line = Some(own.line())
                        .filter(|line| !line.is_empty())
                        .map(|line| format!("suspect: line {line}\n"));
                    junit::failed(
                        &own.program,
                        &own.result,
                        &(line.unwrap_or_default() + &failure.in_full()),
                    )
                }
                None => junit::passed(&own.program, own.covered.as_ref().unwrap_or(&own.result)),
            };
            std::iter::once(case)
                .chain(own.subtasks.iter().map(|it| it.junit(&own.program)))
                .collect_vec()
        };
        junit::document(
            "check",
            [(
                &*self.problem,
                self.programs.iter().flat_map(cases).collect(),
            )],
        )
    }
}
