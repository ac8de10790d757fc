//! What must hold for every problem in the registry.

use std::collections::BTreeMap;

use super::BUILTIN;
use crate::draw::Seeded;
use crate::schedule::{self, OPENING_END, Request, Scale};
use crate::shrink::count_values;

#[test]
fn every_edit_of_a_case_is_legal() {
    for problem in BUILTIN {
        let mut edits = 0;
        for index in 0..60 {
            let case = schedule::case(problem, 1, index).unwrap();
            for pass in problem.simpler(&case) {
                let spread = (0..pass.count).step_by(pass.count / 12 + 1);
                for edited in spread.filter_map(&pass.make) {
                    assert_eq!(
                        problem.read(&edited).ok().as_ref(),
                        Some(&edited),
                        "from\n{case}"
                    );
                    edits += 1;
                }
            }
        }
        assert!(edits > 2000, "{}: only {edits} edits", problem.name());
    }
}

#[test]
fn the_opening_meets_every_limit() {
    for (problem, seed) in BUILTIN
        .into_iter()
        .flat_map(|problem| (0..5).map(move |seed| (problem, seed)))
    {
        let mut met = BTreeMap::new();
        for index in (0..OPENING_END).filter(|&index| Request::for_index(index).is_in_opening()) {
            for (limit, at) in problem.limits(&schedule::case(problem, seed, index).unwrap()) {
                *met.entry(limit).or_insert(false) |= at;
            }
        }
        assert!(
            met.len() > 5 && met.values().all(|&at| at),
            "{}: {met:?}",
            problem.name()
        );
    }
}

#[test]
fn a_case_within_a_size_is_legal_and_no_larger() {
    for problem in BUILTIN {
        for nth in 0..700 {
            let values = 16 + nth as usize * 4;
            let request = Request {
                scale: Scale::Within(values),
                nth,
            };
            let case = problem
                .generate(&mut Seeded::new("", 0, nth), request)
                .unwrap();
            assert!(
                problem.read(&case).is_ok() && count_values(&case) <= values,
                "{case}"
            );
        }
    }
}
