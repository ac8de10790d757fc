//! The report of `check`. The field names are its JSON format.

use std::collections::BTreeSet;
use std::sync::Arc;

use banrye_choices::Size;
use serde::Serialize;

use super::junit;
use super::page::{Drawing, Output, Page, SourceLine};
pub use super::subtasks::SubtaskOutcome;
use banrye_engine::error::Error;
use banrye_engine::host::terminal::{BAD, GOOD, QUIET, counted, inert, listed, sized};
use banrye_engine::judge::Verdict;
use banrye_engine::report::{row, wrapped};
use banrye_engine::search::{Reach, Statistics, Tally, Trial};
use banrye_engine::store::{FORMAT, Failure};
use banrye_explain::Growth;
use banrye_explain::hints::{Change, Hints, Repair};
use banrye_problems::Builtin;
use banrye_problems::fault::Fault;

#[derive(Default, Serialize)]
pub struct Outcome {
    pub format: u32,
    pub seed: u64,
    pub problem: String,
    pub program: String,
    /// `None` if Ctrl-C came before any, or if the failure is in doubt.
    pub verdict: Option<Verdict>,
    pub cases: u64,
    /// Those of them that feedback from the programs led to.
    pub guided_cases: u64,
    /// The size of the largest case that was compared.
    pub most_values: usize,
    #[serde(skip)]
    pub largest: Size,
    pub failure: Option<Failure>,
    /// The one that the failure is of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtask: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<SubtaskOutcome>,
    /// Why it could not be judged, and why its counterexample could not be saved.
    #[serde(skip)]
    pub error: Option<Error>,
    #[serde(skip)]
    pub unsaved: Option<Error>,
    /// These three are for a class: whether the others were held to it, the vote that its failure
    /// rests on, and the counterexamples that break it.
    #[serde(skip)]
    pub is_trusted: bool,
    #[serde(skip)]
    pub vote: Option<Tally>,
    #[serde(skip)]
    pub broken_by: BTreeSet<String>,
    /// How many tests there were, if the program fails.
    #[serde(skip)]
    pub tests: usize,
    /// How many tokens of the failure's output are right before the first that is not.
    #[serde(skip)]
    pub agreeing_tokens: usize,
    pub failing_test: Option<String>,
    /// Why the failure may be no fault of the program.
    pub doubts: Vec<String>,
    /// If legality rests on one.
    pub draft: Option<Draft>,
    /// What an AC rests on, in one line.
    pub covered: Option<String>,
    pub not_covered: Vec<String>,
    /// What was run with no answer to compare.
    pub unanswered: Option<Unanswered>,
    #[serde(skip)]
    pub has_only_given_answers: bool,
    /// How far the trusted program got.
    #[serde(skip)]
    pub reach: Reach,
    /// For an AC, if the program could be traced.
    pub unreached_lines: Option<Vec<u32>>,
    /// For a TLE or MLE, likewise.
    pub growth: Option<Growth>,
    pub diagnosis: Vec<Diagnosis>,
    #[serde(flatten)]
    pub hints: Hints,
    /// What the hints added to the failure's detail.
    #[serde(skip)]
    pub sanitizer_lines: Vec<String>,
    /// The inputs that a repair must pass, with their answers.
    #[serde(skip)]
    pub history: Arc<Vec<(String, Vec<u8>)>>,
    /// The failure as it was run, if it is steady and has an answer.
    #[serde(skip)]
    pub trial: Option<Trial>,
    /// The failing input before it was shrunk.
    #[serde(skip)]
    pub original: Option<String>,
    pub notes: Vec<String>,
    pub interrupted: bool,
    pub seconds: f64,
}

#[derive(Clone, Serialize)]
pub struct Unanswered {
    pub cases: u64,
    most_values: usize,
    #[serde(skip)]
    largest: Size,
    checks: Vec<&'static str>,
    not_reached: Vec<String>,
}

impl Unanswered {
    pub fn of(statistics: &Statistics, checks: Vec<&'static str>) -> Option<Unanswered> {
        (statistics.cases > 0).then(|| Unanswered {
            cases: statistics.cases,
            most_values: statistics.largest.total(),
            largest: statistics.largest,
            checks,
            not_reached: statistics.gaps(),
        })
    }

