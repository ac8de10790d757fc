//! Solver against reference, board by board.

use std::slice::Chunks;

use banrye_reference::rings as reference;
use banrye_solver::{Backend, rings as solver};

use super::Step;

/// Plays a test on every back end beside the reference. Returns the last sum, or names the first
/// step and number that differ.
pub fn compare(
    tuned: &solver::Case,
    plain: reference::Case,
    reference_step: Step,
) -> Result<usize, String> {
    let reference::Case { mut board, turns } = plain;
    if tuned.rows().len() != board.len() || tuned.turns().len() != turns.len() {
        return Err("the parsers read different sizes".into());
    }
    let mut solvers: Vec<_> = Backend::available()
        .map(|backend| (backend, solver::Board::new(tuned, backend)))
        .collect();
    let (mut sum, mut numbers) = (0, Vec::new());
    for step in 0..=turns.len() {
        if step > 0 {
            reference_step(&mut board, turns[step - 1]);
        }
        numbers.clear();
        for ring in &board {
            numbers.extend(ring.iter().map(|number| number.unwrap_or(0) as i16));
        }
        sum = numbers
            .iter()
            .fold(0, |sum: usize, &number| sum.wrapping_add(number as usize));
        for (backend, solver) in &mut solvers {
            if step > 0 {
                solver.step(tuned.turns()[step - 1]);
            }
            same_board(solver, numbers.chunks(board[0].len()), sum)
                .map_err(|what| format!("step {step}, {what} ({} back end)", backend.name()))?;
        }
    }
    Ok(sum)
}

fn same_board(solver: &solver::Board, rings: Chunks<i16>, sum: usize) -> Result<(), String> {
    let shown = |number: &i16| match number {
        0 => "nothing".to_owned(),
        _ => number.to_string(),
    };
    for (row, ring) in rings.enumerate() {
        // Whole rings are compared first, because a fuzzer traces every comparison.
        if solver.row(row) != ring {
            let mut pairs = solver.row(row).iter().zip(ring).enumerate();
            let (column, (tuned, plain)) = pairs
                .find(|(_, (a, b))| a != b)
                .ok_or("the rows differ in length")?;
            return Err(format!(
                "row {}, column {}: the solver has {}, the reference {}",
                row + 1,
                column + 1,
                shown(tuned),
                shown(plain)
            ));
        }
    }
    match solver.sum() {
        tuned if tuned == sum => Ok(()),
        tuned => Err(format!(
            "the sum: the solver has {tuned}, the reference {sum}"
        )),
    }
}
