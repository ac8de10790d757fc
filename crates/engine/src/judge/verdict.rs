//! What a run amounts to.

use std::sync::LazyLock;

use banrye_oracle::{Ending, Run};

use bstr::ByteSlice;
use regex_lite::Regex;

use super::{is_blank, same_tokens};
use crate::exec::exception_name;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Re,
    Tle,
    Mle,
    Ole,
    Ce,
    Ub,
}

impl Verdict {
    pub fn is_a_limit(self) -> bool {
        matches!(self, Verdict::Tle | Verdict::Mle | Verdict::Ole)
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Verdict::Ac => "no counterexample",
            Verdict::Wa => "wrong answer",
            Verdict::Re => "runtime error",
            Verdict::Tle => "time limit exceeded",
            Verdict::Mle => "memory limit exceeded",
            Verdict::Ole => "output limit exceeded",
            Verdict::Ce => "compile error",
            Verdict::Ub => "undefined behaviour",
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}

/// Two failures with the same symptom count as one fault, and shrinking keeps the symptom.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symptom {
    pub verdict: Verdict,
    /// An exception's name, a signal, an exit status, or the place of a panic.
    pub cause: String,
}

impl Symptom {
    /// The cause of a wrong answer that is the right one among other lines.
    pub const EXTRA_LINES: &str = "extra lines";
    /// The cause of a wrong answer that the checker accepts, with less than a right one earns.
    pub const LOWER_SCORE: &str = "lower score";
    /// The cause of a function's result that has the right values.
    pub const OTHER_ORDER: &str = "other order";
    /// The causes of failures in a dialogue.
    pub const TOO_MANY_QUERIES: &str = "too many queries";
    pub const BOTH_WAIT: &str = "both sides wait";
    /// The causes of failures that need no answer to be seen.
    pub const OTHER_FORM: &str = "other form";
    pub const LEFTOVER_STATE: &str = "leftover state";
    pub const UNSTEADY: &str = "unsteady";
    pub const OVERFLOW: &str = "overflow";

    pub fn plain(verdict: Verdict) -> Symptom {
        Symptom {
            verdict,
            cause: String::new(),
        }
    }

    /// `right` says whether the output is acceptable.
    pub fn of(run: &Run, expected: &[u8], right: bool) -> Symptom {
        let (verdict, cause) = match run.ending {
            Ending::TimedOut => (Verdict::Tle, String::new()),
            Ending::OutOfMemory => (Verdict::Mle, String::new()),
            Ending::Flooded => (Verdict::Ole, String::new()),
            Ending::Deadlocked => (Verdict::Tle, Self::BOTH_WAIT.into()),
            Ending::Refused
                if run
                    .dialogue
                    .as_ref()
                    .is_some_and(|it| blames_the_count(&it.reason)) =>
            {
                (Verdict::Wa, Self::TOO_MANY_QUERIES.into())
            }
            Ending::Refused => (Verdict::Wa, String::new()),
            Ending::Exited(0) if right => (Verdict::Ac, String::new()),
            Ending::Exited(0)
                if !same_tokens(expected, run.output())
                    && among_other_lines(expected, run.output()) =>
            {
                (Verdict::Wa, Self::EXTRA_LINES.into())
            }
            // A thread that dies leaves the exit status at 0.
            Ending::Exited(0) if run.stderr.contains("Exception in thread") => {
                (Verdict::Re, exception_name(&run.stderr).unwrap_or_default())
            }
            Ending::Exited(0) => (Verdict::Wa, String::new()),
            Ending::Exited(status) => (
                Verdict::Re,
                exception_name(&run.stderr).unwrap_or(format!("exit status {status}")),
            ),
            Ending::Signalled(signal) => {
                let name = signal_hook::low_level::signal_name(signal);
                (
                    Verdict::Re,
                    // .NET aborts on an exception that nothing caught.
                    exception_name(&run.stderr)
                        .filter(|_| run.stderr.contains("Unhandled exception. "))
                        .or(name.map(String::from))
                        .unwrap_or(format!("signal {signal}")),
                )
            }
        };
        Symptom { verdict, cause }
    }
}

/// No convention has a verdict for too many queries, so only an interactor's last words can tell.
fn blames_the_count(reason: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let one = "quer(?:y|ie)|question|guess(?:e)?|move|operation|attempt|tr(?:y|ie)|round|turn|request|ask|call|step";
        let pattern = format!(
            r"(?i)(?:too m(?:any|uch)|out of|no more|exceed\w*|limit o[fn]|more than|at most|\b(?:with)?in \d+) [^.:;]{{0,30}}\b(?:{one})s\b|\b(?:{one})s?[ _-](?:limit|budget)|(?:number of \w+|\b(?:{one})s|\b(?:{one}) count) [^.:;]{{0,20}}(?:exceed|too (?:high|large)|used up)|\bQLE\b|(?:질문|쿼리|질의).{{0,12}}(?:초과|많)|(?:質問|クエリ).{{0,12}}(?:超|多)"
        );
        Regex::new(&pattern).expect("it is a literal, and a test uses it")
    });
    reason
        .lines()
        .rev()
        .take(2)
        .any(|line| WORDS.is_match(line))
}

/// Whether every expected line is there, in order and with the last one last, but so are others.
fn among_other_lines(expected: &[u8], actual: &[u8]) -> bool {
    let filled = |line: &&[u8]| !is_blank(line);
    let mut wanted = expected.lines().filter(filled).rev();
    let mut printed = actual.lines().filter(filled).rev();
    wanted
        .next()
        .zip(printed.next())
        .is_some_and(|(a, b)| same_tokens(a, b))
        && wanted.all(|line| printed.any(|other| same_tokens(line, other)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_many_queries_are_told_from_a_bad_one() {
        for reason in [
            "wrong answer Too many queries",
            "Query limit exceeded",
            "Didn't get there in 10 guesses",
            "used more than 30 questions",
            "the number of queries exceeds 20",
            "ran out of moves",
            "질문 횟수 초과",
        ] {
            assert!(blames_the_count(reason), "{reason}");
        }
        for reason in [
            "Guess 3 is out of range: 0",
            "query index exceeds n",
            "wrong answer after 4 queries",
            "too many tokens",
            "",
        ] {
            assert!(!blames_the_count(reason), "{reason}");
        }
    }

    #[test]
    fn debug_lines_are_told_from_a_wrong_answer() {
        assert!(among_other_lines(
            b"#1 4\n#2 5\n",
            b"[1, 2]\n#1 4\n[3]\n#2  5\n\n"
        ));
        assert!(!among_other_lines(b"#1 4\n#2 5\n", b"#1 3\n#2 5\n"));
        assert!(!among_other_lines(b"4\n", b"4\n5\n"));
    }
}
