//! Between the live types and the saved ones.

use banrye_oracle::Run;

use super::{
    FORMAT, Failure, ProblemReport, PythonKind, Report, SavedPost, SavedProgram, SavedShard,
    SavedToolchains, SavedVerdict, VERSION,
};
use crate::builtin::posts::Python;
use crate::engine::Finding;
use crate::exec::{ProgramSpec, ToolchainSpec, error_lines};
use crate::explain;
use crate::host::shard::Shard;
use crate::host::terminal::{clipped, escaped};
use crate::judge::{Symptom, Verdict};

/// Converts both ways between two types that have the same variants or fields.
macro_rules! mirror {
    ($live:ident, $saved:ident: $($(:: $variant:ident)? [$($fields:tt)*]),*) => {
        mirror!(@one $live, $saved: $($(:: $variant)? [$($fields)*]),*);
        mirror!(@one $saved, $live: $($(:: $variant)? [$($fields)*]),*);
    };
    (@one $from:ident, $to:ident: $($(:: $variant:ident)? [$($fields:tt)*]),*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> $to {
                match value {
                    $($from $(:: $variant)? $($fields)* => $to $(:: $variant)? $($fields)*),*
                }
            }
        }
    };
}

mirror!(Verdict, SavedVerdict: ::Ac[], ::Wa[], ::Re[], ::Tle[], ::Mle[], ::Ole[], ::Ce[], ::Ub[]);
mirror!(ProgramSpec, SavedProgram: ::File[(path)], ::Command[{ line, folder }]);
mirror!(ToolchainSpec, SavedToolchains: [{ python, include, config }]);
mirror!(Shard, SavedShard: [{ number, count }]);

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

impl ProblemReport {
    pub fn ran_with(&mut self, python: &Python) {
        self.python = Some(if python.post.is_some() {
            PythonKind::Post
        } else {
            PythonKind::Bundled
        });
        self.post = python.post.as_ref().map(|post| SavedPost {
            path: post.path.clone(),
            sha256: post.sha256.clone(),
            original: post.original,
        });
        self.notes.extend(python.solution.notes());
    }
}

impl Failure {
    pub fn new(program: &str, symptom: Symptom, input: String) -> Failure {
        Failure {
            program: program.to_owned(),
            verdict: symptom.verdict.into(),
            input,
            expected: String::new(),
            actual: String::new(),
            path: None,
            cause: symptom.cause,
            detail: String::new(),
            replay: None,
            case: None,
            hits: 1,
            raw_expected: None,
        }
    }

    pub fn answer(&self) -> &[u8] {
        self.raw_expected
            .as_deref()
            .unwrap_or(self.expected.as_bytes())
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict.into()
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
            detail: explain::detail(finding),
            case: finding.index,
            ..Failure::new(program, trial.symptom().clone(), trial.input.clone())
        }
    }
}