    pub fn with(mut self, checks: &[&'static str]) -> Unanswered {
        self.checks.extend(checks);
        self
    }

    fn sentence(&self) -> String {
        let (cases, largest) = (counted(self.cases, "input"), sized(self.largest));
        let gaps = match &self.not_reached[..] {
            [] => String::new(),
            gaps => format!("; not reached: {}", listed(gaps)),
        };
        format!(
            "{cases} of up to {largest} ran with no answer to compare; checked: {}{gaps}",
            self.checks.join("; ")
        )
    }
}

#[derive(Clone, Serialize)]
pub struct Draft {
    pub path: String,
    /// `None` for a draft that was saved before.
    pub layout: Option<String>,
    /// Without any, nobody is called wrong.
    pub has_limits: bool,
    /// The limits and promises that it keeps.
    pub understood: Vec<String>,
    /// The limits on time and memory, and what an output may differ in.
    pub judging: Vec<String>,
    pub guesses: Vec<String>,
}

impl Draft {
    pub(super) fn rows(&self) -> impl Iterator<Item = (&'static str, String)> {
        let advice = match &self.layout {
            Some(_) => {
                "; to add a promise, put it in plain words, such as \"All A_i are distinct.\", in a file for --limits"
            }
            None => "",
        };
        let rows = [
            ("layout", self.layout.clone().unwrap_or_default()),
            (
                "limits",
                if self.has_limits {
                    self.understood.join("; ")
                } else {
                    String::new()
                },
            ),
            ("judging", self.judging.join(", ")),
            ("guesses", self.guesses.join("; ")),
            ("draft", format!("legality rests on {}{advice}", self.path)),
        ];
        rows.into_iter().filter(|(_, text)| !text.is_empty())
    }
}

#[derive(Serialize)]
pub struct Diagnosis {
    id: &'static str,
    explanation: String,
    /// Faults with the same number explain the program together; other numbers are alternatives.
    candidate: usize,
}

impl Diagnosis {
    pub fn list(candidates: Vec<Vec<Fault>>) -> Vec<Diagnosis> {
        let numbered = (1..)
            .zip(candidates)
            .flat_map(|(number, faults)| faults.into_iter().map(move |fault| (number, fault)));
        numbered
            .map(|(candidate, fault)| Diagnosis {
                id: fault.id,
                explanation: fault.explanation(),
                candidate,
            })
            .collect()
    }
}

impl Outcome {
    pub fn new(problem: &str, program: &str, seed: u64) -> Outcome {
        Outcome {
            format: FORMAT,
            seed,
            problem: problem.to_owned(),
            program: program.to_owned(),
            ..Outcome::default()
        }
    }

    /// Whether a failure on an input that was made up is only a difference, for want of limits.
    fn lacks_limits(&self) -> bool {
        self.failing_test.is_none() && self.draft.as_ref().is_some_and(|draft| !draft.has_limits)
    }

    pub fn is_undecided(&self) -> bool {
        !self.doubts.is_empty() && !self.lacks_limits()
    }

    /// Its failure, if that is an input and beyond doubt.
    pub fn counterexample(&self) -> Option<&Failure> {
        self.failure
            .as_ref()
            .filter(|failure| failure.verdict != Verdict::Ce && !self.is_undecided())
    }

    pub fn decide(&mut self, is_interrupted: bool) {
        self.interrupted = is_interrupted;
        self.verdict = match &self.failure {
            Some(failure) => (!self.is_undecided()).then_some(failure.verdict),
            None => {
                (!is_interrupted && !self.is_trusted && self.error.is_none()).then_some(Verdict::Ac)
            }
        };
    }

    fn headline(&self) -> String {
        let subtask = self
            .subtask
            .as_ref()
            .map_or(String::new(), |name| format!(", {}", super::titled(name)));
        inert(&format!(
            "{} ({} on {}{subtask})",
            self.result(),
            self.program,
            self.problem
        ))
    }

