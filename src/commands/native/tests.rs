//! The comparison must notice a solver that is wrong, so these tests hand it some.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use banrye_reference::rings::Board;

use super::*;
use crate::builtin::compare::compare_each;
use crate::builtin::{DISCS, Rings};
use crate::model::schedule;

fn first_failure(problem: Rings) -> Failure {
    let problem = &*Box::leak(Box::new(problem));
    let cases = (0..200).map(|index| schedule::case(problem, 1, index).unwrap());
    let found = cases
        .filter_map(|case| compare(problem, &case).unwrap().err())
        .next();
    found
        .expect("no disagreement")
        .shrunk(problem)
        .into_failure(None)
}

#[test]
fn a_difference_that_the_sum_hides_is_found_at_its_step_and_cell() {
    let failure = first_failure(Rings {
        reference_step: |board: &mut Board, turn| {
            banrye_reference::discs::step(board, turn);
            board[0].rotate_left(1);
            board[1..].iter_mut().for_each(|ring| ring.rotate_left(1));
        },
        ..DISCS
    });
    assert_eq!(failure.expected, failure.actual);
    assert_eq!(banrye_choices::size_of(&failure.input), 10);
    assert!(
        failure.detail.starts_with("step 1, row "),
        "{}",
        failure.detail
    );
}

#[test]
fn a_panic_in_the_solver_is_a_finding_and_shrinks() {
    let failure = first_failure(Rings {
        solve: |text, backend| {
            assert!(!text.contains(" 7"), "seven");
            banrye_solver::discs::solve(text, backend)
        },
        ..DISCS
    });
    assert_eq!(
        (&*failure.program, failure.verdict()),
        ("solver", Verdict::Re)
    );
    assert_eq!(banrye_choices::size_of(&failure.input), 10);
    assert!(failure.detail.contains("native/tests.rs") && failure.detail.contains("seven"));
}

/// Spins while `stuck`, until the test has ended.
fn spin(stuck: bool, released: &AtomicBool) {
    while stuck && !released.load(Relaxed) {
        std::hint::spin_loop();
    }
}

#[test]
fn a_solver_that_never_returns_is_a_finding_and_shrinks() {
    static RELEASED: AtomicBool = AtomicBool::new(false);
    let failure = first_failure(Rings {
        solve: |text, backend| {
            spin(text.contains(" 7"), &RELEASED);
            banrye_solver::discs::solve(text, backend)
        },
        ..DISCS
    });
    RELEASED.store(true, Relaxed);
    assert_eq!(
        (&*failure.program, failure.verdict()),
        ("solver", Verdict::Tle)
    );
    assert_eq!(banrye_choices::size_of(&failure.input), 10);
    assert_eq!(
        Ok(failure.expected),
        banrye_reference::discs::solve(&failure.input)
    );
}

#[test]
fn a_batch_ends_with_the_case_that_hangs_and_blames_the_side_that_does() {
    static RELEASED: AtomicBool = AtomicBool::new(false);
    static STUCK: Rings = Rings {
        reference_step: |board, turn| {
            spin(board[0][0] == Some(7), &RELEASED);
            banrye_reference::discs::step(board, turn);
        },
        reference_solve: |text| {
            spin(text.contains('7'), &RELEASED);
            banrye_reference::discs::solve(text)
        },
        ..DISCS
    };
    let cases = [5, 7, 9].map(|first| format!("2 2 1\n{first} 2\n3 4\n2 0 1\n"));
    let mut results = compare_each(&STUCK, &cases).unwrap();
    RELEASED.store(true, Relaxed);
    let failure = results.pop().unwrap().err().unwrap().into_failure(None);
    assert!(matches!(results[..], [Ok(_)]));
    assert_eq!(
        (&*failure.program, failure.verdict(), &failure.input),
        ("reference", Verdict::Tle, &cases[1])
    );
}
