//! What must hold of each fuzzed input. Each check returns what does not.

use banrye_oracle::post;

use crate::compare::{catching, compare};
use crate::draw::Seeded;
use crate::input;
use crate::problem::{Builtin, Problem};
use crate::problems::external::Formatted;
use crate::schedule::{Request, Scale};

fn fault_of(check: impl FnOnce() -> Result<(), String>) -> Option<String> {
    let result =
        catching(check).map_err(|panic| format!("panicked at {}: {}", panic.place, panic.message));
    result.flatten().err()
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds {
        Ok(())
    } else {
        Err(otherwise.to_owned())
    }
}

pub fn parser_fault(problem: &dyn Builtin, bytes: &[u8]) -> Option<String> {
    fault_of(|| {
        let text = input::decode(bytes);
        match (problem.read(&text), problem.read_by_reference(&text)) {
            (Ok(case), Ok(other)) => {
                require(case == other, "the parsers read different cases")?;
                require(
                    problem.read(&case).is_ok_and(|again| again == case),
                    "printing and parsing do not round-trip",
                )
            }
            (Err(error), Err(_)) => {
                let shown = input::point_at("input", &text, &error);
                require(shown.contains('^'), "the error points at nothing")
            }
            (Ok(_), Err(why)) => Err(format!(
                "only the solver accepts it; the reference says: {why}"
            )),
            (Err(error), Ok(_)) => Err(format!(
                "only the reference accepts it; the solver says: {}",
                error.message
            )),
        }
    })
}

pub fn step_fault(problem: &dyn Builtin, case: &str) -> Option<String> {
    fault_of(|| {
        compare(problem, case).map_err(|disagreement| disagreement.detail)?;
        problem.check_laws(case)
    })
}

/// Against the post's program if `BANRYE_POSTS` names a folder, or else the bundled one.
#[cfg(feature = "python")]
pub fn python_fault(problem: &'static dyn Builtin, case: &str) -> Option<String> {
    use std::collections::HashMap;
    use std::sync::LazyLock;

    static PROGRAMS: LazyLock<HashMap<&str, Result<String, String>>> = LazyLock::new(|| {
        let posts = std::env::var_os("BANRYE_POSTS").filter(|folder| !folder.is_empty());
        let program = |problem: &dyn Builtin| match &posts {
            None => Ok(problem.facts().bundled_python.to_owned()),
            Some(folder) => crate::posts::find(problem, folder.as_ref())
                .map(|(_, cut)| cut.code)
                .map_err(|error| error.to_string()),
        };
        crate::problems::BUILTIN
            .into_iter()
            .map(|problem| (problem.name(), program(problem)))
            .collect()
    });
    fault_of(|| {
        let program = PROGRAMS[problem.name()].as_ref()?;
        let python = banrye_oracle::python::run_in_process(program, case)?;
        let solver = problem
            .solve(case, banrye_solver::Backend::fastest())
            .map_err(|error| error.message)?;
        let differ = format!("Python prints {python:?}, the solver {solver:?}");
        require(crate::exam::same_tokens(&solver, &python), &differ)
    })
}

#[cfg(not(feature = "python"))]
pub fn python_fault(_: &dyn Builtin, _: &str) -> Option<String> {
    Some("this build has no Python".into())
}

pub fn cutter_fault(bytes: &[u8]) -> Option<String> {
    fault_of(|| {
        let text = banrye_oracle::text::decode(bytes).0;
        let Some(cut) = post::cut(&text) else {
            return Ok(());
        };
        require(!cut.code.trim().is_empty(), "the program is empty")?;
        let mut lines = text.lines().skip(cut.first_line - 1);
        let unchanged = cut.code.split_terminator('\n').all(|code| {
            let margin = lines.next().and_then(|line| line.strip_suffix(code));
            margin.is_some_and(|margin| margin.trim().is_empty())
        });
        require(unchanged, "the program is not the post's own lines")?;
        // A fence or a string left open takes in whatever follows it, so only what comes before
        // can be changed safely.
        let later = post::cut(&format!("이 글은 풀이 입니다\n\n{text}"));
        let same = later.is_some_and(|later| {
            (later.first_line, &later.code) == (cut.first_line + 2, &cut.code)
        });
        require(same, "a sentence before the post changes the program")
    })
}

/// A format that parses must generate and shrink to nothing but what it accepts.
pub fn format_fault(bytes: &[u8]) -> Option<String> {
    fault_of(|| {
        let Ok(problem) = Formatted::parse(bytes, "format".into(), String::new()) else {
            return Ok(());
        };
        let legal = |case: &str| matches!(problem.check_exactly(case.as_bytes()), Some(Ok(())));
        // Any verdict on its own text will do, short of a panic.
        problem.check_exactly(bytes);
        let mut draw = Seeded::new("fuzz", xxhash_rust::xxh3::xxh3_64(bytes), 0);
        let request = Request {
            scale: Scale::Tiny,
            nth: 0,
        };
        let Some(case) = problem
            .generate(&mut draw, request)
            .ok()
            .filter(|case| case.len() < 1000)
        else {
            return Ok(());
        };
        require(
            legal(&case),
            &format!("the format refuses its own case {case:?}"),
        )?;
        let passes = problem.simpler(&case);
        let mut edits = passes
            .iter()
            .flat_map(|pass| (0..pass.count.min(2)).filter_map(&pass.make));
        require(
            edits.all(|edit| legal(&edit)),
            &format!("an edit of {case:?} is not legal"),
        )
    })
}