    pub(super) fn result(&self) -> String {
        match self.verdict {
            _ if self.is_undecided()
                && self
                    .failure
                    .as_ref()
                    .is_some_and(|it| it.premises.is_some()) =>
            {
                "no verdict: the program fails, but the input may be illegal".into()
            }
            _ if self.is_undecided() => {
                "no verdict: the programs differ, but yours may be right".into()
            }
            None if self.is_trusted => "it is the trusted program".into(),
            None if !self.interrupted => match &self.error {
                Some(error) => format!(
                    "no verdict: {}",
                    banrye_engine::error::gist(&error.to_string())
                ),
                None => "no verdict: not every subtask could be judged".into(),
            },
            None => format!(
                "interrupted: no counterexample in {}",
                counted(self.cases, "case")
            ),
            Some(Verdict::Ac) if self.has_only_given_answers => format!(
                "AC: no fault showed by itself, and no answer was compared beyond {}",
                counted(self.cases, "given test")
            ),
            Some(Verdict::Ac) => {
                format!("AC: no counterexample in {}", counted(self.cases, "case"))
            }
            Some(verdict) if verdict != Verdict::Ce && self.lacks_limits() => {
                "the programs differ, on an input that no limits show to be legal".into()
            }
            Some(verdict @ Verdict::Wa) if self.vote.is_some() => format!("{verdict}: outvoted"),
            Some(verdict) => format!(
                "{verdict}: {}",
                self.failure
                    .as_ref()
                    .map_or(verdict.meaning(), Failure::meaning)
            ),
        }
    }

    /// What is found out only after the counterexample has been printed.
    pub(super) fn explanations(&self) -> impl Iterator<Item = (&'static str, String)> {
        let earlier = std::iter::once(0).chain(self.diagnosis.iter().map(|entry| entry.candidate));
        let rows = self.diagnosis.iter().zip(earlier).map(|(entry, earlier)| {
            let label = match earlier {
                0 => "diagnosis",
                _ if earlier == entry.candidate => "and",
                _ => "or",
            };
            (label, format!("{} [{}]", entry.explanation, entry.id))
        });
        rows.chain(self.growth.iter().map(|growth| ("cost", growth.sentence())))
    }

    fn rows(&self) -> Vec<(&'static str, String)> {
        let test = match (&self.failing_test, self.tests) {
            (Some(name), _) => Some(format!("{name} shows it")),
            (None, 0) => None,
            (None, count) => Some(format!(
                "no test shows it: the program passes {}",
                counted(count, "given test")
            )),
        };
        let doubts = self.doubts.iter().filter(|_| self.is_undecided());
        self.explanations()
            .chain(doubts.map(|doubt| ("unsure", doubt.clone())))
            .chain(test.map(|test| ("test", test)))
            .chain(self.draft.iter().flat_map(Draft::rows))
            .chain(self.covered.clone().map(|covered| ("covered", covered)))
            .chain(
                self.unanswered
                    .iter()
                    .filter(|_| self.failure.is_none())
                    .map(|it| ("beyond", it.sentence())),
            )
            .chain(
                self.unreached_lines
                    .as_deref()
                    .map(|lines| ("lines", unreached(lines))),
            )
            .collect()
    }

    pub fn text(&self) -> String {
        let style = if self.failure.is_some() || self.verdict.is_none() && !self.interrupted {
            BAD
        } else {
            GOOD
        };
        let mut text = format!("{style}{}{style:#}\n", self.headline());
        text += &match &self.failure {
            Some(failure) if failure.verdict == Verdict::Ce => failure.detail.clone() + "\n",
            Some(failure) => failure.text(&self.rows()),
            None => self
                .rows()
                .iter()
                .map(|(label, text)| row(label, &[inert(text)]))
                .collect(),
        };
        for note in &self.notes {
            text += &row("note", &wrapped(&inert(note)));
        }
        text += &self.subtasks_text();
        let (more, beyond) = self
            .unanswered
            .as_ref()
            .map_or((0, self.largest), |it| (it.cases, it.largest));
        let largest = std::cmp::max_by_key(self.largest, beyond, |size| size.total());
        let (cases, largest) = (counted(self.cases + more, "case"), sized(largest));
        text + &format!(
            "{QUIET}seed {}, {cases} of up to {largest}, {:.1} s{QUIET:#}\n",
            self.seed, self.seconds
        )
    }

