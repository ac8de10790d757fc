//! What must hold for every problem in the registry.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use banrye_choices::{Draw, passes, size_of};
use banrye_solver::Backend;

use super::BUILTIN;
use super::space::Bound;
use banrye_engine::model::schedule::{self, OPENING_END, Request, Scale};
use banrye_engine::model::shrink;

#[test]
fn every_edit_of_a_case_is_legal() {
    for problem in BUILTIN {
        let mut edits = 0;
        for index in 0..60 {
            let case = schedule::case(problem, 1, index).unwrap();
            assert!(problem.record(&case).is_some(), "{case}");
            for pass in passes(problem, &case) {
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
                .generate(&mut Draw::seeded("", 0, nth), request)
                .unwrap();
            assert!(
                problem.read(&case).is_ok() && size_of(&case) <= values,
                "{case}"
            );
        }
    }
}

#[test]
fn the_rules_with_no_fault_are_the_reference() {
    for problem in BUILTIN {
        let rules = problem.variant(&[]).unwrap();
        for case in (0..200).map(|index| schedule::case(problem, 2, index).unwrap()) {
            assert_eq!(
                rules.play(&case).ok(),
                problem.solve_by_reference(&case).ok()
            );
        }
    }
}

#[test]
fn an_exhaustive_space_holds_distinct_legal_inputs() {
    for problem in BUILTIN {
        let space = problem.space(Bound {
            side: Some(2),
            values: Some(2),
            turns: Some(1),
        });
        let cases: HashSet<_> = (0..).map_while(|index| space.case(index)).collect();
        assert_eq!(Some(cases.len() as u64), space.count());
        assert!(cases.iter().all(|case| problem.read(case).is_ok()));
    }
}

/// A problem, the fewest integers known to show most of its faults, and the exceptions.
type Minima = (&'static str, usize, &'static [(usize, &'static str)]);

#[rustfmt::skip]
const KNOWN_MINIMA: [Minima; 3] = [
    ("tower", 16, &[
        (19, "mean-counts-erased multiples-up-to-m turn-mod-n erased-cells-match"),
        (19, "erased-flag-not-reset emptied-board erased-cells-revive"),
        (19, "fill-never-up"),
        (22, "fill-depth-of-sides"),
        (31, "sum-not-reset"),
        (157, "too-few-rows too-few-columns"),
        (163, "too-few-turns fiftieth-turn-lost"),
        (340, "sum-in-16-bits"),
        (997, "recursion-depth"),
    ]),
    ("discs", 10, &[
        (12, "rows-from-zero multiples-up-to-m directions-swapped direction-ignored"),
        (12, "one-place-turns reverse-turn-from-4 turn-mod-n no-wrap rows-wrap"),
        (12, "mean-every-turn erase-on-unturned-floor"),
        (12, "turn-as-if-4 fill-never-left fill-down-and-right"),
        (12, "seam-rightwards-only seam-leftwards-only seam-ends-at-minus-one"),
        (13, "mean-counts-erased emptied-board erased-cells-revive"),
        (14, "one-row-turns fill-never-up"),
        (15, "erased-cells-match erased-flag-not-reset"),
        (16, "turn-mod-4"),
        (18, "multiples-by-doubling"),
        (20, "fill-depth-of-sides"),
        (39, "sum-in-16-bits"),
        (106, "too-few-rows too-few-columns"),
        (157, "too-few-turns fiftieth-turn-lost"),
        (206, "two-decimal-mean"),
        (996, "recursion-depth"),
    ]),
    // Most blocks faults need a board of three by three.
    ("blocks", 11, &[
        (3, "one-cell-board no-colour-hang single-block-groups"),
        (6, "fifth-colour-ignored last-colour-ignored shared-rainbow rainbows-only pairs-ignored"),
        (6, "two-coloured-blocks diagonal-groups rainbows-never-join black-groups"),
        (6, "doubled-score rainbows-stay"),
        (6, "fill-never-up fill-never-left fill-down-and-right fill-two-sweeps"),
        (6, "fill-one-branch fill-marks-unequal"),
        (18, "fill-depth-of-sides"),
        (38, "size-key-overflows"),
        (146, "tie-key-overflows"),
        (198, "score-in-16-bits fill-depth-100"),
        (258, "size-in-a-byte"),
        (326, "hundred-rounds"),
        (402, "board-too-small"),
    ]),
];

fn every_fault_shrinks_to_its_known_minimum((name, usual, exceptions): Minima) {
    let problem = super::find(name).unwrap();
    let mut wrong = Vec::new();
    for fault in problem.faults() {
        let variant = problem.variant(&[fault.id]).unwrap();
        let fails =
            |case: &str| variant.play(case).ok() != problem.solve(case, Backend::fastest()).ok();
        let mut cases = (0..1000).map(|index| schedule::case(problem, 4, index).unwrap());
        let case = cases.find(|case| fails(case)).expect(fault.id);
        let small = shrink(problem, &case, Duration::MAX, &mut |case| {
            fails(case).into()
        });
        let exception = exceptions
            .iter()
            .find(|(_, ids)| ids.split(' ').any(|id| id == fault.id));
        if !fails(&small) || size_of(&small) != exception.map_or(usual, |&(size, _)| size) {
            wrong.push((fault.id, size_of(&small)));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn tower_faults_shrink_to_their_known_minima() {
    every_fault_shrinks_to_its_known_minimum(KNOWN_MINIMA[0]);
}

#[test]
fn discs_faults_shrink_to_their_known_minima() {
    every_fault_shrinks_to_its_known_minimum(KNOWN_MINIMA[1]);
}

#[test]
fn blocks_faults_shrink_to_their_known_minima() {
    every_fault_shrinks_to_its_known_minimum(KNOWN_MINIMA[2]);
}

#[test]
fn no_two_faults_behave_alike() {
    for problem in BUILTIN {
        let cases: Vec<_> = (0..1200)
            .map(|index| schedule::case(problem, 4, index).unwrap())
            .collect();
        let faults = problem.faults();
        let variants: Vec<_> = faults
            .iter()
            .map(|fault| problem.variant(&[fault.id]).unwrap())
            .collect();
        for (first, second) in
            (0..faults.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
        {
            let differ = cases
                .iter()
                .any(|case| variants[first].play(case) != variants[second].play(case));
            assert!(
                differ,
                "{}: {} is {}",
                problem.name(),
                faults[first].id,
                faults[second].id
            );
        }
    }
}

#[test]
fn the_played_reference_answers_as_the_plain_one() {
    for (problem, index) in BUILTIN
        .into_iter()
        .flat_map(|problem| (0..100).map(move |index| (problem, index)))
    {
        let case = schedule::case(problem, 3, index).unwrap();
        assert_eq!(
            Ok(problem.play_by_reference(&case, &mut |_| {})),
            problem.solve_by_reference(&case)
        );
    }
}

#[test]
fn a_difference_that_the_sum_hides_is_found_at_its_step_and_row() {
    static TURNED: crate::Rings = crate::Rings {
        reference_step: |board, turn| {
            banrye_reference::discs::step(board, turn);
            board.iter_mut().for_each(|ring| ring.rotate_left(1));
        },
        ..crate::DISCS
    };
    let folder = tempfile::tempdir().unwrap();
    let problem = crate::Builtin::problem(&TURNED)
        .seed(1)
        .cases(200)
        .saved_in(folder.path());
    let message = banrye_oracle::panics::catching(|| problem.assert_agrees()).unwrap_err();
    for words in ["input (10 values)", "the answer is right", "step 1, line "] {
        assert!(message.contains(words), "{message}");
    }
}
