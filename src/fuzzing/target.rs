//! The fuzz targets, and what each makes of a fuzzer's bytes.

use banrye_choices::Draw;

use super::checks;
use crate::builtin::{BUILTIN, Builtin};
use crate::host::files;
use crate::model::schedule::Request;

#[derive(Clone, Copy)]
pub enum Target {
    /// Raw bytes into both parsers.
    Parse(&'static dyn Builtin),
    /// A generated case through every back end and the reference.
    Step(&'static dyn Builtin),
    /// A generated case of any problem through Python and the solver.
    Python,
    /// Raw bytes as a saved post.
    Post,
    /// Raw bytes as a checktestdata format.
    Format,
}

impl Target {
    pub fn all() -> impl Iterator<Item = Target> {
        let of_problems = BUILTIN
            .into_iter()
            .flat_map(|problem| [Target::Parse(problem), Target::Step(problem)]);
        of_problems
            .chain(cfg!(feature = "python").then_some(Target::Python))
            .chain([Target::Post, Target::Format])
    }

    pub fn named(name: &str) -> Option<Target> {
        Target::all().find(|target| target.name() == name)
    }

    pub fn name(self) -> String {
        match self {
            Target::Parse(problem) => format!("parse_{}", problem.name()),
            Target::Step(problem) => format!("step_{}", problem.name()),
            Target::Python => "python".into(),
            Target::Post => "post".into(),
            Target::Format => "format".into(),
        }
    }

    /// The case that the bytes stand for, in a target that generates one.
    pub fn case(self, data: &[u8]) -> Option<(&'static dyn Builtin, String)> {
        let mut bytes = Draw::from_bytes(data);
        let problem = match self {
            Target::Step(problem) => problem,
            Target::Python => bytes.pick(&BUILTIN),
            _ => return None,
        };
        let request = Request::drawn(&mut bytes);
        // Either every choice is the fuzzer's, or its bytes are a seed. The second way a few
        // bytes reach a full, varied board, which would otherwise take thousands.
        let seeded = bytes.int(0, 1) == 1;
        let case = match seeded {
            true => problem.generate(
                &mut Draw::seeded("fuzz", xxhash_rust::xxh3::xxh3_64(data), 0),
                request,
            ),
            false => problem.generate(&mut bytes, request),
        };
        Some((problem, case.ok()?))
    }

    pub fn check(self, data: &[u8]) -> Result<(), String> {
        let case = self.case(data);
        let checked = match (self, &case) {
            (Target::Parse(problem), _) => checks::parsers(problem, data),
            (Target::Post, _) => checks::cutter(data),
            (Target::Format, _) => checks::format(data),
            (Target::Step(_), Some((problem, case))) => checks::steps(*problem, case),
            (Target::Python, Some((problem, case))) => checks::python(*problem, case),
            (_, None) => Err("the generator failed".into()),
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
    fn a_few_bytes_or_many_reach_the_largest_cases() {
        for problem in BUILTIN {
            let varied: Vec<u8> = (0..9000u32)
                .map(|index| (index * index / 7) as u8)
                .collect();
            for data in [&[6, 6, 1, 9][..], &[&[6, 6, 0], &varied[..]].concat()] {
                let (_, case) = Target::Step(problem).case(data).unwrap();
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