    pub fn junit(&self) -> String {
        let rows = self
            .rows()
            .into_iter()
            .chain(self.notes.iter().map(|note| ("note", note.clone())));
        let hints = self
            .hints
            .suspects
            .iter()
            .map(|suspect| ("suspect", format!("line {}: {}", suspect.line, suspect.why)))
            .chain(
                self.hints
                    .repair
                    .iter()
                    .flat_map(Repair::changes)
                    .map(|it| ("repair", format!("line {}: {}", it.line, it.new))),
            );
        let more: String = rows
            .chain(hints)
            .map(|(label, text)| format!("{label}: {text}\n"))
            .collect();
        let case = match &self.failure {
            Some(failure) if self.is_undecided() => junit::skipped(
                &self.program,
                &format!("{}\n{more}{}", self.headline(), failure.in_full()),
            ),
            Some(failure) => junit::failed(
                &self.program,
                &self.headline(),
                &(more + &failure.in_full()),
            ),
            None if self.verdict.is_none() => junit::skipped(&self.program, &self.headline()),
            None => junit::passed(&self.program, &format!("{}\n{more}", self.headline())),
        };
        let subtasks = self.subtasks.iter().map(|own| own.junit(&self.program));
        junit::document(
            "check",
            [(
                &*self.problem,
                std::iter::once(case).chain(subtasks).collect(),
            )],
        )
    }

    pub fn page(&self, problem: Option<&dyn Builtin>) -> Page {
        let mut facts = self.rows();
        if let Some(Failure {
            input,
            detail,
            replay,
            ..
        }) = self.failure.clone()
        {
            facts.splice(
                0..0,
                [
                    ("input", input),
                    ("matters", self.values_that_matter().join("\n")),
                    ("detail", detail),
                ],
            );
            facts.extend(replay.map(|replay| ("replay", replay)));
        }
        facts.extend(self.error.iter().map(|error| ("error", error.to_string())));
        facts.extend(self.notes.iter().map(|note| ("note", note.clone())));
        facts.retain(|(_, text)| !text.is_empty());
        facts.iter_mut().for_each(|(_, text)| *text = inert(text));
        let input = self
            .failure
            .as_ref()
            .map(|failure| &failure.input)
            .filter(|input| !input.is_empty());
        let trace = |ids: &[&str]| Some(problem?.variant(ids)?.trace(input?));
        let first: Vec<&str> = self
            .diagnosis
            .iter()
            .filter(|entry| entry.candidate == 1)
            .map(|entry| entry.id)
            .collect();
        Page {
            title: self.headline(),
            facts,
            outputs: self
                .failure
                .iter()
                .filter(|failure| failure.verdict != Verdict::Ce && failure.compares_outputs())
                .flat_map(|failure| {
                    Output::pair(&failure.expected, &failure.actual, self.agreeing_tokens)
                })
                .collect(),
            dialogue: self
                .failure
                .as_ref()
                .map(Page::dialogue_of)
                .unwrap_or_default(),
            table: self.subtasks_table(true),
            source: SourceLine::all(&self.hints),
            repair: self.hints.repair.as_ref().map(|repair| {
                let all = |part: fn(&Change) -> String, joint| {
                    Vec::from_iter(repair.changes().map(part)).join(joint)
                };
                let lines = all(|change| change.line.to_string(), " and ");
                [
                    format!(
                        "line {lines}; the edited program passes {}",
                        counted(repair.cases, "case")
                    ),
                    all(|change| inert(&change.old), "\n"),
                    all(|change| inert(&change.new), "\n"),
                ]
            }),
            drawing: input
                .filter(|_| problem.is_none())
                .and_then(|input| Drawing::of(input)),
            ..Page::default()
        }
        .with_traces(trace(&[]), trace(&first).filter(|_| !first.is_empty()))
    }
}

fn unreached(lines: &[u32]) -> String {
    let stretch = |lines: &[u32]| match lines {
        [first, .., last] => format!("{first}-{last}"),
        lines => lines[0].to_string(),
    };
    let stretches = Vec::from_iter(lines.chunk_by(|a, b| a + 1 == *b).map(stretch)).join(", ");
    match lines.len() {
        0 => "every line was reached".into(),
        1 => format!("no traced input reached line {stretches}"),
        _ => format!("no traced input reached lines {stretches}"),
    }
}
