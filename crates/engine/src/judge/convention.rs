//! How a checker is called, and how it gives its verdict.

use std::ffi::OsString;
use std::path::Path;

use banrye_oracle::{Ending, Run};

use super::score::{Score, Scoring};
use crate::exec::error_lines;
use crate::host::files::{self, InputFile};
use crate::host::terminal::clipped;

#[derive(Clone, Default)]
pub enum Convention {
    /// `checker INPUT OUTPUT ANSWER`; 0 accepts.
    #[default]
    Testlib,
    /// The same, on outputs with no white space at the end of a line and no last newline, as testcase.ac gives them.
    Trimmed,
    /// `validator INPUT ANSWER FEEDBACK ARGUMENTS... < OUTPUT`; 42 accepts.
    Kattis(Vec<String>),
}

impl Convention {
    /// For a folder that holds `input`, `output` and `answer`.
    pub(super) fn arguments(&self, folder: &Path) -> Vec<OsString> {
        let (names, more) = match self {
            Convention::Testlib | Convention::Trimmed => (["input", "output", "answer"], &[][..]),
            Convention::Kattis(more) => (["input", "answer", ""], &more[..]),
        };
        let paths = names.into_iter().map(|name| folder.join(name).into());
        paths.chain(more.iter().map(Into::into)).collect()
    }

    /// The score, or `None` for a refusal. An error says why the run gave no verdict.
    pub(super) fn verdict(
        &self,
        run: &Run,
        folder: &Path,
        scoring: &Scoring,
    ) -> Result<Option<Score>, String> {
        // An uncaught exception exits with 1 too.
        let crashed = ["Traceback (most", "Exception in thread", "\n    at "]
            .iter()
            .any(|words| run.stderr.contains(words));
        let number_after = |start: &str| {
            let rest = run
                .stderr
                .lines()
                .rev()
                .find_map(|line| line.strip_prefix(start))?;
            number(rest.split([' ', ')']).next()?)
        };
        let no_verdict = Err(format!("{:?}", run.ending));
        let Ending::Exited(status) = run.ending else {
            return no_verdict;
        };
        match (self, status, number_after("partially correct (")) {
            (Convention::Kattis(_), 42, _) => saved_score(folder, scoring).map(Some),
            (Convention::Kattis(_), 43, _) => Ok(None),
            (Convention::Kattis(_), ..) => no_verdict,
            // `_pc(n)` exits with n, whatever else that number means.
            (.., Some(grade)) => Ok(Some(Score::Points(grade))),
            _ if run.stderr.starts_with("partially correct") => Ok(None),
            (_, 0, _) => Ok(Some(Score::Full)),
            (_, 7, _) => Ok(number_after("points ").map(Score::Points)),
            // Wrong answer, presentation error, extra output, and too little output.
            (_, 1 | 2 | 4 | 8, _) if !crashed => Ok(None),
            _ => no_verdict,
        }
    }
}

/// A file in a checker's folder, or nothing if it is not there.
pub(super) fn feedback(folder: &Path, name: &str) -> Vec<u8> {
    InputFile::read(&folder.join(name)).map_or(Vec::new(), |file| file.bytes)
}

/// The ends of what a checker has said of its verdict.
pub(super) fn words_of(run: &Run, folder: &Path) -> String {
    let messages = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"]
        .map(|name| feedback(folder, name));
    let lines = messages
        .iter()
        .flat_map(|message| clipped(&files::decode(message), 4));
    Vec::from_iter(lines.chain(error_lines(&(run.text() + &*run.stderr)))).join("\n")
}

pub(super) fn write(folder: &Path, name: &str, bytes: &[u8]) -> crate::error::Result<()> {
    let path = folder.join(name);
    std::fs::write(&path, bytes).map_err(|error| crate::error::Error::writing(&path, error))
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

fn saved_score(folder: &Path, scoring: &Scoring) -> Result<Score, String> {
    let read = |name: &str| {
        let file = InputFile::read(&folder.join(name)).ok();
        let parse = |file: InputFile| {
            number(files::decode(&file.bytes).trim()).ok_or(format!("its {name} holds no number"))
        };
        file.filter(|_| scoring.reads_files).map(parse).transpose()
    };
    match (read("score.txt")?, read("score_multiplier.txt")?) {
        (None, None | Some(1.0)) => Ok(Score::Full),
        (Some(points), None) => Ok(Score::Points(points)),
        (None, Some(share @ 0.0..1.0)) => Ok(Score::Share(share)),
        (None, Some(_)) => Err("its score_multiplier.txt is not between 0 and 1".into()),
        (Some(_), Some(_)) => Err("it wrote both score.txt and score_multiplier.txt".into()),
    }
}
