//! Reports for the terminal.

use crate::judge::{Symptom, Verdict};
use crate::store::{Extent, Failure, ProblemReport, PythonKind, Report, Turn};
use banrye_choices::Size;
use banrye_oracle::Speaker;

use crate::host::terminal::{BAD, GOOD, LABEL, QUIET, clipped, counted, inert, sized};

/// An input with more lines than this is only summarised.
const MOST_INPUT_LINES: usize = 22;
const MOST_DIALOGUE_LINES: usize = 40;

impl Report {
    pub fn text(&self) -> String {
        let mut text = String::new();
        for problem in &self.problems {
            for failure in &problem.failures {
                let heading = inert(&format!("{}: {}", problem.problem, failure.headline()));
                text += &format!("{BAD}{heading}{BAD:#}\n{}\n", failure.text(&[]));
            }
        }
        for problem in &self.problems {
            text += &format!(
                "{LABEL}{:<7}{LABEL:#} {}\n",
                inert(&problem.problem),
                inert(&problem.counts())
            );
            for note in &problem.notes {
                text += &format!("        note: {}\n", inert(note));
            }
        }
        let style = if self.has_failures() { BAD } else { GOOD };
        text + &format!(
            "{style}{}{style:#} {QUIET}({}){QUIET:#}\n",
            self.conclusion(),
            self.circumstances()
        )
    }

    pub fn conclusion(&self) -> String {
        let sum = |part: fn(&ProblemReport) -> u64| {
            self.problems.iter().map(part).fold(0, u64::saturating_add)
        };
        let cases = sum(|problem| problem.cases);
        let failures = sum(|problem| problem.failures.len() as u64);
        let result = match (cases, failures) {
            (0, _) => "nothing was compared".to_owned(),
            (_, 0) => format!("no disagreement in {}", counted(cases, "case")),
            _ => format!(
                "{} in {}",
                counted(failures, "finding"),
                counted(cases, "case")
            ),
        };
        if self.interrupted {
            format!("interrupted: {result}")
        } else {
            result
        }
    }

