//! The laws that every turn obeys.

use banrye_reference::rings::{self as reference, Board};
use banrye_solver::Backend;
use banrye_solver::rings::{Board as Solver, Case};

/// Laws that need no second implementation, checked on the solver. One back end will do,
/// since each is compared with the reference as well.
pub fn check_laws(test: &Case, max_number: usize) -> Result<(), String> {
    let mut solver = Solver::new(test, Backend::fastest());
    let board = |solver: &Solver| -> Board {
        let cell = |&number: &i16| (number != 0).then_some(number as usize);
        (0..test.rows().len())
            .map(|row| solver.row(row).iter().map(cell).collect())
            .collect()
    };
    for (step, &turn) in (1..).zip(test.turns()) {
        let before = board(&solver);
        solver.step(turn);
        if let Some(law) = broken_law(&before, &board(&solver), max_number) {
            return Err(format!("step {step} breaks a law: {law}"));
        }
    }
    Ok(())
}

fn broken_law(before: &Board, after: &Board, max_number: usize) -> Option<&'static str> {
    let sorted = |ring: &Vec<Option<usize>>| {
        let mut numbers: Vec<usize> = ring.iter().flatten().copied().collect();
        numbers.sort_unstable();
        numbers
    };
    let rings: Vec<_> = before
        .iter()
        .map(sorted)
        .zip(after.iter().map(sorted))
        .collect();
    let erased = rings.iter().any(|(old, new)| new.len() < old.len());
    let laws = [
        (
            "an erased number stays erased",
            rings.iter().all(|(old, new)| new.len() <= old.len()),
        ),
        (
            "numbers stay within their limits",
            after
                .iter()
                .flatten()
                .flatten()
                .all(|&number| number <= max_number),
        ),
        (
            "an erasure leaves no match",
            !erased || reference::matched(after).is_empty(),
        ),
        (
            "an erasure changes no other number",
            !erased
                || rings
                    .iter()
                    .all(|(old, new)| new.iter().all(|number| old.binary_search(number).is_ok())),
        ),
        (
            "the mean moves a number by at most 1",
            erased
                || rings
                    .iter()
                    .all(|(old, new)| old.iter().zip(new).all(|(a, b)| a.abs_diff(*b) <= 1)),
        ),
    ];
    laws.into_iter()
        .find(|(_, holds)| !holds)
        .map(|(law, _)| law)
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_law_can_be_broken() {
        let before = vec![
            vec![Some(1), Some(5), None],
            vec![Some(5), Some(7), Some(9)],
        ];
        for (top, bottom, law) in [
            ([1, 5, 2], [5, 7, 9], "stays erased"),
            ([1, 5, 0], [5, 7, 10], "within their limits"),
            ([5, 0, 0], [5, 7, 9], "leaves no match"),
            ([2, 0, 0], [5, 7, 9], "no other number"),
            ([3, 5, 0], [5, 7, 9], "at most 1"),
        ] {
            let after = [top, bottom]
                .map(|ring| ring.map(|number| (number > 0).then_some(number)).to_vec());
            assert!(
                super::broken_law(&before, &after.to_vec(), 9)
                    .unwrap()
                    .contains(law)
            );
        }
    }
}
