//! Groups of tests, and the scores that they add up to. Those at the top are the subtasks.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{BuildRules, Tool, error_lines};
use banrye_engine::host::jobs::lock;
use banrye_engine::judge::{Score, Verdict};
use banrye_oracle::Ending;

use crate::Validator;

#[derive(Clone, Default)]
pub struct Group {
    /// How the places of its tests start.
    pub place: String,
    pub name: String,
    /// The most that it can earn, if that is stated.
    pub points: Option<f64>,
    /// Its own, each with what it earns when it gets no score from a checker.
    pub tests: Vec<(String, f64)>,
    pub groups: Vec<Group>,
    pub aggregation: Aggregation,
    /// Whether it keeps the points of the members that pass when one fails.
    pub forgives: bool,
    /// Whether the members after a failed one earn nothing.
    pub breaks: bool,
    /// Whether a checker's points are per cent of a test's.
    pub takes_percent: bool,
    /// The places of the groups that must be passed first.
    pub requires: Vec<String>,
    /// What an input within it is held to, and the arguments of its output validator.
    pub validators: Vec<Validator>,
    pub output_arguments: Vec<String>,
}

#[derive(Clone, Default)]
pub enum Aggregation {
    /// The group's own points.
    PassFail,
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// With its arguments.
    Custom(Arc<Grader>, Vec<String>),
}

/// The verdict and the checker's score on each test that has run, by its place.
pub type Marks = BTreeMap<String, (Verdict, Option<Score>)>;

type Grade = (Verdict, f64);

impl Group {
    pub fn holds(&self, place: &str) -> bool {
        place
            .strip_prefix(&self.place)
            .is_some_and(|rest| rest.starts_with('/'))
    }

    /// For a test that stands in several places.
    pub fn holds_any(&self, places: &[String]) -> bool {
        places.iter().any(|place| self.holds(place))
    }

    /// Itself, and all below it.
    pub fn all(&self) -> Vec<&Group> {
        std::iter::once(self)
            .chain(self.groups.iter().flat_map(Group::all))
            .collect()
    }

    /// `None` if a test that bears on it has not run.
    pub fn score(&self, marks: &Marks) -> Result<Option<f64>> {
        Ok(self.grade(marks)?.map(|(_, score)| score))
    }

    /// Whether one failed test settles its score.
    pub fn is_all_or_nothing(&self) -> bool {
        !self.forgives && self.groups.iter().all(Group::is_all_or_nothing)
    }

    /// The most that one test can earn, where that is known without a grader.
    pub(crate) fn full_score(&self) -> Option<f64> {
        match (&self.aggregation, &self.tests[..], &self.groups[..]) {
            (Aggregation::Custom(..), ..) | (_, _, [_, ..]) => None,
            (Aggregation::Sum, [], _) => None,
            (Aggregation::Sum, tests, _) => Some(self.points? / tests.len() as f64),
            _ => self.points,
        }
    }

    pub(crate) fn has_a_grader(&self) -> bool {
        self.all()
            .iter()
            .any(|group| matches!(group.aggregation, Aggregation::Custom(..)))
    }

    /// What it earns if each test gets these points.
    pub(crate) fn score_at(&self, points: f64) -> Result<f64> {
        let marks = [(String::new(), (Verdict::Ac, Some(Score::Points(points))))];
        Ok(self
            .with_one_test_throughout()
            .score(&marks.into())?
            .unwrap_or(0.0))
    }

    fn with_one_test_throughout(&self) -> Group {
        let count = self.tests.len().max(self.groups.is_empty().into());
        Group {
            tests: vec![(String::new(), 0.0); count],
            groups: self
                .groups
                .iter()
                .map(Group::with_one_test_throughout)
                .collect(),
            ..self.clone()
        }
    }