    pub fn circumstances(&self) -> String {
        let seed = self.seed.map(|seed| format!("seed {seed}"));
        let shard = self
            .shard
            .map(|shard| format!("shard {}/{}", shard.number, shard.count));
        let parts = [seed, shard, Some(format!("{:.1} s", self.seconds))];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl ProblemReport {
    pub fn counts(&self) -> String {
        if let Some(Extent { bound, total }) = &self.extent {
            let part = if self.cases == *total {
                "all".to_owned()
            } else {
                format!("{} of", counted(self.cases, "case"))
            };
            return format!("{part} {} with {bound}", counted(*total, "input"));
        }
        let python = match (self.python, &self.post) {
            (None, _) if !self.programs.is_empty() => {
                return format!(
                    "{} through {}",
                    counted(self.cases, "case"),
                    self.programs.join(", ")
                );
            }
            (None, _) => return format!("{}, none through Python", counted(self.cases, "case")),
            (Some(PythonKind::Own), _) => "the problem's own program",
            (Some(PythonKind::Bundled), _) => "the bundled solution",
            (_, Some(post)) if post.original => "the post's program, the known original",
            _ => "the post's program, edited",
        };
        let skipped = match self.python_skipped {
            0 => String::new(),
            count => format!("; it skipped {} of its share", counted(count, "case")),
        };
        let through = counted(self.python_cases, "case");
        let skipped = skipped + &self.branches.as_ref().map_or(String::new(), |branches| {
            let total = branches.total;
            let covered = branches.total.saturating_sub(branches.missed.len());
            format!(
                "; {} more by its feedback, and {covered} of its {total} branches covered ({}%)",
                self.guided_cases,
                100 * covered / total.max(1)
            )
        });
        format!(
            "{}, {through} through Python ({python}){skipped}",
            counted(self.cases, "case")
        )
    }
}

impl Failure {
    pub fn headline(&self) -> String {
        let outvoted = matches!(&*self.program, "solver" | "reference" | "python");
        let stands = if outvoted { "is outvoted" } else { "fails" };
        let hits = (self.hits > 1).then(|| format!(", in {}", counted(self.hits, "case")));
        if !self.tests.is_empty() {
            return self.cause.clone() + &hits.unwrap_or_default();
        }
        format!(
            "{} {stands}: {}, {}{}",
            self.program,
            self.verdict,
            self.meaning(),
            hits.unwrap_or_default()
        )
    }

    /// Its verdict in words.
    pub fn meaning(&self) -> &str {
        match &*self.cause {
            cause @ (Symptom::TOO_MANY_QUERIES | Symptom::BOTH_WAIT) => cause,
            _ => self.verdict.meaning(),
        }
    }

    /// As a Kattis package has it: `<` starts what the program hears, and `>` what it says.
    pub fn transcript(&self) -> String {
        let turns = self.dialogue.iter().flatten();
        let lines = turns.flat_map(|Turn { by, text }| {
            let mark = match by {
                Speaker::Interactor => "<",
                Speaker::Program => ">",
                Speaker::Banrye => "---",
            };
            text.lines().map(move |line| format!("{mark} {line}\n"))
        });
        lines.collect()
    }

    /// An interactor's refusal rests on neither the expected nor the actual output.
    pub fn compares_outputs(&self) -> bool {
        self.dialogue.is_none()
            || self.verdict == Verdict::Wa
                && !self.actual.is_empty()
                && self.cause != Symptom::LOWER_SCORE
    }

    /// Without styles or summaries, for a file.
    pub fn in_full(&self) -> String {
        let Failure {
            input,
            expected,
            actual,
            detail,
            ..
        } = self;
        let replay = self.replay.as_deref().unwrap_or_default();
        let [expected, actual] =
            [expected, actual].map(|text| if self.compares_outputs() { &**text } else { "" });
        let parts = [
            ("replay", replay),
            ("detail", detail),
            ("dialogue", &self.transcript()),
            ("expected", expected),
            ("got", actual),
            ("input", input),
        ];
        let tests = self.tests.iter().map(|test| (&*test.language, &*test.code));
        let filled = parts
            .into_iter()
            .chain(tests)
            .filter(|(_, text)| !text.is_empty());
        filled
            .map(|(label, text)| format!("{label}:\n{}\n", text.trim_end()))
            .collect()
    }

    /// The input ready to paste, both outputs, the detail, any `more` rows, and how to replay it.
    pub fn text(&self, more: &[(&str, String)]) -> String {
        let hidden = self.dialogue.as_ref().map_or("", |_| "hidden, ");
        let size = hidden.to_owned() + &sized(Size::of(&self.input));
        let whole = clipped(&self.input, MOST_INPUT_LINES);
        let mut text = if whole.iter().eq(self.input.lines()) {
            format!("{LABEL}input{LABEL:#} ({size})\n{}\n", whole.join("\n"))
        } else {
            let lines = counted(self.input.lines().count(), "line");
            let place = self
                .path
                .as_ref()
                .map(|path| format!("; all of it is in {}", inert(path)));
            let start = clipped(&self.input, 6).join("\n");
            format!(
                "{LABEL}input{LABEL:#} ({size} on {lines}{})\n{start}\n",
                place.unwrap_or_default()
            )
        };
        let (expected, actual) = from_first_difference(&self.expected, &self.actual);
        let actual = if actual.trim().is_empty() {
            "(nothing)"
        } else {
            actual
        };
        let expected = if self.unanswered {
            "(unknown; this fault shows without it)"
        } else {
            expected
        };
        if self.dialogue.is_some() {
            let lines = clipped(&self.transcript(), MOST_DIALOGUE_LINES);
            let silence = lines
                .is_empty()
                .then(|| "(neither side said anything)".to_owned());
            text += &row("dialogue", &[lines, Vec::from_iter(silence)].concat());
        }
        if self.compares_outputs() {
            text += &row("expected", &clipped(expected, 3));
            text += &row("got", &clipped(actual, 4));
        }
        text += &row("detail", &clipped(&self.detail, 8));
        for test in &self.tests {
            text += &row(
                &test.language,
                &Vec::from_iter(test.code.lines().map(inert)),
            );
        }
        for (label, value) in more {
            text += &row(label, &wrapped(&inert(value)));
        }
        text + &row("replay", self.replay.as_deref().map(inert).as_slice())
    }
}

/// Long outputs of equal length without the lines at their start that agree.
fn from_first_difference<'a>(expected: &'a str, actual: &'a str) -> (&'a str, &'a str) {
    let lines = expected
        .split_inclusive('\n')
        .zip(actual.split_inclusive('\n'));
    let same: usize = lines
        .take_while(|(a, b)| a == b)
        .map(|(line, _)| line.len())
        .sum();
    match expected.lines().count() > 3 && same < expected.len() {
        true => (&expected[same..], &actual[same..]),
        false => (expected, actual),
    }
}

pub fn row(label: &str, lines: &[String]) -> String {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels
        .zip(lines)
        .map(|(label, line)| format!("{LABEL}{label:<9}{LABEL:#} {line}\n"))
        .collect()
}

pub fn wrapped(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < 88 => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
