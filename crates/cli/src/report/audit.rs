//! The report of `audit`.

use super::junit;
use super::table::{Row, Table, verdict_cell};
use super::{Audit, FolderAudit, SubmissionAudit};
use banrye_engine::host::terminal::{BAD, GOOD, LABEL, QUIET, counted, inert};
use banrye_engine::judge::Verdict;
use banrye_engine::report::{row, wrapped};

impl SubmissionAudit {
    fn remark(&self) -> String {
        let test = self
            .failing_test
            .as_ref()
            .map(|test| format!("fails {test}"));
        [self.finding.clone(), test, self.skipped.clone()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("; ")
    }
}

impl FolderAudit {
    fn rows(&self) -> Vec<(&'static str, String)> {
        let unreached = (!self.unreached_limits.is_empty())
            .then(|| format!("no test reaches {}", self.unreached_limits.join(", ")));
        let kinds: [(&str, Vec<String>); 5] = [
            ("error", self.error.iter().cloned().collect()),
            ("illegal", self.illegal_tests.clone()),
            ("limits", unreached.into_iter().collect()),
            ("added", self.added.clone()),
            ("note", self.notes.clone()),
        ];
        kinds
            .into_iter()
            .flat_map(|(label, texts)| texts.into_iter().map(move |text| (label, text)))
            .collect()
    }

    /// Each submission's verdict on each subtask's tests, and after a slash that of a search which beat them.
    fn scores(&self) -> Option<Table> {
        let scored = Vec::from_iter(
            self.submissions
                .iter()
                .filter(|own| own.score.is_some() || !own.subtasks.is_empty()),
        );
        let names = Vec::from_iter(
            scored
                .iter()
                .max_by_key(|own| own.subtasks.len())?
                .subtasks
                .iter()
                .map(|it| it.name.clone()),
        );
        let row = |own: &&SubmissionAudit| {
            let cell = |nth: usize| match own.subtasks.get(nth).map(|it| (it.tests, it.search)) {
                Some((Some(tests), Some(search))) if search != Verdict::Ac => {
                    format!("{tests}/{search}")
                }
                Some((Some(tests), _)) => tests.to_string(),
                _ => "-".into(),
            };
            let score = own.score.map_or("-".into(), |score| {
                ((score * 100.0).round() / 100.0).to_string()
            });
            Row {
                cells: [own.program.clone(), score]
                    .into_iter()
                    .chain((0..names.len()).map(cell))
                    .collect(),
                is_bad: own.finding.is_some(),
                page: None,
            }
        };
        Some(Table::new(
            ["submission".into(), "score".into()]
                .into_iter()
                .chain(names.clone()),
            scored.iter().map(row).collect(),
        ))
    }

    fn text(&self) -> String {
        let mut text = format!("{LABEL}{}{LABEL:#}\n", inert(&self.folder));
        let width = self
            .submissions
            .iter()
            .map(|row| row.program.chars().count())
            .fold(10, usize::max);
        let line = |cells: [&str; 5]| {
            inert(
                format!(
                    "{:width$}  {:9}  {:5}  {:6}  {}",
                    cells[0], cells[1], cells[2], cells[3], cells[4]
                )
                .trim_end(),
            )
        };

        if !self.submissions.is_empty() {
            text += &format!(
                "{QUIET}{}{QUIET:#}\n",
                line(["submission", "expected", "tests", "search", ""])
            );
        }
        for own in &self.submissions {
            let style = if own.finding.is_some() {
                BAD
            } else {
                anstyle::Style::new()
            };
            text += &format!(
                "{style}{}{style:#}\n",
                line([
                    &own.program,
                    &own.expected,
                    &verdict_cell(own.tests),
                    &verdict_cell(own.search),
                    &own.remark()
                ])
            );
        }
        text.extend(self.scores().map(|table| format!("\n{}", table.text())));
        for (label, said) in self.rows() {
            text += &row(label, &wrapped(&inert(&said)));
        }
        for own in self.submissions.iter().filter(|own| own.finding.is_some()) {
            let of_subtasks = own
                .subtasks
                .iter()
                .filter_map(|it| Some((super::titled(&it.name) + ": ", it.failure.as_ref()?)));
            let whole = own
                .failure
                .iter()
                .filter(|_| own.subtasks.is_empty())
                .map(|it| (String::new(), it));
            text.extend(whole.chain(of_subtasks).map(|(place, failure)| {
                format!(
                    "\n{BAD}{}{BAD:#}\n{}",
                    inert(&(place + &failure.headline())),
                    failure.text(&[])
                )
            }));
        }
        text + "\n"
    }
}

impl Audit {
    pub fn text(&self) -> String {
        let audited = counted(self.folders.len() - self.broken(), "folder");
        let mut conclusion = match self.findings() {
            _ if self.folders.len() == self.broken() => "nothing was audited".to_owned(),
            0 => format!("no finding in {audited}"),
            findings => format!("{} in {audited}", counted(findings, "finding")),
        };
        if self.broken() > 0 {
            conclusion += &format!(
                "; {} could not be audited",
                counted(self.broken(), "folder")
            );
        }
        let style = if self.findings() + self.broken() > 0 {
            BAD
        } else {
            GOOD
        };
        let interrupted = if self.interrupted {
            "interrupted: "
        } else {
            ""
        };
        let folders: String = self.folders.iter().map(FolderAudit::text).collect();
        format!(
            "{folders}{style}{interrupted}{conclusion}{style:#} {QUIET}(seed {}, {:.1} s){QUIET:#}\n",
            self.seed, self.seconds
        )
    }

    pub fn junit(&self) -> String {
        let case = |own: &SubmissionAudit| match (&own.finding, own.tests.or(own.search)) {
            (Some(finding), _) => junit::failed(
                &own.program,
                finding,
                &own.failure
                    .as_ref()
                    .map_or(own.remark(), |failure| failure.in_full()),
            ),
            (None, None | Some(Verdict::Ce)) => junit::skipped(&own.program, &own.remark()),
            (None, _) => junit::passed(&own.program, &own.remark()),
        };
        let suites = self.folders.iter().map(|folder| {
            let mut cases: Vec<_> = folder.submissions.iter().map(case).collect();
            cases.extend(
                folder
                    .illegal_tests
                    .iter()
                    .map(|why| junit::failed("a test", "it is illegal", why)),
            );
            cases.extend(
                folder
                    .error
                    .iter()
                    .map(|why| junit::failed("the folder", "it could not be audited", why)),
            );
            cases.extend(
                self.interrupted
                    .then(|| junit::skipped("the rest", "the run was interrupted")),
            );
            (&*folder.folder, cases)
        });
        junit::document("audit", suites)
    }
}
