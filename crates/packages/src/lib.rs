//! What a problem's folder holds, whatever its layout.

mod additions;
mod allowance;
mod expectation;
mod groups;
mod kattis;
mod library_checker;
mod limits;
mod markup;
mod polygon;
pub mod samples;
mod subtasks;
mod test_file;
mod testcase_ac;
mod yaml;

use std::path::{Path, PathBuf};

use banrye_oracle::Language;
use itertools::Itertools;

pub use self::additions::NewTest;
pub use self::expectation::{Expectation, Rule, ScoreRule, Verdicts};
pub use self::groups::{Group, Marks};
pub use self::limits::JudgeLimits;
pub use self::test_file::{TestFile, ValidatorTest};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::BuildRules;
use banrye_engine::host::files;
use banrye_engine::judge::{Convention, Protocol, Scoring, Spacing, Tolerance};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Kattis,
    TestcaseAc,
    LibraryChecker,
    Polygon,
}

#[derive(Clone, Default)]
pub struct Package {
    pub layout: Layout,
    /// False for a contestant's folder, which only has some of a layout's names.
    pub is_formal: bool,
    pub validators: Vec<Validator>,
    /// Those that take a seed.
    pub generators: Vec<PathBuf>,
    pub tests: Vec<TestFile>,
    /// Whether the judge will have tests that are not here.
    pub lacks_tests: bool,
    pub validator_tests: Vec<ValidatorTest>,
    pub submissions: Vec<Submission>,
    pub checkers: Vec<PathBuf>,
    /// Polygon's. Kattis' is its output validator.
    pub interactor: Option<PathBuf>,
    /// `None` if a test is one plain run.
    pub protocol: Option<Protocol>,
    /// The group of all the tests that earn points, if they do.
    pub scores: Option<Group>,
    pub comparison: Comparison,
    pub limits: JudgeLimits,
    pub rules: BuildRules,
    /// A rule on its submissions that `audit` cannot hold them to.
    pub unauditable: Option<String>,
    pub notes: Vec<String>,
}

/// How outputs are judged.
#[derive(Clone, Default)]
pub struct Comparison {
    pub convention: Convention,
    pub scoring: Scoring,
    /// Without a checker, and unless Kattis' arguments decide.
    pub spacing: Spacing,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
    /// Why tokens cannot be compared, if they cannot.
    pub needs_checker: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct Validator {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    /// The exit statuses by which it accepts, if it is a program.
    pub accepts: &'static [i32],
}

impl Validator {
    pub fn at(path: PathBuf) -> Validator {
        Validator {
            path,
            arguments: Vec::new(),
            accepts: &[0, 42],
        }
    }
}

#[derive(Clone)]
pub struct Submission {
    pub path: PathBuf,
    pub expected: Expectation,
    pub scores: Vec<ScoreRule>,
    /// Whether the setter vouches for its answers.
    pub is_right: bool,
    /// Why it cannot be run as its judge would run it.
    pub unrunnable: Option<String>,
}

impl Submission {
    fn new(path: PathBuf, expected: Expectation) -> Submission {
        Submission {
            is_right: expected.permitted() == Verdicts::AC,
            unrunnable: is_python_2(&path).then(|| PYTHON_2.into()),
            path,
            expected,
            scores: Vec::new(),
        }
    }

    /// The judge runs it on PyPy, which may be many times faster than the Python here.
    fn allow_for_pypy(&mut self) {
        for rule in &mut self.expected.0 {
            rule.permitted = rule.permitted | Verdicts::TLE;
        }
    }
}

/// Such a program may compile as Python 3, and divide differently.
const PYTHON_2: &str = "it is Python 2";

fn is_python_2(path: &Path) -> bool {
    let names_it = |file: files::InputFile| {
        let text = files::decode(&file.bytes);
        let first = text.lines().next().unwrap_or_default();
        first.starts_with("#!") && first.contains("python2")
    };
    language(path) == Some(Language::Python) && files::InputFile::read(path).is_ok_and(names_it)
}

impl Layout {
    pub fn name(self) -> &'static str {
        match self {
            Layout::Kattis => "Kattis",
            Layout::TestcaseAc => "testcase.ac",
            Layout::LibraryChecker => "Library Checker",
            Layout::Polygon => "Polygon",
        }
    }

    fn of(folder: &Path) -> Layout {
        let has = |name: &str| folder.join(name).exists();
        match () {
            () if has("problem.xml") && !has("problem.yaml") => Layout::Polygon,
            () if has("info.toml") => Layout::LibraryChecker,
            () if !kattis::is_one(folder) && testcase_ac::is_one(folder) => Layout::TestcaseAc,
            () => Layout::Kattis,
        }
    }
}

impl Package {
    pub fn read(folder: &Path) -> Result<Package> {
        let layout = Layout::of(folder);
        let mut package = match layout {
            Layout::Kattis => kattis::read(folder),
            Layout::TestcaseAc => testcase_ac::read(folder),
            Layout::LibraryChecker => library_checker::read(folder),
            Layout::Polygon => polygon::read(folder),
        }?;
        (package.layout, package.rules.root) = (layout, folder.to_owned());
        Ok(package)
    }

    /// Whether it has nothing that says what a legal input is.
    pub fn lacks_a_model(&self) -> bool {
        self.validators.is_empty() && self.generators.is_empty()
    }

    /// The programs that are right. The fastest language comes first, since it lets cases grow largest.
    pub fn accepted(&self) -> Vec<PathBuf> {
        let is_trusted = |own: &&Submission| own.is_right && own.unrunnable.is_none();
        let accepted = self.submissions.iter().filter(is_trusted);
        let paths = accepted.map(|submission| submission.path.clone());
        let is_slow = |path: &PathBuf| !matches!(language(path), Some(Language::C | Language::Cpp));
        paths.sorted_by_key(is_slow).collect()
    }
}

fn language(path: &Path) -> Option<Language> {
    Language::named(path.extension()?.to_str()?)
}

fn unsupported(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::Usage(format!("{}: {why}, which is not supported", path.display()))
}

/// Whether a word is one of a list that white space separates.
fn is_listed(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn unknown_key(path: &Path, key: &str) -> Error {
    unsupported(path, format!("it has the key `{key}`"))
}

fn if_file(path: PathBuf) -> Option<PathBuf> {
    path.is_file().then_some(path)
}

fn has_any_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|own| files::has_extension(path, own))
}

fn read_text(path: &Path) -> Result<String> {
    Ok(files::InputFile::read(path)?.whole_text().into_owned())
}