    fn grade(&self, marks: &Marks) -> Result<Option<Grade>> {
        let is_required = |place: &str| {
            self.requires
                .iter()
                .any(|own| place.starts_with(&format!("{own}/")))
        };
        if let Some((_, mark)) = marks
            .iter()
            .find(|(place, mark)| mark.0 != Verdict::Ac && is_required(place))
        {
            return Ok(Some((mark.0, 0.0)));
        }
        let of_test = |(place, full): &(String, f64)| {
            Ok(marks.get(place).map(|&(verdict, score)| match score {
                _ if verdict != Verdict::Ac => (verdict, 0.0),
                None | Some(Score::Full) => (verdict, *full),
                Some(Score::Share(share)) => (verdict, share * full),
                Some(Score::Points(percent)) if self.takes_percent => {
                    (verdict, percent * full / 100.0)
                }
                Some(Score::Points(points)) => (verdict, points),
            }))
        };
        let (mut grades, mut is_complete) = (
            Vec::new(),
            !(self.tests.is_empty() && self.groups.is_empty()),
        );
        for grade in self
            .tests
            .iter()
            .map(of_test)
            .chain(self.groups.iter().map(|group| group.grade(marks)))
        {
            let grade: Option<Grade> = grade?;
            is_complete &= grade.is_some();
            grades.extend(grade);
            if self.breaks && grade.is_some_and(|(verdict, _)| verdict != Verdict::Ac) {
                break;
            }
        }
        let failure = grades
            .iter()
            .map(|grade| grade.0)
            .find(|&verdict| verdict != Verdict::Ac);
        let is_lost =
            !self.forgives || is_complete && grades.iter().all(|grade| grade.0 != Verdict::Ac);
        let scores = || grades.iter().map(|grade| grade.1);
        let score = match (&self.aggregation, failure) {
            (Aggregation::Custom(grader, arguments), _) if is_complete => {
                return grader.grade(arguments, &grades).map(Some);
            }
            (_, Some(verdict)) if is_lost => return Ok(Some((verdict, 0.0))),
            (Aggregation::Custom(..), _) => None,
            _ if !is_complete => None,
            (Aggregation::PassFail, _) => self.points,
            (Aggregation::Sum, _) => Some(scores().fold(0.0, |sum, score| sum + score)),
            (Aggregation::Average, _) => Some(scores().sum::<f64>() / grades.len().max(1) as f64),
            (Aggregation::Min, _) => scores().reduce(f64::min),
            (Aggregation::Max, _) => scores().reduce(f64::max),
        };
        Ok(score.map(|score| (Verdict::Ac, score)))
    }
}

/// A legacy Kattis package's own program for a group's result. It is built when it is first needed.
pub struct Grader {
    path: PathBuf,
    rules: BuildRules,
    tool: OnceLock<Result<Tool, String>>,
    known: Mutex<HashMap<(Vec<String>, String), Grade>>,
}

impl Grader {
    pub(crate) fn new(path: PathBuf, rules: &BuildRules) -> Grader {
        Grader {
            path,
            rules: rules.clone(),
            tool: OnceLock::new(),
            known: Mutex::default(),
        }
    }

    fn grade(&self, arguments: &[String], grades: &[Grade]) -> Result<Grade> {
        let line = |(verdict, score): &Grade| match verdict {
            Verdict::Ac | Verdict::Wa | Verdict::Tle => format!("{verdict} {score}\n"),
            _ => format!("RTE {score}\n"),
        };
        let key = (
            arguments.to_vec(),
            String::from_iter(grades.iter().map(line)),
        );
        if let Some(&grade) = lock(&self.known).get(&key) {
            return Ok(grade);
        }
        let build =
            || Tool::build("grader", &self.path, &self.rules).map_err(|error| error.to_string());
        let tool = self.tool.get_or_init(build).as_ref();
        let run = tool
            .map_err(|why| Error::Harness(why.clone()))?
            .run(arguments, key.1.as_bytes())?;
        let text = run.text();
        let grade = match Vec::from_iter(text.split_whitespace())[..] {
            _ if run.ending != Ending::Exited(0) => None,
            ["AC", score] => score.parse().ok().map(|score| (Verdict::Ac, score)),
            ["WA" | "TLE" | "RTE", _] => Some((Verdict::Wa, 0.0)),
            _ => None,
        };
        let failed = || {
            Error::Harness(format!(
                "the grader gave no result for `{}`:\n{}",
                key.1.trim(),
                error_lines(&run.stderr).join("\n")
            ))
        };
        let grade = grade.ok_or_else(failed)?;
        lock(&self.known).insert(key, grade);
        Ok(grade)
    }
}
