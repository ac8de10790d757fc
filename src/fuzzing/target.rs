//! The fuzz targets, and what each makes of a fuzzer's bytes.

use banrye_choices::Draw;
use banrye_steps::Problem;

use super::checks;
use crate::builtin::{self, BUILTIN, Builtin};
use crate::host::files;
use crate::model::schedule::Request;

/// A target that takes raw bytes and concerns no one problem.
pub struct Raw {
    pub name: &'static str,
    /// Who is blamed for a failure. A saved file's name starts with the word, so that it is
    /// replayed as bytes even without its metadata.
    pub blamed: &'static str,
    pub check: fn(&[u8]) -> Result<(), String>,
}

impl Raw {
    const fn new(name: &'static str, check: fn(&[u8]) -> Result<(), String>) -> Raw {
        Raw {
            name,
            blamed: name,
            check,
        }
    }
}

static RAW: [Raw; 6] = [
    Raw {
        blamed: "cutter",
        ..Raw::new("post", checks::cutter)
    },
    Raw {
        blamed: "checktestdata",
        ..Raw::new("format", checks::format)
    },
    Raw::new("draft_limits", checks::drafts::limits),
    Raw::new("draft_samples", checks::drafts::samples),
    Raw::new("string_patterns", checks::patterns::both_kinds),
    Raw::new("choice_records", checks::records::edits),
];

#[derive(Clone, Copy)]
pub enum Target {
    /// Raw bytes into both parsers.
    Parse(&'static dyn Builtin),
    /// A game through every back end and the reference.
    Step(Problem),
    /// A game of any problem through Python and the solver.
    Python,
    Raw(&'static Raw),
}

impl Target {
    pub fn all() -> impl Iterator<Item = Target> {
        let of_problems = (BUILTIN.into_iter().zip(Problem::ALL))
            .flat_map(|(problem, steps)| [Target::Parse(problem), Target::Step(steps)]);
        of_problems
            .chain(cfg!(feature = "python").then_some(Target::Python))
            .chain(RAW.iter().map(Target::Raw))
    }

    pub fn named(name: &str) -> Option<Target> {
        Target::all().find(|target| target.name() == name)
    }

    pub fn name(self) -> String {
        match self {
            Target::Parse(problem) => format!("parse_{}", problem.name()),
            Target::Step(problem) => format!("step_{}", problem.name()),
            Target::Python => "python".into(),
            Target::Raw(raw) => raw.name.into(),
        }
    }

    /// The case that the bytes stand for, in a target that generates one.
    pub fn case(self, data: &[u8]) -> Option<(&'static dyn Builtin, String)> {
        let (problem, game) = match (self, data) {
            (Target::Step(problem), _) => (problem, data),
            (Target::Python, [first, game @ ..]) => (Problem::ALL[usize::from(first % 3)], game),
            (Target::Python, []) => (Problem::Tower, data),
            _ => return None,
        };
        Some((builtin::find(problem.name())?, problem.text(game)))
    }

    /// What the same bytes stood for in release 0096771, whose artifacts users may have kept.
    pub fn released_case(self, data: &[u8]) -> Option<(&'static dyn Builtin, String)> {
        let mut bytes = Draw::from_bytes(data);
        let problem = match self {
            Target::Step(problem) => builtin::find(problem.name())?,
            Target::Python => bytes.pick(&BUILTIN),
            _ => return None,
        };
        let request = Request::drawn(&mut bytes);
        let case = match bytes.int(0, 1) {
            0 => problem.generate(&mut bytes, request),
            _ => problem.generate(
                &mut Draw::seeded("fuzz", xxhash_rust::xxh3::xxh3_64(data), 0),
                request,
            ),
        };
        Some((problem, case.ok()?))
    }

    pub fn check(self, data: &[u8]) -> Result<(), String> {
        let case = self.case(data);
        let checked = match (self, &case) {
            (Target::Parse(problem), _) => checks::parsers(problem, data),
            (Target::Raw(raw), _) => (raw.check)(data),
            (Target::Step(problem), _) => checks::without_panic(|| problem.check(data)),
            (Target::Python, Some((problem, case))) => checks::python(*problem, case),
            (Target::Python, None) => Err("there is no such problem".into()),
        };
        let Err(complaint) = checked else {
            return Ok(());
        };
        Err(match case {
            Some((problem, case)) => format!("{complaint}\n{} input:\n{case}", problem.name()),
            None => format!("{complaint}\ninput:\n{}", files::decode(data)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_bytes_or_many_reach_the_largest_cases_as_released() {
        for (problem, steps) in BUILTIN.into_iter().zip(Problem::ALL) {
            let varied: Vec<u8> = (0..9000u32)
                .map(|index| (index * index / 7) as u8)
                .collect();
            for data in [&[6, 6, 1, 9][..], &[&[6, 6, 0], &varied[..]].concat()] {
                let (_, case) = Target::Step(steps).released_case(data).unwrap();
                assert!(problem.limits(&case).contains(&("the largest size", true)));
                assert!(
                    case.split_whitespace()
                        .collect::<std::collections::HashSet<_>>()
                        .len()
                        > 6
                );
            }
        }
    }
}
