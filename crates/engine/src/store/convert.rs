//! Makes reports and failures of what a search finds.

use banrye_oracle::{Dialogue, Run};

use super::{FORMAT, Failure, ProblemReport, Report, Turn, VERSION};
use crate::exec::error_lines;
use crate::host::terminal::{clipped, escaped};
use crate::judge::{Symptom, Verdict};
use crate::search::Finding;

impl Report {
    pub fn new(command: &str, problems: Vec<ProblemReport>, started: std::time::Instant) -> Report {
        Report {
            format: FORMAT,
            seed: None,
            command: command.to_owned(),
            version: VERSION.to_owned(),
            shard: None,
            cases_wanted: None,
            interrupted: crate::host::jobs::interrupted(),
            seconds: started.elapsed().as_millis() as f64 / 1000.0,
            problems,
        }
    }
}

fn turns_of(dialogue: &Dialogue) -> Vec<Turn> {
    let turns = dialogue.turns().into_iter();
    turns
        .map(|turn| Turn {
            by: turn.by,
            text: escaped(&turn.bytes),
        })
        .collect()
}

impl Failure {
    pub fn new(program: &str, symptom: Symptom, input: String) -> Failure {
        Failure {
            program: program.to_owned(),
            verdict: symptom.verdict,
            input,
            expected: String::new(),
            actual: String::new(),
            path: None,
            cause: symptom.cause,
            detail: String::new(),
            replay: None,
            case: None,
            hits: 1,
            unanswered: false,
            tests: Vec::new(),
            dialogue: None,
            premises: None,
            raw_expected: None,
        }
    }

    pub fn answer(&self) -> &[u8] {
        self.raw_expected
            .as_deref()
            .unwrap_or(self.expected.as_bytes())
    }

    pub fn symptom(&self) -> Symptom {
        Symptom {
            verdict: self.verdict,
            cause: self.cause.clone(),
        }
    }

    pub fn of_compiler(program: &str, said: &str) -> Failure {
        let first_lines: Vec<&str> = said.lines().take(16).collect();
        Failure {
            detail: clipped(&first_lines.join("\n"), 16).join("\n"),
            ..Failure::new(program, Symptom::plain(Verdict::Ce), String::new())
        }
    }

    /// A crash of the trusted program.
    pub fn of_trusted(input: &str, run: &Run) -> Failure {
        Failure {
            detail: error_lines(&run.stderr).join("\n"),
            ..Failure::new(
                super::TRUSTED,
                Symptom::of(run, b"", false),
                input.to_owned(),
            )
        }
    }

    pub fn of(program: &str, finding: &Finding) -> Failure {
        /// Enough for any right answer of ordinary size; a flood is of no more interest.
        const MOST_OUTPUT: usize = 64 << 10;
        let trial = &finding.trial;
        let (expected, output) = (escaped(&trial.expected), &escaped(trial.run.output()));
        let kept = output
            .char_indices()
            .nth(MOST_OUTPUT.max(2 * trial.expected.len()));
        Failure {
            raw_expected: (expected.as_bytes() != trial.expected).then(|| trial.expected.clone()),
            expected,
            actual: kept.map_or(output.clone(), |(end, _)| {
                format!("{}...\n", &output[..end])
            }),
            detail: crate::report::detail(finding),
            case: finding.index,
            dialogue: trial.run.dialogue.as_deref().map(turns_of),
            ..Failure::new(program, trial.symptom().clone(), trial.input.clone())
        }
    }
}
