//! The comparison must notice a solver that is wrong, so these tests hand it some.

use banrye_reference::rings::Board;

use super::*;
use crate::builtin::{DISCS, Rings};
use crate::judge::Verdict;
use crate::model::schedule;

fn first_failure(problem: &Rings) -> Failure {
    let cases = (0..200).map(|index| schedule::case(problem, 1, index).unwrap());
    let found = cases
        .filter_map(|case| compare(problem, &case).err())
        .next();
    found
        .expect("no disagreement")
        .shrunk(problem)
        .into_failure(None)
}

#[test]
fn a_difference_that_the_sum_hides_is_found_at_its_step_and_cell() {
    let failure = first_failure(&Rings {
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
    let failure = first_failure(&Rings {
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
